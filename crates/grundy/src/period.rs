//! The least period of a game of one heap.

use std::path::Path;

use grundy_base::{Budget, Error, ErrorKind, Message, Result, Status, msg, within_limits};
use grundy_games::heaps::{Code, PeriodOptions, Sequence, Statistics, Theorem};
use grundy_infer::prove::{Certificate, HeapCode, Origin, PeriodCheck};
use grundy_lang::{Kind, Rules};
use grundy_solve::{Domain, Range, Want};
use serde::Serialize;

use crate::Game;
use crate::analysis::for_a_search;
use crate::settings::numbers_of;

/// How far a game without a heap code is computed, and with how much work, unless a range is set.
const HEAPS: u64 = 20_000;
const WORK: u64 = 3_000_000_000;
/// The checker takes a code digit by digit, and reads at least as many heaps as it has places.
const MOST_PLACES: u64 = 1 << 25;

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

/// The least period that holds on the last half of the values at least, three times over: with its preperiod and saltus.
fn apparent_period(values: &[u32]) -> Option<(usize, usize, u32)> {
    let last = values.len().checked_sub(1)?;
    (1..=values.len() / 6).find_map(|period| {
        let saltus = values[last].checked_sub(values[last - period])?;
        let preperiod = (0..=last - period)
            .rev()
            .find(|&n| values[n] + saltus != values[n + period])
            .map_or(0, |broken| broken + 1);
        (preperiod <= last / 2).then_some((preperiod, period, saltus))
    })
}

fn shown(
    values: impl Iterator<Item = u32>,
    preperiod: Option<u64>,
    period: Option<u64>,
) -> Vec<u32> {
    values
        .take(
            preperiod
                .zip(period)
                .map_or(u64::MAX, |(preperiod, period)| preperiod + period)
                .min(1000) as usize,
        )
        .collect()
}

/// The code as the checker takes it, unless it is too long or a move leaves more than seven heaps.
fn checkers_code(code: &Code) -> Option<HeapCode> {
    if code.is_restricted() || code.last_place() > MOST_PLACES {
        return None;
    }
    let digit = |place| u8::try_from(code.digit(place).counts()).ok();
    let (head, cycle) = (code.last_place() + 1, code.tail().len() as u64);
    Some(HeapCode {
        digits: (0..head).map(digit).collect::<Option<_>>()?,
        repeating: (0..cycle)
            .map(|residue| digit(head * cycle + residue))
            .collect::<Option<_>>()?,
    })
}

/// Puts the period that the kernels proved before the checker, as far as that is quick.
/// With `trust_code` the checker does not compare the rules with the code.
/// After an error the period must not be called proved.
pub(crate) fn check_period(
    rules: &Rules,
    code: &Code,
    sequence: &Sequence,
    trust_code: bool,
    budget: &Budget,
) -> Result<PeriodCheck> {
    let (
        Some(grundy_games::heaps::Period {
            preperiod,
            period,
            saltus,
        }),
        Some(digits),
    ) = (sequence.period(), checkers_code(code))
    else {
        return Ok(PeriodCheck::Skipped);
    };
    let found = grundy_infer::prove::Period {
        preperiod,
        period,
        saltus,
        code: digits,
    };
    let origin = if rules.source().text == code.rules() {
        Origin::Stated
    } else if trust_code {
        Origin::Trusted
    } else {
        Origin::Recognised(rules)
    };
    // The check is short, and a proof that came just before the deadline should not be lost to it.
    grundy_infer::prove::check_period(&found, sequence.values().iter(), origin, &budget.renewed())
}

/// The sentence for what [`check_period`] said.
pub(crate) fn checker_note(check: PeriodCheck) -> Message {
    match check {
        PeriodCheck::Whole => {
            msg!("The checker has computed the values again, and accepts the period.")
        }
        PeriodCheck::Values => {
            msg!(
                "The checker accepts the period of the heap code. That the rules amount to that code was not put to it."
            )
        }
        PeriodCheck::Skipped => {
            msg!(
                "This period is beyond a quick run of the checker, so the proof rests on the kernels."
            )
        }
    }
}

