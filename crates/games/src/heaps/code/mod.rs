//! Take-and-break codes.

mod digit;
mod options;
mod parse;
mod rules;

use std::collections::BTreeMap;
use std::fmt;

use grundy_base::{Error, Result, msg};

pub use digit::{Digit, Restriction};
pub use options::HeapMove;
pub(crate) use options::Partitions;

/// The last place of a code that is not a subtraction or all-but set. Such a code is written digit by digit.
const MAX_PLACE: u64 = 1 << 20;
/// The largest member of a subtraction or all-but set.
const MAX_MEMBER: u64 = 1 << 60;
/// The most digits that repeat.
const MAX_CYCLE: usize = 256;
/// Sets with a larger member are written as sets.
const LONGEST_SPELLED: u64 = 64;

/// The rules of a take-and-break game. The digit at place k says what may be left when k counters are removed from a heap.
///
/// Codes with the same digits are equal, however they were written.
///
/// ```
/// let kayles: grundy_games::heaps::Code = ".770".parse()?;
/// assert_eq!(kayles.to_string(), "0.77");
/// assert_eq!(kayles.options(3).count(), 3);
/// # Ok::<(), grundy_base::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    /// The places whose digit is not the background's, ascending. The background at place 0 is zero.
    exceptions: Vec<(u64, Digit)>,
    /// The background: its shortest cycle, indexed by the place modulo the length. A finite code has one zero.
    cycle: Vec<Digit>,
}

impl Code {
    /// A finite code from (counters removed, digit) pairs in any order. Pairs for one place are united.
    pub fn finite(digits: impl IntoIterator<Item = (u64, Digit)>) -> Result<Self> {
        let mut places = BTreeMap::<u64, Digit>::new();
        for (place, digit) in digits {
            let known = places.entry(place).or_default();
            let splitting = [*known, digit]
                .into_iter()
                .filter(|digit| digit.counts() >= 4);
            let restrictions: Vec<_> = splitting.map(Digit::restriction).collect();
            if restrictions.first() != restrictions.last() {
                return Err(Error::input(msg!(
                    "the splits that remove {place} have different restrictions",
                    place
                )));
            }
            *known = Digit::new(
                known.counts() | digit.counts(),
                restrictions.first().copied().unwrap_or_default(),
            );
        }
        Self::checked(places, vec![Digit::ZERO])
    }

    /// The code with `head` at places 0, 1, ..., and then `tail` over and over. An empty tail gives a finite code.
    pub fn repeating(head: &[Digit], tail: &[Digit]) -> Result<Self> {
        let tail = if tail.is_empty() {
            &[Digit::ZERO]
        } else {
            tail
        };
        let repeats = |length: &usize| {
            tail.len().is_multiple_of(*length) && tail[*length..] == tail[..tail.len() - length]
        };
        let length = (1..=MAX_CYCLE).find(repeats).ok_or_else(|| {
            Error::input(msg!(
                "at most {limit} digits of a code may repeat",
                limit = MAX_CYCLE
            ))
        })?;
        let mut cycle = tail[..length].to_vec();
        cycle.rotate_right(head.len() % length);
        let head = if head.is_empty() { &tail[..1] } else { head };
        Self::checked((0..).zip(head.iter().copied()), cycle)
    }

    /// The game in which a move takes any member of `set`.
    pub fn subtraction(set: impl IntoIterator<Item = u64>) -> Result<Self> {
        Self::finite(set.into_iter().map(|member| (member, Digit::TAKE)))
    }

    /// The game in which a move takes any positive number that is not in `set`.
    pub fn all_but(set: impl IntoIterator<Item = u64>) -> Result<Self> {
        let places: BTreeMap<_, _> = set
            .into_iter()
            .map(|member| (member, Digit::ZERO))
            .collect();
        Self::checked(places, vec![Digit::TAKE])
    }

