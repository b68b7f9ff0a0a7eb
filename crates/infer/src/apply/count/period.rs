//! Reads off an expression that it is periodic in one axis, whatever the others are.

use grundy_base::Result;
use grundy_lang::interval::Interval;
use grundy_lang::tree::{BinaryOp, Expr, ExprKind, Pattern, UnaryOp};
use grundy_lang::{Int, Type};

use crate::apply::bounds::{Bounds, bind};
use crate::apply::estimate::Estimator;

/// From `from` on, adding `period` to the axis adds `saltus` to the value, which is 0 unless it is a number.
#[derive(Clone, Copy)]
struct Periodicity {
    from: i128,
    period: i128,
    saltus: i128,
}

const CONSTANT: Periodicity = Periodicity {
    from: 0,
    period: 1,
    saltus: 0,
};

fn gcd(a: i128, b: i128) -> i128 {
    Interval::of(&Int::from(a).gcd(&b.into())).lo
}

impl Periodicity {
    /// The same, over `factor` periods at a time.
    fn times(self, factor: i128) -> Option<Self> {
        Some(Self {
            period: self.period.checked_mul(factor)?,
            saltus: self.saltus.checked_mul(factor)?,
            ..self
        })
    }

    /// That of a multiple.
    fn scaled(self, factor: i128) -> Option<Self> {
        Some(Self {
            saltus: self.saltus.checked_mul(factor)?,
            ..self
        })
    }

    /// That of a sum.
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

    /// The periodicity of the quotient by a constant.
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

    /// Itself, if the value repeats exactly.
    fn without_saltus(self) -> Option<Self> {
        if self.saltus == 0 { Some(self) } else { None }
    }
}

struct Analysis<'r, 'a> {
    estimator: &'r mut Estimator<'a>,
    periodicities: Vec<Option<Periodicity>>,
    axis: usize,
    /// Bounds on the variables.
    variables: Vec<Bounds>,
    /// The `let`s that are open.
    lets: Vec<(&'r Pattern, &'r Expr)>,
}

/// From where on, and with which period, a condition repeats along one of its first `axes` variables.
pub(super) fn period(
    estimator: &mut Estimator,
    expr: &Expr,
    axis: usize,
    axes: usize,
    variables: Vec<Bounds>,
) -> Result<Option<(i128, i128)>> {
    let mut periodicities = vec![None; variables.len()];
    periodicities[..axes].fill(Some(CONSTANT));
    periodicities[axis] = Some(Periodicity {
        saltus: 1,
        ..CONSTANT
    });
    let mut analysis = Analysis {
        estimator,
        periodicities,
        axis,
        variables,
        lets: Vec::new(),
    };
    Ok(analysis
        .periodicity(expr)?
        .map(|periodicity| (periodicity.from, periodicity.period)))
}