impl Period {
    /// Lets a period that the kernels proved stay proved only as far as the checker agrees.
    fn with_check(mut self, check: Result<PeriodCheck>) -> Self {
        let is_confirmed = self.recomputed == self.resumed;
        match check {
            Ok(PeriodCheck::Skipped) if !is_confirmed => {
                let notes = vec![msg!(
                    "A theorem seems to apply, but a limit allowed only {recomputed} of the checkpoint's {resumed} values to be computed again.",
                    recomputed = self.recomputed,
                    resumed = self.resumed
                )];
                Self {
                    status: Status::Conjectured,
                    theorem: None,
                    notes,
                    ..self
                }
            }
            Ok(check) => {
                self.checker = Some(check);
                self.notes.push(checker_note(check));
                self
            }
            Err(limit) if matches!(limit.kind(), ErrorKind::Time | ErrorKind::Interrupted) => {
                let notes = vec![msg!(
                    "A theorem seems to apply, but the checker was stopped before it agreed."
                )];
                Self {
                    status: Status::Conjectured,
                    theorem: None,
                    notes,
                    stopped: self.stopped.or(Some(limit)),
                    ..self
                }
            }
            Err(rejection) => Self {
                status: Status::Unknown,
                preperiod: None,
                period: None,
                saltus: None,
                theorem: None,
                values: Vec::new(),
                notes: vec![rejection.message().clone()],
                stopped: Some(if is_confirmed {
                    rejection
                } else {
                    rejection.help(msg!(
                        "the checkpoint may have a wrong value; try again without it"
                    ))
                }),
                ..self
            },
        }
    }
}

