//! Chomp: eat a square, with everything below it and to its right. The top left square is poison, and is never eaten.

mod dense;

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

use grundy_base::{Budget, Error, Message, Result, msg};

use crate::boards::board::{Board, Hint, Openings, Play, Step, options_by_steps};
use crate::boards::judge::{Formula, Judge, misere_searcher};
use crate::boards::network::bracketed;
use crate::boards::rectangle;
use crate::search::{Game, Options};
use dense::Dense;

/// The lengths of the rows, from the top: none is 0, and none is longer than the one above.
type Bar = smallvec::SmallVec<[u32; 6]>;

/// Chomp, on a bar of any shape.
#[derive(Default)]
pub struct Chomp {
    /// The last table that was filled. It answers for every bar that fits in it, as those later in a game do.
    last: Mutex<Option<Arc<Dense>>>,
}

fn transposed(bar: &[u32]) -> Bar {
    (0..bar[0])
        .map(|column| bar.partition_point(|&length| length > column) as u32)
        .collect()
}

impl Chomp {
    fn table(&self, bar: &Bar, misere: bool, budget: &Budget) -> Result<Arc<Dense>> {
        let last = || self.last.lock().unwrap_or_else(PoisonError::into_inner);
        // A table that does not serve is dropped first, to make room.
        let kept = last()
            .take()
            .filter(|table| table.misere == misere && table.value(bar).is_some());
        let table = match kept {
            Some(table) => table,
            None => Arc::new(Dense::new(bar, misere, budget)?),
        };
        *last() = Some(table.clone());
        Ok(table)
    }
}

impl Game for Chomp {
    type Position = Bar;

    fn options(&self, bar: &Bar, options: &mut Options<Bar>) -> Result<()> {
        options_by_steps(self, bar, options)
    }

    fn components(&self, bar: Bar, parts: &mut Vec<Bar>) {
        if bar[..] != [1] {
            parts.push(bar);
        }
    }

    fn canonical(&self, bar: Bar) -> Bar {
        transposed(&bar).max(bar)
    }

    fn difficulty(&self, bar: &Bar) -> u64 {
        bar.iter().copied().map(u64::from).sum()
    }

    fn heap_bytes(&self, bar: &Bar) -> usize {
        if bar.spilled() {
            4 * bar.capacity() + 16
        } else {
            0
        }
    }
}

/// A step is the row and the column of the square that is bitten.
impl Board for Chomp {
    fn twin(&self) -> String {
        include_str!("../../../twins/chomp.game").into()
    }

    fn parse(&self, word: &str) -> Result<Bar> {
        let rows = match rectangle::parse(word)? {
            Some([rows, columns]) => Some(vec![columns; rows as usize]),
            None => serde_json::from_str::<Vec<u32>>(word).ok(),
        };
        let help =
            msg!("write ROWS,COLUMNS, both from 1, or the lengths of the rows, as in [4,4,2]");
        let mut bar: Bar = rows
            .into_iter()
            .flatten()
            .filter(|&length| length > 0)
            .collect();
        // The twin lists the rows from the bottom up.
        if bar.is_sorted() {
            bar.reverse();
        }
        if bar.is_empty() || !bar.is_sorted_by(|above, below| above >= below) {
            let message = if word.is_empty() {
                msg!("chomp needs a position")
            } else {
                msg!("{word} is not a bar of chocolate", word)
            };
            return Err(Error::input(message).help(help));
        }
        rectangle::check_size(bar.len() as u64 * u64::from(bar[0]))?;
        Ok(bar)
    }

    fn word(&self, bar: &Bar) -> String {
        if bar.last() == bar.first() {
            format!("{},{}", bar.len(), bar[0])
        } else {
            bracketed(bar.iter(), ",")
        }
    }

    fn openings(&self, ranges: &[Option<RangeInclusive<u32>>]) -> Result<Openings<'_, Bar>> {
        let bar = |size: [u32; 2]| match size {
            [0, _] | [_, 0] => None,
            [rows, columns] => Some(Bar::from_elem(columns, rows as usize)),
        };
        Ok(Box::new(
            rectangle::openings(ranges, 10)?.into_iter().map(bar),
        ))
    }

    fn steps(&self, bar: &Bar) -> Vec<Step> {
        (0..)
            .zip(bar)
            .flat_map(|(row, &length)| (0..length).map(move |column| [row, column]))
            .skip(1)
            .collect()
    }

    fn play(&self, bar: &Bar, [row, column]: Step) -> Bar {
        let lengths = (0..).zip(bar).map(|(index, &length)| {
            if index < row {
                length
            } else {
                length.min(column)
            }
        });
        lengths.take_while(|&length| length > 0).collect()
    }

    fn label(&self, [row, column]: Step) -> Message {
        msg!(
            "eat from row {row}, column {column}",
            row = row + 1,
            column = column + 1
        )
    }

    fn picture(&self, bar: &Bar, step: Option<Step>) -> Option<String> {
        rectangle::picture([bar.len() as u32, bar[0]], |row, column| match step {
            _ if column >= bar[row as usize] => '#',
            _ if row + column == 0 => '*',
            Some(bite) if bite == [row, column] => 'O',
            Some([top, left]) if row >= top && column >= left => 'x',
            _ => '.',
        })
    }

    /// A rectangle is won by strategy stealing, and a bar as tall as it is wide by leaving two equal arms.
    fn steps_to(&self, bar: &Bar, value: u32, _: &Budget) -> Result<Hint> {
        let arms = value == 0
            && bar.len() == bar[0] as usize
            && bar.get(1).is_some_and(|&second| second > 1);
        let exists = value == 0 && bar.last() == bar.first() && bar[..] != [1];
        let sure = if arms { Some([1, 1]) } else { None };
        Ok(Hint {
            exists,
            ..Hint::with_sure(self.steps(bar), sure)
        })
    }

    /// The table of the largest bar serves them all. If it takes too much memory, or over half of the work that the
    /// time limit stands for, the bars are solved one by one, as far as the limits allow.
    fn prepare(&self, largest: &Bar, misere: bool, budget: &Budget) {
        let mut share = budget.share(0.5);
        if let Some(time) = budget.time_allowed() {
            share = share.with_work((time / 2).as_nanos().try_into().unwrap_or(u64::MAX));
        }
        let _ = self.table(largest, misere, &share);
    }

    fn judge<'a>(
        &'a self,
        sum: &[Bar],
        play: Play,
        budget: &Budget,
    ) -> Result<Box<dyn Judge<Bar> + 'a>> {
        let [bar] = sum else {
            return Ok(misere_searcher(self, budget, |_, bar: &Bar| {
                vec![bar.clone()]
            }));
        };
        let table = self.table(bar, play.misere, budget)?;
        Ok(Box::new(Formula(move |bar: &Bar| {
            table.value(bar).expect("a bar only shrinks")
        })))
    }
}
