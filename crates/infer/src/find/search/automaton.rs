//! Learns a finite automaton that reads the digits of the inputs, lowest first.
//!
//! A state is what remains of the function once some low digits are fixed. Two states are merged if they agree on
//! all that the table shows of both.

use super::Best;
use super::index::Index;
use crate::find::expr::{Expr, Op, Slot};

const MOST_TRANSITIONS: usize = 130;
/// A state must be seen at this many places to be told from another.
const EVIDENCE: usize = 14;
const PLACES: usize = 256;

/// The function `q -> answer(scale * q + offsets)`.
struct State {
    scale: i64,
    offsets: Vec<i64>,
    /// Its answers at the places of a small box.
    answers: Vec<Option<i64>>,
}

/// The digits of `code` in `base`, one for each input.
fn digits(code: usize, base: usize, width: usize) -> impl Iterator<Item = i64> {
    (0..width as u32).map(move |place| (code / base.pow(place) % base) as i64)
}

impl State {
    fn new(scale: i64, offsets: Vec<i64>, index: &Index) -> Self {
        let (width, mut inputs) = (offsets.len(), offsets.clone());
        let side = [PLACES, 16, 6][width - 1];
        let mut answer = |place: usize| {
            for ((input, offset), q) in inputs
                .iter_mut()
                .zip(&offsets)
                .zip(digits(place, side, width))
            {
                *input = scale * q + offset;
            }
            index.get(&inputs)
        };
        let answers = (0..side.pow(width as u32)).map(&mut answer).collect();
        Self {
            scale,
            offsets,
            answers,
        }
    }

    fn agrees_with(&self, other: &Self) -> bool {
        self.answers
            .iter()
            .zip(&other.answers)
            .all(|(a, b)| a.is_none() || b.is_none() || a == b)
    }
}

/// The output of each state, and its transitions.
fn learn(best: &Best, index: &Index, base: usize) -> Option<(Vec<i64>, Vec<i64>)> {
    let width = best.rows.width();
    let letters = base.pow(width as u32);
    let (mut states, mut next) = (vec![State::new(1, vec![0; width], index)], Vec::new());
    while let Some(from) = states.get(next.len() / letters) {
        let offsets = from
            .offsets
            .iter()
            .zip(digits(next.len() % letters, base, width));
        let to = State::new(
            from.scale * base as i64,
            offsets
                .map(|(offset, digit)| offset + from.scale * digit)
                .collect(),
            index,
        );
        let too_many = states.len() * letters > MOST_TRANSITIONS;
        if too_many
            || to.answers.iter().flatten().count() < EVIDENCE
            || !best.work().spend(PLACES * 30)
        {
            return None;
        }
        let known = states.iter().position(|state| state.agrees_with(&to));
        next.push(known.unwrap_or(states.len()) as i64);
        match known {
            Some(known) => states[known].answers[0] = states[known].answers[0].or(to.answers[0]),
            None => states.push(to),
        }
    }
    Some((
        states
            .iter()
            .map(|state| state.answers[0].unwrap_or(0))
            .collect(),
        next,
    ))
}

pub(super) fn search(best: &mut Best) {
    let width = best.rows.width();
    if width > 3 || best.bound < 30 {
        return;
    }
    let index = Index::new(best.rows, best.work());
    for base in 2..=[10, 4, 2][width - 1] {
        let Some((outputs, next)) = learn(best, &index, base) else {
            continue;
        };
        let (inputs, state, radix) = ((0..width).map(Expr::var), Expr::var(width), base as i64);
        let letter = inputs.clone().rev().fold(state.clone(), |code, input| {
            code.times(radix).plus(input.modulo(radix))
        });
        let rest: Vec<Expr> = inputs
            .clone()
            .map(|input| input.over(radix))
            .chain([letter.pick(&next)])
            .collect();
        let done = inputs
            .fold(Expr::from(0), |sum, input| sum.plus(input))
            .equals(0);
        let body = Expr::new(
            Op::If,
            [
                done,
                best.rows.target.lookup(&outputs, &state),
                Expr::call(rest),
            ],
        );
        // Any finite set has an automaton, which says no more than a list of it would.
        if 3 * body.size() < best.rows.information() {
            best.offer(
                body.recursive_in(&(0..=width as Slot).collect::<Vec<_>>())
                    .replace(&state, &0.into()),
            );
        }
    }
}
