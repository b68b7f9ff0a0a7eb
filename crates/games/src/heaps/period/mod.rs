//! Computes a game until its period is proved.

mod theorems;

use std::path::PathBuf;
use std::time::Duration;

use grundy_base::{Budget, Error, Message, Result, Status, msg};
use serde::Serialize;

pub use crate::period::Period;
pub use theorems::Theorem;
use theorems::Verdict;

use crate::heaps::audit;
use crate::heaps::checkpoint::Checkpoint;
use crate::heaps::run::Run;
use crate::heaps::values::with_cells;
use crate::heaps::{Code, Sequence, Statistics, Values};

/// A pattern that no theorem can prove ends the run once it has lasted so many heaps, and so many times its own length.
const LASTING_HEAPS: u64 = 1 << 14;
const LASTING_TIMES: u64 = 64;
/// The time allowed for a last look at the table, after a limit.
const LAST_LOOK: Duration = Duration::from_secs(1);

/// How to run [`period`].
#[derive(Clone, Debug, Default)]
pub struct PeriodOptions {
    /// A file from which to resume if it exists, and to which to save.
    pub checkpoint: Option<PathBuf>,
    /// The last heap to compute.
    pub last_heap: Option<u64>,
}

/// What [`period`] established.
#[derive(Debug, Serialize)]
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
    #[serde(flatten)]
    pub statistics: Statistics,
    /// Why the status is what it is.
    pub notes: Vec<Message>,
    /// The values. [`Sequence::stopped`] has the limit or the failed save that ended the run, if one did.
    #[serde(skip)]
    pub sequence: Sequence,
}

/// What one search of the table found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Finding {
    /// The pattern that fits best, which may be chance.
    pub pattern: Option<Period>,
    pub theorem: Option<Theorem>,
    /// How many values a theorem needs for it.
    pub needed: Option<usize>,
    /// Why no theorem ever applies to it.
    obstacle: Option<Message>,
    /// How many values were searched.
    heaps: u64,
}

pub(crate) fn examine(code: &Code, values: &Values, budget: &Budget) -> Result<Finding> {
    let with_saltus = !code.is_finite() || code.most_heaps().is_none_or(|most| most > 2);
    let pattern = if with_saltus {
        Period::apparent_with_saltus(values.iter(), budget)?
    } else {
        with_cells!(&values.cells, cells => Period::apparent(cells, budget)?)
    };
    let mut finding = Finding {
        pattern,
        heaps: values.len() as u64,
        ..Finding::default()
    };
    match pattern
        .map(|pattern| theorems::judge(code, values, pattern, budget))
        .transpose()?
    {
        Some(Verdict::Proved(theorem)) => finding.theorem = Some(theorem),
        Some(Verdict::Needs(heaps)) => finding.needed = usize::try_from(heaps).ok(),
        Some(Verdict::Outside(reason)) => finding.obstacle = Some(reason),
        None => {}
    }
    Ok(finding)
}

impl Finding {
    /// Whether more values would hardly change anything.
    fn is_final(&self) -> bool {
        let lasting = |pattern: Period| {
            self.heaps >= LASTING_HEAPS.max(LASTING_TIMES * (pattern.preperiod + pattern.period))
        };
        self.theorem.is_some() || (self.obstacle.is_some() && self.pattern.is_some_and(lasting))
    }

    /// The pattern, if it is proved or has repeated over enough of the table to be more than chance.
    fn claim(&self, heaps: u64) -> Option<Period> {
        self.pattern.filter(|pattern| {
            let span = heaps - pattern.preperiod;
            let convincing =
                span >= 2 * pattern.period && span - pattern.period >= (heaps / 4).max(16);
            self.theorem.is_some() || (self.heaps == heaps && convincing)
        })
    }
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
    if let Some(checkpoint) = checkpoint
        .as_mut()
        .filter(|_| outcome.as_ref().err().is_none_or(Error::is_limit))
    {
        outcome = checkpoint.save(&run.values).and(outcome);
    }
    if run.finding.heaps < run.values.len() as u64 {
        // If this fails too, the status is unknown.
        let _ = run.search(
            &Budget::default()
                .with_memory(budget.memory_left())
                .with_time(LAST_LOOK),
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
        checkpoint
            .as_mut()
            .map_or(Ok(()), |checkpoint| checkpoint.save_if_due(&run.values))?;
    }
    Ok(())
}

fn report(run: Run, resumed: u64, recomputed: u64, outcome: Result<()>) -> PeriodReport {
    let (code, finding, heaps) = (run.code, &run.finding, run.values.len() as u64);
    let claim = finding.claim(heaps);
    let (status, notes) = match (finding.theorem, claim) {
        (Some(theorem), _) => (Status::Proved, vec![Some(theorem.explanation(code))]),
        (None, Some(_)) => {
            let checked = msg!(
                "the pattern holds up to heap {last}, and is not proved",
                last = heaps - 1
            );
            let needed = finding
                .needed
                .map(|needed| msg!("a proof needs about {needed} heaps", needed));
            (
                Status::Conjectured,
                vec![Some(checked), needed, finding.obstacle.clone()],
            )
        }
        (None, None) => {
            let nothing = msg!("no period shows in the first {heaps} heaps", heaps);
            (
                Status::Unknown,
                vec![
                    (finding.heaps == heaps).then_some(nothing),
                    theorems::obstacle(code),
                ],
            )
        }
    };
    // A limit that comes with the proof has cost nothing.
    let outcome = outcome.or_else(|error| {
        if status == Status::Proved && error.is_limit() {
            Ok(())
        } else {
            Err(error)
        }
    });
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
        notes: notes.into_iter().flatten().collect(),
        sequence: run.finish(outcome),
    }
}
