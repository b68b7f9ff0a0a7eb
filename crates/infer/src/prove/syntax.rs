//! Looks through the text of rules and formulas for hints.

use grundy_base::Source;
use grundy_lang::tree::{BinaryOp, Expr, ExprKind, Pattern};
use grundy_lang::{Formula, Type};

pub(crate) use crate::prove::report::abridged;

/// Calls `visit` on each of `roots` and on everything within.
pub fn walk<'a>(roots: impl IntoIterator<Item = &'a Expr>, mut visit: impl FnMut(&'a Expr)) {
    let mut pending: Vec<&Expr> = roots.into_iter().collect();
    pending.reverse();
    while let Some(expr) = pending.pop() {
        visit(expr);
        pending.extend(expr.children().into_iter().rev());
    }
}

/// The text in brackets, unless it is a name, a number, a call or an item.
pub fn bracketed(text: &str) -> String {
    let mut depth = 0;
    let compound = text.chars().any(|c| {
        depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
        depth == 0 && !(c.is_alphanumeric() || "_)]".contains(c))
    });
    if compound {
        format!("({text})")
    } else {
        text.into()
    }
}

/// The text of an expression, with `names` put for some variables.
pub fn written(source: &Source, expr: &Expr, names: &[(usize, String)]) -> String {
    let mut changes = Vec::new();
    walk([expr], |inner| {
        if let ExprKind::Local(slot) = inner.kind {
            changes.extend(
                names
                    .iter()
                    .filter(|name| name.0 == slot)
                    .map(|name| (inner.span.start, inner.span.end, &name.1)),
            );
        }
    });
    changes.sort();
    changes.dedup();
    let mut text = source.slice(expr.span).to_string();
    for (start, end, new) in changes
        .into_iter()
        .rev()
        .filter(|change| change.0 >= expr.span.start && change.1 <= expr.span.end)
    {
        text.replace_range(
            (start - expr.span.start) as usize..(end - expr.span.start) as usize,
            new,
        );
    }
    text
}

/// What a formula takes remainders by.
pub fn moduli(formula: &Formula) -> Vec<String> {
    let mut moduli = Vec::new();
    walk([&formula.body.expr], |expr| {
        if let ExprKind::Binary(BinaryOp::Mod, _, modulus) = &expr.kind {
            let text = formula.source.slice(modulus.span);
            let inner = text
                .strip_prefix('(')
                .and_then(|text| text.strip_suffix(')'));
            moduli.push(
                inner
                    .filter(|inner| !inner.contains(['(', ')']))
                    .unwrap_or(text)
                    .to_string(),
            );
        }
    });
    moduli
}

/// The parts of a formula that have type `ty` and make sense by themselves, outermost first.
pub fn pieces(formula: &Formula, inputs: usize, ty: &Type) -> Vec<String> {
    let (mut names, mut found) = (Vec::new(), Vec::new());
    walk([&formula.body.expr], |expr| {
        if let ExprKind::Let(Pattern::Local(slot), value, _) = &expr.kind {
            let text = bracketed(&written(&formula.source, value, &names));
            names.extend((text.len() < 200).then_some((*slot, text)));
        } else if expr.ty == *ty
            && found.len() < 32
            && (0..inputs)
                .chain(names.iter().map(|name| name.0))
                .any(|slot| expr.uses(slot))
        {
            let text = written(&formula.source, expr, &names);
            found.extend((!found.contains(&text)).then_some(text));
        }
    });
    found
}