impl<'r> Analysis<'r, '_> {
    /// The one value that an expression has while the axis is at least `from`, if it has only one.
    fn constant(&mut self, expr: &Expr, from: i128) -> Result<Option<i128>> {
        let mut variables = self.variables.clone();
        variables[self.axis] = Bounds::number(
            variables[self.axis]
                .interval()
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
            .interval()
            .as_point())
    }

    fn periodicity(&mut self, expr: &'r Expr) -> Result<Option<Periodicity>> {
        let periodicity = self.structure(expr)?;
        if periodicity.is_some() || !matches!(expr.ty, Type::Int | Type::Bool) {
            return Ok(periodicity);
        }
        // An exception, such as `n in [3, 6]` or `n < 10`, is the same from some point on.
        for from in
            (0..=bit_length(self.variables[self.axis].interval().hi)).map(|bits| (1 << bits) >> 1)
        {
            if self.constant(expr, from)?.is_some() {
                return Ok(Some(Periodicity { from, ..CONSTANT }));
            }
        }
        Ok(None)
    }

    fn structure(&mut self, expr: &'r Expr) -> Result<Option<Periodicity>> {
        Ok(match &expr.kind {
            ExprKind::Local(slot) => self.periodicities[*slot],
            ExprKind::Unary(UnaryOp::Neg | UnaryOp::BitNot, inner) => {
                self.periodicity(inner)?.and_then(|inner| inner.scaled(-1))
            }
            ExprKind::Binary(op, left, right) if left.ty == Type::Int && right.ty == Type::Int => {
                self.binary(*op, left, right)?
            }
            ExprKind::Let(pattern, value, body) => {
                self.bind(pattern, value)?;
                self.lets.push((pattern, value));
                let periodicity = self.periodicity(body)?;
                self.lets.pop();
                periodicity
            }
            ExprKind::If(condition, yes, no) => {
                let condition = self.periodicity(condition)?;
                let yes = self.periodicity(yes)?;
                let no = self.periodicity(no)?;
                // Both arms must grow at the same rate.
                let gap = yes
                    .zip(no)
                    .and_then(|(yes, no)| yes.plus(no.scaled(-1)?)?.without_saltus());
                condition
                    .zip(gap)
                    .zip(yes)
                    .and_then(|((condition, gap), yes)| yes.plus(gap)?.plus(condition))
            }
            ExprKind::Comprehension(item, clauses) => {
                let mut all = Some(CONSTANT);
                for clause in clauses {
                    let periodicity = self
                        .periodicity(clause.expr())?
                        .and_then(Periodicity::without_saltus);
                    all = all
                        .zip(periodicity)
                        .and_then(|(all, periodicity)| all.plus(periodicity));
                    for slot in clause.slots() {
                        self.periodicities[slot] = periodicity;
                    }
                }
                all.zip(self.periodicity(item)?)
                    .and_then(|(all, item)| all.plus(item.without_saltus()?))
            }
            _ => self.of_function(&expr.children())?,
        })
    }

    fn bind(&mut self, pattern: &Pattern, value: &'r Expr) -> Result<()> {
        if let (Pattern::Tuple(members), ExprKind::Tuple(values)) = (pattern, &value.kind) {
            return members
                .iter()
                .zip(values)
                .try_for_each(|(member, value)| self.bind(member, value));
        }
        let periodicity = self.periodicity(value)?;
        for slot in pattern.slots() {
            self.periodicities[slot] = periodicity;
        }
        Ok(())
    }

    /// The periodicity of any function of operands that repeat exactly.
    fn of_function(&mut self, operands: &[&'r Expr]) -> Result<Option<Periodicity>> {
        let mut all = Some(CONSTANT);
        for operand in operands {
            all = all
                .zip(self.periodicity(operand)?)
                .and_then(|(all, operand)| all.plus(operand.without_saltus()?));
        }
        Ok(all)
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        left: &'r Expr,
        right: &'r Expr,
    ) -> Result<Option<Periodicity>> {
        let power_above = |mask: i128| 2i128.checked_pow(bit_length(mask));
        Ok(
            match (op, self.constant(left, 0)?, self.constant(right, 0)?) {
                (BinaryOp::Add, ..) => self
                    .periodicity(left)?
                    .zip(self.periodicity(right)?)
                    .and_then(|(a, b)| a.plus(b)),
                (BinaryOp::Sub, ..) => self
                    .periodicity(left)?
                    .zip(self.periodicity(right)?)
                    .and_then(|(a, b)| a.plus(b.scaled(-1)?)),
                (BinaryOp::Mul, Some(factor), _) => self
                    .periodicity(right)?
                    .and_then(|periodicity| periodicity.scaled(factor)),
                (BinaryOp::Mul, _, Some(factor)) => self
                    .periodicity(left)?
                    .and_then(|periodicity| periodicity.scaled(factor)),
                (BinaryOp::Div, _, Some(divisor)) => self
                    .periodicity(left)?
                    .and_then(|periodicity| periodicity.over(divisor)),
                (BinaryOp::Shr, _, Some(bits @ 0..100)) => self
                    .periodicity(left)?
                    .and_then(|periodicity| periodicity.over(1 << bits)),
                (BinaryOp::Mod, _, Some(modulus)) => self.residue(left, modulus)?,
                (BinaryOp::BitAnd, _, Some(mask @ 0..))
                    if let Some(modulus) = power_above(mask) =>
                {
                    self.residue(left, modulus)?
                }
                _ => self.of_function(&[left, right])?,
            },
        )
    }

    /// The periodicity of the remainder by a constant.
    fn residue(&mut self, expr: &'r Expr, modulus: i128) -> Result<Option<Periodicity>> {
        // Remainders pass through sums and products, and those by a power of 2 through bit operators too.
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
                .periodicity(expr)?
                .and_then(|periodicity| periodicity.over(modulus)?.scaled(0)),
        })
    }
}

fn bit_length(n: i128) -> u32 {
    128 - n.leading_zeros()
}
