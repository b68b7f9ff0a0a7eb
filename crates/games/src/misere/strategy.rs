//! Plain tables from which a program can play misère sums.

use grundy_base::{Budget, Message, Result};

use crate::misere::engines::Engines;
use crate::misere::numbered::Numbered;
use crate::misere::quotient::quotient_rule;
use crate::misere::race::meter;
use crate::misere::tame::tame_rule;
use crate::period::Period;

/// A proved rule for the outcome of any misère sum of the positions that it covers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Strategy {
    /// The last position that is covered, or `None` if all are.
    pub up_to: Option<u64>,
    /// With a period, heap n is looked up at [`Period::fold`]. Otherwise it is looked up at n.
    pub period: Option<Period>,
    /// The tables.
    pub tables: Tables,
    /// The rule in a sentence, for a comment.
    pub explanation: Message,
}

/// The tables of a [`Strategy`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tables {
    /// A sum is lost if the xor of its values is 0 and some part is firm, or if the xor is 1 and none is.
    Tame {
        /// The normal-play value of each position.
        values: Vec<u32>,
        /// Whether each position is firm.
        firm: Vec<bool>,
    },
    /// Start at element 0, and for each part go from x to `actions[pretending[part]][x]`. Then look at `losing`.
    Quotient {
        /// For each position, an index into `actions`.
        pretending: Vec<u32>,
        /// The rows of the multiplication table that belong to positions.
        actions: Vec<Vec<u32>>,
        /// Whether each element is in the P-portion.
        losing: Vec<bool>,
    },
}

impl Strategy {
    /// Whether the player to move loses this sum. `None` if a part is not covered.
    pub fn is_losing(&self, sum: &[u64]) -> Option<bool> {
        let mut indices = sum
            .iter()
            .map(|&part| self.period.map_or(part, |period| period.fold(part)) as usize);
        match &self.tables {
            Tables::Tame { values, firm } => indices
                .try_fold((0, false), |(xor, any_firm), index| {
                    Some((xor ^ values.get(index)?, any_firm | firm[index]))
                })
                .map(|(xor, any_firm)| xor == u32::from(!any_firm)),
            Tables::Quotient {
                pretending,
                actions,
                losing,
            } => indices
                .try_fold(0, |x, index| {
                    Some(actions[*pretending.get(index)? as usize][x] as usize)
                })
                .map(|product| losing[product]),
        }
    }
}

/// The tame rule if it holds, and else the quotient, for the positions up to `up_to` or with `None` for all.
pub fn strategy<'a>(
    game: impl Into<Numbered<'a>>,
    up_to: Option<u64>,
    budget: &Budget,
) -> Result<Strategy> {
    let game = &game.into();
    let last = game.last_position(up_to)?;
    let (mut engines, meter) = (Engines::new(game, budget)?, meter(budget));
    engines.kinds.extend_while_tame(last, &meter)?;
    let (period, tables, explanation) = if engines.kinds.first_wild.is_none() {
        engines.kinds.sequence.try_to_close();
        (
            engines.kinds.sequence.period(),
            tame_tables(&engines),
            tame_rule(),
        )
    } else {
        engines.quotient.extend(last, &meter)?;
        engines.quotient.pretending.try_to_close();
        (
            engines.quotient.pretending.period(),
            quotient_tables(&engines),
            quotient_rule(),
        )
    };
    let up_to =
        last.filter(|&last| period.is_none() && game.count.is_none_or(|count| last + 1 < count));
    Ok(Strategy {
        up_to,
        period,
        tables,
        explanation,
    })
}

fn tame_tables(engines: &Engines) -> Tables {
    let (values, firm) = engines
        .kinds
        .sequence
        .essential()
        .iter()
        .map(|kind| (kind.value, kind.is_firm()))
        .unzip();
    Tables::Tame { values, firm }
}

fn quotient_tables(engines: &Engines) -> Tables {
    let (monoid, elements) = (
        engines.quotient.monoid(),
        engines.quotient.pretending.essential(),
    );
    let mut used = elements.to_vec();
    used.sort_unstable();
    used.dedup();
    Tables::Quotient {
        pretending: elements
            .iter()
            .map(|element| used.partition_point(|other| other < element) as u32)
            .collect(),
        actions: used
            .iter()
            .map(|&element| monoid.row(element).iter().map(|&x| x.into()).collect())
            .collect(),
        losing: monoid.losing().collect(),
    }
}
