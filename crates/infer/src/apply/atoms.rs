//! The numbers that guesses are made of: those that a rule mentions, and the parts of a formula.

use grundy_lang::build::{
    Defs, Scope, binary, binding, builtin, choice, index, list, node, number,
};
use grundy_lang::tree::{BinaryOp, Body, Clause, Def, Expr, ExprKind, Pattern};
use grundy_lang::{Builtin, Rules, Type};

use crate::apply::branch::Branch;
use crate::apply::terms::Atom;

/// The most subformulas that are taken from a formula.
const MOST_SUBFORMULAS: usize = 10;
/// The most nodes in an expression that a person is asked to read.
const LONGEST_PLAIN: usize = 60;

/// A number inside a formula, as a function of the fields.
pub(crate) struct Subformula {
    /// The number within the `let`s that it stands under, and 0 where the formula does not reach it.
    guarded: Expr,
    /// The number alone, with the values of the `let`s written in; `None` if that cannot be done.
    plain: Option<Expr>,
}

/// Whether the operation at the top of an expression is an error at some operands.
fn can_fail(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary(BinaryOp::Div | BinaryOp::Mod, _, by) => {
            !matches!(by.kind, ExprKind::Literal(_))
        }
        ExprKind::Binary(op, ..) => matches!(op, BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Pow),
        ExprKind::Builtin(builtin, _) => !matches!(
            builtin,
            Builtin::Abs | Builtin::Min | Builtin::Max | Builtin::Isqrt
        ),
        ExprKind::Index(..) | ExprKind::Call(..) => true,
        _ => false,
    }
}

/// What a part of a formula stands under.
#[derive(Clone, Copy)]
enum Context<'e> {
    Let(&'e Pattern, &'e Expr),
    /// A condition, and whether it holds.
    Condition(&'e Expr, bool),
}

impl Subformula {
    /// The first numbers inside a formula, the outermost first.
    pub fn all(formula: &Def) -> Vec<Self> {
        let mut found = Vec::new();
        Self::gather(&formula.body.expr, &[], formula.arity, &mut found);
        found
    }

    fn gather(expr: &Expr, contexts: &[Context], arity: usize, found: &mut Vec<Self>) {
        let is_leaf = matches!(
            expr.kind,
            ExprKind::Literal(_) | ExprKind::Local(_) | ExprKind::Param(_) | ExprKind::Let(..)
        );
        if found.len() == MOST_SUBFORMULAS {
            return;
        }
        if expr.ty == Type::Int && !is_leaf {
            found.push(Self::new(expr, contexts, arity));
        }
        let mut enter = |inner, context: &[Context]| {
            Self::gather(inner, &[contexts, context].concat(), arity, found);
        };
        match &expr.kind {
            ExprKind::Let(bound, value, body) => {
                enter(body, &[Context::Let(bound, value)]);
                enter(value, &[]);
            }
            ExprKind::If(condition, yes, no) => {
                enter(yes, &[Context::Condition(condition, true)]);
                enter(no, &[Context::Condition(condition, false)]);
                enter(condition, &[]);
            }
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                enter(right, &[Context::Condition(left, *op == BinaryOp::And)]);
                enter(left, &[]);
            }
            ExprKind::Comprehension(..) => {}
            _ => {
                for child in expr.children() {
                    enter(child, &[]);
                }
            }
        }
    }

    fn new(expr: &Expr, contexts: &[Context], arity: usize) -> Self {
        let mut guarded = expr.clone();
        let mut plain = expr.clone();
        for &context in contexts.iter().rev() {
            guarded = match context {
                Context::Let(bound, value) => binding(bound.clone(), value.clone(), guarded),
                Context::Condition(test, true) => choice(test.clone(), guarded, number(0)),
                Context::Condition(test, false) => choice(test.clone(), number(0), guarded),
            };
            // The test of the size keeps a chain of `let`s from doubling it at each step.
            if let Context::Let(Pattern::Local(slot), value) = context
                && plain.parts().count() <= LONGEST_PLAIN
            {
                plain.rewrite(&mut |part| {
                    if part.kind == ExprKind::Local(*slot) {
                        *part = value.clone();
                    }
                });
            }
        }
        let is_closed = plain.free_variables().iter().all(|&slot| slot < arity);
        let is_short = plain.parts().count() <= LONGEST_PLAIN;
        let plain = if is_closed && is_short {
            Some(plain)
        } else {
            None
        };
        Self { guarded, plain }
    }

    /// Adds a def for it, unless it is the whole of the def `formula`.
    pub fn define(&self, defs: &mut Defs, formula: usize) -> usize {
        let whole = &defs.0[formula];
        if self.guarded == whole.body.expr {
            return formula;
        }
        let def = Def {
            name: "piece".into(),
            body: Body {
                expr: self.guarded.clone(),
                locals: whole.body.locals.clone(),
            },
            ..whole.clone()
        };
        defs.add(def)
    }

    /// Whether it has a value at all numbers, legal or not.
    fn is_total(&self) -> bool {
        !self.guarded.parts().any(can_fail)
    }
}

/// The plain forms of some subformulas at `fields`. The variables that they bind are added to the branch.
pub(crate) fn plain_forms<'s>(
    formula: &Def,
    subformulas: impl IntoIterator<Item = &'s Subformula>,
    branch: &mut Branch,
    fields: &[Expr],
) -> Vec<Option<Expr>> {
    let mut scope = Scope {
        locals: std::mem::take(&mut branch.rule.locals),
    };
    let substitution = scope.substitution(&formula.body.locals, fields);
    branch.rule.locals = scope.locals;
    subformulas
        .into_iter()
        .map(|subformula| Some(substitution.expr(subformula.plain.as_ref()?)))
        .collect()
}

