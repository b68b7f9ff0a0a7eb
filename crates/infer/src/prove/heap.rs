//! Games of one heap: the take-and-break code that some rules amount to, and its period.

use grundy_base::{Budget, Error, Result, msg, unless_failed};
use grundy_games::period;
use grundy_lang::{Interpreter, Kind, Rules, State, Value};
use grundy_verify::parts::{MOST_STATES, Session, Values, on_large_stack, theorem_for};
pub use grundy_verify::{HeapCode, Period};
use grundy_verify::{Invariant, Proof};
use serde::Serialize;

use crate::prove::{Certificate, Claim};

/// How many heaps the search for a period reads.
const MOST_HEAPS: usize = 1 << 15;
/// What the checker does in about a second: steps on the values, and states of an automaton about the rules.
const QUICK_STEPS: usize = 1_000_000_000;
const QUICK_STATES: usize = 1 << 15;
/// The largest code that it compares with rules in that time: its places, and its digits that are not 0.
const QUICK_PLACES: usize = 1 << 17;
const QUICK_DIGITS: usize = 256;

/// The code that the options of small heaps suggest. The checker proves it.
pub(crate) fn guess_code(rules: &Rules, budget: &Budget) -> Result<Option<HeapCode>> {
    let one_heap = matches!(&rules.program().fields[..], [field] if field.kind == Kind::Natural);
    let literals = rules.literals();
    let largest = literals
        .iter()
        .filter_map(Value::as_i64)
        .max()
        .unwrap_or(0)
        .unsigned_abs() as usize;
    if !one_heap || rules.is_misere() || largest > 1 << 18 {
        return Ok(None);
    }
    // Past the largest number of the rules, there must be room for the digits to repeat.
    let top = 3 * largest + 40;
    let mut interpreter = Interpreter::new(rules, budget);
    interpreter.limit_steps(1 << 26);
    let mut digits = vec![0u8; top + 1];
    for heap in 0..=top {
        for option in interpreter.options(&State(vec![heap.into()]))? {
            let (mut count, mut left) = (0, 0usize);
            for size in option.to.iter().filter_map(|part| part.0[0].as_int()) {
                count += usize::from(!size.is_zero());
                left = left.saturating_add(size.clamped());
            }
            match heap.checked_sub(left) {
                Some(taken) if count < 8 => digits[taken] |= 1 << count,
                _ => return Ok(None),
            }
        }
    }
    // The last places have not had room to show all their splits.
    digits.truncate(top - 8);
    let Some(found) = period::Period::apparent(&digits, budget)? else {
        return Ok(None);
    };
    // Place 0 always has a digit of its own.
    let head = (found.preperiod as usize).max(1);
    let cycle = found.period as usize;
    if cycle >= digits.len() / 3 || head + 2 * cycle + largest > digits.len() {
        return Ok(None);
    }
    let mut repeating = digits[head.next_multiple_of(cycle)..][..cycle].to_vec();
    if repeating == [0] {
        repeating.clear();
    }
    digits.truncate(head);
    Ok(Some(HeapCode { digits, repeating }))
}

/// The period of some values, if they are twice as many as it takes to state it.
pub(crate) fn evident_period(values: &[u32], budget: &Budget) -> Result<Option<period::Period>> {
    let found = period::Period::apparent_with_saltus(values.iter().copied(), budget)?;
    Ok(found.filter(|found| 2 * (found.preperiod + found.period) <= values.len() as u64))
}

/// A period of the code that a theorem proves.
pub(crate) fn find_period(code: &HeapCode, budget: &Budget) -> Result<Option<Period>> {
    let mut values = Values::new(code, budget)?;
    let most = if code.most_heaps() > 2 || !code.repeating.is_empty() {
        MOST_HEAPS / 32
    } else {
        MOST_HEAPS
    };
    for count in (6..)
        .map(|doublings| 1 << doublings)
        .take_while(|&count| count <= most)
    {
        if let Some(period::Period {
            preperiod,
            period,
            saltus,
        }) = evident_period(values.first(count)?, budget)?
            && theorem_for(preperiod, period, saltus, &mut values)?.is_some()
        {
            return Ok(Some(Period {
                preperiod,
                period,
                saltus,
                code: code.clone(),
            }));
        }
    }
    Ok(None)
}

/// Whether the checker shows that the rules allow just the moves of the code. It needs a large stack.
fn amounts_to(rules: &Rules, code: &HeapCode, most_states: usize, budget: &Budget) -> Result<bool> {
    let mut session = Session::new(rules, &[], &Proof::default(), false, budget, most_states)?;
    session.game.read_moves()?;
    let obligations = session.game.amounts_to(code)?;
    Ok(session.first_open(&obligations)?.is_none())
}

