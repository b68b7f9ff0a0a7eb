//! Values that are known only within bounds: the abstract domain of the search for moves, and of counts.

use grundy_lang::interval::Interval;
use grundy_lang::tree::{BinaryOp, Pattern};
use grundy_lang::{Builtin, Type, Value};

/// A set of values. Conditions are the numbers 0 and 1.
#[derive(Clone, Debug)]
pub(crate) enum Bounds {
    Number(Interval),
    /// A list or a tuple.
    Items(std::rc::Rc<Items>),
    /// A string, or a list too long to take apart.
    Exactly(Value),
    Unknown,
}

/// The items of a list.
#[derive(Clone, Debug)]
pub(crate) struct Items {
    /// Each item, and whether it is there for certain.
    pub all: Vec<(Bounds, bool)>,
    pub order: Order,
}

/// How the items of a list stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    AsGiven,
    Ascending,
    Unknown,
}

/// The longest list whose items are followed one by one.
pub(crate) const LONGEST: usize = 1 << 12;

/// Binds the variables of a pattern.
pub(crate) fn bind(pattern: &Pattern, value: Bounds, locals: &mut [Bounds]) {
    match pattern {
        Pattern::Local(slot) => locals[*slot] = value,
        Pattern::Tuple(members) => {
            for (at, member) in members.iter().enumerate() {
                bind(member, value.item(at), locals);
            }
        }
    }
}

/// The halves of an interval, parted at the roundest number in it, so that each settles one more binary digit.
pub(crate) fn halves(whole: Interval) -> [Interval; 2] {
    let middle = if whole.lo < 0 && whole.hi >= 0 {
        0
    } else {
        whole.hi & -(1 << (whole.lo ^ whole.hi).ilog2())
    };
    [
        Interval::new(whole.lo, middle - 1),
        Interval::new(middle, whole.hi),
    ]
}

impl Bounds {
    pub fn number(bounds: Interval) -> Self {
        // An operation without any result is an error, which the exact check will meet.
        if bounds.is_empty() {
            Self::Unknown
        } else {
            Self::Number(bounds)
        }
    }

    pub fn condition(may_fail: bool, may_hold: bool) -> Self {
        Self::number(Interval::new((!may_fail).into(), may_hold.into()))
    }

    pub fn items(all: Vec<(Self, bool)>, order: Order) -> Self {
        Self::Items(Items { all, order }.into())
    }

    pub fn sequence(all: impl IntoIterator<Item = Self>) -> Self {
        Self::items(
            all.into_iter().map(|item| (item, true)).collect(),
            Order::AsGiven,
        )
    }

    pub fn of(value: &Value) -> Self {
        match value {
            Value::Int(n) => Self::Number(Interval::of(n)),
            Value::Bool(truth) => Self::condition(!truth, *truth),
            Value::List(items) | Value::Tuple(items) if items.len() <= LONGEST => {
                Self::sequence(items.iter().map(Self::of))
            }
            _ => Self::Exactly(value.clone()),
        }
    }

    /// Its one value, if it has only one.
    pub fn value(&self, ty: &Type) -> Option<Value> {
        match (self, ty) {
            (Self::Number(n), Type::Bool) => n.as_point().map(|n| Value::Bool(n == 1)),
            (Self::Number(n), _) => n.as_point().map(Value::from),
            (Self::Exactly(value), _) => Some(value.clone()),
            (_, Type::Tuple(types)) => {
                let members = self
                    .in_order()?
                    .zip(types.iter())
                    .map(|(member, ty)| member.value(ty));
                members
                    .collect::<Option<Vec<_>>>()
                    .map(|members| Value::Tuple(members.into()))
            }
            _ => self
                .in_order()?
                .map(|item| item.value(ty.item()?))
                .collect::<Option<Vec<_>>>()
                .map(Value::list),
        }
    }

    pub fn interval(&self) -> Interval {
        if let Self::Number(bounds) = self {
            *bounds
        } else {
            Interval::ALL
        }
    }

