//! `ROWS,COLUMNS`, which Cram and Chomp share.

use std::ops::RangeInclusive;

use grundy_base::{Error, Result, msg};

/// Far more than any search reaches, and small enough to list the moves.
pub(crate) const MAX_CELLS: u64 = 1 << 20;

/// Larger boards are not drawn.
const MAX_DRAWN: u64 = 10_000;

pub(crate) fn check_size(cells: u64) -> Result<()> {
    if cells > MAX_CELLS {
        return Err(Error::unreached(msg!(
            "a board may have at most {limit} cells",
            limit = MAX_CELLS
        )));
    }
    Ok(())
}

/// The size that a word such as `3,5`, `(3,5)` or `3x5` gives, if it is one.
pub(crate) fn parse(word: &str) -> Result<Option<[u32; 2]>> {
    let sides = word
        .trim_matches(['(', ')'])
        .split_once([',', 'x', '\u{d7}', '\u{ff0c}']);
    let side = |text: &str| text.trim().parse::<u64>().ok();
    let Some((rows, columns)) = sides.and_then(|(rows, columns)| side(rows).zip(side(columns)))
    else {
        return Ok(None);
    };
    check_size(rows.max(1).saturating_mul(columns.max(1)))?;
    Ok(Some([rows as u32, columns as u32]))
}

/// The sizes within a range for each side, which is from 1 to `default` unless it is given.
pub(crate) fn openings(
    ranges: &[Option<RangeInclusive<u32>>],
    default: u32,
) -> Result<Vec<[u32; 2]>> {
    let [rows, columns] =
        [0, 1].map(|axis| ranges.get(axis).cloned().flatten().unwrap_or(1..=default));
    check_size(u64::from(*rows.end()).max(1) * u64::from(*columns.end()).max(1))?;
    Ok(rows
        .flat_map(|row| columns.clone().map(move |column| [row, column]))
        .collect())
}

/// The cells of each row, with `between` between rows.
pub(crate) fn cells(
    [rows, columns]: [u32; 2],
    between: &str,
    cell: impl Fn(u32, u32) -> char,
) -> String {
    (0..rows)
        .map(|row| {
            (0..columns)
                .map(|column| cell(row, column))
                .collect::<String>()
        })
        .collect::<Vec<_>>()
        .join(between)
}

pub(crate) fn picture(size: [u32; 2], cell: impl Fn(u32, u32) -> char) -> Option<String> {
    if u64::from(size[0]) * u64::from(size[1]) > MAX_DRAWN {
        return None;
    }
    Some(cells(size, "\n", cell))
}
