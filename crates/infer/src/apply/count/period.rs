//! Reads off an expression that it is periodic in one axis, whatever the others are.

use grundy_base::Result;
use grundy_lang::interval::Interval;
use grundy_lang::tree::{BinaryOp, Clause, Expr, ExprKind, Pattern, UnaryOp};
use grundy_lang::{Int, Type};

use crate::apply::blur::Blur;
use crate::apply::estimate::{Estimator, bind};

/// From `from` on, adding `period` to the axis adds `saltus` to the value, which is 0 unless it is a number.
#[derive(Clone, Copy)]
struct Course {
    from: i128,
    period: i128,
    saltus: i128,
}

const LEVEL: Course = Course {
    from: 0,
    period: 1,
    saltus: 0,
};

fn gcd(a: i128, b: i128) -> i128 {
    Interval::of(&Int::from(a).gcd(&b.into())).lo
}

impl Course {
    fn times(self, factor: i128) -> Option<Self> {
        Some(Self {
            period: self.period.checked_mul(factor)?,
            saltus: self.saltus.checked_mul(factor)?,
            ..self
        })
    }

    fn scaled(self, factor: i128) -> Option<Self> {
        Some(Self {
            saltus: self.saltus.checked_mul(factor)?,
            ..self
        })
    }

    fn plus(self, other: Self) -> Option<Self> {
        let shared = gcd(self.period, other.period);
        let (a, b) = (
            self.times(other.period / shared)?,
            other.times(self.period / shared)?,
        );
        Some(Self {
            from: a.from.max(b.from),
            period: a.period,
            saltus: a.saltus.checked_add(b.saltus)?,
        })
    }

    /// The course of the quotient by a constant.
    fn over(self, divisor: i128) -> Option<Self> {
        let whole = self.times(
            divisor
                .abs()
                .checked_div(gcd(self.saltus, divisor))
                .filter(|&times| times > 0)?,
        )?;
        Some(Self {
            saltus: whole.saltus / divisor,
            ..whole
        })
    }

    fn level(self) -> Option<Self> {
        (self.saltus == 0).then_some(self)
    }
}

struct Reader<'r, 'a> {
    estimator: &'r mut Estimator<'a>,
    courses: Vec<Option<Course>>,
    /// The axis, the bounds on all the axes, and the `let`s that are open.
    axis: usize,
    variables: Vec<Blur>,
    lets: Vec<(&'r Pattern, &'r Expr)>,
}

/// From where on, and with which period, a condition repeats along one of its first `axes` variables.
pub(super) fn period(
    estimator: &mut Estimator,
    expr: &Expr,
    axis: usize,
    axes: usize,
    variables: Vec<Blur>,
) -> Result<Option<(i128, i128)>> {
    let course = |slot| {
        (slot < axes).then_some(Course {
            saltus: (slot == axis).into(),
            ..LEVEL
        })
    };
    let mut reader = Reader {
        estimator,
        courses: (0..variables.len()).map(course).collect(),
        axis,
        variables,
        lets: Vec::new(),
    };
    Ok(reader
        .course(expr)?
        .map(|course| (course.from, course.period)))
}

