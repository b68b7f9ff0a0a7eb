//! Games of one heap: the take-and-break code that some rules amount to, and its period.

use grundy_base::{Budget, Error, Result, msg};
use grundy_lang::{Interpreter, Kind, Rules, State, Value};
use grundy_verify::parts::{MOST_STATES, Session, Values, on_large_stack, theorem_for};
use grundy_verify::{HeapCode, Invariant, Period, Proof};

use crate::{Certificate, Claim, syntax};

/// How many heaps the search for a period reads.
const MOST_HEAPS: usize = 1 << 15;

/// The code that the options of small heaps suggest. The checker proves it.
pub(crate) fn guess_code(rules: &Rules, budget: &Budget) -> Result<Option<HeapCode>> {
    let one_heap = matches!(&rules.program().fields[..], [field] if field.kind == Kind::Natural);
    let largest = syntax::literals(rules).iter().filter_map(Value::as_i64).max().unwrap_or(0).unsigned_abs();
    if !one_heap || rules.is_misere() || largest > 1 << 18 {
        return Ok(None);
    }
    let (mut interpreter, top) = (Interpreter::new(rules, budget), 3 * largest as usize + 40);
    interpreter.limit_steps(1 << 26);
    let mut digits = vec![0u8; top + 1];
    for heap in 0..=top {
        for option in interpreter.options(&State(vec![heap.into()]))? {
            let parts = option
                .to
                .iter()
                .filter_map(|part| part.0[0].as_int().map(|size| size.clamped()))
                .filter(|&size| size > 0);
            let (count, left) = parts.fold((0, 0usize), |(count, left), size| (count + 1, left.saturating_add(size)));
            match heap.checked_sub(left) {
                Some(taken) if count < 8 => digits[taken] |= 1 << count,
                _ => return Ok(None),
            }
        }
    }
    // The last places have not had room to show all their splits.
    digits.truncate(top - 8);
    let head = |cycle: usize| {
        (0..digits.len() - cycle).rfind(|&place| digits[place] != digits[place + cycle]).map_or(1, |last| last + 1)
    };
    let Some(cycle) = (1..digits.len() / 3).find(|&cycle| head(cycle) + 2 * cycle + largest as usize <= digits.len())
    else {
        return Ok(None);
    };
    let mut repeating: Vec<u8> =
        (0..cycle).map(|residue| digits[head(cycle).next_multiple_of(cycle) + residue]).collect();
    if repeating == [0] {
        repeating.clear();
    }
    Ok(Some(HeapCode { digits: digits[..head(cycle)].to_vec(), repeating }))
}

/// The least period that the end of some values shows twice over, with its preperiod and saltus.
pub(crate) fn pattern(values: &[u32]) -> Option<(u64, u64, u64)> {
    let last = values.len() - 1;
    (1..values.len() / 2).find_map(|period| {
        let saltus = values[last].checked_sub(values[last - period])?;
        let start = (0..=last - period).rfind(|&n| values[n] + saltus != values[n + period]).map_or(0, |n| n + 1);
        (2 * (start + period) <= values.len()).then_some((start as u64, period as u64, saltus.into()))
    })
}

/// A period of the code that a theorem proves.
pub(crate) fn find_period(code: &HeapCode, budget: &Budget) -> Result<Option<Period>> {
    let mut values = Values::new(code, budget)?;
    let most = if code.most_heaps() > 2 || !code.repeating.is_empty() { MOST_HEAPS / 32 } else { MOST_HEAPS };
    for count in (6..).map(|doublings| 1 << doublings).take_while(|&count| count <= most) {
        if let Some((preperiod, period, saltus)) = pattern(values.first(count)?)
            && theorem_for(preperiod, period, saltus, &mut values)?.is_some()
        {
            return Ok(Some(Period { preperiod, period, saltus, code: code.clone() }));
        }
    }
    Ok(None)
}

/// The certificate for a period that was found elsewhere: G(n + period) = G(n) + saltus from the preperiod on.
///
/// It is proved here that the rules are a take-and-break game. The values are left for [`verify`](crate::verify) to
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
        let mut session = Session::new(rules, &[], &Proof::default(), false, budget, MOST_STATES)?;
        session.game.read_moves()?;
        let obligations = session.game.amounts_to(&code)?;
        if session.first_open(&obligations)?.is_some() {
            return Err(no_code());
        }
        let invariant = Some(Invariant::Period(Period { preperiod, period, saltus, code }));
        Ok(Certificate::new(rules, &[], Claim::Invariant, Proof { invariant, ..Proof::default() }))
    })
}
