//! Tame positions: those that play like sums of nim heaps, as do all positions below them.

use grundy_base::{Budget, Error, Message, Meter, Result, Status, msg};

use crate::misere::bits::Mex;
use crate::misere::moves::Algebra;
use crate::misere::numbered::Numbered;
use crate::misere::race::{meter, stopping_limit};
use crate::misere::sequence::Sequence;
use crate::period::Period;

/// A position's normal-play value, with what is plain about its misère play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kind {
    pub value: u32,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Equal to a nim heap in every sum.
    NimHeap,
    /// Tame, with the values 0 and 1 swapped in misère play.
    Fickle,
    /// Tame, with the same value in both plays.
    Firm,
    /// Some position at or below this one has values that no sum of nim heaps has.
    Wild,
}

impl Kind {
    pub const ZERO: Self = Self {
        value: 0,
        shape: Shape::NimHeap,
    };

    pub fn is_firm(self) -> bool {
        self.shape == Shape::Firm || self.shape == Shape::NimHeap && self.value > 1
    }

    /// The misère value, if the position is tame.
    pub fn misere_value(self) -> Option<u32> {
        match self.shape {
            Shape::Wild => None,
            _ => Some(self.value ^ u32::from(!self.is_firm())),
        }
    }

    pub fn plus(self, other: Self) -> Self {
        let shape = match (self.shape, other.shape) {
            (Shape::Wild, _) | (_, Shape::Wild) => Shape::Wild,
            (Shape::NimHeap, Shape::NimHeap) if self.value.min(other.value) <= 1 => Shape::NimHeap,
            _ if self.is_firm() || other.is_firm() => Shape::Firm,
            _ => Shape::Fickle,
        };
        Self {
            value: self.value ^ other.value,
            shape,
        }
    }
}

/// One number for each kind, in which to look for a period.
impl From<Kind> for u32 {
    fn from(kind: Kind) -> Self {
        kind.value << 2 | kind.shape as u32
    }
}

/// The kinds of a game's positions.
pub(crate) struct Kinds<'a> {
    game: &'a Numbered<'a>,
    pub sequence: Sequence<Kind>,
    pub first_wild: Option<u64>,
    normal: Mex,
    misere: Mex,
}

impl<'a> Kinds<'a> {
    pub fn new(game: &'a Numbered<'a>, budget: &Budget) -> Result<Self> {
        let sequence = Sequence::new(0, game.takes.clone(), budget)?;
        Ok(Self {
            game,
            sequence,
            first_wild: None,
            normal: Mex::default(),
            misere: Mex::default(),
        })
    }

    /// Goes on up to `last`, or until the period is proved.
    pub fn extend(&mut self, last: Option<u64>, meter: &Meter) -> Result<()> {
        while !self.sequence.covers(last) {
            self.advance(last, meter)?;
        }
        Ok(())
    }

    /// As [`extend`](Self::extend), but stops at the first wild position.
    pub fn extend_while_tame(&mut self, last: Option<u64>, meter: &Meter) -> Result<()> {
        while !self.sequence.covers(last) && self.first_wild.is_none() {
            self.advance(last, meter)?;
        }
        Ok(())
    }

    fn advance(&mut self, last: Option<u64>, meter: &Meter) -> Result<()> {
        let Self {
            game,
            sequence,
            normal,
            misere,
            ..
        } = self;
        let position = sequence.values.len() as u64;
        meter.reach(position, last);
        sequence.make_room()?;
        normal.clear();
        misere.clear();
        let (mut ended, mut wild, mut all_heaps, mut small_heap) = (true, false, true, false);
        for option in game.options(position, meter)?.iter() {
            let kind = option.iter().fold(Kind::ZERO, |sum, &part| {
                sum.plus(sequence.values[part as usize])
            });
            normal.insert(kind.value);
            match kind.misere_value() {
                Some(value) => misere.insert(value),
                None => wild = true,
            }
            ended = false;
            all_heaps &= kind.shape == Shape::NimHeap;
            small_heap |= kind.value <= 1;
        }
        let value = normal.least_absent();
        let shape = match (value, misere.least_absent()) {
            _ if wild => Shape::Wild,
            // The misère mex rule needs an option that is a heap of 0 or 1.
            _ if ended || all_heaps && small_heap => Shape::NimHeap,
            (0, 1) | (1, 0) => Shape::Fickle,
            (normal, misere) if normal == misere => Shape::Firm,
            _ => Shape::Wild,
        };
        sequence.push(Kind { value, shape });
        if shape == Shape::Wild {
            self.first_wild.get_or_insert(position);
        }
        Ok(())
    }

