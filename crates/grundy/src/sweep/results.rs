//! Keeps track of which games are done, in memory and in a file.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use grundy_base::msg;

use super::family::Family;
use super::journal::Journal;
use super::resume::Resumption;
use super::row::{Row, Standing};
use super::summary::{Group, Summary, Unsolved};
use crate::{Budget, Error, Result};

/// All that a row says of a game's values.
#[derive(PartialEq, Eq, Hash)]
struct Sequence {
    /// The preperiod, period and saltus.
    pattern: Option<(u64, u64, u64)>,
    /// Whether this gives every value for certain.
    exact: bool,
    values: Vec<Option<u32>>,
}

impl Sequence {
    fn of(row: &Row) -> Option<Self> {
        if row.values.iter().all(Option::is_none) {
            return None;
        }
        let pattern = match (row.preperiod, row.period, row.saltus) {
            (Some(start), Some(period), Some(saltus)) => Some((start, period, saltus)),
            _ => None,
        };
        let whole = pattern.is_some_and(|(start, period, _)| {
            start.saturating_add(period) <= row.values.len() as u64
        });
        Some(Self {
            pattern,
            exact: whole && row.status == Standing::Proved,
            values: row.values.clone(),
        })
    }

    fn group(&self, games: Vec<String>) -> Group {
        match self.pattern {
            Some((preperiod, period, saltus)) if self.exact => Group {
                games,
                compared: None,
                preperiod: Some(preperiod),
                period: Some(period),
                saltus: Some(saltus),
            },
            _ => Group {
                games,
                compared: Some(self.values.len()),
                preperiod: None,
                period: None,
                saltus: None,
            },
        }
    }
}

/// What the summary needs of a row.
#[derive(Clone)]
struct Entry {
    status: Standing,
    sequence: Option<usize>,
    error: Option<Box<str>>,
    /// Whether it came from the file.
    resumed: bool,
}

/// The results of a family so far.
pub struct Results {
    entries: Vec<Option<Entry>>,
    /// A number for each distinct sequence.
    sequences: HashMap<Sequence, usize>,
    /// The rows from the file whose games may run again.
    open: HashMap<usize, Row>,
    resumption: Resumption,
    journal: Option<Journal>,
}

impl Results {
    /// No results yet, and no file. The games are to run under the limits of `budget`.
    pub fn new(family: &Family, budget: &Budget) -> Self {
        Self {
            entries: vec![None; family.size()],
            sequences: HashMap::new(),
            open: HashMap::new(),
            resumption: Resumption::new(family, budget),
            journal: None,
        }
    }

    /// Results that go to a file as well, beginning with those that it has, which `earlier` is shown.
    ///
    /// Rows of other families are left alone. Of two rows of one game the later counts.
    /// A game is pending again if other ranges or greater limits could change its row.
    pub fn in_file(
        family: &Family,
        path: &Path,
        budget: &Budget,
        mut earlier: impl FnMut(usize, &Row),
    ) -> Result<Self> {
        let mut results = Self::new(family, budget);
        // A new file has no rows, and then no id of a large family need be made.
        let mut indices = None;
        let journal = Journal::open(path, |row| {
            let indices: &HashMap<_, _> = indices.get_or_insert_with(|| {
                (0..family.size())
                    .map(|index| (family.id(index), index))
                    .collect()
            });
            let Some(&index) = indices.get(&row.id) else {
                return Ok(());
            };
            if row.question != family.question() {
                return Err(Error::input(msg!(
                    "{id} was swept with other rules or options",
                    id = row.id
                )));
            }
            earlier(index, &row);
            results.resume(index, row);
            Ok(())
        })?;
        Ok(Self {
            journal: Some(journal),
            ..results
        })
    }

    fn resume(&mut self, index: usize, row: Row) {
        let stands = self.resumption.stands(&row);
        if stands {
            self.note(index, &row, true);
        } else {
            self.entries[index] = None;
        }
        if stands && row.status == Standing::Proved {
            self.open.remove(&index);
        } else {
            self.open.insert(index, row);
        }
    }

    /// The numbers of the games that have no row that stands.
    pub fn pending(&self) -> Vec<usize> {
        (0..self.entries.len())
            .filter(|&index| self.entries[index].is_none())
            .collect()
    }

    /// The numbers of the games that are not proved, with a row or without.
    pub fn unproved(&self) -> Vec<usize> {
        let is_proved = |index: usize| {
            self.entries[index]
                .as_ref()
                .is_some_and(|entry| entry.status == Standing::Proved)
        };
        (0..self.entries.len())
            .filter(|&index| !is_proved(index))
            .collect()
    }

    /// Records the row of a game, and gives it as it is stored. When this returns it is in the file, if there is one.
    pub fn add(&mut self, index: usize, row: Row) -> Result<Row> {
        if index >= self.entries.len() {
            return Err(Error::input(msg!(
                "this family has no game number {index}",
                index
            )));
        }
        let row = self.resumption.to_store(row, self.open.remove(&index));
        if let Some(journal) = &mut self.journal {
            journal.append(&row)?;
        }
        self.note(index, &row, false);
        Ok(row)
    }

    fn note(&mut self, index: usize, row: &Row, resumed: bool) {
        let fresh = self.sequences.len();
        let sequence =
            Sequence::of(row).map(|sequence| *self.sequences.entry(sequence).or_insert(fresh));
        let error = row.error.as_deref().map(Into::into);
        self.entries[index] = Some(Entry {
            status: row.status,
            sequence,
            error,
            resumed,
        });
    }

    /// Puts the file on the disk and unlocks it. Later rows are kept in memory alone.
    pub fn close(&mut self) -> Result<()> {
        match self.journal.take() {
            Some(mut journal) => journal.sync(),
            None => Ok(()),
        }
    }

    /// The counts, the games whose sequences agree, and the games that are not solved.
    pub fn summary(&self, family: &Family) -> Summary {
        let done = || {
            self.entries
                .iter()
                .enumerate()
                .filter_map(|(index, entry)| Some((index, entry.as_ref()?)))
        };
        let count = |status| done().filter(|(_, entry)| entry.status == status).count();
        let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (index, number) in done().filter_map(|(index, entry)| Some((index, entry.sequence?))) {
            members.entry(number).or_default().push(index);
        }
        let mut groups: Vec<_> = self
            .sequences
            .iter()
            .filter_map(|(sequence, number)| Some((sequence, members.get(number)?)))
            .collect();
        groups.retain(|(_, members)| members.len() > 1);
        groups.sort_by_key(|(_, members)| (std::cmp::Reverse(members.len()), members[0]));
        let group = |(sequence, members): (&Sequence, &Vec<usize>)| {
            sequence.group(members.iter().map(|&index| family.id(index)).collect())
        };
        let unsolved = done()
            .filter(|(_, entry)| entry.status != Standing::Proved)
            .map(|(index, entry)| Unsolved {
                id: family.id(index),
                status: entry.status,
                error: entry.error.as_deref().map(Into::into),
            });
        Summary {
            games: self.entries.len(),
            proved: count(Standing::Proved),
            conjectured: count(Standing::Conjectured),
            unknown: count(Standing::Unknown),
            errors: count(Standing::Error),
            pending: self.entries.len() - done().count(),
            resumed: done().filter(|(_, entry)| entry.resumed).count(),
            sequences: members.len(),
            groups: groups.into_iter().map(group).collect(),
            unsolved: unsolved.collect(),
        }
    }
}
