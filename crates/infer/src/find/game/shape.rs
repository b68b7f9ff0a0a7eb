//! Boxes of positions that grow. Nobody knows in advance which sizes a game can afford, so several shapes are tried.

use grundy_base::Budget;
use grundy_lang::Kind;
use grundy_solve::{Domain, Range};

use super::scope::{Scope, Setting};

/// One direction in which a box can grow: a number, the length of a list, or its largest item.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Side {
    axis: usize,
    is_length: bool,
    now: u64,
    most: u64,
    /// Where the game itself ends.
    end: u64,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Shape {
    sides: Vec<Side>,
    pub domain: Domain,
    /// Whether the rules may never have been meant for its positions, so that a fault there is no error.
    pub may_be_faulty: bool,
}

/// Longer lists, which would be of one or two different items, cost much and show little.
const LONGEST_LIST: u64 = 24;

impl Shape {
    /// The shapes for one setting, at their smallest. The first is the main one.
    pub fn all(scope: &Scope, setting: &Setting, budget: &Budget) -> Vec<Self> {
        let full = Self::full(scope, setting, budget);
        let open = |side: &&Side| side.most > side.now + 4;
        let has_lists = full.sides.iter().any(|side| side.is_length);
        let mut shapes = Vec::new();
        if has_lists {
            // Few large items, and many small ones.
            let few = [3, 1, 6, 2, 4].map(|length| full.held(length, |side| side.is_length));
            let is_item = |side: &Side| {
                !side.is_length && setting.rules.axes()[side.axis].kind != Kind::Natural
            };
            let many = [1, 2, 3].map(|max| full.held(max, is_item));
            shapes.extend(few.into_iter().chain(many));
            if let Some(wide) = full.with_wide_alphabets(scope) {
                shapes.insert(1, wide);
            }
        } else {
            // A square box, and thin ones that reach far along one axis.
            shapes.push(full.clone());
            for thickness in [1, 0] {
                for long in full.sides.iter().filter(open) {
                    let mut thin = full.clone();
                    for side in &mut thin.sides {
                        if side.axis != long.axis && open(&&*side) {
                            side.most = side.now + thickness;
                        }
                    }
                    shapes.push(thin);
                }
            }
        }
        if scope.given_axes() > 0 {
            shapes.insert(0, full.as_given(scope));
        }
        let mut distinct: Vec<Self> = Vec::new();
        for shape in shapes {
            if !distinct.contains(&shape) {
                distinct.push(shape);
            }
        }
        distinct
    }

    fn full(scope: &Scope, setting: &Setting, budget: &Budget) -> Self {
        let mut sides = Vec::new();
        let mut range = |(axis, kind): (usize, Kind)| {
            let given = scope.given(scope.params + axis);
            let mut side = |is_length, now, most| {
                sides.push(Side {
                    axis,
                    is_length,
                    now,
                    most,
                    end: most,
                })
            };
            match (kind, given) {
                (_, Some(one @ Range::One(_))) => one.clone(),
                (Kind::Natural, _) => {
                    let (low, high) = scope.bounds(setting, axis, budget);
                    let now = if high.saturating_sub(low) <= 3 {
                        high
                    } else {
                        low
                    };
                    side(false, now, high);
                    Range::Numbers(low..=now)
                }
                _ => {
                    let shortest = match given {
                        Some(Range::Lists { lengths, .. } | Range::Strings { lengths, .. }) => {
                            *lengths.start()
                        }
                        _ => 0,
                    };
                    side(true, shortest as u64, LONGEST_LIST.max(shortest as u64));
                    if kind == Kind::String {
                        return Range::Strings {
                            lengths: shortest..=shortest,
                            alphabet: scope.alphabets[axis].usual.clone(),
                        };
                    }
                    side(false, 1, u64::MAX);
                    Range::Lists {
                        lengths: shortest..=shortest,
                        max: 1,
                    }
                }
            }
        };
        let domain = Domain(
            setting
                .rules
                .axes()
                .iter()
                .map(|axis| axis.kind)
                .enumerate()
                .map(&mut range)
                .collect(),
        );
        Self {
            sides,
            domain,
            may_be_faulty: setting.is_negative(),
        }
    }

