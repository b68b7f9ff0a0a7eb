//! What helps a person go on where no formula was found.

use grundy_base::{Message, msg};
use grundy_lang::{Kind, State};
use serde::Serialize;

use crate::find::rows::{Rows, Target};

const SHOWN: usize = 24;

/// The shape of a table, at one setting of the params.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Clues {
    /// The rest of this, as sentences.
    pub notes: Vec<Message>,
    /// The smallest losing positions.
    pub first_losing: Vec<State>,
    /// The gaps between them, for a game of one number.
    pub gaps: Vec<u64>,
    /// Statistics of ever more of the smallest positions. The last is the whole table.
    pub growth: Vec<Prefix>,
}

/// Statistics of the smallest positions of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Prefix {
    /// How many positions.
    pub positions: u64,
    /// How many of them are lost.
    pub losing: u64,
    /// Their largest value, if values are known.
    pub largest_value: Option<i64>,
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

impl Clues {
    /// The clues in those rows whose params are `params` and whose numbers add up to `most` at most.
    pub(crate) fn of(rows: &Rows, params: &[i64], most: i64) -> Option<Self> {
        let mut order = Vec::from_iter(rows.by_magnitude().into_iter().map(|row| row as usize));
        let total = |row: usize| {
            let axes = rows.inputs(row)[params.len()..].iter();
            axes.copied().fold(0, i64::saturating_add)
        };
        order.retain(|&row| {
            rows.inputs(row).starts_with(params) && (rows.has_lists() || total(row) <= most)
        });
        if order.is_empty() {
            return None;
        }
        let lost = |row: &&usize| rows.target.is_lost(rows.answers[**row]);
        let losing: Vec<usize> = order.iter().filter(lost).copied().collect();
        let position = |row: &usize| State(rows.values(*row).split_off(params.len()));
        let one_number = rows.kinds[params.len()..] == [Kind::Natural];
        let gap = |two: &[usize]| {
            rows.inputs(two[1])[params.len()].abs_diff(rows.inputs(two[0])[params.len()])
        };
        let gaps = if one_number {
            losing.windows(2).take(SHOWN - 1).map(gap).collect()
        } else {
            Vec::new()
        };
        let tens = (1..)
            .map(|power| 10usize.pow(power))
            .take_while(|&count| 2 * count < order.len());
        let prefix = |count: usize| Prefix {
            positions: count as u64,
            losing: order[..count].iter().filter(lost).count() as u64,
            largest_value: match rows.target {
                Target::Value => order[..count].iter().map(|&row| rows.answers[row]).max(),
                Target::Outcome => None,
            },
        };
        let growth = tens.chain([order.len()]).map(prefix).collect();
        let first_losing = losing.iter().take(SHOWN).map(position).collect();
        let mut clues = Self {
            notes: Vec::new(),
            first_losing,
            gaps,
            growth,
        };
        let last_losing = if one_number && losing.len() > SHOWN {
            losing.last().map(position)
        } else {
            None
        };
        clues.notes = clues.sentences(last_losing);
        Some(clues)
    }

    /// Where the losing positions have a formula, only the growth of the values is worth saying.
    pub(crate) fn beside(mut self, has_outcomes: bool) -> Self {
        if has_outcomes {
            self.notes
                .drain(..self.notes.len() - self.growth.len().min(2));
        }
        self
    }

    fn sentences(&self, last_losing: Option<State>) -> Vec<Message> {
        let mut notes = Vec::new();
        if self.first_losing.is_empty() {
            notes.push(msg!("no position in the table is lost"));
        } else {
            let positions = joined(&self.first_losing);
            notes.push(msg!(
                "the first losing positions are {positions}",
                positions
            ));
        }
        if !self.gaps.is_empty() {
            let gaps = joined(&self.gaps);
            notes.push(msg!("the gaps between them are {gaps}", gaps));
        }
        if let Some(position) = last_losing {
            notes.push(msg!(
                "the last losing position in the table is {position}",
                position
            ));
        }
        notes.extend(self.growth.iter().map(Prefix::sentence));
        notes
    }
}

impl Prefix {
    fn sentence(&self) -> Message {
        let (positions, losing) = (self.positions, self.losing);
        let share = format!("{:.2}", 100.0 * losing as f64 / positions.max(1) as f64);
        match self.largest_value {
            Some(value) => msg!(
                "of the {positions} smallest positions in the table {losing} are lost ({share}%), and the largest value is {value}",
                positions,
                losing,
                share,
                value
            ),
            None => msg!(
                "of the {positions} smallest positions in the table {losing} are lost ({share}%)",
                positions,
                losing,
                share
            ),
        }
    }
}