impl<'r> Reader<'r, '_> {
    /// The one value that an expression has while the axis is at least `from`, if it has only one.
    fn constant(&mut self, expr: &Expr, from: i128) -> Result<Option<i128>> {
        let mut variables = self.variables.clone();
        variables[self.axis] = Blur::number(
            variables[self.axis]
                .bounds()
                .meet(Interval::new(from, i128::MAX)),
        );
        for (pattern, value) in &self.lets {
            bind(
                pattern,
                self.estimator.estimate(value, &mut variables)?,
                &mut variables,
            );
        }
        Ok(self
            .estimator
            .estimate(expr, &mut variables)?
            .bounds()
            .as_point())
    }

    fn course(&mut self, expr: &'r Expr) -> Result<Option<Course>> {
        let course = self.structure(expr)?;
        if course.is_some() || !matches!(expr.ty, Type::Int | Type::Bool) {
            return Ok(course);
        }
        // An exception, such as `n in [3, 6]` or `n < 10`, is the same from some point on.
        for from in
            (0..=bit_length(self.variables[self.axis].bounds().hi)).map(|bits| (1 << bits) >> 1)
        {
            if self.constant(expr, from)?.is_some() {
                return Ok(Some(Course { from, ..LEVEL }));
            }
        }
        Ok(None)
    }

    fn structure(&mut self, expr: &'r Expr) -> Result<Option<Course>> {
        Ok(match &expr.kind {
            ExprKind::Local(slot) => self.courses[*slot],
            ExprKind::Unary(UnaryOp::Neg | UnaryOp::BitNot, inner) => {
                self.course(inner)?.and_then(|inner| inner.scaled(-1))
            }
            ExprKind::Binary(op, left, right) if left.ty == Type::Int && right.ty == Type::Int => {
                self.binary(*op, left, right)?
            }
            ExprKind::Let(pattern, value, body) => {
                self.bind(pattern, value)?;
                self.lets.push((pattern, value));
                let course = self.course(body)?;
                self.lets.pop();
                course
            }
            ExprKind::If(condition, yes, no) => {
                let (condition, yes, no) =
                    (self.course(condition)?, self.course(yes)?, self.course(no)?);
                let gap = yes
                    .zip(no)
                    .and_then(|(yes, no)| yes.plus(no.scaled(-1)?)?.level());
                condition
                    .zip(gap)
                    .zip(yes)
                    .and_then(|((condition, gap), yes)| yes.plus(gap)?.plus(condition))
            }
            ExprKind::Comprehension(item, clauses) => {
                let mut all = Some(LEVEL);
                for clause in clauses {
                    let course = self.course(clause.expr())?.and_then(Course::level);
                    all = all.zip(course).and_then(|(all, course)| all.plus(course));
                    if let Clause::For(pattern, _) | Clause::Let(pattern, _) = clause {
                        pattern
                            .slots()
                            .into_iter()
                            .for_each(|slot| self.courses[slot] = course);
                    }
                }
                all.zip(self.course(item)?)
                    .and_then(|(all, item)| all.plus(item.level()?))
            }
            _ => self.level(&expr.children())?,
        })
    }

    fn bind(&mut self, pattern: &Pattern, value: &'r Expr) -> Result<()> {
        if let (Pattern::Tuple(members), ExprKind::Tuple(values)) = (pattern, &value.kind) {
            return members
                .iter()
                .zip(values)
                .try_for_each(|(member, value)| self.bind(member, value));
        }
        let course = self.course(value)?;
        pattern
            .slots()
            .into_iter()
            .for_each(|slot| self.courses[slot] = course);
        Ok(())
    }

    /// The course of any function of operands that repeat exactly.
    fn level(&mut self, operands: &[&'r Expr]) -> Result<Option<Course>> {
        let mut all = Some(LEVEL);
        for operand in operands {
            all = all
                .zip(self.course(operand)?)
                .and_then(|(all, operand)| all.plus(operand.level()?));
        }
        Ok(all)
    }

    fn binary(&mut self, op: BinaryOp, left: &'r Expr, right: &'r Expr) -> Result<Option<Course>> {
        let power_above = |mask: i128| 2i128.checked_pow(bit_length(mask));
        Ok(
            match (op, self.constant(left, 0)?, self.constant(right, 0)?) {
                (BinaryOp::Add, ..) => self
                    .course(left)?
                    .zip(self.course(right)?)
                    .and_then(|(a, b)| a.plus(b)),
                (BinaryOp::Sub, ..) => self
                    .course(left)?
                    .zip(self.course(right)?)
                    .and_then(|(a, b)| a.plus(b.scaled(-1)?)),
                (BinaryOp::Mul, Some(factor), _) => {
                    self.course(right)?.and_then(|course| course.scaled(factor))
                }
                (BinaryOp::Mul, _, Some(factor)) => {
                    self.course(left)?.and_then(|course| course.scaled(factor))
                }
                (BinaryOp::Div, _, Some(divisor)) => {
                    self.course(left)?.and_then(|course| course.over(divisor))
                }
                (BinaryOp::Shr, _, Some(bits @ 0..100)) => {
                    self.course(left)?.and_then(|course| course.over(1 << bits))
                }
                (BinaryOp::Mod, _, Some(modulus)) => self.residue(left, modulus)?,
                (BinaryOp::BitAnd, _, Some(mask @ 0..))
                    if let Some(modulus) = power_above(mask) =>
                {
                    self.residue(left, modulus)?
                }
                _ => self.level(&[left, right])?,
            },
        )
    }

    /// The course of the remainder by a constant.
    fn residue(&mut self, expr: &'r Expr, modulus: i128) -> Result<Option<Course>> {
        let is_dyadic = modulus.count_ones() == 1;
        Ok(match &expr.kind {
            ExprKind::Binary(op, left, right)
                if matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)
                    || (is_dyadic
                        && matches!(op, BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor)) =>
            {
                self.residue(left, modulus)?
                    .zip(self.residue(right, modulus)?)
                    .and_then(|(a, b)| a.plus(b))
            }
            _ => self
                .course(expr)?
                .and_then(|course| course.over(modulus)?.scaled(0)),
        })
    }
}

fn bit_length(n: i128) -> u32 {
    128 - n.leading_zeros()
}
