//! Compiles the rules of a game into one of two functions: one lists a position's options, one fills a table's row.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value as Word};
use cranelift_frontend::Variable;
use grundy_base::Outcome;
use grundy_lang::choices::permutations;
use grundy_lang::interval::Interval;
use grundy_lang::tree::{BinaryOp, Expr, ExprKind, Field, MoveRule};
use grundy_lang::{Kind, Type};

use super::bounds::{self, NATURAL, POSITIVE, between};
use super::loops::Keeps;
use super::repeats::without_repeats;
use super::runtime::{Context, Op};
use super::writer::{Env, Int, MEMORY, Val, Writer};
use crate::cell::{self, OUTSIDE};

/// Returned by the lister when a `lose if` or a `win if` applies, and by either function when it has finished.
pub(super) const DONE: i64 = 0;
pub(super) const LOST: i64 = 1;
pub(super) const WON: i64 = 2;
/// Returned by the sweep: an option is not in the table, or a value has outgrown the stamps.
pub(super) const MISSING: i64 = 3;
pub(super) const OUTGROWN: i64 = 4;

/// What is done with each option.
enum Sink<'s> {
    /// Its parts are packed into the context's list.
    List,
    /// Its value is looked up and stamped.
    Stamp(&'s Dense<'s>),
}

struct Dense<'s> {
    dims: &'s [u64],
    cells: Word,
    stamps: Word,
    stamp: Word,
    /// While all values are below 64, a bit for each that is reached. The stamps are then not used.
    mask: Option<Variable>,
    /// The xor of the cells of the option's parts so far.
    worth: Variable,
    /// Whether there is any move, which only misère play asks.
    moved: Option<Variable>,
    missing: Block,
}

impl Writer<'_, '_> {
    /// `list(context, fields, _)`.
    pub fn write_lister(&mut self) {
        let fields = &self.compiler.rules.program().fields;
        let load = |(at, field): (usize, &Field)| {
            let word = self.load(self.arguments[1], 8 * at as i32);
            self.unpack(word, &field.kind.ty(), bounds::of_field(field.kind))
        };
        let state: Vec<Val> = fields.iter().enumerate().map(load).collect();
        self.endings(&state, |this, outcome| {
            this.leave(if outcome == Outcome::P { LOST } else { WON })
        });
        self.moves(&state, &Sink::List);
        self.leave(DONE);
    }

    /// `sweep(context, fields, last)`: solves the unknown cells from `fields` along the last axis up to `last`.
    /// If it stops early, `fields` says where.
    pub fn write_sweep(&mut self, dims: &[u64], masked: bool) {
        let load = |(at, &dim): (usize, &u64)| {
            Int::new(
                self.load(self.arguments[1], 8 * at as i32),
                between(0, dim as i64 - 1),
            )
        };
        let mut fields: Vec<Int> = dims.iter().enumerate().map(load).collect();
        let axis = dims.len() - 1;
        let missing = self.builder.create_block();
        let last = Int::new(self.arguments[2], fields[axis].bounds);
        self.count(
            fields[axis],
            last,
            Keeps::NothingAndMayStop,
            &mut |this, at, next| {
                fields[axis] = at;
                this.store(at.word, this.arguments[1], 8 * axis as i32);
                this.solve_cell(&fields, dims, masked, missing, next);
            },
        );
        self.leave(DONE);
        self.builder.set_cold_block(missing);
        self.builder.switch_to_block(missing);
        self.leave(MISSING);
    }

    fn solve_cell(
        &mut self,
        fields: &[Int],
        dims: &[u64],
        masked: bool,
        missing: Block,
        next: Block,
    ) {
        let cells = self.get(offset_of!(Context, cells));
        let place = self.cell_address(cells, fields, dims);
        let present = self.builder.ins().load(I32, MEMORY, place, 0);
        self.jump_if(present, next);
        let settle = |this: &mut Self, word: cell::Word| {
            let word = this.builder.ins().iconst(I32, i64::from(word));
            this.store(word, place, 0);
            this.builder.ins().jump(next, &[]);
        };
        let state: Vec<Val> = fields.iter().copied().map(Val::Int).collect();
        let [illegal, legal] = [(); 2].map(|()| self.builder.create_block());
        self.require_legal(&state, illegal);
        self.jump(legal, illegal);
        settle(self, OUTSIDE);
        self.builder.switch_to_block(legal);
        self.endings(&state, |this, outcome| {
            settle(this, cell::known((outcome == Outcome::N).into()))
        });

        let stamps = self.get(offset_of!(Context, stamps));
        let stamp = self.get(offset_of!(Context, stamp));
        if !masked {
            let following = self.builder.ins().iadd_imm_s(stamp, 1);
            self.set(offset_of!(Context, stamp), following);
        }
        let stamp = self.builder.ins().ireduce(I32, stamp);
        let worth = self.builder.declare_var(I64);
        let mask = if masked { Some(self.zeroed()) } else { None };
        let moved = if self.compiler.rules.is_misere() {
            Some(self.zeroed())
        } else {
            None
        };
        let dense = Dense {
            dims,
            cells,
            stamps,
            stamp,
            mask,
            worth,
            moved,
            missing,
        };
        self.moves(&state, &Sink::Stamp(&dense));
        self.store_mex(&dense, place, next);
    }

