//! Compiles clauses into loops. A range, `indices` or a string's characters is walked without being built.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value as Word};
use grundy_lang::interval::Interval;
use grundy_lang::tree::{BinaryOp, Clause, Expr, ExprKind};
use grundy_lang::{Builtin, Type};

use super::bounds::between;
use super::runtime::Context;
use super::writer::{Env, Int, Val, Writer};

/// The work of one turn of a loop, apart from the helpers that it calls.
const TURN: i64 = 2;

/// What a loop's body holds on to from one turn to the next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keeps {
    /// No block, so each turn gives back what it took from the arena.
    Nothing,
    /// Likewise, and it may leave the loop early, so it pays for each turn as it comes.
    NothingAndMayStop,
    Blocks,
}

/// Writes the innermost code. It may jump to the given block to go on with the next turn.
pub(super) type Inner<'i, W, T> = &'i mut dyn FnMut(&mut W, T, Block);
pub(super) type Innermost<'i, W> = &'i mut dyn FnMut(&mut W, &mut Env, Block);

impl Writer<'_, '_> {
    /// Runs `inner` with each way that the clauses bind their variables.
    pub fn clauses(
        &mut self,
        clauses: &[Clause],
        keeps: Keeps,
        env: &mut Env,
        inner: Innermost<Self>,
    ) {
        let done = self.builder.create_block();
        self.nest(clauses, keeps, done, env, inner);
        self.jump(done, done);
    }

    fn nest(
        &mut self,
        clauses: &[Clause],
        keeps: Keeps,
        skip: Block,
        env: &mut Env,
        inner: Innermost<Self>,
    ) {
        let Some((clause, rest)) = clauses.split_first() else {
            return inner(self, env, skip);
        };
        match clause {
            Clause::If(condition) => self.require(condition, true, skip, env),
            Clause::Let(pattern, value) => {
                let bound = self.expr(value, env);
                self.bind(pattern, bound, &value.ty, env);
            }
            Clause::For(pattern, list) => {
                let items = self.items(list, env);
                return self.each(items, keeps, &mut |this, item, skip| {
                    this.bind(pattern, item, list.ty.item().unwrap_or(&list.ty), env);
                    this.nest(rest, keeps, skip, env, inner);
                });
            }
        }
        self.nest(rest, keeps, skip, env, inner);
    }

    /// Evaluates a list as far as is needed to walk it.
    pub fn items<'t>(&mut self, list: &'t Expr, env: &mut Env) -> Items<'t> {
        match &list.kind {
            ExprKind::Binary(BinaryOp::Range, from, to) => {
                Items::Range(self.int(from, env), self.int(to, env))
            }
            ExprKind::Builtin(Builtin::Indices, of) => {
                let (block, _) = self.sequence(&of[0], env);
                let length = self.length(block);
                let [zero, one] = [0, 1].map(|number| self.number(number));
                Items::Range(zero, self.arithmetic(BinaryOp::Sub, length, one))
            }
            ExprKind::Builtin(Builtin::Chars, of) => {
                Items::Block(self.sequence(&of[0], env), &of[0].ty)
            }
            _ => Items::Block(self.sequence(list, env), &list.ty),
        }
    }

    /// Runs `inner` with each item.
    pub fn each(&mut self, items: Items, keeps: Keeps, inner: Inner<Self, Val>) {
        match items {
            Items::Range(from, to) => self.count(from, to, keeps, &mut |this, at, skip| {
                inner(this, Val::Int(at), skip)
            }),
            Items::Block((block, bounds), ty) => {
                let one = self.number(1);
                let length = self.length(block);
                self.count(one, length, keeps, &mut |this, at, skip| {
                    let offset = this.builder.ins().ishl_imm_u(at.word, 3);
                    let place = this.builder.ins().iadd(block, offset);
                    let word = this.load(place, 0);
                    let item = if let Type::List(item) = ty {
                        this.unpack(word, item, bounds)
                    } else {
                        Val::Char(word)
                    };
                    inner(this, item, skip);
                });
            }
        }
    }

    /// Runs `inner` with each number from `from` to `to`.
    pub fn count(&mut self, from: Int, to: Int, keeps: Keeps, inner: Inner<Self, Int>) {
        let [turn, next, done] = [(); 3].map(|()| self.builder.create_block());
        let to = self.within(to, between(i64::MIN, i64::MAX - 1));
        let empty = self.compare(BinaryOp::Gt, from.word, to.word);
        self.jump_if(empty, done);
        if keeps != Keeps::NothingAndMayStop {
            self.burn_turns(from, to);
        }
        let top = self.get(offset_of!(Context, top));
        let allocations = self.allocations;
        // This is just `to`, in a form that Cranelift will not compute anew in every turn.
        let last = self.builder.ins().smax(from.word, to.word);
        let word = self.builder.append_block_param(turn, I64);
        self.builder.ins().jump(turn, &[from.word.into()]);
        self.builder.switch_to_block(turn);
        if keeps == Keeps::NothingAndMayStop {
            self.burn_fixed(TURN);
        }
        self.below(word, to.word, 0);
        let bounds = Interval::new(from.bounds.lo, to.bounds.hi);
        inner(self, Int::new(word, bounds), next);
        self.jump(next, next);
        if keeps != Keeps::Blocks && self.allocations != allocations {
            self.set(offset_of!(Context, top), top);
        }
        let following = self.builder.ins().iadd_imm_s(word, 1);
        let more = self
            .builder
            .ins()
            .icmp(IntCC::SignedLessThanOrEqual, following, last);
        self.builder
            .ins()
            .brif(more, turn, &[following.into()], done, &[]);
        self.builder.switch_to_block(done);
    }

    /// Pays for a whole loop before it starts, so that its turns need no check and a hopeless one is seen at once.
    fn burn_turns(&mut self, from: Int, to: Int) {
        const MOST: i64 = 1 << 50;
        let mut later_turns = self.builder.ins().isub(to.word, from.word);
        if to.bounds.hi - from.bounds.lo > MOST.into() {
            let most = self.number(MOST);
            later_turns = self.builder.ins().umin(later_turns, most.word);
        }
        let units = self.builder.ins().imul_imm_s(later_turns, TURN);
        let units = self.builder.ins().iadd_imm_s(units, TURN);
        self.burn(units);
    }
}

/// A list that is ready to be walked.
pub(super) enum Items<'t> {
    Range(Int, Int),
    /// With the type of the list or string.
    Block((Word, Interval), &'t Type),
}
