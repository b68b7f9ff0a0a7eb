//! Computes a game until its period is proved.

use std::path::PathBuf;

use grundy_base::{Budget, Error, Message, Result, Status, msg};

use crate::heaps::checkpoint::Checkpoint;
use crate::heaps::run::Run;
use crate::heaps::theorems::{self, Theorem};
use crate::heaps::{Code, Sequence, Statistics, audit};

/// The work allowed for a last look at the table, after a limit.
const LAST_LOOK: u64 = 1_000_000_000;

/// How to run [`period`].
#[derive(Clone, Debug, Default)]
pub struct PeriodOptions {
    /// A file from which to resume if it exists, and to which to save.
    pub checkpoint: Option<PathBuf>,
    /// The last heap to compute.
    pub last_heap: Option<u64>,
}

/// What [`period`] established.
#[derive(Debug)]
#[non_exhaustive]
pub struct PeriodReport {
    /// The game.
    pub code: Code,
    /// Proved, conjectured or unknown.
    pub status: Status,
    /// The least preperiod, unless the status is unknown.
    pub preperiod: Option<u64>,
    /// The least period, unless the status is unknown.
    pub period: Option<u64>,
    /// The saltus, unless the status is unknown.
    pub saltus: Option<u64>,
    /// The theorem, if the period is proved.
    pub theorem: Option<Theorem>,
    /// How many heaps have been computed, from heap 0. A conjecture holds on all of them.
    pub heaps: u64,
    /// How many of those came from the checkpoint.
    pub resumed: u64,
    /// How many of the first of those were computed again. For a proved period that is all, unless a limit came first.
    pub recomputed: u64,
    /// Statistics of those heaps.
    pub statistics: Statistics,
    /// Why the status is what it is.
    pub notes: Vec<Message>,
    /// The values. [`Sequence::stopped`] has the limit or the failed save that ended the run, if one did.
    pub sequence: Sequence,
}

/// Computes values until the least period is proved, a lasting pattern is beyond every theorem, or a limit is reached.
/// It fails only if the checkpoint cannot be opened or has a wrong value: a limit gives a report.
pub fn period(code: &Code, options: &PeriodOptions, budget: &Budget) -> Result<PeriodReport> {
    let mut run = Run::new(code, budget);
    let path = options.checkpoint.as_deref();
    let mut checkpoint = path
        .map(|path| Checkpoint::open(path, code, &mut run.values))
        .transpose()?;
    let (resumed, mut recomputed) = (run.values.len(), 0);
    if let Some(checkpoint) = &checkpoint {
        recomputed = audit::spot_check(code, &run.values, budget)
            .map_err(|wrong| checkpoint.wrong(wrong))?;
    }
    run.count()?;
    let mut outcome = compute(&mut run, options.last_heap, checkpoint.as_mut());
    if let Some(checkpoint) = &mut checkpoint
        && outcome.as_ref().err().is_none_or(Error::is_limit)
    {
        outcome = checkpoint.save(&run.values).and(outcome);
    }
    if run.finding.heaps < run.values.len() as u64 {
        // If this fails too, the status is unknown.
        let _ = run.search(
            &Budget::unlimited()
                .with_memory(budget.memory_left())
                .with_work(LAST_LOOK),
        );
    }
    // One wrong value can make a false period, and no test short of computing it again is sure to show it.
    if let Some(checkpoint) = &checkpoint
        && run.period().is_some()
        && recomputed < resumed
    {
        let agreed = audit::recompute(code, &run.values, resumed, budget)
            .map_err(|wrong| checkpoint.wrong(wrong))?;
        recomputed = recomputed.max(agreed);
    }
    Ok(report(run, resumed as u64, recomputed as u64, outcome))
}

fn compute(
    run: &mut Run,
    last_heap: Option<u64>,
    mut checkpoint: Option<&mut Checkpoint>,
) -> Result<()> {
    let total = last_heap.map(|last| last.saturating_add(1));
    if !run.values.is_empty() {
        run.search(run.budget)?;
    }
    while !run.finding.is_final() && total.is_none_or(|total| run.tally.heaps < total) {
        run.step(total.unwrap_or(u64::MAX))?;
        run.report(total)?;
        if let Some(checkpoint) = &mut checkpoint {
            checkpoint.save_if_due(&run.values)?;
        }
    }
    Ok(())
}

fn report(run: Run, resumed: u64, recomputed: u64, outcome: Result<()>) -> PeriodReport {
    let (code, finding, heaps) = (run.code, &run.finding, run.values.len() as u64);
    let claim = finding.claim(heaps);
    let mut notes = Vec::new();
    let status = if let Some(theorem) = finding.theorem {
        notes.push(theorem.explanation(code));
        Status::Proved
    } else if claim.is_some() {
        notes.push(msg!(
            "the pattern holds up to heap {last}, and is not proved",
            last = heaps - 1
        ));
        if let Some(needed) = finding.needed {
            notes.push(msg!("a proof needs about {needed} heaps", needed));
        }
        if let Some(obstacle) = &finding.obstacle {
            notes.push(obstacle.clone());
        }
        Status::Conjectured
    } else {
        if finding.heaps == heaps {
            notes.push(msg!("no period shows in the first {heaps} heaps", heaps));
        }
        if let Some(obstacle) = theorems::obstacle(code) {
            notes.push(obstacle);
        }
        Status::Unknown
    };
    let outcome = match outcome {
        // A limit that comes with the proof has cost nothing.
        Err(limit) if status == Status::Proved && limit.is_limit() => Ok(()),
        outcome => outcome,
    };
    PeriodReport {
        code: code.clone(),
        status,
        preperiod: claim.map(|claim| claim.preperiod),
        period: claim.map(|claim| claim.period),
        saltus: claim.map(|claim| claim.saltus),
        theorem: finding.theorem,
        heaps,
        resumed,
        recomputed,
        statistics: run.tally.statistics(code),
        notes,
        sequence: Sequence::of_run(run, outcome),
    }
}