    /// A new variable that holds 0.
    fn zeroed(&mut self) -> Variable {
        let variable = self.builder.declare_var(I64);
        let zero = self.number(0);
        self.builder.def_var(variable, zero.word);
        variable
    }

    /// Four times the mex. The stamps have a spare slot past every value in the table, so the scan ends.
    fn mex_offset(&mut self, dense: &Dense) -> Word {
        if let Some(mask) = dense.mask {
            let reached = self.builder.use_var(mask);
            let missed = self.builder.ins().bnot(reached);
            let mex = self.builder.ins().ctz(missed);
            return self.builder.ins().ishl_imm_u(mex, 2);
        }
        let [scan, found] = [(); 2].map(|()| self.builder.create_block());
        let offset = self.builder.append_block_param(scan, I64);
        let zero = self.number(0).word;
        self.builder.ins().jump(scan, &[zero.into()]);
        self.builder.switch_to_block(scan);
        let slot = self.builder.ins().iadd(dense.stamps, offset);
        let stamp = self.builder.ins().load(I32, MEMORY, slot, 0);
        let seen = self.compare(BinaryOp::Eq, stamp, dense.stamp);
        let following = self.builder.ins().iadd_imm_s(offset, 4);
        self.builder
            .ins()
            .brif(seen, scan, &[following.into()], found, &[]);
        self.builder.switch_to_block(found);
        offset
    }

    fn store_mex(&mut self, dense: &Dense, place: Word, next: Block) {
        let [outgrown, unreachable] = [(); 2].map(|()| self.builder.create_block());
        let offset = self.mex_offset(dense);
        let mut word = self.builder.ins().iadd_imm_s(offset, 1);
        if let Some(moved) = dense.moved {
            let moved = self.builder.use_var(moved);
            let terminal = self.number(cell::known(1).into());
            word = self.builder.ins().select(moved, word, terminal.word);
        }
        self.builder.ins().istore32(MEMORY, word, place, 0);
        let limit = self.get(offset_of!(Context, word_limit));
        let too_large = self.compare(BinaryOp::Ge, word, limit);
        self.builder.ins().brif(too_large, outgrown, &[], next, &[]);
        self.builder.set_cold_block(outgrown);
        self.builder.switch_to_block(outgrown);
        self.leave(OUTGROWN);
        self.builder.switch_to_block(unreachable);
    }

    /// Fields that change least often come first in the sum, so that it can be hoisted out of loops.
    fn cell_address(&mut self, cells: Word, fields: &[Int], dims: &[u64]) -> Word {
        let stride = |axis: usize| 4 * dims[axis + 1..].iter().product::<u64>() as i64;
        let mut terms: Vec<(Word, i64)> = fields
            .iter()
            .enumerate()
            .map(|(axis, field)| (field.word, stride(axis)))
            .collect();
        terms.sort();
        terms.into_iter().fold(cells, |address, (field, stride)| {
            let offset = self.builder.ins().imul_imm_s(field, stride);
            self.builder.ins().iadd(address, offset)
        })
    }

    /// The state's fields in each order in which rules are tried.
    fn orderings(&self, state: &[Val]) -> Vec<Vec<Val>> {
        if self.compiler.rules.program().symmetric {
            permutations(state)
        } else {
            vec![state.to_vec()]
        }
    }

    /// Tests each `win if` and `lose if`. `decided` must end its block.
    fn endings(&mut self, state: &[Val], decided: impl Fn(&mut Self, Outcome)) {
        for ending in &self.compiler.rules.program().endings {
            for ordering in self.orderings(state) {
                let otherwise = self.builder.create_block();
                self.require(
                    &ending.condition.expr,
                    true,
                    otherwise,
                    &mut Env::new(&ending.condition.locals, ordering),
                );
                decided(self, ending.outcome);
                self.builder.switch_to_block(otherwise);
            }
        }
    }

    fn require_legal(&mut self, state: &[Val], illegal: Block) {
        if let Some(condition) = &self.compiler.rules.program().condition {
            self.require(
                &condition.expr,
                true,
                illegal,
                &mut Env::new(&condition.locals, state.to_vec()),
            );
        }
    }

    fn moves(&mut self, state: &[Val], sink: &Sink) {
        let rules = self.compiler.rules;
        for (index, rule) in rules.program().moves.iter().enumerate() {
            let clauses =
                without_repeats(rule, rules.clauses_to_run(index), &rules.program().fields);
            for ordering in self.orderings(state) {
                let env = &mut Env::new(&rule.locals, ordering);
                self.clauses(&clauses, Keeps::Nothing, env, &mut |this, env, skip| {
                    this.option(rule, env, sink, skip)
                });
            }
        }
    }