impl Game {
    /// Fails under `--any`, for an answer that would be about the param's default alone.
    pub(crate) fn refuse_any(&self) -> Result<()> {
        match self.any().first() {
            Some(name) => Err(Error::input(msg!(
                "the param `{name}` needs one value here",
                name
            ))),
            None => Ok(()),
        }
    }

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
            .range_of(&rules.axes()[0].name)
            .and_then(numbers_of)
            .map(|range| *range.end());
        let Some(code) = self.code(budget).filter(|_| !rules.is_misere()) else {
            return match checkpoint {
                Some(_) => Err(Error::input(msg!(
                    "only a take-and-break game under normal play has checkpoints"
                ))),
                None => self.period_of_rules(rules, last_heap, budget),
            };
        };
        let report = grundy_games::heaps::period(
            code,
            &PeriodOptions {
                checkpoint: checkpoint.map(Into::into),
                last_heap,
            },
            budget,
        )?;
        let grundy_games::heaps::PeriodReport {
            status,
            preperiod,
            period,
            saltus,
            theorem,
            heaps,
            resumed,
            recomputed,
            statistics,
            notes,
            sequence,
            ..
        } = report;
        let (values, engine, stopped) = (
            shown(sequence.values().iter(), preperiod, period),
            sequence.kernel().clone(),
            sequence.stopped().cloned(),
        );
        let report = Period {
            status,
            preperiod,
            period,
            saltus,
            theorem,
            heaps,
            checker: None,
            resumed,
            recomputed,
            statistics: Some(statistics),
            values,
            notes,
            engine,
            stopped,
            certificate: None,
        };
        if status != Status::Proved {
            return Ok(report);
        }
        Ok(report.with_check(check_period(rules, code, &sequence, trust_code, budget)))
    }

    /// Reads a period off the table, and hands it to the prover as a formula.
    fn period_of_rules(
        &self,
        rules: &Rules,
        last_heap: Option<u64>,
        budget: &Budget,
    ) -> Result<Period> {
        let mut solver = self.solver(rules, budget);
        solver.limit_work(if last_heap.is_some() { u64::MAX } else { WORK });
        let table = solver.partial_table(
            &Domain(vec![Range::Numbers(0..=last_heap.unwrap_or(HEAPS))]),
            Want::Values,
        )?;
        let outside = table
            .cells()
            .take_while(|&cell| cell == grundy_solve::Cell::Outside)
            .count();
        let values: Vec<u32> = table
            .cells()
            .skip(outside)
            .map_while(|cell| cell.value())
            .collect();
        let (found, heaps) = (apparent_period(&values), (outside + values.len()) as u64);
        let (preperiod, period) = (
            found.map(|found| (outside + found.0) as u64),
            found.map(|found| found.1 as u64),
        );
        let mut report = Period {
            status: if found.is_some() {
                Status::Conjectured
            } else {
                Status::Unknown
            },
            preperiod,
            period,
            saltus: found.map(|found| found.2.into()),
            theorem: None,
            heaps,
            checker: None,
            resumed: 0,
            recomputed: 0,
            statistics: None,
            values: if outside == 0 {
                shown(values.iter().copied(), preperiod, period)
            } else {
                Vec::new()
            },
            notes: vec![msg!("No period shows in the first {heaps} heaps.", heaps)],
            engine: solver.engine().explanation(),
            stopped: table
                .stopped()
                .filter(|_| last_heap.is_some() || budget.check().is_err())
                .cloned(),
            certificate: None,
        };
        let Some((start, period, saltus)) = found else {
            return Ok(report);
        };
        let (n, first) = (&rules.axes()[0].name, outside + start);
        let mut formula = format!(
            "{:?}[({n} - {first}) % {period}] + {saltus} * (({n} - {first}) / {period})",
            &values[start..start + period]
        );
        if start > 0 {
            formula = format!(
                "if {n} < {first} then {:?}[{n} - {outside}] else {formula}",
                &values[..start]
            );
        }
        report.notes = vec![msg!(
            "The period holds on the first {heaps} heaps, and no proof was found.",
            heaps
        )];
        let formula = grundy_lang::Formula::from_text(rules, &formula, grundy_lang::Type::Int)?;
        let mut prover = grundy_infer::establish::prover(rules, &[], &for_a_search(budget))?;
        match within_limits(prover.prove(&formula))? {
            Some(proof) if proof.status == Status::Proved => Ok(Period {
                status: Status::Proved,
                checker: Some(PeriodCheck::Whole),
                notes: proof.proof,
                certificate: proof.certificate,
                ..report
            }),
            Some(crate::Proof {
                counterexample: Some(wrong),
                ..
            }) => {
                let notes = [msg!(
                    "The first {heaps} heaps look periodic, but the period breaks.",
                    heaps
                )]
                .into_iter()
                .chain(wrong.explanation)
                .collect();
                Ok(Period {
                    status: Status::Unknown,
                    preperiod: None,
                    period: None,
                    saltus: None,
                    notes,
                    ..report
                })
            }
            _ => Ok(report),
        }
    }

    /// The certificate of a period of this game, if it is proved.
    pub fn period_certificate(
        &self,
        period: &Period,
        budget: &Budget,
    ) -> Result<Option<Certificate>> {
        match (
            period.status,
            period.preperiod,
            period.period,
            period.saltus,
        ) {
            (Status::Proved, Some(preperiod), Some(length), Some(saltus))
                if period.certificate.is_none() =>
            {
                grundy_infer::prove::period_certificate(
                    self.rules(budget)?,
                    preperiod,
                    length,
                    saltus,
                    budget,
                )
                .map(Some)
            }
            _ => Ok(period.certificate.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Setup;

    #[test]
    fn a_period_that_the_checker_rejects_is_not_proved() {
        let budget = Budget::default();
        let open = |text| Game::from_text(text, &Setup::default(), &budget).unwrap();
        let (kayles, dawson) = (open("0.77"), open("0.07"));
        let code = kayles.code(&budget).unwrap();
        let verify = |game: &Game, code| {
            let sequence = grundy_games::heaps::sequence(code, u64::MAX, &budget);
            check_period(
                game.rules(&budget).unwrap(),
                kayles.code(&budget).unwrap(),
                &sequence,
                false,
                &budget,
            )
        };
        assert_eq!(verify(&kayles, code).unwrap(), PeriodCheck::Whole);
        // As if the rules had been taken for the wrong code, and as if the kernel had given the wrong values.
        for rejection in [
            verify(&dawson, code),
            verify(&kayles, dawson.code(&budget).unwrap()),
        ] {
            let report = kayles.period(None, &budget).unwrap().with_check(rejection);
            assert_eq!(
                (report.status, report.period, report.theorem),
                (Status::Unknown, None, None)
            );
            assert!(
                kayles
                    .period_certificate(&report, &budget)
                    .unwrap()
                    .is_none()
            );
        }
        let unconfirmed = Period {
            resumed: 100,
            recomputed: 99,
            ..kayles.period(None, &budget).unwrap()
        };
        assert_eq!(
            unconfirmed.with_check(Ok(PeriodCheck::Skipped)).status,
            Status::Conjectured
        );
    }
}