/// How much of a period's proof the checker has accepted. The rest would have taken it too long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PeriodCheck {
    /// All of it.
    Whole,
    /// The code's values and the theorem, but not that the rules amount to that code.
    Values,
    /// Nothing.
    Skipped,
}

/// Where a code comes from.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    /// It is the game.
    Stated,
    /// It was recognised in these rules, which the checker is to confirm.
    Recognised(&'a Rules),
    /// It was recognised in rules, which is taken on trust.
    Trusted,
}

/// Runs the checker on a period and its `values` from heap 0, as far as that is quick. The work is counted, not timed.
///
/// It fails if the checker rejects the period, or is late or cancelled.
pub fn check_period(
    found: &Period,
    values: impl Iterator<Item = u32>,
    origin: Origin,
    budget: &Budget,
) -> Result<PeriodCheck> {
    let rejection = || {
        Error::unreached(msg!("the checker rejects the period that was found")).help(msg!(
            "this is a bug in Grundy; please report it with the game"
        ))
    };
    match unless_failed(theorem_extends(found, values, budget))? {
        Some(true) => {}
        Some(false) => return Err(rejection()),
        None => return Ok(PeriodCheck::Skipped),
    }
    let digits = &found.code.digits;
    let is_small = digits.len() <= QUICK_PLACES
        && digits.iter().filter(|&&digit| digit != 0).count() <= QUICK_DIGITS;
    match origin {
        Origin::Stated => Ok(PeriodCheck::Whole),
        Origin::Recognised(rules) if rules.is_misere() || rules.program().fields.len() != 1 => {
            Err(rejection())
        }
        Origin::Recognised(rules) if is_small => {
            match unless_failed(on_large_stack(|| {
                amounts_to(rules, &found.code, QUICK_STATES, budget)
            }))? {
                Some(true) => Ok(PeriodCheck::Whole),
                Some(false) => Err(rejection()),
                None => Ok(PeriodCheck::Values),
            }
        }
        _ => Ok(PeriodCheck::Values),
    }
}

/// Whether the checker finds the same values, and a theorem that makes them periodic. It fails if that is not quick.
fn theorem_extends(
    found: &Period,
    values: impl Iterator<Item = u32>,
    budget: &Budget,
) -> Result<bool> {
    let whole = (found.preperiod + found.period) as usize;
    let period = found.period as usize;
    // The theorem reads at least so many heaps. Asking for them at once lets the checker give up early.
    let heaps = match (
        found.code.most_heaps(),
        found.code.repeating.is_empty() && found.saltus == 0,
    ) {
        (most, true) => most.max(1) * whole,
        (0 | 1, false) => whole + 2 * period,
        (_, false) => whole + 16 * period,
    };
    let mut own = match Values::new(&found.code, budget) {
        Ok(own) if period > 0 => own,
        Err(limit) if limit.kind() != grundy_base::ErrorKind::Unreached => return Err(limit),
        // The checker refuses the code or the period as such.
        _ => return Ok(false),
    };
    own.limit_work(QUICK_STEPS);
    let agree = own.first(heaps)?[..whole]
        .iter()
        .copied()
        .eq(values.take(whole));
    Ok(agree && theorem_for(found.preperiod, found.period, found.saltus, &mut own)?.is_some())
}

/// The certificate for a period that was found elsewhere: G(n + period) = G(n) + saltus from the preperiod on.
///
/// It is proved here that the rules are a take-and-break game. The values are left for [`verify`](crate::prove::verify) to
/// compute, since that can take long.
pub fn period_certificate(
    rules: &Rules,
    preperiod: u64,
    period: u64,
    saltus: u64,
    budget: &Budget,
) -> Result<Certificate> {
    on_large_stack(|| {
        let no_code = || {
            Error::unreached(msg!(
                "a certificate for a period needs a take-and-break game whose moves leave at most 7 heaps, without restrictions on them"
            ))
        };
        let code = guess_code(rules, budget)?.ok_or_else(no_code)?;
        if !amounts_to(rules, &code, MOST_STATES, budget)? {
            return Err(no_code());
        }
        let invariant = Some(Invariant::Period(Period {
            preperiod,
            period,
            saltus,
            code,
        }));
        Ok(Certificate::new(
            rules,
            &[],
            Claim::Invariant,
            Proof {
                invariant,
                ..Proof::default()
            },
        ))
    })
}
