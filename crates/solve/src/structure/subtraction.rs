//! One heap and a fixed subtraction set, finite or not: a sieve for each value in turn.
//!
//! Among the heaps that have no smaller value, the first that cannot move to value v has value v. It rules v out for
//! all that can move to it, which is one shifted OR of the set's bits. The first sieve alone gives the outcomes.

use grundy_base::{Meter, Outcome, Result};
use grundy_lang::tree::{BinaryOp, Body, Clause, Expr, ExprKind, MoveRule, Pattern};
use grundy_lang::{Builtin, Int, Interpreter, Type, build};

use super::affine::Case;
use crate::cell::{Cell, UNKNOWN};
use crate::grid::Grid;
use crate::table::Want;

/// The slot of the heap among a statement's variables.
const HEAP: usize = 0;
/// Setting one bit costs about as much as OR-ing this many bytes.
const BYTES_PER_BIT: usize = 24;

/// The members up to the largest heap, ascending.
pub(crate) struct Subtraction(Vec<usize>);

fn is_heap(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Local(HEAP))
}

/// How a list depends on the heap n.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Growth {
    Fixed,
    /// An item x is in it for every n from x on, if not sooner, and a larger n takes no item out.
    WithItem,
    /// Likewise, from x * x on.
    WithSquare,
}

fn growth(list: &Expr) -> Option<Growth> {
    use Builtin::*;
    let (fixed, top): (&[Expr], &Expr) = match &list.kind {
        _ if !list.uses(HEAP) => return Some(Growth::Fixed),
        ExprKind::Binary(BinaryOp::Concat, left, right) => {
            return Some(growth(left)?.max(growth(right)?));
        }
        ExprKind::Binary(BinaryOp::Range, from, top) => (std::slice::from_ref(from), top),
        ExprKind::Builtin(Primes | PrimePowers | Squares | Fibs | Powers, arguments) => {
            arguments.split_last().map(|(top, fixed)| (fixed, top))?
        }
        _ => return None,
    };
    let by_top = match &top.kind {
        ExprKind::Local(HEAP) => Growth::WithItem,
        ExprKind::Builtin(Min, ends) if ends.iter().all(|end| is_heap(end) || !end.uses(HEAP)) => {
            Growth::WithItem
        }
        ExprKind::Builtin(Isqrt, of) if is_heap(&of[0]) => Growth::WithSquare,
        _ => return None,
    };
    if fixed.iter().any(|expr| expr.uses(HEAP)) {
        return None;
    }
    Some(by_top)
}

/// What a statement takes from the heap `top`, if every smaller heap may take just those that it can afford.
///
/// That holds when the heap only bounds the choices, and no choice is held back from a heap that could pay for it.
fn takes(rule: &MoveRule, top: u64, interpreter: &mut Interpreter) -> Option<Vec<u64>> {
    let fixed = |expr: &Expr| !expr.uses(HEAP);
    let target = &rule.target;

    match &target.kind {
        ExprKind::Binary(BinaryOp::Sub, heap, taken) if is_heap(heap) && fixed(taken) => {}
        _ if Case::new(rule).affine(target, interpreter)?.coefficients[HEAP] == 1 => {}
        _ => return None,
    }
    // Each choice is listed with what it leaves, then with the heaps from which its parts are allowed.
    let mut row = vec![target.clone()];
    for clause in &rule.clauses {
        match clause {
            _ if fixed(clause.expr()) => {}
            Clause::For(Pattern::Local(slot), list) => {
                let item = build::node(ExprKind::Local(*slot), Type::Int);
                if growth(list)? == Growth::WithSquare {
                    row.push(build::binary(item.clone(), BinaryOp::Mul, item));
                } else {
                    row.push(item);
                }
            }
            Clause::If(Expr {
                kind:
                    ExprKind::Binary(BinaryOp::Le, least, heap)
                    | ExprKind::Binary(BinaryOp::Ge, heap, least),
                ..
            }) if is_heap(heap) && fixed(least) => {
                row.push((**least).clone());
            }
            _ => return None,
        }
    }
    let body = Body {
        expr: build::comprehension(build::list(row, Type::Int), rule.clauses.clone()),
        locals: rule.locals.clone(),
    };
    interpreter.limit_steps(1 << 25);
    let mut takes = Vec::new();
    for row in interpreter.body(&body, &[top.into()]).ok()?.items() {
        let (left, thresholds) = row.items().split_first()?;
        let taken = &Int::from(top) - left.as_int()?;
        let held_back = thresholds
            .iter()
            .any(|threshold| threshold.as_int() > Some(&taken));
        if taken.clamped() == 0 || held_back {
            return None;
        }
        takes.push(taken.clamped() as u64);
    }
    Some(takes)
}