    /// Whether the game is tame on the range so far, which is all that was asked for unless work was `stopped`.
    pub fn report(&mut self, stopped: Option<Error>) -> Tameness {
        let mut report = Tameness {
            tame: self.first_wild.is_none(),
            status: Status::Proved,
            first_wild: self.first_wild,
            up_to: None,
            period: None,
            explanation: Vec::new(),
            stopped: None,
        };
        if let Some(wild) = self.first_wild {
            report.explanation.push(msg!(
"The game is wild: {wild} is the first position that plays like no sum of nim heaps, so the rule of misère Nim does not carry over.",
wild = self.game.name(wild)
));
            return report;
        }
        self.sequence.try_to_close();
        report.period = self.sequence.period();
        if report.period.is_none() {
            let positions = self.sequence.computed().len() as u64;
            if self.game.count != Some(positions) {
                report.up_to = Some(positions.saturating_sub(1));
            }
            if stopped.is_some() {
                report.status = Status::Unknown;
                report.stopped = stopped;
            }
        }
        let verdict = match report.up_to {
            Some(last) => msg!(
                "The game is tame up to {last}: each position plays like a sum of nim heaps.",
                last = self.game.name(last)
            ),
            None => msg!("The whole game is tame: each position plays like a sum of nim heaps."),
        };
        report.explanation = vec![verdict, tame_rule()];
        report
    }
}

/// Play by kinds: the tame rule for sums of tame positions, or normal play for any.
pub(crate) struct ByKinds<'a> {
    pub kinds: &'a Sequence<Kind>,
    pub misere: bool,
}

impl Algebra for ByKinds<'_> {
    type Element = Kind;

    fn zero(&self) -> Kind {
        Kind::ZERO
    }

    fn add(&self, a: &Kind, b: &Kind) -> Kind {
        a.plus(*b)
    }

    fn element(&self, position: u64) -> Kind {
        self.kinds.at(position)
    }

    fn is_losing(&mut self, sum: &Kind, _: &Meter) -> Result<bool> {
        Ok(if self.misere {
            sum.misere_value() == Some(0)
        } else {
            sum.value == 0
        })
    }

    fn period(&self) -> Option<Period> {
        self.kinds.period()
    }
}

pub(crate) fn tame_rule() -> Message {
    msg!(
        "Xor the normal-play values. Call a part fickle if misère play swaps its value between 0 and 1, as for a nim heap of 0 or 1. If all parts are fickle, the player to move loses exactly if the xor is 1; otherwise exactly if it is 0."
    )
}

/// Whether a game is tame on a range.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tameness {
    /// Whether no wild position was met.
    pub tame: bool,
    /// `Proved` if that settles the range that was asked for, and `Unknown` if a limit cut it short.
    pub status: Status,
    /// The first wild position.
    pub first_wild: Option<u64>,
    /// For a tame game the last position that is known to be tame, or `None` if all are.
    pub up_to: Option<u64>,
    /// The period by which all heaps are tame.
    pub period: Option<Period>,
    /// The verdict and, for a tame game, the rule for sums.
    pub explanation: Vec<Message>,
    /// The limit that stopped the work.
    pub stopped: Option<Error>,
}

/// Tells whether the positions up to `up_to`, or with `None` all positions, are tame.
pub fn tameness<'a>(
    game: impl Into<Numbered<'a>>,
    up_to: Option<u64>,
    budget: &Budget,
) -> Result<Tameness> {
    let game = &game.into();
    let last = game.last_position(up_to)?;
    let mut kinds = Kinds::new(game, budget)?;
    let stopped = stopping_limit(kinds.extend_while_tame(last, &meter(budget)))?;
    Ok(kinds.report(stopped))
}
