//! Builds the formulas that the prover offers as hints, and takes claims apart for them.

use grundy_base::Result;
use grundy_games::period::Period;
use grundy_lang::build::{self, Scope, binary, builtin, choice, index, number};
use grundy_lang::tree::BinaryOp::{Add, Div, Lt, Mod, Mul, Sub};
use grundy_lang::tree::{Body, Def, Expr, ExprKind, Pattern};
use grundy_lang::{Builtin, Formula, Int, Rules, Type};

/// How many pieces of a formula are looked at, and how large a `let` may be that is written out in them.
const MOST_PIECES: usize = 32;
const LARGEST_LET: usize = 80;

/// The variables of formulas over the fields of a state.
pub(crate) struct Terms<'a> {
    rules: &'a Rules,
    pub scope: Scope,
    /// The fields, and then any further inputs.
    pub inputs: Vec<Expr>,
}

impl<'a> Terms<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        let mut scope = Scope::default();
        let fields = rules.program().fields.iter();
        let inputs = fields
            .map(|field| scope.declare(&field.name, field.kind.ty()))
            .collect();
        Self {
            rules,
            scope,
            inputs,
        }
    }

    /// One more input, a number. It must come before any other variable is declared.
    pub fn input(&mut self, name: &str) -> Expr {
        let input = self.scope.declare(name, Type::Int);
        self.inputs.push(input.clone());
        input
    }

    /// The params of these names, which are numbers.
    pub fn params(&self, names: &[String]) -> Vec<Expr> {
        let places = names
            .iter()
            .filter_map(|name| self.rules.param_named(name).ok());
        places.map(param).collect()
    }

    /// It fails if the rules give another meaning to a built-in function of `expr`.
    pub fn formula(&self, expr: Expr) -> Result<Formula> {
        self.formula_calling(expr, &[])
    }

    pub fn formula_calling(&self, expr: Expr, defs: &[Def]) -> Result<Formula> {
        let locals = self.scope.locals.clone();
        Formula::from_tree(self.rules, self.inputs.len(), Body { expr, locals }, defs)
    }
}

/// The param at this place, which is a number.
pub(crate) fn param(place: usize) -> Expr {
    build::node(ExprKind::Param(place), Type::Int)
}

/// A built-in function that gives a number for one argument.
pub(crate) fn apply(function: Builtin, argument: &Expr) -> Expr {
    builtin(function, vec![argument.clone()], Type::Int)
}

/// `[numbers][at]`.
pub(crate) fn look_up<T: Into<Int>>(numbers: impl IntoIterator<Item = T>, at: Expr) -> Expr {
    index(
        build::list(numbers.into_iter().map(number).collect(), Type::Int),
        at,
    )
}

/// The sum of some quantities with these weights, the positive ones first. `None` if no weight is positive.
pub(crate) fn weighted(quantities: &[Expr], weights: &[i64]) -> Option<Expr> {
    let (mut added, mut subtracted) = (Vec::new(), Vec::new());
    for (quantity, &weight) in quantities.iter().zip(weights) {
        let term = match weight.abs() {
            0 => continue,
            1 => quantity.clone(),
            factor => binary(number(factor), Mul, quantity.clone()),
        };
        if weight > 0 {
            added.push(term);
        } else {
            subtracted.push(term);
        }
    }
    subtracted.insert(0, build::chain(Add, added)?);
    build::chain(Sub, subtracted)
}

/// The value of heap `n`, where `values` go on with a period. They must reach to the end of its first round.
pub(crate) fn periodic(values: &[u32], found: Period, n: &Expr) -> Expr {
    let (start, period) = (found.preperiod as usize, found.period as usize);
    let mut cycle: Vec<i64> = (start..start + period)
        .map(|at| i64::from(values[at]) - (at / period) as i64 * found.saltus as i64)
        .collect();
    cycle.rotate_right(start % period);
    let mut value = look_up(cycle, binary(n.clone(), Mod, number(period)));
    if found.saltus > 0 {
        let rounds = binary(n.clone(), Div, number(period));
        value = binary(value, Add, binary(rounds, Mul, number(found.saltus)));
    }
    if start > 0 {
        let early = look_up(values[..start].iter().copied(), n.clone());
        value = choice(binary(n.clone(), Lt, number(start)), early, value);
    }
    value
}

/// The expression that gives a formula's value, after its `let`s.
pub(crate) fn result(formula: &Formula) -> &Expr {
    let mut expr = &formula.body.expr;
    while let ExprKind::Let(_, _, body) = &expr.kind {
        expr = body;
    }
    expr
}

/// The proper parts of a formula that have type `ty` and depend on just its `inputs`, outermost first.
pub(crate) fn pieces(formula: &Formula, inputs: usize, ty: &Type) -> Vec<Expr> {
    // Each variable stands for itself, until its `let` is met.
    let mut written_out = Scope::default().substitution(&formula.body.locals, &[]);
    let mut found = Vec::new();
    for part in formula.body.expr.parts() {
        if let ExprKind::Let(Pattern::Local(slot), value, _) = &part.kind {
            let value = written_out.expr(value);
            if value.parts().count() <= LARGEST_LET {
                written_out.set(*slot, value);
            }
        } else if part.ty == *ty && !std::ptr::eq(part, result(formula)) {
            let piece = written_out.expr(part);
            let stands_alone = piece
                .free_variables()
                .last()
                .is_some_and(|&slot| slot < inputs);
            if stands_alone && !found.contains(&piece) {
                found.push(piece);
            }
        }
        if found.len() == MOST_PIECES {
            break;
        }
    }
    found
}