    pub fn may_be(&self, truth: bool) -> bool {
        !self
            .interval()
            .meet(Interval::point(truth.into()))
            .is_empty()
    }

    /// The items, if their number and their order are known.
    pub fn in_order(&self) -> Option<impl ExactSizeIterator<Item = &Self> + Clone> {
        let Self::Items(items) = self else {
            return None;
        };
        if items.order != Order::AsGiven || !items.all.iter().all(|item| item.1) {
            return None;
        }
        Some(items.all.iter().map(|item| &item.0))
    }

    pub fn item(&self, at: usize) -> Self {
        match self {
            Self::Exactly(Value::List(items)) => items.get(at).map_or(Self::Unknown, Self::of),
            Self::Items(items) if at >= items.all.len() => Self::Unknown,
            Self::Items(items)
                if items.order == Order::AsGiven && items.all[..=at].iter().all(|item| item.1) =>
            {
                items.all[at].0.clone()
            }
            Self::Items(items)
                if items.order == Order::Ascending && items.all.iter().all(|item| item.1) =>
            {
                // The item of this rank lies between the low end and the high end of the same rank.
                let ranked = |end: fn(Interval) -> i128| {
                    let mut ends: Vec<i128> = items
                        .all
                        .iter()
                        .map(|item| end(item.0.interval()))
                        .collect();
                    *ends.select_nth_unstable(at).1
                };
                Self::number(Interval::new(
                    ranked(|bounds| bounds.lo),
                    ranked(|bounds| bounds.hi),
                ))
            }
            _ => Self::Unknown,
        }
    }

    pub fn join(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => Self::Number(a.hull(*b)),
            _ => Self::Unknown,
        }
    }
}

impl Items {
    /// A built-in function of a list of numbers or conditions.
    pub fn apply(&self, builtin: Builtin) -> Bounds {
        let numbers = || {
            self.all
                .iter()
                .map(|(item, is_sure)| (item.interval(), *is_sure))
        };
        let fold = |first: Interval, step: &dyn Fn(Interval, Interval) -> Interval| {
            // An item that may be absent may also leave the result as it was.
            let next = |so_far, (item, is_sure)| {
                if is_sure {
                    step(so_far, item)
                } else {
                    step(so_far, item).hull(so_far)
                }
            };
            Bounds::number(numbers().fold(first, next))
        };
        let (zero, one) = (Interval::point(0), Interval::point(1));
        match builtin {
            Builtin::Len => fold(zero, &|so_far, _| so_far.apply(BinaryOp::Add, one)),
            Builtin::Sum => fold(zero, &|so_far, item| so_far.apply(BinaryOp::Add, item)),
            Builtin::Xor => fold(zero, &|so_far, item| so_far.apply(BinaryOp::BitXor, item)),
            Builtin::Any => fold(zero, &|so_far, item| {
                so_far.function_with(Builtin::Max, item.meet(Interval::BIT))
            }),
            Builtin::All => fold(one, &|so_far, item| {
                so_far.function_with(Builtin::Min, item.meet(Interval::BIT))
            }),
            _ if self
                .all
                .iter()
                .any(|item| !matches!(item.0, Bounds::Number(_))) =>
            {
                Bounds::Unknown
            }
            Builtin::Min | Builtin::Max => {
                let first = numbers()
                    .find(|item| item.1)
                    .map_or(Interval::ALL, |item| item.0);
                fold(first, &|so_far, item| so_far.function_with(builtin, item))
            }
            Builtin::Sorted => {
                let mut all = self.all.clone();
                all.sort_by_key(|item| (item.0.interval().lo, item.0.interval().hi));
                let is_known = all
                    .windows(2)
                    .all(|two| two[0].0.interval().hi <= two[1].0.interval().lo);
                let order = if is_known {
                    Order::AsGiven
                } else {
                    Order::Ascending
                };
                Bounds::items(all, order)
            }
            _ => Bounds::Unknown,
        }
    }
}
