//! Evaluates guesses on the rows of a table, in machine words. It is many times faster than the interpreter, which has
//! the last word on a guess.

use grundy_lang::tree::{BinaryOp, Expr, ExprKind, Pattern, UnaryOp};
use grundy_lang::{Builtin, Value};

use super::Inspect;
use super::fold::{Fold, Items};
use super::operators::{Binary, Unary};
use crate::find::rows::Rows;

/// A recurrence that goes deeper than this in a table would never end at a contest's sizes.
const DEPTH: u32 = 600;
/// More variables than any guess has, and more arguments than any of its defs.
const SLOTS: usize = 256;
const ARGUMENTS: usize = 8;

/// The variables and the body of the innermost def.
type Def<'e> = Option<&'e (&'e [Pattern], &'e Expr)>;

/// Evaluates expressions on the rows of one table, and counts its steps.
pub(crate) struct Evaluator<'a> {
    rows: &'a Rows,
    slots: [i64; SLOTS],
    depth: u32,
    pub steps: u64,
}

impl Rows {
    /// The first row, of those from `first` on, that a formula gets wrong.
    pub fn first_error(&self, expr: &Expr, first: usize) -> Option<usize> {
        let mut evaluator = Evaluator::new(self);
        (first..self.len()).find(|&row| evaluator.at(expr, row) != Some(self.answers[row]))
    }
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
    fn eval(&mut self, expr: &Expr, def: Def) -> Option<i64> {
        match &expr.kind {
            ExprKind::Literal(Value::Int(number)) => number.to_i64(),
            ExprKind::Local(slot) => Some(self.slots[*slot]),
            _ => self.compound(expr, def),
        }
    }

