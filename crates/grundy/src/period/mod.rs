//! The least period of a game of one heap.

mod kernels;
mod rules;

use std::path::Path;

use grundy_base::{Budget, Error, Message, Result, Status, msg};
use grundy_games::heaps::{Statistics, Theorem};
use grundy_infer::prove::{Certificate, PeriodCheck, period_certificate};
use grundy_lang::Kind;
use serde::Serialize;

use crate::Game;
pub(crate) use kernels::{check_period, checker_note};

/// The most values that a report holds.
const SHOWN: u64 = 1000;

/// G(n + period) = G(n) + saltus for all n from the preperiod on.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Period {
    /// Proved, conjectured or unknown.
    pub status: Status,
    /// The least preperiod, counting from heap 0.
    pub preperiod: Option<u64>,
    /// The least period.
    pub period: Option<u64>,
    /// What each period adds.
    pub saltus: Option<u64>,
    /// The periodicity theorem that proves it, if one does.
    pub theorem: Option<Theorem>,
    /// How much of the proof the checker has accepted, if the period is proved.
    pub checker: Option<PeriodCheck>,
    /// How many heaps were computed. A conjecture holds on all of them.
    pub heaps: u64,
    /// How many of those came from the checkpoint.
    pub resumed: u64,
    /// How many of the first of those were computed again.
    pub recomputed: u64,
    /// The largest value and the rare values, where the kernels did the work.
    #[serde(flatten)]
    pub statistics: Option<Statistics>,
    /// The first values, up to the end of the first period or a thousand.
    pub values: Vec<u32>,
    /// Why the status is what it is.
    pub notes: Vec<Message>,
    /// Which engine did the work, and why.
    #[serde(skip)]
    pub engine: Message,
    /// The limit, or the failure to save, that ended the run.
    #[serde(skip)]
    pub stopped: Option<Error>,
    #[serde(skip)]
    certificate: Option<Certificate>,
}

impl Period {
    fn unknown(heaps: u64, engine: Message) -> Self {
        Self {
            status: Status::Unknown,
            preperiod: None,
            period: None,
            saltus: None,
            theorem: None,
            checker: None,
            heaps,
            resumed: 0,
            recomputed: 0,
            statistics: None,
            values: Vec::new(),
            notes: Vec::new(),
            engine,
            stopped: None,
            certificate: None,
        }
    }

    /// Keeps the first of the game's values.
    fn show(&mut self, values: impl Iterator<Item = u32>) {
        let count = match (self.preperiod, self.period) {
            (Some(preperiod), Some(period)) => SHOWN.min(preperiod + period),
            _ => SHOWN,
        };
        self.values = values.take(count as usize).collect();
    }
}

impl Game {
    /// Computes until the least period is proved, or to the end of the range that is set. A heap game saves its values
    /// to `checkpoint`, and resumes from it.
    pub fn period(&self, checkpoint: Option<&Path>, budget: &Budget) -> Result<Period> {
        self.find_period(checkpoint, false, budget)
    }

    /// As [`period`](Self::period), but the checker is not asked whether the rules amount to the heap code that was
    /// recognised in them. For a small game that is nearly all the work.
    pub fn period_trusting_code(&self, budget: &Budget) -> Result<Period> {
        self.find_period(None, true, budget)
    }

    fn find_period(
        &self,
        checkpoint: Option<&Path>,
        trust_code: bool,
        budget: &Budget,
    ) -> Result<Period> {
        self.refuse_ranged_params(&[])?;
        self.refuse_any()?;
        let rules = self.rules(budget)?;
        if !matches!(rules.axes(), [axis] if axis.kind == Kind::Natural) || rules.program().loopy {
            return Err(Error::input(msg!(
                "a period needs a finite game whose position is one number"
            ))
            .help(msg!("`find` looks for patterns in any game")));
        }
        let last_heap = self
            .numbers_set_for(&rules.axes()[0].name)
            .map(|range| *range.end());
        if !rules.is_misere()
            && let Some(code) = self.code(budget)
        {
            return kernels::period_of_code(rules, code, last_heap, checkpoint, trust_code, budget);
        }
        if checkpoint.is_some() {
            return Err(Error::input(msg!(
                "only a take-and-break game under normal play has checkpoints"
            )));
        }
        self.period_of_rules(rules, last_heap, budget)
    }

    /// The certificate of a period of this game, if it is proved.
    pub fn period_certificate(
        &self,
        period: &Period,
        budget: &Budget,
    ) -> Result<Option<Certificate>> {
        if period.status == Status::Proved
            && period.certificate.is_none()
            && let (Some(preperiod), Some(length), Some(saltus)) =
                (period.preperiod, period.period, period.saltus)
        {
            return period_certificate(self.rules(budget)?, preperiod, length, saltus, budget)
                .map(Some);
        }
        Ok(period.certificate.clone())
    }
}
