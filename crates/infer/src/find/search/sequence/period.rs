//! Sequences that end up periodic, perhaps rising by a saltus.

use super::{Sequence, offer_from};
use crate::find::expr::Expr;
use crate::find::rows::Target;
use crate::find::search::Best;
use crate::find::work::Work;

const LONGEST_PERIOD: i64 = 3000;
/// A constant tail is weak evidence: Grundy's game has no losing heap from 1223 on as far as anyone has looked, and
/// none between 53 and 270. So only this many exceptions are believed, unless all are among the first few places.
const EXCEPTIONS_TO_A_CONSTANT: usize = 8;
const FIRST_FEW: i64 = 64;
/// After a longer preperiod, a period must last three times as long. That of 0.F6 starts at 604 and ends at 1929.
const LONG_LEAD: i64 = 256;

impl Sequence {
    /// The least period that holds over the later half and at least three times, and where it starts.
    ///
    /// With `rising`, each residue may go up by its own step from one period to the next.
    fn period(&self, rising: bool, work: &Work) -> Option<(i64, i64)> {
        let repeats = 3 + i64::from(rising);
        let first = self.0.iter().position(Option::is_some)? as i64;
        let with_period = |period: i64| {
            let mut compared = 0;
            let mut breaks = |at: i64| {
                let (here, next) = (self.get(at)?, self.get(at + period)?);
                let expected = if rising {
                    next.checked_mul(2)?
                        .checked_sub(self.get(at + 2 * period)?)?
                } else {
                    next
                };
                compared += 1;
                Some(here != expected)
            };
            let start = (first..self.len() - period)
                .rev()
                .find(|&at| breaks(at) == Some(true))
                .map_or(first, |at| at + 1);
            work.spend(2 * (self.len() - period - start).max(0) as usize + 5);
            let tail = self.len() - start;
            let lead = (start - first) * if start - first > LONG_LEAD { 3 } else { 1 };
            (tail >= repeats * period && tail >= lead && compared >= 4).then_some((period, start))
        };
        (1..=LONGEST_PERIOD.min(self.len() / repeats))
            .take_while(|_| work.left() > 0)
            .find_map(with_period)
    }
}

/// The least period of ascending points, with or without a saltus.
pub(in crate::find::search) fn least_period(points: &[(i64, i64)], work: &Work) -> Option<i64> {
    let sequence = Sequence::new(points);
    sequence
        .period(false, work)
        .or_else(|| sequence.period(true, work))
        .map(|(period, _)| period)
}

fn periodic(best: &mut Best, sequence: &Sequence, (period, start): (i64, i64)) {
    let answer = |residue: i64| {
        sequence
            .known((start..sequence.len()).filter(|at| at % period == residue))
            .next()
    };
    let table: Vec<i64> = (0..period)
        .map(|residue| answer(residue).map_or(0, |(_, answer)| answer))
        .collect();
    let exceptions = sequence
        .known(0..start)
        .filter(|&(_, answer)| answer != table[0])
        .count();
    let doubtful =
        start > FIRST_FEW && (exceptions > EXCEPTIONS_TO_A_CONSTANT || 16 * start > sequence.len());
    match period {
        1 if doubtful => {}
        1 => offer_from(best, sequence, start, &best.rows.target.constant(table[0])),
        _ => offer_from(
            best,
            sequence,
            start,
            &best
                .rows
                .target
                .lookup(&table, &Expr::var(0).modulo(period)),
        ),
    }
}

fn rising(best: &mut Best, sequence: &Sequence, (period, start): (i64, i64)) {
    let line = |residue: i64| {
        let places = (start..sequence.len()).filter(|at| at % period == residue);
        let (at, here, next) = sequence
            .known(places)
            .find_map(|(at, here)| Some((at, here, sequence.get(at + period)?)))?;
        let step = next.checked_sub(here)?;
        Some((step, here.checked_sub(step.checked_mul(at / period)?)?))
    };
    let (steps, bases): (Vec<i64>, Vec<i64>) = (0..period)
        .map(|residue| line(residue).unwrap_or((0, 0)))
        .unzip();
    let n = Expr::var(0);
    let residue = n.modulo(period);
    if steps.iter().all(|&step| step == steps[0]) && steps[0] % period == 0 {
        let slope = steps[0] / period;
        let offsets: Vec<i64> = bases
            .iter()
            .zip(0..)
            .map(|(base, residue)| base - slope * residue)
            .collect();
        offer_from(
            best,
            sequence,
            start,
            &n.times(slope).plus(residue.pick(&offsets)),
        );
    }
    offer_from(
        best,
        sequence,
        start,
        &residue
            .pick(&steps)
            .times(n.over(period))
            .plus(residue.pick(&bases)),
    );
}

pub(super) fn search(best: &mut Best, sequence: &Sequence) {
    if let Some(found) = sequence.period(false, best.work()) {
        periodic(best, sequence, found);
    } else if let (Target::Value, Some(found)) =
        (best.rows.target, sequence.period(true, best.work()))
    {
        rising(best, sequence, found);
    }
}
