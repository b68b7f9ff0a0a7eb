//! One heap and a fixed subtraction set, finite or not: a sieve for each value in turn.
//!
//! Among the heaps that have no smaller value, the first that cannot move to value v has value v. It rules v out for
//! all that can move to it, which is one shifted OR of the set's bits. The first sieve alone gives the outcomes.

use grundy_base::{Outcome, Result};
use grundy_lang::tree::{BinaryOp, Body, Clause, Expr, ExprKind, MoveRule, Pattern};
use grundy_lang::{Builtin, Interpreter, Type, Value};

use super::affine::Case;
use crate::cell::UNKNOWN;
use crate::memo::Grid;
use crate::meter::Meter;
use crate::{Cell, Want};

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
    (!fixed.iter().any(|expr| expr.uses(HEAP))).then_some(by_top)
}

/// What a statement takes from the heap `top`, if every smaller heap may take just those that it can afford.
///
/// That holds when the heap only bounds the choices, and no choice is held back from a heap that could pay for it.
fn takes(rule: &MoveRule, top: u64, interpreter: &mut Interpreter) -> Option<Vec<u64>> {
    let fixed = |expr: &Expr| !expr.uses(HEAP);
    let target = &rule.target;
    let of_int = |kind| Expr {
        kind,
        ty: Type::Int,
        span: target.span,
    };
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
                let item = || Box::new(of_int(ExprKind::Local(*slot)));
                row.push(if growth(list)? == Growth::WithSquare {
                    of_int(ExprKind::Binary(BinaryOp::Mul, item(), item()))
                } else {
                    *item()
                });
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
    let rows = of_int(ExprKind::Comprehension(
        Box::new(of_int(ExprKind::List(row))),
        rule.clauses.clone(),
    ));
    interpreter.limit_steps(1 << 25);
    let rows = interpreter
        .body(
            &Body {
                expr: rows,
                locals: rule.locals.clone(),
            },
            &[top.into()],
        )
        .ok()?;
    let taken = |row: &Value| {
        let (left, thresholds) = row.items().split_first()?;
        let taken = &grundy_lang::Int::from(top) - left.as_int()?;
        let timely = thresholds
            .iter()
            .all(|threshold| threshold.as_int() <= Some(&taken));
        Some(taken.clamped() as u64).filter(|&taken| taken > 0 && timely)
    };
    rows.items().iter().map(taken).collect()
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

    pub fn fill(&self, grid: &mut Grid, misere: bool, want: Want, meter: &mut Meter) -> Result<()> {
        let (heaps, reach) = (
            grid.len(),
            self.0.last().map_or(0, |largest| largest / 8 + 2),
        );
        let bytes = heaps.div_ceil(64) * 8;
        let dense = self.0.len() * BYTES_PER_BIT > reach;
        let _memory = meter
            .budget
            .reserve((2 * bytes + if dense { 8 * reach } else { 0 }) as u64)?;
        // With the set at each of eight shifts, every OR is of whole bytes.
        let shifted: Vec<Vec<u8>> = (0..if dense { 8 } else { 0 })
            .map(|shift| bits(reach, self.0.iter().map(|member| member + shift)))
            .collect();
        let mut solved = bits(bytes, heaps..8 * bytes);
        for value in 0.. {
            let (mut barred, mut from) = (solved.clone(), 0);
            if misere && value == 0 {
                (0..self.0.first().map_or(heaps, |&least| least))
                    .for_each(|terminal| set(&mut barred, terminal));
            }
            while let Some(heap) = next_clear(&barred, from) {
                grid.set_value(heap, value);
                set(&mut solved, heap);
                let work = match shifted.get(heap % 8) {
                    Some(set) => {
                        barred[heap / 8..]
                            .iter_mut()
                            .zip(set)
                            .for_each(|(barred, set)| *barred |= set);
                        reach.min(bytes - heap / 8) / BYTES_PER_BIT
                    }
                    None => {
                        let affordable =
                            &self.0[..self.0.partition_point(|member| heap + member < heaps)];
                        affordable
                            .iter()
                            .for_each(|member| set(&mut barred, heap + member));
                        affordable.len()
                    }
                };
                from = heap + 1;
                meter.done += 1;
                meter.spend(8 + work as u64)?;
            }
            meter.spend(bytes as u64 / 8)?;
            if want == Want::Outcomes || next_clear(&solved, 0).is_none() {
                break;
            }
        }
        for heap in 0..if want == Want::Outcomes { heaps } else { 0 } {
            if grid.word(heap) == UNKNOWN {
                grid.set(heap, Cell::Outcome(Outcome::N).into());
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
    members.for_each(|member| set(&mut bits, member));
    bits
}

/// The first clear bit at or after `from`.
#[inline]
fn next_clear(bits: &[u8], from: usize) -> Option<usize> {
    let mut before = (1 << (from % 64)) - 1;
    bits.as_chunks::<8>()
        .0
        .iter()
        .enumerate()
        .skip(from / 64)
        .find_map(|(at, word)| {
            let word = u64::from_le_bytes(*word) | std::mem::take(&mut before);
            (word != u64::MAX).then(|| 64 * at + word.trailing_ones() as usize)
        })
}
