//! Says where a guess was checked.

use grundy_base::{Message, msg};
use grundy_lang::Value;

use super::candidate::{Evidence, largest};
use super::scope::Scope;
use super::tables::Tables;
use crate::find::Checked;

fn of_tables(scope: &Scope, tables: &Tables, ranges: &[String]) -> Message {
    let (positions, settings) = (tables.rows.len(), tables.settings());
    let range = ranges.join("; ");
    let params = scope.names[..scope.params].join(", ");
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
pub(super) fn checked(scope: &Scope, tables: &Tables, evidence: &Evidence) -> Checked {
    let mut others: Vec<&[Value]> = Vec::new();
    for (params, held) in evidence {
        let positions = held.iter().map(Vec::as_slice);
        others.extend(positions.filter(|position| !tables.has(params, position)));
    }
    let (ranges, far_positions) = (tables.ranges(), others.len() as u64);
    let values: Vec<Value> = others.concat();
    let largest = largest(&values) as u64;
    let longest = values.iter().map(Value::length).fold(0, usize::max);
    let positions = tables.rows.len() as u64;
    let tables = of_tables(scope, tables, &ranges);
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
        positions,
        ranges,
        far_positions,
        largest,
    }
}
