//! Writes one function: its values, its memory and its ways out.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value as Word};
use cranelift_frontend::FunctionBuilder;
use cranelift_module::Module;
use grundy_lang::Type;
use grundy_lang::interval::Interval;
use grundy_lang::tree::Local;
use rustc_hash::FxHashMap;

use super::GAVE_UP;
use super::bounds::{HALF_WORD, NATURAL, WORD, between, clipped};
use super::compiler::Compiler;
use super::runtime::{self, Call, Context, Op};

/// Compiled defs recurse on the machine stack, so they stay shallow. The interpreter takes deeper calls.
const CALL_DEPTH: i64 = 200;
pub(super) const MEMORY: MemFlagsData = MemFlagsData::trusted();

/// An integer in a register, and what is known of it.
#[derive(Clone, Copy)]
pub(super) struct Int {
    pub word: Word,
    pub bounds: Interval,
}

impl Int {
    /// A word that holds the exact result of an operation with these bounds.
    pub fn new(word: Word, bounds: Interval) -> Self {
        Self {
            word,
            bounds: clipped(bounds, WORD),
        }
    }
}

/// The value of an expression.
#[derive(Clone)]
pub(super) enum Val {
    Int(Int),
    /// An 8-bit 0 or 1.
    Bool(Word),
    /// A string of one character, held as its code.
    Char(Word),
    Tuple(Vec<Val>),
    /// The address of a list or a string, and bounds on every integer inside it.
    Block(Word, Interval),
}

impl Val {
    pub fn bounds(&self) -> Interval {
        match self {
            Self::Int(Int { bounds, .. }) | Self::Block(_, bounds) => *bounds,
            Self::Tuple(members) => members
                .iter()
                .map(Self::bounds)
                .reduce(Interval::hull)
                .unwrap_or(WORD),
            Self::Bool(_) | Self::Char(_) => between(0, 0),
        }
    }
}

/// The variables of one body.
pub(super) struct Env<'e> {
    pub locals: &'e [Local],
    pub values: Vec<Option<Val>>,
}

impl<'e> Env<'e> {
    pub fn new(locals: &'e [Local], inputs: Vec<Val>) -> Self {
        let values = inputs
            .into_iter()
            .map(Some)
            .chain(std::iter::repeat(None))
            .take(locals.len())
            .collect();
        Self { locals, values }
    }
}

pub(super) struct Writer<'w, 'a> {
    pub builder: FunctionBuilder<'w>,
    pub compiler: &'w mut Compiler<'a>,
    /// The context comes first.
    pub arguments: Vec<Word>,
    pub depth: Word,
    give_up: Block,
    arena_full: Block,
    /// How many places so far may take from the arena. Loops compare it to see whether they must give back.
    pub allocations: usize,
    /// For some words, others that they stay a gap below. It shows that `n - k` is natural when k runs up to n.
    pub ceilings: FxHashMap<Word, Vec<(Word, i128)>>,
}

impl<'w, 'a> Writer<'w, 'a> {
    pub fn new(mut builder: FunctionBuilder<'w>, compiler: &'w mut Compiler<'a>) -> Self {
        let [entry, give_up, arena_full] = [(); 3].map(|()| builder.create_block());
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let arguments = builder.block_params(entry).to_vec();
        let depth = builder.ins().iconst(I64, 0);
        Self {
            builder,
            compiler,
            arguments,
            depth,
            give_up,
            arena_full,
            allocations: 0,
            ceilings: FxHashMap::default(),
        }
    }

    pub fn finish(mut self) {
        self.builder.set_cold_block(self.arena_full);
        self.builder.set_cold_block(self.give_up);
        self.builder.switch_to_block(self.arena_full);
        let yes = self.number(1);
        self.set(offset_of!(Context, arena_full), yes.word);
        self.builder.ins().jump(self.give_up, &[]);
        self.builder.switch_to_block(self.give_up);
        self.leave(GAVE_UP);
        self.builder.seal_all_blocks();
        self.builder
            .finalize(self.compiler.storage.module().target_config());
    }

    pub fn leave(&mut self, code: i64) {
        let code = self.number(code);
        self.builder.ins().return_(&[code.word]);
    }

