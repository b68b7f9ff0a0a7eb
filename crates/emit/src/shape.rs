//! Bounds on a value of any type, and what each operation makes of them.

use grundy_lang::interval::{Interval, opposite};
use grundy_lang::tree::{BinaryOp, Expr, ExprKind, UnaryOp};
use grundy_lang::{Builtin, Type, Value};

/// No program builds a longer list, or ends a longer loop, in any time that someone would wait.
const LONGEST: i128 = 1 << 50;

/// Bounds on a value. The default stands for no value at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The number, or the condition as 0 and 1.
    pub ints: Interval,
    /// The greatest length of the list or the string.
    pub len: i128,
    /// The members of the tuple, or one shape for all items of the list.
    pub parts: Vec<Shape>,
}

impl Default for Shape {
    fn default() -> Self {
        Self::number(Interval::EMPTY)
    }
}

impl Shape {
    /// What a checked operation can give.
    pub const WIDEST: Interval = Interval {
        lo: 1 - i128::MAX,
        hi: i128::MAX - 1,
    };

    pub fn number(ints: Interval) -> Self {
        Self {
            ints,
            len: 0,
            parts: Vec::new(),
        }
    }

    pub fn tuple(parts: Vec<Self>) -> Self {
        Self {
            parts,
            ..Self::default()
        }
    }

    pub fn list(item: Self, len: i128) -> Self {
        Self {
            len: len.clamp(0, LONGEST),
            parts: vec![item],
            ..Self::default()
        }
    }

    fn numbers(lo: i128, hi: i128, len: i128) -> Self {
        Self::list(Self::number(Interval::new(lo, hi)), len)
    }

    /// Any value of a type, with numbers in `ints` and lists of at most `len` items.
    pub fn any(ty: &Type, ints: Interval, len: i128) -> Self {
        match ty {
            Type::Bool => Self::number(Interval::BIT),
            Type::Str => Self::text(len),
            Type::List(item) => Self::list(Self::any(item, ints, len), len),
            Type::Tuple(members) => {
                Self::tuple(members.iter().map(|ty| Self::any(ty, ints, len)).collect())
            }
            _ => Self::number(ints),
        }
    }

    fn text(len: i128) -> Self {
        Self::list(
            Self {
                len: 1,
                ..Self::default()
            },
            len,
        )
    }