impl Subtraction {
    pub fn of(interpreter: &mut Interpreter, top: u64) -> Option<Self> {
        let mut members = Vec::new();
        for rule in &interpreter.rules().program().moves {
            members.extend(
                takes(rule, top, interpreter)?
                    .into_iter()
                    .filter(|&taken| taken <= top)
                    .map(|taken| taken as usize),
            );
        }
        members.sort_unstable();
        members.dedup();
        Some(Self(members))
    }

    pub fn fill(&self, grid: &mut Grid, misere: bool, want: Want, meter: &Meter) -> Result<()> {
        let heaps = grid.len();
        let outcomes_only = want != Want::Values;
        // The bytes that the set spans, at any shift.
        let reach = self.0.last().map_or(0, |largest| largest / 8 + 2);
        let bytes = heaps.div_ceil(64) * 8;
        let dense = self.0.len() * BYTES_PER_BIT > reach;
        let _memory = meter
            .budget()
            .reserve((2 * bytes + if dense { 8 * reach } else { 0 }) as u64)?;
        // With the set at each of eight shifts, every OR is of whole bytes.
        let mut shifted = Vec::new();
        if dense {
            for shift in 0..8 {
                shifted.push(bits(reach, self.0.iter().map(|member| member + shift)));
            }
        }
        let mut solved = bits(bytes, heaps..8 * bytes);
        let mut done = 0;
        for value in 0.. {
            let mut barred = solved.clone();
            let mut from = 0;
            if misere && value == 0 {
                // A heap without moves has the misère value 1.
                for terminal in 0..self.0.first().map_or(heaps, |&least| least) {
                    set(&mut barred, terminal);
                }
            }
            while let Some(heap) = next_clear(&barred, from) {
                grid.set_value(heap, value);
                set(&mut solved, heap);
                let work = match shifted.get(heap % 8) {
                    Some(set) => {
                        for (barred, set) in barred[heap / 8..].iter_mut().zip(set) {
                            *barred |= set;
                        }
                        reach.min(bytes - heap / 8) / BYTES_PER_BIT
                    }
                    None => {
                        let affordable =
                            &self.0[..self.0.partition_point(|member| heap + member < heaps)];
                        for member in affordable {
                            set(&mut barred, heap + member);
                        }
                        affordable.len()
                    }
                };
                from = heap + 1;
                done += 1;
                meter.reach(done, Some(heaps as u64));
                meter.spend(8 + work as u64)?;
            }
            meter.spend(bytes as u64 / 8)?;
            if outcomes_only || next_clear(&solved, 0).is_none() {
                break;
            }
        }
        if outcomes_only {
            for heap in 0..heaps {
                if grid.word(heap) == UNKNOWN {
                    grid.set(heap, Cell::Outcome(Outcome::N).into());
                }
            }
        }
        Ok(())
    }
}

#[inline]
fn set(bits: &mut [u8], at: usize) {
    bits[at / 8] |= 1 << (at % 8);
}

fn bits(bytes: usize, members: impl Iterator<Item = usize>) -> Vec<u8> {
    let mut bits = vec![0; bytes];
    for member in members {
        set(&mut bits, member);
    }
    bits
}

/// The first clear bit at or after `from`.
#[inline]
fn next_clear(bits: &[u8], from: usize) -> Option<usize> {
    let mut before = (1 << (from % 64)) - 1;
    for (at, word) in bits.as_chunks::<8>().0.iter().enumerate().skip(from / 64) {
        let word = u64::from_le_bytes(*word) | std::mem::take(&mut before);
        if word != u64::MAX {
            return Some(64 * at + word.trailing_ones() as usize);
        }
    }
    None
}