    pub fn enter_def(&mut self) {
        self.depth = self.builder.ins().iadd_imm_s(self.arguments[1], 1);
        self.within(Int::new(self.depth, NATURAL), between(0, CALL_DEPTH));
        self.burn_fixed(10);
    }

    pub fn number(&mut self, number: i64) -> Int {
        Int::new(
            self.builder.ins().iconst(I64, number),
            between(number, number),
        )
    }

    /// Goes to `target` if `condition` holds, and on otherwise.
    pub fn jump_if(&mut self, condition: Word, target: Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(condition, target, &[], next, &[]);
        self.builder.switch_to_block(next);
    }

    /// Ends the present block at `target`, and goes on writing in `next`.
    pub fn jump(&mut self, target: Block, next: Block) {
        self.builder.ins().jump(target, &[]);
        self.builder.switch_to_block(next);
    }

    pub fn give_up_if(&mut self, condition: Word) {
        self.jump_if(condition, self.give_up);
    }

    pub fn give_up(&mut self) {
        let always = self.builder.ins().iconst(I8, 1);
        self.give_up_if(always);
    }

    /// The same integer where it lies in `wanted`. Elsewhere control goes to `outside`.
    pub fn within_or(&mut self, int: Int, wanted: Interval, outside: Block) -> Int {
        if int.bounds.lo < wanted.lo {
            let below =
                self.builder
                    .ins()
                    .icmp_imm_s(IntCC::SignedLessThan, int.word, wanted.lo as i64);
            self.jump_if(below, outside);
        }
        if int.bounds.hi > wanted.hi {
            let above =
                self.builder
                    .ins()
                    .icmp_imm_s(IntCC::SignedGreaterThan, int.word, wanted.hi as i64);
            self.jump_if(above, outside);
        }
        Int::new(int.word, clipped(int.bounds, wanted))
    }

    /// The same integer, giving up unless it lies in `wanted`.
    pub fn within(&mut self, int: Int, wanted: Interval) -> Int {
        self.within_or(int, wanted, self.give_up)
    }

    pub fn load(&mut self, address: Word, offset: i32) -> Word {
        self.builder.ins().load(I64, MEMORY, address, offset)
    }

    pub fn store(&mut self, word: Word, address: Word, offset: i32) {
        self.builder.ins().store(MEMORY, word, address, offset);
    }

    /// Reads a word of the context.
    pub fn get(&mut self, offset: usize) -> Word {
        self.load(self.arguments[0], offset as i32)
    }

    /// Writes a word of the context.
    pub fn set(&mut self, offset: usize, word: Word) {
        self.store(word, self.arguments[0], offset as i32);
    }

    /// Spends units of work, and gives up if there are too few. That is how Ctrl-C and limits get their turn.
    pub fn burn(&mut self, units: Word) {
        let fuel = self.get(offset_of!(Context, fuel));
        let left = self.builder.ins().isub(fuel, units);
        self.set(offset_of!(Context, fuel), left);
        self.within(Int::new(left, WORD), NATURAL);
    }

    pub fn burn_fixed(&mut self, units: i64) {
        let units = self.number(units);
        self.burn(units.word);
    }

    /// Takes `bytes` from the near end of the arena, and gives their address.
    fn allocate(&mut self, bytes: Word) -> Word {
        self.allocations += 1;
        let top = self.get(offset_of!(Context, top));
        let end = self.get(offset_of!(Context, end));
        let raised = self.builder.ins().iadd(top, bytes);
        self.require_room(raised, end);
        self.set(offset_of!(Context, top), raised);
        top
    }

    fn require_room(&mut self, top: Word, end: Word) {
        let full = self
            .builder
            .ins()
            .icmp(IntCC::UnsignedGreaterThan, top, end);
        self.jump_if(full, self.arena_full);
    }

    /// A new block of these items.
    pub fn block(&mut self, items: &[Word]) -> Word {
        let bytes = self.number(8 * (1 + items.len() as i64));
        let address = self.allocate(bytes.word);
        let length = self.number(items.len() as i64);
        for (at, &word) in [length.word].iter().chain(items).enumerate() {
            self.store(word, address, 8 * at as i32);
        }
        address
    }

