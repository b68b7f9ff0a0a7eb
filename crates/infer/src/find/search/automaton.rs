//! Formulas that are finite automata over the digits of the inputs.
//!
//! The digits are read lowest first, as a def that divides by the base does. So a state is what remains of the
//! function once some low digits are fixed.

use grundy_lang::build::choice;
use grundy_lang::choices::tuples;
use grundy_lang::tree::Expr;

use super::Best;
use super::index::Index;
use crate::find::expr::{Build, Size, recursive_call, var};
use crate::learn::{Automaton, merge_states};

const MOST_TRANSITIONS: usize = 130;
/// A state must be seen at this many places to be told from another.
const EVIDENCE: usize = 14;
const PLACES: usize = 256;

/// The function `q -> answer(scale * q + offsets)`.
struct State {
    scale: i64,
    offsets: Vec<i64>,
    /// Its answers at the places of a small box, of which the first is 0.
    answers: Vec<Option<i64>>,
}

fn learn(best: &Best, index: &Index, base: usize) -> Option<Automaton<State>> {
    let width = best.rows.width();
    let letters: Vec<_> = tuples(&vec![base; width]).collect();
    let places: Vec<_> = tuples(&vec![[PLACES, 16, 6][width - 1]; width]).collect();
    let moved = |offsets: &[i64], scale: i64, by: &[usize]| -> Vec<i64> {
        let pairs = offsets.iter().zip(by);
        pairs.map(|(at, &by)| at + scale * by as i64).collect()
    };
    let state = |scale: i64, offsets: Vec<i64>| State {
        answers: Vec::from_iter(places.iter().map(|q| index.get(&moved(&offsets, scale, q)))),
        scale,
        offsets,
    };
    let read = |from: &State, letter: &[usize]| {
        let offsets = moved(&from.offsets, from.scale, letter);
        let to = state(from.scale * base as i64, offsets);
        let is_seen = to.answers.iter().flatten().count() >= EVIDENCE;
        (is_seen && best.work().goes_on(30 * PLACES as u64)).then_some(to)
    };
    let merge = |known: &mut State, new: &State| {
        let mut pairs = known.answers.iter().zip(&new.answers);
        let agrees = pairs.all(|(a, b)| a.is_none() || b.is_none() || a == b);
        if agrees {
            known.answers[0] = known.answers[0].or(new.answers[0]);
        }
        agrees
    };
    let most = MOST_TRANSITIONS / letters.len();
    merge_states(state(1, vec![0; width]), &letters, most, read, merge)
}

/// The body of a def over the inputs and then the state.
fn def_body(best: &Best, automaton: &Automaton<State>, base: i64) -> Option<Expr> {
    let (width, target) = (best.rows.width(), best.rows.target);
    let inputs = (0..width).map(var);
    let transition = inputs.clone().rev().fold(var(width), |code, input| {
        code.times(base).plus(input.modulo(base))
    });
    let next: Vec<i64> = automaton
        .next
        .iter()
        .flatten()
        .map(|&to| to.into())
        .collect();
    let rest = inputs.clone().map(|input| input.over(base));
    let call = recursive_call(rest.chain([transition.pick(&next)]).collect(), target.ty());
    let outputs: Vec<_> = automaton
        .states
        .iter()
        .map(|state| state.answers[0])
        .collect();
    let is_read = inputs.reduce(|sum, input| sum.plus(input))?.equals(0);
    Some(choice(is_read, target.lookup(&outputs, &var(width))?, call))
}

pub(super) fn search(best: &mut Best) {
    let width = best.rows.width();
    if width > 3 || best.bound < 30 {
        return;
    }
    let index = Index::new(best.rows, best.work());
    for base in 2..=[10, 4, 2][width - 1] {
        // Any finite set has an automaton, which says no more than a list of it would.
        if let Some(automaton) = learn(best, &index, base)
            && let Some(body) = def_body(best, &automaton, base as i64)
            && 3 * body.size() < best.rows.information()
        {
            let first = (0..width).map(var).chain([0.into()]).collect();
            best.offer(body.recursive_in(&Vec::from_iter(0..=width), first));
        }
    }
}
