//! Tests the values that came from a checkpoint. Its checksum shows only that they are the ones that were written.

use grundy_base::{Budget, msg};

use crate::heaps::run::Run;
use crate::heaps::values::{Cell, with_cells};
use crate::heaps::{Code, Restriction, Values};

/// The most work that resuming spends on the first values, unless that is over an eighth of a time limit.
const FIRST_VALUES: u64 = 1_000_000_000;
/// About how many comparisons the screen makes, and how many options the sample lists.
const SCREEN_WORK: usize = 1 << 30;
const SAMPLE_WORK: usize = 1 << 25;

/// A table has a wrong value at this heap or before it.
#[derive(Debug)]
pub(crate) struct Wrong(pub usize);

/// Tests a table in a second or so, and says how many of its first values were computed again.
pub(crate) fn spot_check(code: &Code, values: &Values, budget: &Budget) -> Result<usize, Wrong> {
    let mut work = FIRST_VALUES;
    if let Some(time) = budget.time_allowed() {
        work = (time.as_nanos() / 8).min(work.into()) as u64;
    }
    let recomputed = recompute(code, values, values.len(), &budget.clone().with_work(work))?;
    if recomputed < values.len() {
        with_cells!(&values.cells, cells => {
            screen(code, cells)?;
            sample(code, cells)?;
        });
    }
    Ok(recomputed)
}

/// Computes the first `heaps` values afresh, and says how many agreed before the end or a limit.
pub(crate) fn recompute(
    code: &Code,
    values: &Values,
    heaps: usize,
    budget: &Budget,
) -> Result<usize, Wrong> {
    let mut run = Run::new(code, budget);
    run.next_search = usize::MAX;
    while run.values.len() < heaps {
        let start = run.values.len();
        let stepped = run.step(heaps as u64);
        if let Some(heap) =
            (start..run.values.len()).find(|&heap| run.values.at(heap) != values.at(heap))
        {
            return Err(Wrong(heap));
        }
        let reported = budget.report(msg!("resumed heaps"), run.tally.heaps, Some(heaps as u64));
        if stepped.is_err() || reported.is_err() {
            break;
        }
    }
    Ok(run.values.len())
}

/// No move keeps the value. Trying the same few moves at every heap is quick, and shows even one wrong value more
/// often than not, since that heap is also an option of later ones.
pub(crate) fn screen<T: Cell>(code: &Code, cells: &[T]) -> Result<(), Wrong> {
    let most = (SCREEN_WORK / cells.len().max(1)).clamp(8, 1024);
    for (take, small) in lopsided_moves(code, most).into_iter().take(most) {
        // The remaining part is the largest, so that all the parts differ.
        let least = small.last().map_or(1, |largest| largest + 1);
        let drop = take.saturating_add(small.iter().sum());
        let Some(heaps) = cells.get(least.saturating_add(drop)..) else {
            continue;
        };
        let beside = small
            .iter()
            .fold(T::default(), |sum, &part| sum ^ cells[part]);
        let keeps = || {
            heaps
                .iter()
                .zip(&cells[least..])
                .map(|(&heap, &part)| heap == part ^ beside)
        };
        // A fold is compiled to vector instructions, and a search is not.
        if keeps().fold(false, |any, keeps| any | keeps) {
            return Err(Wrong(
                least + drop + keeps().take_while(|keeps| !keeps).count(),
            ));
        }
    }
    Ok(())
}

/// Moves that every large heap has: the counters taken, and the small parts that are left beside the large one.
fn lopsided_moves(code: &Code, wanted: usize) -> Vec<(usize, Vec<usize>)> {
    let mut moves = Vec::new();
    for part in 0..wanted {
        for (take, digit) in code.digits().take(wanted) {
            let take = usize::try_from(take).unwrap_or(usize::MAX);
            let unequal = digit.restriction() != Restriction::AllEqual;
            if part == 0 && digit.allows(1) {
                moves.push((take, vec![]));
            }
            if part >= 1 && digit.allows(2) && unequal {
                moves.push((take, vec![part]));
            }
            if part >= 2 && digit.allows(3) && unequal {
                moves.push((take, vec![1, part]));
            }
        }
        if moves.len() >= wanted {
            break;
        }
    }
    moves
}

/// Works out the last heap, and others spread over the table, from all their options.
/// It does nothing for a code whose heaps have too many options to list.
pub(crate) fn sample<T: Cell>(code: &Code, cells: &[T]) -> Result<(), Wrong> {
    let options = match (code.most_heaps(), code.is_finite()) {
        (Some(0 | 1), false) => cells.len(),
        (Some(0..=2), true) => code
            .digits()
            .map(|(_, digit)| if digit.allows(2) { cells.len() / 2 } else { 1 })
            .sum(),
        _ => return Ok(()),
    };
    let count = (SAMPLE_WORK / options.max(1)).clamp(1, 4096);
    for heap in (0..cells.len()).rev().step_by(cells.len() / count + 1) {
        let value = cells[heap].index();
        if value > options + code.last_place() as usize
            || value != mex_up_to(code, &cells[..heap], value + 1)
        {
            return Err(Wrong(heap));
        }
    }
    Ok(())
}

/// The value of the heap after `cells`, or `bound` if that is less. No move may leave more than two heaps.
fn mex_up_to<T: Cell>(code: &Code, cells: &[T], bound: usize) -> usize {
    let (heap, mut seen) = (cells.len(), vec![false; bound + 1]);
    for (take, digit) in code.digits().take_while(|&(take, _)| take <= heap as u64) {
        let rest = heap - take as usize;
        if rest == 0 && digit.allows(0) {
            seen[0] = true;
        }
        if rest > 0 && digit.allows(1) {
            seen[cells[rest].index().min(bound)] = true;
        }
        if digit.allows(2) {
            for part in (1..=rest / 2).filter(|&part| {
                digit
                    .restriction()
                    .admits(&[part as u64, (rest - part) as u64])
            }) {
                seen[(cells[part] ^ cells[rest - part]).index().min(bound)] = true;
            }
        }
    }
    seen[..bound].iter().take_while(|&&seen| seen).count()
}