    fn list(&mut self, list: &Expr, def: Def) -> Option<&'a [i64]> {
        let word = self.eval(list, def)?;
        Some(self.rows.items(word))
    }

    fn compound(&mut self, expr: &Expr, def: Def) -> Option<i64> {
        self.steps += 1;
        match &expr.kind {
            ExprKind::Literal(Value::Bool(truth)) => Some((*truth).into()),
            ExprKind::Literal(Value::Str(text)) => Some(text[0] as i64),
            ExprKind::Unary(UnaryOp::Not, test) => {
                let holds = self.eval(test, def)?;
                self.steps += 1;
                Some(1 - holds)
            }
            ExprKind::Binary(op, a, b) => match (op, self.eval(a, def)?, &b.kind) {
                (BinaryOp::And, 0, _) => Some(0),
                (BinaryOp::Or, 1, _) => Some(1),
                (BinaryOp::In, a, ExprKind::Literal(set)) => {
                    let place = set.items().binary_search_by_key(&Some(a), Value::as_i64);
                    Some(place.is_ok().into())
                }
                (_, a, _) => Binary::Op(*op).apply(a, self.eval(b, def)?),
            },
            ExprKind::If(test, yes, no) => {
                let branch = if self.eval(test, def)? == 1 { yes } else { no };
                self.eval(branch, def)
            }
            ExprKind::Index(table, index) if let ExprKind::Literal(table) = &table.kind => {
                let place = usize::try_from(self.eval(index, def)?).ok()?;
                table.items().get(place)?.as_i64()
            }
            ExprKind::Index(list, index) if list.as_variable().is_some() => {
                let place = usize::try_from(self.eval(index, def)?).ok()?;
                self.list(list, def)?.get(place).copied()
            }
            ExprKind::Let(Pattern::Tuple(variables), first, body)
                if let ExprKind::List(arguments) = &first.kind =>
            {
                self.call(Some(&(variables, body)), arguments, def)
            }
            ExprKind::Call(_, arguments) => self.call(def, arguments, def),
            _ => self.function(expr, def),
        }
    }

    /// The rarer forms, which are kept out of the frame that every operator needs.
    #[inline(never)]
    fn function(&mut self, expr: &Expr, def: Def) -> Option<i64> {
        if let Some((function, argument)) = Unary::of(expr) {
            let argument = self.eval(argument, def)?;
            self.steps += u64::from(function.size().pow(2));
            return function.apply(argument);
        }
        if let Some((function, a, b)) = Binary::of(expr) {
            return function.apply(self.eval(a, def)?, self.eval(b, def)?);
        }
        if let Some((fold, items)) = Fold::of(expr) {
            return self.fold(fold, &items, def);
        }
        if let ExprKind::Let(Pattern::Local(slot), value, body) = &expr.kind {
            let value = self.eval(value, def)?;
            let outer = std::mem::replace(&mut self.slots[*slot], value);
            let result = self.eval(body, def);
            self.slots[*slot] = outer;
            return result;
        }
        match expr.as_builtin()? {
            (Builtin::Len, [list]) => Some(self.list(list, def)?.len() as i64),
            (Builtin::Count, [list, wanted]) => {
                let (items, before) = (self.list(list, def)?, self.steps);
                let wanted = self.eval(wanted, def)?;
                // It is charged as the fold of a comparison that it stands for.
                self.steps = before + (self.steps - before + 2) * items.len() as u64;
                Some(items.iter().filter(|&&item| item == wanted).count() as i64)
            }
            _ => None,
        }
    }

    fn call(&mut self, callee: Def, arguments: &[Expr], def: Def) -> Option<i64> {
        let &(variables, body) = callee?;
        let mut values = [0; ARGUMENTS];
        for (value, argument) in values.iter_mut().zip(arguments) {
            *value = self.eval(argument, def)?;
        }
        if self.depth == DEPTH {
            return None;
        }
        self.swap(variables, &mut values);
        self.depth += 1;
        let result = self.eval(body, callee);
        self.depth -= 1;
        self.swap(variables, &mut values);
        result
    }

    fn swap(&mut self, variables: &[Pattern], values: &mut [i64]) {
        for (variable, value) in variables.iter().zip(values) {
            if let Pattern::Local(slot) = variable {
                std::mem::swap(value, &mut self.slots[*slot]);
            }
        }
    }

    fn fold(&mut self, fold: Fold, items: &Items, def: Def) -> Option<i64> {
        // Without a list, the variable counts up from 0.
        let (list, count) = match &items.source.kind {
            ExprKind::Binary(BinaryOp::Range, _, last) => {
                (None, self.eval(last, def)?.saturating_add(1))
            }
            ExprKind::Builtin(Builtin::Indices, of) => (None, self.list(&of[0], def)?.len() as i64),
            _ => {
                let list = self.list(items.source, def)?;
                (Some(list), list.len() as i64)
            }
        };
        let mut seen = Vec::new();
        let mut result: Option<i64> = match fold {
            Fold::Min | Fold::Max => None,
            _ => Some((fold == Fold::All).into()),
        };
        for index in 0..count {
            let mut item = list.map_or(index, |list| list[index as usize]);
            self.steps += u64::from(items.filter.is_none());
            if let Some((slot, mapped)) = items.item {
                self.slots[slot] = item;
                if let Some(filter) = items.filter
                    && self.eval(filter, def)? == 0
                {
                    continue;
                }
                item = self.eval(mapped, def)?;
            }
            result = Some(match (fold, result) {
                (Fold::All, _) if item == 0 => return Some(0),
                (Fold::Any, _) if item == 1 => return Some(1),
                (Fold::Mex | Fold::Distinct, _) => {
                    if !seen.contains(&item) {
                        seen.push(item);
                    }
                    seen.len() as i64
                }
                (Fold::All | Fold::Any, _) | (_, None) => item,
                (Fold::Sum | Fold::Count, Some(sum)) => sum.checked_add(item)?,
                (Fold::Xor, Some(xor)) => xor ^ item,
                (Fold::Min, Some(least)) => least.min(item),
                (Fold::Max | Fold::MaxOrZero, Some(greatest)) => greatest.max(item),
                (Fold::Gcd, Some(gcd)) => Binary::Function(Builtin::Gcd).apply(gcd, item)?,
            });
        }
        if fold == Fold::Mex {
            return (0..).find(|number| !seen.contains(number));
        }
        result
    }
}