    fn option(&mut self, rule: &MoveRule, env: &mut Env, sink: &Sink, skip: Block) {
        let listed: Option<&[Expr]> = match &rule.target.kind {
            _ if !rule.split => Some(std::slice::from_ref(&rule.target)),
            ExprKind::List(parts) => Some(parts),
            _ => None,
        };
        match sink {
            Sink::Stamp(dense) => {
                let zero = self.number(0);
                self.builder.def_var(dense.worth, zero.word);
            }
            Sink::List if rule.split => drop(self.helper(Op::StartOption, &Type::Int, &[])),
            Sink::List => {}
        }
        if let Some(parts) = listed {
            for part in self.all(parts, env) {
                self.part(part, rule.split, sink, skip);
            }
        } else {
            let parts = self.items(&rule.target, env);
            self.each(parts, Keeps::Nothing, &mut |this, part, _| {
                this.part(part, true, sink, skip)
            });
        }
        match sink {
            Sink::Stamp(dense) => self.stamp(dense, listed.map(<[Expr]>::len)),
            Sink::List if rule.split => drop(self.helper(Op::EndOption, &Type::Int, &[])),
            Sink::List => {}
        }
    }

    /// Each part's cell has its low bit set, so their xor has it exactly if their number is odd.
    fn stamp(&mut self, dense: &Dense, parts: Option<usize>) {
        let mut worth = self.builder.use_var(dense.worth);
        let yes = self.number(1);
        if let Some(mask) = dense.mask {
            let value = self.builder.ins().ushr_imm_u(worth, 2);
            let so_far = self.builder.use_var(mask);
            let bit = self.builder.ins().ishl(yes.word, value);
            let reached = self.builder.ins().bor(so_far, bit);
            self.builder.def_var(mask, reached);
        } else {
            if parts.is_none() {
                worth = self.builder.ins().band_imm_s(worth, !1);
            }
            let slot = self.builder.ins().iadd(dense.stamps, worth);
            self.store(dense.stamp, slot, -(parts.unwrap_or(0) as i32 % 2));
        }
        if let Some(moved) = dense.moved {
            self.builder.def_var(moved, yes.word);
        }
    }

    /// Hands one part of an option to the sink, or goes to `illegal`.
    fn part(&mut self, state: Val, of_split: bool, sink: &Sink, illegal: Block) {
        let state = self.arranged(state, illegal);
        self.require_legal(&state, illegal);
        let Sink::Stamp(dense) = sink else {
            let fields = self.word(&Val::Tuple(state));
            let op = if of_split { Op::AddPart } else { Op::AddOption };
            let is_legal = Int::new(self.helper(op, &Type::Int, &[fields]), Interval::BIT);
            self.within_or(is_legal, POSITIVE, illegal);
            return;
        };
        let inside = |(field, &dim): (&Val, &u64)| {
            let field = Int::new(self.word(field), field.bounds());
            self.within_or(field, between(0, dim as i64 - 1), dense.missing)
        };
        let fields: Vec<Int> = state.iter().zip(dense.dims).map(inside).collect();
        let place = self.cell_address(dense.cells, &fields, dense.dims);
        let cell = self.builder.ins().uload32(MEMORY, place, 0);
        let known = self.builder.ins().band_imm_u(cell, 1);
        let unknown = self.builder.ins().icmp_imm_s(IntCC::Equal, known, 0);
        self.jump_if(unknown, dense.missing);
        let so_far = self.builder.use_var(dense.worth);
        let worth = self.builder.ins().bxor(so_far, cell);
        self.builder.def_var(dense.worth, worth);
    }

    /// The fields, sorted and dropped as their kinds ask. If a number is negative, control goes to `illegal`.
    /// Lists that no `where` looks at are left for the runtime to arrange as it packs them.
    fn arranged(&mut self, state: Val, illegal: Block) -> Vec<Val> {
        let program = self.compiler.rules.program();
        let fields = if let Val::Tuple(fields) = state {
            fields
        } else {
            vec![state]
        };
        let arrange = |(value, field): (Val, &Field)| match (value, field.kind) {
            (Val::Int(int), _) => Val::Int(self.within_or(int, NATURAL, illegal)),
            (Val::Block(block, bounds), kind)
                if program.condition.is_some()
                    && kind != Kind::String
                    && (kind != Kind::List || bounds.lo < 0) =>
            {
                let arranged = Int::new(
                    self.helper(Op::Arrange(kind), &Type::Int, &[block]),
                    NATURAL,
                );
                Val::Block(self.within_or(arranged, POSITIVE, illegal).word, NATURAL)
            }
            (plain, _) => plain,
        };
        let mut fields: Vec<Val> = fields
            .into_iter()
            .zip(&program.fields)
            .map(arrange)
            .collect();
        if !program.symmetric {
            return fields;
        }
        // A bubble sort, which needs no branch.
        for end in (1..fields.len()).rev() {
            for at in 0..end {
                if let [Val::Int(a), Val::Int(b)] = &mut fields[at..at + 2] {
                    (*a, *b) = (self.least(*a, *b), self.greatest(*a, *b));
                }
            }
        }
        fields
    }
}