    fn checked(places: impl IntoIterator<Item = (u64, Digit)>, cycle: Vec<Digit>) -> Result<Self> {
        let mut code = Self {
            exceptions: Vec::new(),
            cycle,
        };
        code.exceptions = places
            .into_iter()
            .filter(|&(place, digit)| digit != code.background(place))
            .collect();
        if code.digit(0).counts() & 3 != 0 {
            return Err(Error::input(msg!(
                "a move that removes nothing must split the heap, or play would never end"
            ))
            .help(msg!(
                "before the point, write 0 or a digit that only splits, such as 4"
            )));
        }
        let limit = if code.set_name().is_some() {
            MAX_MEMBER
        } else {
            MAX_PLACE
        };
        if code.last_place() > limit {
            return Err(Error::input(msg!(
                "this code may name removals of at most {limit} counters",
                limit
            )));
        }
        Ok(code)
    }

    fn background(&self, place: u64) -> Digit {
        if place == 0 {
            Digit::ZERO
        } else {
            self.cycle[(place % self.cycle.len() as u64) as usize]
        }
    }

    /// The digit for removing `place` counters.
    pub fn digit(&self, place: u64) -> Digit {
        match self
            .exceptions
            .binary_search_by_key(&place, |&(place, _)| place)
        {
            Ok(index) => self.exceptions[index].1,
            Err(_) => self.background(place),
        }
    }

    /// Whether only finitely many digits are not zero.
    pub fn is_finite(&self) -> bool {
        self.cycle == [Digit::ZERO]
    }

    /// The place of the last non-zero digit of a finite code; otherwise the last place before the digits that repeat.
    pub fn last_place(&self) -> u64 {
        self.exceptions.last().map_or(0, |&(place, _)| place)
    }

    /// The digits that repeat for ever after [`last_place`](Self::last_place). A finite code has none.
    pub fn tail(&self) -> Vec<Digit> {
        let length = if self.is_finite() {
            0
        } else {
            self.cycle.len() as u64
        };
        (1..=length)
            .map(|offset| self.background(self.last_place() + offset))
            .collect()
    }

    /// The non-zero digits with their places, ascending. They never end unless the code is finite.
    pub fn digits(&self) -> impl Iterator<Item = (u64, Digit)> + '_ {
        let (listed, endless) = if self.is_finite() {
            (&self.exceptions[..], 0)
        } else {
            (&[][..], u64::MAX)
        };
        let endless = (0..endless)
            .map(|place| (place, self.digit(place)))
            .filter(|&(_, digit)| digit != Digit::ZERO);
        listed.iter().copied().chain(endless)
    }

    /// The most heaps that a move may leave, if there is a most.
    pub fn most_heaps(&self) -> Option<u32> {
        self.kinds()
            .try_fold(0, |most, digit| Some(digit.most_heaps()?.max(most)))
    }

    /// Whether some digit has a `!`, `?` or `=`.
    pub fn is_restricted(&self) -> bool {
        self.kinds()
            .any(|digit| digit.restriction() != Restriction::None)
    }

    /// The places at which the digit is not the one that the tail would put there, ascending.
    pub(crate) fn exceptions(&self) -> impl Iterator<Item = (u64, Digit)> + '_ {
        self.exceptions.iter().copied()
    }

    /// Every digit that occurs, some more than once.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = Digit> + '_ {
        self.exceptions
            .iter()
            .map(|&(_, digit)| digit)
            .chain(self.cycle.iter().copied())
    }

    /// The word before the braces, if the code can be written as a set.
    fn set_name(&self) -> Option<&'static str> {
        let only = |wanted| self.exceptions.iter().all(|&(_, digit)| digit == wanted);
        match self.cycle[..] {
            [Digit::ZERO] if only(Digit::TAKE) => Some(parse::SUBTRACTION),
            [Digit::TAKE] if only(Digit::ZERO) => Some(parse::ALL_BUT),
            _ => None,
        }
    }
}

/// The canonical form, which parses to the same code.
impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.last_place() > LONGEST_SPELLED
            && let Some(name) = self.set_name()
        {
            let members: Vec<_> = self
                .exceptions
                .iter()
                .map(|(place, _)| place.to_string())
                .collect();
            return write!(f, "{name}{{{}}}", members.join(","));
        }
        write!(f, "{}.", self.digit(0))?;
        for place in 1..=self.last_place().max(self.is_finite().into()) {
            write!(f, "{}", self.digit(place))?;
        }
        if !self.is_finite() {
            write!(
                f,
                "[{}]",
                self.tail().iter().map(Digit::to_string).collect::<String>()
            )?;
        }
        Ok(())
    }
}
