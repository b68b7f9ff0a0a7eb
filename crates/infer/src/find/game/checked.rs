//! Says where a guess was checked.

use grundy_base::{Message, msg};
use grundy_lang::Value;

use super::bench::Evidence;
use super::scope::Scope;
use super::survey::Survey;
use super::trial::largest;
use crate::find::Checked;

fn of_tables(scope: &Scope, survey: &Survey, ranges: &[String]) -> Message {
    let (positions, settings) = (survey.rows.len(), survey.settings().len());
    let (range, params) = (
        ranges.join("; "),
        scope.names.inputs[..scope.names.params].join(", "),
    );
    match (range.is_empty(), params.is_empty()) {
        (true, _) => msg!("checked on {positions} positions", positions),
        (false, true) => msg!(
            "checked on {positions} positions ({range})",
            positions,
            range
        ),
        (false, false) => msg!(
            "checked on {positions} positions ({range} or more, at {settings} settings of {params})",
            positions,
            range,
            settings,
            params
        ),
    }
}

/// Each position counts once, and one that is in the tables counts there.
pub(super) fn checked(scope: &Scope, survey: &Survey, evidence: &Evidence) -> Checked {
    let mut others: Vec<&[Value]> = Vec::new();
    for (params, held) in evidence {
        others.extend(
            held.iter()
                .map(Vec::as_slice)
                .filter(|position| !survey.has(params, position)),
        );
    }
    let (ranges, far_positions) = (survey.ranges(), others.len() as u64);
    let largest = others
        .iter()
        .map(|position| largest(position))
        .fold(0, i64::max) as u64;
    let longest = others
        .iter()
        .copied()
        .flatten()
        .map(Value::length)
        .fold(0, usize::max);
    let tables = of_tables(scope, survey, &ranges);
    let summary = match (far_positions, largest, longest) {
        (0, ..) => tables,
        (.., 0) => {
            msg!(
                "{tables}, and at {far_positions} others with numbers up to {largest}",
                tables,
                far_positions,
                largest
            )
        }
        (_, 0, _) => {
            msg!(
                "{tables}, and at {far_positions} others with lengths up to {longest}",
                tables,
                far_positions,
                longest
            )
        }
        _ => msg!(
            "{tables}, and at {far_positions} others with numbers up to {largest} and lengths up to {longest}",
            tables,
            far_positions,
            largest,
            longest
        ),
    };
    Checked {
        summary,
        positions: survey.rows.len() as u64,
        ranges,
        far_positions,
        largest,
    }
}