    /// The same shape over characters that the rules do not name, if it has strings that may hold them.
    fn with_wide_alphabets(&self, scope: &Scope) -> Option<Self> {
        let mut wide = Self {
            may_be_faulty: true,
            ..self.clone()
        };
        for (range, alphabets) in wide.domain.0.iter_mut().zip(&scope.alphabets) {
            if let Range::Strings { alphabet, .. } = range {
                alphabet.clone_from(&alphabets.wide);
            }
        }
        if wide.domain == self.domain {
            None
        } else {
            Some(wide)
        }
    }

    /// The same shape with some sides kept from growing past a limit.
    fn held(&self, most: u64, is_held: impl Fn(&Side) -> bool) -> Self {
        let mut held = self.clone();
        for side in held.sides.iter_mut().filter(|side| is_held(side)) {
            side.most = most.max(side.now);
        }
        held
    }

    /// The box that the user named, which stops growing there.
    fn as_given(&self, scope: &Scope) -> Self {
        let mut given = self.clone();
        for side in &mut given.sides {
            let most = match scope.given(scope.params + side.axis) {
                Some(Range::Numbers(range)) => *range.end(),
                Some(Range::Lists { max, .. }) if !side.is_length => *max,
                Some(Range::Lists { lengths, .. } | Range::Strings { lengths, .. }) => {
                    *lengths.end() as u64
                }
                Some(Range::One(_)) | None => continue,
            };
            side.most = most.max(side.now);
        }
        given
    }

    /// The box with its shortest side longer; `None` if no side may grow.
    pub fn grown(&self) -> Option<Self> {
        let mut next = self.clone();
        // A length that is held is reached first, so that the shapes differ from the start.
        let urgency = |side: &&mut Side| {
            if side.is_length && side.most < LONGEST_LIST {
                side.now / 3
            } else {
                side.now
            }
        };
        let side = next
            .sides
            .iter_mut()
            .filter(|side| side.now < side.most)
            .min_by_key(urgency)?;
        side.now = side
            .now
            .saturating_add((side.now / 4).saturating_sub(1).max(1))
            .min(side.most);
        match &mut next.domain.0[side.axis] {
            Range::Numbers(range) => *range = *range.start()..=side.now,
            Range::Lists { max, .. } if !side.is_length => *max = side.now,
            Range::Lists { lengths, .. } | Range::Strings { lengths, .. } => {
                *lengths = *lengths.start()..=side.now as usize
            }
            Range::One(_) => {}
        }
        Some(next)
    }

    /// It holds every position whose numbers add up to this at most.
    pub fn complete_to(&self) -> u64 {
        self.sides
            .iter()
            .filter(|side| side.now < side.end)
            .map(|side| side.now)
            .min()
            .unwrap_or(u64::MAX)
    }

    /// Whether it holds all of another box of the same setting.
    pub fn contains(&self, other: &Self) -> bool {
        let has_letters = |ranges: (&Range, &Range)| match ranges {
            (
                Range::Strings { alphabet: own, .. },
                Range::Strings {
                    alphabet: other, ..
                },
            ) => other.iter().all(|letter| own.contains(letter)),
            _ => true,
        };
        self.sides
            .iter()
            .zip(&other.sides)
            .all(|(own, other)| own.now >= other.now)
            && self.domain.0.iter().zip(&other.domain.0).all(has_letters)
    }

    /// The largest box that both hold.
    pub fn common(&self, other: &Self) -> Self {
        let mut common = self.clone();
        for (range, other) in common.domain.0.iter_mut().zip(&other.domain.0) {
            match (range, other) {
                (Range::Numbers(own), Range::Numbers(other)) => {
                    *own = *own.start().max(other.start())..=*own.end().min(other.end());
                }
                (
                    Range::Lists { lengths, max },
                    Range::Lists {
                        lengths: others,
                        max: other,
                    },
                ) => {
                    *lengths = *lengths.start()..=*lengths.end().min(others.end());
                    *max = (*max).min(*other);
                }
                (
                    Range::Strings { lengths, alphabet },
                    Range::Strings {
                        lengths: others,
                        alphabet: letters,
                    },
                ) => {
                    alphabet.retain(|letter| letters.contains(letter));
                    *lengths = *lengths.start()..=*lengths.end().min(others.end());
                }
                _ => {}
            }
        }
        for (own, other) in common.sides.iter_mut().zip(&other.sides) {
            own.now = own.now.min(other.now);
        }
        common
    }
}
