//! Literals, and the values that stand once at the top of the program: fixed params and tables.

use std::collections::HashMap;

use grundy_base::{Error, msg};
use grundy_lang::tree::{Expr, ExprKind};
use grundy_lang::{Int, Type, Value};

use super::{Lowering, held, is_flat};
use crate::code::{Code, Hold, Level, WIDTH};
use crate::names::{self, Names};
use crate::plan::Origin;

/// The constants so far. Their names are in upper case, which keeps them apart from all others.
#[derive(Default)]
pub(super) struct Constants {
    pub lines: Vec<String>,
    names: Names,
    known: HashMap<(Option<usize>, Value, Type), Code>,
}

fn value_of(expr: &Expr) -> Option<Value> {
    let all = |parts: &[Expr]| {
        parts
            .iter()
            .map(value_of)
            .collect::<Option<Vec<_>>>()
            .map(Into::into)
    };
    match &expr.kind {
        ExprKind::Literal(value) => Some(value.clone()),
        ExprKind::List(items) => all(items).map(Value::List),
        ExprKind::Tuple(members) => all(members).map(Value::Tuple),
        _ => None,
    }
}

/// Breaks a long line after its commas.
fn wrapped(line: &str) -> String {
    let mut out = String::new();
    let mut column = 0;
    for piece in line.split_inclusive(", ") {
        if column + piece.len() > WIDTH && column > 0 {
            out = format!("{}\n    ", out.trim_end());
            column = 4;
        }
        out += piece;
        column += piece.len();
    }
    out
}

impl Lowering<'_> {
    pub(super) fn literal(&mut self, value: &Value, ty: &Type) -> Code {
        match value {
            Value::Int(n) => self.integer(n),
            Value::Bool(truth) => self.truth(*truth),
            Value::Str(characters) => held(
                self.form(
                    "text_literal",
                    &[&self.dialect.quoted(&String::from_iter(characters.iter()))],
                ),
                ty,
                Hold::Fresh,
            ),
            _ => {
                let parts = self.parts(value, ty);
                self.aggregate(ty, parts)
            }
        }
    }

    fn parts(&mut self, value: &Value, ty: &Type) -> Vec<Code> {
        let part_type = |at: usize| {
            if let Type::Tuple(members) = ty {
                &members[at]
            } else {
                ty.item().unwrap_or(ty)
            }
        };
        value
            .items()
            .iter()
            .enumerate()
            .map(|(at, part)| self.literal(part, part_type(at)))
            .collect()
    }

    fn integer(&mut self, n: &Int) -> Code {
        let plain = Code::new(
            n.to_string(),
            if n.is_negative() {
                Level::Unary
            } else {
                Level::Atom
            },
        );
        match i128::try_from(&*n.big())
            .ok()
            .filter(|n| n.unsigned_abs() < i128::MAX as u128)
        {
            _ if self.dialect.is_exact() => plain,
            Some(n) if n.abs() <= i32::MAX.into() => Code::small(n),
            Some(n) if n.abs() > i64::MAX.into() && self.dialect.has("huge_literal") => {
                let size = self.form(
                    "huge_literal",
                    &[
                        &Code::small(n.abs() >> 64),
                        &Code::atom((n.unsigned_abs() as u64).to_string()),
                    ],
                );
                if n < 0 {
                    Code::new(format!("-({})", size.text), Level::Unary)
                } else {
                    size
                }
            }
            Some(n) => self.dialect.widened(&Code::small(n)),
            None => {
                let error = Error::unreached(msg!(
                    "a number of {bits} bits does not fit in this language's integers",
                    bits = n.bits()
                ));
                self.error
                    .get_or_insert(error.help(msg!("`--lang python` has integers of any size")));
                plain
            }
        }
    }

    pub(super) fn param(&mut self, index: usize) -> Code {
        let param = &self.plan.params[index];
        let Origin::Fixed(value) = &param.origin else {
            return self.body.params[&index].clone();
        };
        // A longer name might be a macro of C's library.
        let mut name = names::plain(&param.name);
        if name.len() > 1 {
            name = format!("param_{name}");
        }
        self.constant(Some(index), &name, value, &param.ty)
    }

    /// A list of literals as a constant, so that it is built only once.
    pub(super) fn constant_list(&mut self, list: &Expr) -> Option<Code> {
        let least = if self.dialect.is_exact() { 9 } else { 2 };
        let value = value_of(list).filter(|value| value.length() >= least)?;
        Some(self.constant(None, "list", &value, &list.ty))
    }

    fn constant(&mut self, param: Option<usize>, wanted: &str, value: &Value, ty: &Type) -> Code {
        let key = (param, value.clone(), ty.clone());
        if let Some(known) = self.constants.known.get(&key) {
            return known.clone();
        }
        let name = Code::atom(
            self.constants
                .names
                .fresh(&wanted.to_ascii_uppercase(), self.dialect),
        );
        let (line, code) = self.definition(&name, value, ty);
        self.constants.lines.push(if line.contains('"') {
            line
        } else {
            wrapped(&line)
        });
        self.constants.known.insert(key, code.clone());
        code
    }

    /// The line that defines a constant, and the code that uses it.
    fn definition(&mut self, name: &Code, value: &Value, ty: &Type) -> (String, Code) {
        let in_rust = self.dialect.has("constant_slice");
        let (form, declared, written, hold) = match ty {
            Type::List(item) if in_rust && is_flat(item) => (
                "constant_slice",
                self.ty(item),
                Code::commas(self.parts(value, ty)),
                Hold::Slice,
            ),
            Type::List(_) if self.is_cpp() => {
                let items = Code::commas(self.parts(value, ty));
                (
                    "constant",
                    self.ty(ty),
                    self.form("constant_list", &[name, &items]),
                    Hold::Place,
                )
            }
            _ => (
                if in_rust && !is_flat(ty) {
                    "constant_built"
                } else {
                    "constant"
                },
                self.ty(ty),
                self.literal(value, ty),
                Hold::Place,
            ),
        };
        let code = held(name.clone(), ty, hold);
        let is_built_tuple = form == "constant_built" && matches!(ty, Type::Tuple(_));
        let code = if is_built_tuple {
            held(self.dialect.owned(&code), ty, Hold::Fresh)
        } else {
            code
        };
        (self.form(form, &[&declared, name, &written]).text, code)
    }
}