    /// A copy of a block. Lists are mostly so short that a call would cost more than this loop.
    pub fn copy(&mut self, block: Word) -> Word {
        let length = self.length(block).word;
        self.burn(length);
        let last = self.builder.ins().ishl_imm_u(length, 3);
        let bytes = self.builder.ins().iadd_imm_s(last, 8);
        let copy = self.allocate(bytes);
        let [turn, done] = [(); 2].map(|()| self.builder.create_block());
        let offset = self.builder.append_block_param(turn, I64);
        self.builder.ins().jump(turn, &[last.into()]);
        self.builder.switch_to_block(turn);
        let [from, to] = [block, copy].map(|start| self.builder.ins().iadd(start, offset));
        let word = self.load(from, 0);
        self.store(word, to, 0);
        let earlier = self.builder.ins().iadd_imm_s(offset, -8);
        self.builder
            .ins()
            .brif(offset, turn, &[earlier.into()], done, &[]);
        self.builder.switch_to_block(done);
        copy
    }

    /// Sets an item aside at the far end of the arena, for [`Op::Collect`].
    pub fn set_aside(&mut self, item: Word) {
        let top = self.get(offset_of!(Context, top));
        let end = self.get(offset_of!(Context, end));
        let address = self.builder.ins().iadd_imm_s(end, -8);
        self.require_room(top, address);
        self.set(offset_of!(Context, end), address);
        self.store(item, address, 0);
    }

    pub fn length(&mut self, block: Word) -> Int {
        Int::new(self.load(block, 0), HALF_WORD)
    }

    /// The address of an item, less 8. It gives up if the index is out of range.
    pub fn place(&mut self, block: Word, index: Word) -> Word {
        let length = self.length(block);
        let outside =
            self.builder
                .ins()
                .icmp(IntCC::UnsignedGreaterThanOrEqual, index, length.word);
        self.give_up_if(outside);
        let offset = self.builder.ins().ishl_imm_u(index, 3);
        self.builder.ins().iadd(block, offset)
    }

    /// The value as one word, as a block holds it.
    pub fn word(&mut self, value: &Val) -> Word {
        match value {
            Val::Int(Int { word, .. }) | Val::Block(word, _) => *word,
            Val::Bool(truth) => self.builder.ins().uextend(I64, *truth),
            Val::Char(code) => self.block(&[*code]),
            Val::Tuple(members) => {
                let members: Vec<Word> = members.iter().map(|member| self.word(member)).collect();
                self.block(&members)
            }
        }
    }

    /// The value that one word stands for.
    pub fn unpack(&mut self, word: Word, ty: &Type, bounds: Interval) -> Val {
        match ty {
            Type::Int => Val::Int(Int { word, bounds }),
            Type::Bool => Val::Bool(self.builder.ins().ireduce(I8, word)),
            Type::Tuple(members) => {
                let member = |(at, ty): (usize, &Type)| {
                    let member = self.load(word, 8 + 8 * at as i32);
                    self.unpack(member, ty, bounds)
                };
                Val::Tuple(members.iter().enumerate().map(member).collect())
            }
            _ => Val::Block(word, bounds),
        }
    }

    /// Calls the runtime. `ty` is the type of the values that the operation compares, if it does.
    pub fn helper(&mut self, op: Op, ty: &Type, arguments: &[Word]) -> Word {
        self.allocations += 1;
        let call = Box::new(Call { op, ty: ty.clone() });
        let addresses = [
            runtime::helper as *const () as i64,
            &raw const *call as i64,
            0,
        ];
        let [callee, call_address, zero] = addresses.map(|address| self.number(address).word);
        self.compiler.storage.calls.push(call);
        let signature = self.compiler.signature(5);
        let signature = self.builder.import_signature(signature);
        let mut words = [&[self.arguments[0], call_address], arguments].concat();
        words.resize(5, zero);
        let call = self.builder.ins().call_indirect(signature, callee, &words);
        self.returned(call)
    }

    /// The result of a call, giving up if the callee did.
    pub fn returned(&mut self, call: cranelift_codegen::ir::Inst) -> Word {
        let word = self.builder.inst_results(call)[0];
        let gave_up = self.builder.ins().icmp_imm_s(IntCC::Equal, word, GAVE_UP);
        self.give_up_if(gave_up);
        word
    }
}