    /// Exactly this value.
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Int(n) => Self::number(Interval::of(n)),
            Value::Bool(truth) => Self::number(Interval::point((*truth).into())),
            Value::Str(characters) => Self::text(characters.len() as i128),
            Value::Tuple(members) => Self::tuple(members.iter().map(Self::of).collect()),
            Value::List(items) => Self::list(
                Self::joined(items.iter().map(Self::of)),
                items.len() as i128,
            ),
        }
    }

    /// A member, or at 0 the items.
    pub fn part(&self, at: usize) -> Self {
        self.parts.get(at).cloned().unwrap_or_default()
    }

    /// Bounds that hold of both.
    pub fn join(&self, other: &Self) -> Self {
        let parts = (0..self.parts.len().max(other.parts.len()))
            .map(|at| self.part(at).join(&other.part(at)));
        Self {
            ints: self.ints.hull(other.ints),
            len: self.len.max(other.len),
            parts: parts.collect(),
        }
    }

    fn joined(all: impl IntoIterator<Item = Self>) -> Self {
        all.into_iter()
            .fold(Self::default(), |all, one| all.join(&one))
    }

    /// Moves each bound that has grown since `old` out to a round figure, so that growth comes to an end.
    pub fn widened(&self, old: &Self) -> Self {
        let round = |end: i128, old: i128| {
            let figures = [
                0,
                1 << 8,
                1 << 16,
                1 << 31,
                10i128.pow(18),
                i64::MAX.into(),
                Self::WIDEST.hi,
            ];
            if end > old {
                figures
                    .into_iter()
                    .find(|&figure| figure >= end)
                    .unwrap_or(end)
            } else {
                end
            }
        };
        Self {
            ints: Interval {
                lo: -round(-self.ints.lo, -old.ints.lo),
                hi: round(self.ints.hi, old.ints.hi),
            },
            len: if self.len > old.len {
                LONGEST
            } else {
                self.len
            },
            parts: self
                .parts
                .iter()
                .enumerate()
                .map(|(at, part)| part.widened(&old.part(at)))
                .collect(),
        }
    }

    /// Whether all its numbers fit in 64 bits, negated too.
    pub fn fits_in_a_word(&self) -> bool {
        self.ints.within(-i64::MAX, i64::MAX) && self.parts.iter().all(Self::fits_in_a_word)
    }

    /// The result of an operation that binds no variable and calls no def.
    pub fn of_operation(expr: &Expr, operands: &[Self]) -> Self {
        let first = operands.first().cloned().unwrap_or_default();
        match &expr.kind {
            ExprKind::Unary(UnaryOp::Neg, _) => Self::number(first.ints.negated()),
            ExprKind::Unary(op, _) => Self::number(
                Interval::point(if *op == UnaryOp::Not { 1 } else { -1 })
                    .apply(BinaryOp::Sub, first.ints),
            ),
            ExprKind::Binary(op, left, _) => first.binary(*op, &operands[1], &left.ty),
            ExprKind::Tuple(_) => Self::tuple(operands.to_vec()),
            ExprKind::List(_) => {
                Self::list(Self::joined(operands.to_vec()), operands.len() as i128)
            }
            ExprKind::Index(..) if expr.ty == Type::Str => first.part(0).join(&Self::text(1)),
            ExprKind::Index(..) => first.part(0),
            ExprKind::Member(_, at) => first.part(*at),
            ExprKind::Update(..) => {
                let changes = Self::joined(operands[2..].iter().step_by(2).cloned());
                first.join(&Self::tuple(vec![changes; first.parts.len()]))
            }
            ExprKind::Builtin(builtin, _) => Self::of_builtin(*builtin, operands, &expr.ty),
            _ => first,
        }
    }

    fn binary(&self, op: BinaryOp, right: &Self, ty: &Type) -> Self {
        let (a, b) = (self.ints, right.ints);
        match (op, opposite(op)) {
            (_, Some(opposite)) if *ty == Type::Int => {
                let possible = |op| !a.satisfying(op, b).is_empty();
                Self::number(Interval::new(
                    (!possible(opposite)).into(),
                    possible(op).into(),
                ))
            }
            (BinaryOp::In, _) | (_, Some(_)) => Self::number(Interval::BIT),
            (BinaryOp::Range, _) => {
                Self::numbers(a.lo, b.hi, b.hi.saturating_sub(a.lo).saturating_add(1))
            }
            (BinaryOp::Concat, _) => {
                Self::list(self.part(0).join(&right.part(0)), self.len + right.len)
            }
            (BinaryOp::Repeat, _) => Self::list(self.part(0), self.len.saturating_mul(b.hi)),
            (BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor, _) => {
                Self::number(a.apply(op, b).meet(Self::WIDEST))
            }
            _ => Self::number(a.apply(op, b)),
        }
    }

    fn of_builtin(builtin: Builtin, operands: &[Self], ty: &Type) -> Self {
        use Builtin::*;
        let (first, last) = (&operands[0], &operands[operands.len() - 1]);
        let (n, item, len) = (first.ints, first.part(0), first.len);
        let count = Interval::new(0, len);
        match builtin {
            Min | Max | Gcd | Lcm | NimMul if operands.len() > 1 && *ty == Type::Int => {
                Self::number(
                    operands[1..]
                        .iter()
                        .fold(n, |so_far, next| so_far.function_with(builtin, next.ints)),
                )
            }
            Min | Max if operands.len() > 1 => Self::joined(operands.to_vec()),
            Min | Max | Last => item,
            Int | Sorted | Reversed | Distinct | Remove => first.clone(),
            All => Self::number(item.ints.hull(Interval::point(1))),
            _ if *ty == Type::Bool => Self::number(Interval::BIT),
            Len | Mex | Count => Self::number(count),
            Sum => Self::number(
                item.ints
                    .hull(Interval::point(0))
                    .apply(BinaryOp::Mul, count),
            ),
            Xor => {
                let all = item.ints.hull(Interval::point(0));
                Self::number(all.apply(BinaryOp::BitXor, all).meet(Self::WIDEST))
            }
            Gcd => Self::number(Interval::new(0, item.ints.magnitude())),
            Lcm => Self::number(
                Interval::new(0, item.ints.magnitude().max(1)).apply(BinaryOp::Pow, count),
            ),
            Digits => Self::numbers(0, n.hi.min(last.ints.hi - 1), 127),
            Zeckendorf | Fibs | Powers => Self::numbers(1, last.ints.hi, 185),
            Primes | PrimePowers | PrimeFactors => {
                Self::numbers(2, n.hi, if builtin == PrimeFactors { 127 } else { n.hi })
            }
            Squares | Divisors => Self::numbers(1, n.hi, n.hi),
            Indices => Self::numbers(0, len - 1, len),
            Chars => Self::list(Self::text(1), len),
            Flatten | Join => Self::list(item.part(0), len * item.len),
            Picks => Self::list(Self::tuple(vec![item, first.clone()]), len),
            Subsets | Combinations => Self::list(first.clone(), LONGEST),
            Product => Self::list(Self::list(item.part(0), len), LONGEST),
            Partitions => Self::list(Self::numbers(1, n.hi, n.hi), LONGEST),
            _ => Self::number(n.function(builtin)),
        }
    }
}
