//! Sequences that end up periodic, perhaps rising by a saltus.

use grundy_base::Meter;
use grundy_games::period::Period;

use super::{Sequence, offer_from};
use crate::find::expr::{Build, Inspect, var};
use crate::find::rows::Target;
use crate::find::search::Best;

const LONGEST_PERIOD: i64 = 3000;
/// A constant tail is weak evidence: Grundy's game has no losing heap from 1223 on as far as anyone has looked, and
/// none between 53 and 270. So only this many exceptions are believed, unless all are among the first few places.
const EXCEPTIONS_TO_A_CONSTANT: usize = 8;
const FIRST_FEW: i64 = 64;
/// After a longer preperiod, a period must last three times as long. That of 0.F6 starts at 604 and ends at 1929.
const LONG_LEAD: i64 = 256;
const FEWEST_COMPARED: i64 = 4;

impl Sequence {
    /// The least period that holds over the later half and at least three times, and where it starts.
    ///
    /// With `rising`, each residue may go up by its own step from one period to the next, which takes a fourth time.
    fn period(&self, rising: bool, work: &Meter) -> Option<(i64, i64)> {
        let repeats = 3 + i64::from(rising);
        let longest = LONGEST_PERIOD.min(self.len() / repeats);
        let first = self.0.iter().position(Option::is_some)? as i64;
        let is_convincing = |&(period, start): &(i64, i64)| {
            let (lead, tail) = (start - first, self.len() - start);
            let times = if lead > LONG_LEAD { 3 } else { 1 };
            period <= longest && tail >= repeats * period && tail >= times * lead
        };
        let gapless: Option<Vec<i64>> = self.0[first as usize..].iter().copied().collect();
        if !rising && let Some(values) = gapless {
            if !work.goes_on(2 * values.len() as u64) {
                return None;
            }
            let found = Period::apparent(&values, work.budget()).ok()??;
            let (period, start) = (found.period as i64, first + found.preperiod as i64);
            let is_compared = self.len() - start - period >= FEWEST_COMPARED;
            return Some((period, start)).filter(|found| is_compared && is_convincing(found));
        }
        // `Period` knows neither of gaps nor of a saltus for each residue, so each period is tried in turn.
        (1..=longest)
            .take_while(|_| work.left() > 0)
            .filter_map(|period| Some((period, self.start_of(period, first, rising, work)?)))
            .find(is_convincing)
    }

    /// The place after the last at which a period fails, if enough known answers confirm it.
    fn start_of(&self, period: i64, first: i64, rising: bool, work: &Meter) -> Option<i64> {
        let expected = |at: i64| {
            let next = self.get(at + period)?;
            if rising {
                next.checked_mul(2)?.checked_sub(self.get(at + 2 * period)?)
            } else {
                Some(next)
            }
        };
        let (mut start, mut compared) = (first, 0);
        for (at, answer) in self.known((first..self.len() - period).rev()) {
            let Some(expected) = expected(at) else {
                continue;
            };
            compared += 1;
            if answer != expected {
                start = at + 1;
                break;
            }
        }
        work.goes_on(2 * (self.len() - period - start).max(0) as u64 + 5);
        (compared >= FEWEST_COMPARED).then_some(start)
    }

    /// The known answers from `start` on whose places have this residue.
    fn class(&self, residue: i64, period: i64, start: i64) -> impl Iterator<Item = (i64, i64)> {
        let first = start + (residue - start).rem_euclid(period);
        self.known((first..self.len()).step_by(period as usize))
    }
}

/// The least period of ascending points, with or without a saltus.
pub(in crate::find::search) fn least_period(points: &[(i64, i64)], work: &Meter) -> Option<i64> {
    let sequence = Sequence::new(points);
    sequence
        .period(false, work)
        .or_else(|| sequence.period(true, work))
        .map(|(period, _)| period)
}

fn periodic(best: &mut Best, sequence: &Sequence, (period, start): (i64, i64)) -> Option<()> {
    let table: Vec<Option<i64>> = (0..period)
        .map(|residue| Some(sequence.class(residue, period, start).next()?.1))
        .collect();
    if period == 1 && start > FIRST_FEW {
        let early = sequence.known(0..start);
        let exceptions = early
            .filter(|&(_, answer)| Some(answer) != table[0])
            .count();
        if exceptions > EXCEPTIONS_TO_A_CONSTANT || 16 * start > sequence.len() {
            return None;
        }
    }
    let formula = best.rows.target.lookup(&table, &var(0).modulo(period))?;
    offer_from(best, sequence, start, &formula);
    Some(())
}

fn rising(best: &mut Best, sequence: &Sequence, (period, start): (i64, i64)) -> Option<()> {
    // What each period adds at a residue, and its answer if the line went back to the first period.
    let line = |residue: i64| {
        let (at, here, next) = sequence
            .class(residue, period, start)
            .find_map(|(at, here)| Some((at, here, sequence.get(at + period)?)))?;
        let step = next.checked_sub(here)?;
        Some((step, here.checked_sub(step.checked_mul(at / period)?)?))
    };
    let (steps, bases): (Vec<_>, Vec<_>) = (0..period).map(|at| line(at).unzip()).unzip();
    let n = var(0);
    let by_residue = |table: &[Option<i64>]| Target::Value.lookup(table, &n.modulo(period));
    let step = by_residue(&steps)?;
    if let Some(step) = step.as_number()
        && step % period == 0
    {
        let slope = step / period;
        let offsets: Vec<_> = (0..period)
            .map(|residue| Some(bases[residue as usize]? - slope * residue))
            .collect();
        let formula = n.times(slope).plus(by_residue(&offsets)?);
        offer_from(best, sequence, start, &formula);
    }
    let formula = step.times(n.over(period)).plus(by_residue(&bases)?);
    offer_from(best, sequence, start, &formula);
    Some(())
}

pub(super) fn search(best: &mut Best, sequence: &Sequence) {
    if let Some(found) = sequence.period(false, best.work()) {
        periodic(best, sequence, found);
    } else if best.rows.target == Target::Value
        && let Some(found) = sequence.period(true, best.work())
    {
        rising(best, sequence, found);
    }
}
