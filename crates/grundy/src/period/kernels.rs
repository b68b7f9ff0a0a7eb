//! The period of a take-and-break game: the kernels prove it by a theorem, and the checker has the last word.

use std::path::Path;

use grundy_base::{Budget, ErrorKind, Message, Result, Status, msg};
use grundy_games::heaps::{self, Code, PeriodOptions, Sequence};
use grundy_infer::prove::{HeapCode, Origin, PeriodCheck};
use grundy_lang::Rules;

use super::Period;

/// The checker takes a code digit by digit, and reads at least as many heaps as it has places.
const MOST_PLACES: u64 = 1 << 25;

/// With `trust_code` the checker does not compare the rules with the code.
pub(super) fn period_of_code(
    rules: &Rules,
    code: &Code,
    last_heap: Option<u64>,
    checkpoint: Option<&Path>,
    trust_code: bool,
    budget: &Budget,
) -> Result<Period> {
    let options = PeriodOptions {
        checkpoint: checkpoint.map(Into::into),
        last_heap,
    };
    let found = heaps::period(code, &options, budget)?;
    let sequence = found.sequence;
    let mut report = Period {
        status: found.status,
        preperiod: found.preperiod,
        period: found.period,
        saltus: found.saltus,
        theorem: found.theorem,
        resumed: found.resumed,
        recomputed: found.recomputed,
        statistics: Some(found.statistics),
        notes: found.notes,
        stopped: sequence.stopped().cloned(),
        ..Period::unknown(found.heaps, sequence.kernel().clone())
    };
    report.show(sequence.values().iter());
    if report.status != Status::Proved {
        return Ok(report);
    }
    Ok(report.with_check(check_period(rules, code, &sequence, trust_code, budget)))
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
    let (Some(proved), Some(digits)) = (sequence.period(), checkers_code(code)) else {
        return Ok(PeriodCheck::Skipped);
    };
    let found = grundy_infer::prove::Period {
        preperiod: proved.preperiod,
        period: proved.period,
        saltus: proved.saltus,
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Game, Setup};

    #[test]
    fn a_period_that_the_checker_rejects_is_not_proved() {
        let budget = Budget::default();
        let open = |text| Game::from_text(text, &Setup::default(), &budget).unwrap();
        let (kayles, dawson) = (open("0.77"), open("0.07"));
        let code = kayles.code(&budget).unwrap();
        let verify = |game: &Game, code| {
            let sequence = heaps::sequence(code, u64::MAX, &budget);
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
