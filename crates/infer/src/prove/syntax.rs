//! Looks through the text of rules and formulas for hints.

use std::collections::BTreeSet;

use grundy_base::Source;
use grundy_lang::tree::{BinaryOp, Clause, Expr, ExprKind, Pattern};
use grundy_lang::{Formula, Rules, Type, Value};

/// Every expression at the top of a statement or a def of the rules.
pub fn expressions(rules: &Rules) -> Vec<&Expr> {
    let program = rules.program();
    let start = program
        .start
        .iter()
        .flat_map(|start| start.condition.iter().chain([&start.state]));
    let bodies = program
        .defs
        .iter()
        .map(|def| &def.body)
        .chain(&program.condition)
        .chain(start);
    let moves = program
        .moves
        .iter()
        .flat_map(|rule| rule.clauses.iter().map(Clause::expr).chain([&rule.target]));
    bodies
        .chain(program.endings.iter().map(|ending| &ending.condition))
        .map(|body| &body.expr)
        .chain(moves)
        .collect()
}

/// Calls `visit` on each of `roots` and on everything within.
pub fn walk<'a>(roots: impl IntoIterator<Item = &'a Expr>, mut visit: impl FnMut(&'a Expr)) {
    let mut pending: Vec<&Expr> = roots.into_iter().collect();
    pending.reverse();
    while let Some(expr) = pending.pop() {
        visit(expr);
        pending.extend(expr.children().into_iter().rev());
    }
}

/// The numbers and strings that the rules and their params mention.
pub fn literals(rules: &Rules) -> BTreeSet<Value> {
    let (mut found, mut pending) = (BTreeSet::new(), rules.param_values().to_vec());
    walk(expressions(rules), |expr| {
        if let ExprKind::Literal(value) = &expr.kind {
            pending.push(value.clone());
        }
    });
    while let Some(value) = pending.pop() {
        pending.extend_from_slice(value.items());
        found.extend(matches!(value, Value::Int(_) | Value::Str(_)).then_some(value));
    }
    found
}

/// The characters of the strings that the rules mention.
pub fn alphabet(rules: &Rules) -> Vec<char> {
    let all: BTreeSet<char> = literals(rules)
        .iter()
        .flat_map(|value| value.characters().to_vec())
        .collect();
    all.into_iter().collect()
}

/// Text on one line, and short enough for a sentence.
pub fn abridged(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    line.char_indices()
        .nth(100)
        .map_or_else(|| line.clone(), |(at, _)| format!("{} ...", &line[..at]))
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

/// A formula's own defs, as text that an expression can follow.
pub fn defs(formula: &Formula) -> String {
    let defs = formula.source.text[..formula.body.expr.span.start as usize]
        .trim_end()
        .trim_end_matches(';');
    if defs.is_empty() {
        String::new()
    } else {
        format!("{defs}\n;")
    }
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
