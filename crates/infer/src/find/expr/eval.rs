//! Evaluates guesses on rows of a table.

use super::{Binary, Expr, Fold, Op, Over, Slot};
use crate::find::rows::{Rows, items};

/// A recurrence that goes deeper than this in a table would never end at a contest's sizes.
const DEPTH: u32 = 600;

/// Evaluates expressions on the rows of one table, and counts its steps.
pub(crate) struct Evaluator<'a> {
    rows: &'a Rows,
    slots: [i64; Slot::MAX as usize + 1],
    depth: u32,
    pub steps: u64,
}

impl<'a> Evaluator<'a> {
    pub fn new(rows: &'a Rows) -> Self {
        Self {
            rows,
            slots: [0; _],
            depth: 0,
            steps: 0,
        }
    }

    /// `None` where the expression has no value, or none that fits a word.
    pub fn at(&mut self, expr: &Expr, row: usize) -> Option<i64> {
        self.on(expr, self.rows.inputs(row))
    }

    /// As [`at`](Self::at), on inputs that need not be in the table.
    pub fn on(&mut self, expr: &Expr, inputs: &[i64]) -> Option<i64> {
        self.slots[..inputs.len()].copy_from_slice(inputs);
        self.eval(expr, None)
    }

    #[inline]
    fn eval(&mut self, expr: &Expr, def: Option<&Expr>) -> Option<i64> {
        match expr.op() {
            Op::Number(number) => Some(*number),
            Op::Var(slot) => Some(self.slots[usize::from(*slot)]),
            _ => self.compound(expr, def),
        }
    }

    fn compound(&mut self, expr: &Expr, def: Option<&Expr>) -> Option<i64> {
        self.steps += 1;
        let args = expr.args();
        let first = match expr.op() {
            Op::Truth(truth) => return Some((*truth).into()),
            Op::Char(character) => return Some(u32::from(*character).into()),
            Op::Def(_) => return self.call(expr, &args[1..], def),
            Op::Call => return self.call(def?, args, def),
            _ => self.eval(args.first()?, def)?,
        };
        match expr.op() {
            Op::Unary(op) => {
                self.steps += u64::from(op.size().pow(2));
                op.apply(first)
            }
            Op::Binary(Binary::And) if first == 0 => Some(0),
            Op::Binary(Binary::Or) if first == 1 => Some(1),
            Op::Binary(op) => op.apply(first, self.eval(&args[1], def)?),
            Op::If => self.eval(&args[if first == 1 { 1 } else { 2 }], def),
            Op::Pick(table) => table.get(usize::try_from(first).ok()?).copied(),
            Op::Among(set) => Some(set.binary_search(&first).is_ok().into()),
            Op::Let(slot) => {
                let outer = std::mem::replace(&mut self.slots[usize::from(*slot)], first);
                let result = self.eval(&args[1], def);
                self.slots[usize::from(*slot)] = outer;
                result
            }
            Op::Len => Some(items(self.rows, first).len() as i64),
            Op::At => items(self.rows, first)
                .get(usize::try_from(self.eval(&args[1], def)?).ok()?)
                .copied(),
            Op::Fold(fold, over, slot) => self.fold((*fold, *over, *slot), first, args, def),
            _ => None,
        }
    }

    fn call(&mut self, callee: &Expr, args: &[Expr], def: Option<&Expr>) -> Option<i64> {
        let Op::Def(slots) = callee.op() else {
            return None;
        };
        let mut values = [0; 8];
        for (value, arg) in values.iter_mut().zip(args) {
            *value = self.eval(arg, def)?;
        }
        let mut swap = |this: &mut Self| {
            for (value, &slot) in values.iter_mut().zip(slots) {
                std::mem::swap(value, &mut this.slots[usize::from(slot)]);
            }
        };
        swap(self);
        self.depth += 1;
        let result = if self.depth > DEPTH {
            None
        } else {
            self.eval(&callee.args()[0], Some(callee))
        };
        self.depth -= 1;
        swap(self);
        result
    }

    fn fold(
        &mut self,
        how: (Fold, Over, Slot),
        source: i64,
        args: &[Expr],
        def: Option<&Expr>,
    ) -> Option<i64> {
        let (fold, over, slot) = how;
        let list = if over == Over::UpTo {
            &[]
        } else {
            items(self.rows, source)
        };
        let count = if over == Over::UpTo {
            source.saturating_add(1)
        } else {
            list.len() as i64
        };
        let mut seen = Vec::new();
        let mut result = match fold {
            Fold::Min | Fold::Max => None,
            _ => Some((fold == Fold::All).into()),
        };
        for index in 0..count {
            self.slots[usize::from(slot)] = if over == Over::Items {
                list[index as usize]
            } else {
                index
            };
            if self.eval(&args[2], def)? == 0 {
                continue;
            }
            let item = self.eval(&args[1], def)?;
            let op = match fold {
                Fold::All | Fold::Any if result == Some(item) => continue,
                Fold::All | Fold::Any => return Some(item),
                Fold::Mex | Fold::Distinct => {
                    seen.extend((!seen.contains(&item)).then_some(item));
                    continue;
                }
                Fold::Sum | Fold::Count => Binary::Add,
                Fold::Xor => Binary::Xor,
                Fold::Min => Binary::Min,
                Fold::Max | Fold::MaxOrZero => Binary::Max,
                Fold::Gcd => Binary::Gcd,
            };
            result = Some(result.map_or(Some(item), |so_far| op.apply(so_far, item))?);
        }
        match fold {
            Fold::Mex => (0..).find(|number| !seen.contains(number)),
            Fold::Distinct => Some(seen.len() as i64),
            _ => result,
        }
    }
}