/// What a formula takes remainders by, if that depends on no variable; and 2, which a xor implies.
pub(crate) fn moduli(formula: &Def) -> Vec<Expr> {
    let mut all = Vec::new();
    for part in formula.body.expr.parts() {
        if let ExprKind::Binary(BinaryOp::Mod, _, modulus) = &part.kind
            && !modulus.any(&mut |inner| matches!(inner.kind, ExprKind::Local(_)))
        {
            all.push((**modulus).clone());
        }
    }
    all.push(number(2));
    all
}

/// A modulus is also a heap, as in `6 - n % 6`.
pub(crate) fn modulus(expr: Expr) -> Atom {
    Atom {
        is_modulus: true,
        ..Atom::heap(expr)
    }
}

/// The numbers that the `for` at `place` can see: the ends and parts of its list, variables, params and constants.
pub(crate) fn of_rule(rules: &Rules, branch: &Branch, place: usize) -> Vec<Atom> {
    let program = rules.program();
    let earlier = branch.rule.clauses[..place].iter().flat_map(Clause::slots);

    let items = branch.rule.clauses[place].expr();
    let mut atoms = Vec::from([1, 0, 2].map(|constant| Atom::new(number(constant))));
    for slot in (0..program.fields.len()).chain(earlier) {
        atoms.push(Atom {
            is_heap: slot < program.fields.len(),
            ..Atom::new(branch.variable(slot))
        });
    }
    if let ExprKind::Binary(BinaryOp::Range, from, to) = &items.kind {
        atoms.extend([Atom::new((**from).clone()), Atom::heap((**to).clone())]);
    }
    // A part of the list has a value wherever the list has, unless a condition guards it.
    let mut parts = vec![items];
    while let Some(part) = parts.pop() {
        atoms.push(Atom {
            is_heap: matches!(part.kind, ExprKind::Index(..)),
            ..Atom::new(part.clone())
        });
        match part.kind {
            ExprKind::If(..) | ExprKind::Let(..) | ExprKind::Comprehension(..) => {}
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) => {}
            _ => parts.extend(part.children().into_iter().rev()),
        }
    }
    for (at, param) in program.params.iter().enumerate() {
        let ty = param.default.expr.ty.clone();
        atoms.push(Atom::new(node(ExprKind::Param(at), ty)));
    }

    atoms.retain(|atom| atom.expr.ty == Type::Int);
    atoms
}

/// The numbers that the def `formula` suggests. Each of its `subformulas` comes with the def that computes it.
///
/// A program stops at an error, so none of these may fail where the formula has a value.
pub(crate) fn of_formula(
    rules: &Rules,
    defs: &Defs,
    formula: usize,
    subformulas: &[(Subformula, usize)],
    branch: &mut Branch,
) -> Vec<Atom> {
    let count = rules.program().fields.len();
    let fields: Vec<Expr> = (0..count).map(|slot| branch.variable(slot)).collect();
    // A rule sees symmetric fields in any order, and the formula sees them ascending. A pair is sorted at little cost.
    let is_unsorted = rules.program().symmetric && count > 2;
    let mut arguments = fields.clone();
    if rules.program().symmetric && count == 2 {
        let end = |end| builtin(end, fields.clone(), Type::Int);
        arguments = vec![end(Builtin::Min), end(Builtin::Max)];
    }
    let whole = &defs.0[formula];
    let alone = subformulas.iter().map(|(subformula, _)| subformula);
    let plain = plain_forms(whole, alone, branch, &arguments);
    let mut atoms = Vec::new();
    for ((subformula, def), plain) in subformulas.iter().zip(plain) {
        if subformula.is_total() || !is_unsorted {
            let call = Atom::unwritten(defs.call(*def, arguments.clone()));
            atoms.push(Atom { plain, ..call });
        }
    }
    for divisor in moduli(whole) {
        // Any other may be 0 where the formula does not come to it.
        if matches!(divisor.kind, ExprKind::Literal(_)) && divisor != number(0) {
            atoms.push(modulus(divisor));
        }
    }
    if whole.body.expr.ty == Type::Int {
        if is_unsorted {
            let all = list(fields.clone(), Type::Int);
            let sorted = builtin(Builtin::Sorted, vec![all], Type::list(Type::Int));
            let item = |at| index(sorted.clone(), number(at));
            arguments = (0..count).map(item).collect();
        }
        let want = branch.variable(count);
        let change = binary(
            defs.call(formula, arguments),
            BinaryOp::BitXor,
            want.clone(),
        );
        // Where the value is a number of digits, the power of 2 is the least heap that has it.
        let exponent = builtin(Builtin::Min, vec![want.clone(), number(60)], Type::Int);
        let power = binary(number(1), BinaryOp::Shl, exponent);
        atoms.extend([want, change, power].map(Atom::unwritten));
    }
    // With one field at 0, a subformula is a function of the other alone, such as its partner in a Beatty pair.
    if count == 2 && fields.iter().all(|field| field.ty == Type::Int) {
        for (_, def) in subformulas.iter().filter(|(sub, _)| sub.is_total()).take(3) {
            let partner = |field: &Expr| defs.call(*def, vec![number(0), field.clone()]);
            atoms.extend(fields.iter().map(partner).map(Atom::unwritten));
        }
    }
    atoms
}
