//! Move rules in a form that can be searched: no long list is ever built, and the goal is the last test.

use grundy_lang::build::{
    Defs, Scope, binary, builtin, chain, comprehension, number, pattern, truth, tuple,
};
use grundy_lang::tree::{BinaryOp, Clause, Expr, ExprKind, MoveRule, Pattern};
use grundy_lang::{Builtin, Rules, Type};

use crate::apply::game::{Left, Steps};
use crate::apply::strategy::with_wanted_value;

/// What a `for` runs over.
pub(crate) enum Domain {
    /// The numbers between two ends.
    Numbers(Expr, Expr),
    /// The lists whose items lie between the ends that a list of pairs gives.
    Vectors(Expr),
    /// The items of any other list.
    Items,
}

/// One way to move: a rule, or one piece of a rule whose list is a join.
pub(crate) struct Way {
    /// The place of the rule among the game's.
    pub index: usize,
    /// The rule, with the wanted value after the fields, and new variables after its own.
    pub rule: MoveRule,
    /// Its clauses, then those that test the state left and its value.
    pub clauses: Vec<Clause>,
    /// For each of the rule's clauses, what it runs over if it is a `for`.
    pub domains: Vec<Option<Domain>>,
    /// How many variables all the clauses have.
    pub size: usize,
    /// Whether the last test accepts every winning move; an outcome alone does not judge every sum.
    pub is_decisive: bool,
}

/// For a list of pairs of ends, as [`Domain::Vectors`] has it, the list of the low ends (0) or the high ends (1).
pub(crate) fn ends_of_items(pairs: &Expr, side: usize) -> Option<Expr> {
    let ExprKind::Comprehension(pair, clauses) = &pairs.kind else {
        return None;
    };
    Some(comprehension(
        (*pair.children().get(side)?).clone(),
        clauses.clone(),
    ))
}

fn ends(range: &Expr) -> Option<(Expr, Expr)> {
    if let ExprKind::Binary(BinaryOp::Range, from, to) = &range.kind {
        Some(((**from).clone(), (**to).clone()))
    } else {
        None
    }
}

fn domain(list: &Expr) -> Domain {
    if let ExprKind::Builtin(Builtin::Product, lists) = &list.kind
        && let ExprKind::Comprehension(range, clauses) = &lists[0].kind
        && let Some((from, to)) = ends(range)
    {
        return Domain::Vectors(comprehension(tuple(vec![from, to]), clauses.clone()));
    }
    ends(list).map_or(Domain::Items, |(from, to)| Domain::Numbers(from, to))
}

/// Whether a list may be as long as a number is large.
fn may_be_long(list: &Expr) -> bool {
    use Builtin::*;
    list.any(&mut |part| {
        matches!(
            part.kind,
            ExprKind::Binary(BinaryOp::Range, ..)
                | ExprKind::Builtin(Primes | PrimePowers | Squares, _)
        )
    })
}

/// Alternative runs of clauses that together do what `for bound in list` does.
fn opened(scope: &mut Scope, bound: &Pattern, list: &Expr) -> Vec<Vec<Clause>> {
    let mut steps = Steps::new(scope);
    let item = match &list.kind {
        ExprKind::Binary(BinaryOp::Concat, left, right) if may_be_long(list) => {
            return [left, right]
                .into_iter()
                .flat_map(|part| opened(scope, bound, part))
                .collect();
        }
        ExprKind::Comprehension(item, clauses) if may_be_long(list) => {
            return all_opened(
                scope,
                &[
                    &clauses[..],
                    &[Clause::Let(bound.clone(), (**item).clone())],
                ]
                .concat(),
            );
        }
        ExprKind::Builtin(which @ (Builtin::Primes | Builtin::PrimePowers), top) => {
            let n = steps.each("p", binary(number(2), BinaryOp::Range, top[0].clone()));
            let test = if *which == Builtin::Primes {
                Builtin::IsPrime
            } else {
                Builtin::IsPrimePower
            };
            steps.require([builtin(test, vec![n.clone()], Type::Bool)]);
            n
        }
        ExprKind::Builtin(Builtin::Squares, top) => {
            let top = builtin(Builtin::Max, vec![top[0].clone(), number(0)], Type::Int);
            let root = steps.each(
                "root",
                binary(
                    number(1),
                    BinaryOp::Range,
                    builtin(Builtin::Isqrt, vec![top], Type::Int),
                ),
            );
            binary(root.clone(), BinaryOp::Mul, root)
        }
        ExprKind::Builtin(Builtin::Combinations, of) if ends(&of[0]).is_some() => {
            ascending(&mut steps, &of[0], &of[1])
        }
        _ => return vec![vec![Clause::For(bound.clone(), list.clone())]],
    };
    steps.clauses.push(Clause::Let(bound.clone(), item));
    vec![steps.clauses]
}

/// Runs over the ascending lists of `size` numbers of a range.
fn ascending(steps: &mut Steps, range: &Expr, size: &Expr) -> Expr {
    steps.require([binary(size.clone(), BinaryOp::Ge, number(0))]);
    let [slot, at] = ["slot", "at"].map(|name| [steps.scope.declare(name, Type::Int)]);
    let up_to = |last: Expr| binary(number(1), BinaryOp::Range, last);
    let ranges = comprehension(
        range.clone(),
        vec![Clause::For(pattern(&slot), up_to(size.clone()))],
    );
    let chosen = steps.each(
        "chosen",
        builtin(Builtin::Product, vec![ranges.clone()], ranges.ty),
    );
    let [before, after] = [
        binary(at[0].clone(), BinaryOp::Sub, number(1)),
        at[0].clone(),
    ]
    .map(|at| grundy_lang::build::index(chosen.clone(), at));
    let each = Clause::For(
        pattern(&at),
        up_to(binary(size.clone(), BinaryOp::Sub, number(1))),
    );
    steps.require([builtin(
        Builtin::All,
        vec![comprehension(
            binary(before, BinaryOp::Lt, after),
            vec![each],
        )],
        Type::Bool,
    )]);
    chosen
}

fn all_opened(scope: &mut Scope, clauses: &[Clause]) -> Vec<Vec<Clause>> {
    clauses.iter().fold(vec![Vec::new()], |runs, clause| {
        let choices = match clause {
            // The ways multiply, so past some number the lists stay as they are.
            Clause::For(bound, list) if runs.len() < 64 => opened(scope, bound, list),
            _ => vec![vec![clause.clone()]],
        };
        runs.iter()
            .flat_map(|run| {
                choices
                    .iter()
                    .map(move |choice| [&run[..], choice].concat())
            })
            .collect()
    })
}

/// The ways to move, where the def `judge` gives a state's value or says whether it is lost.
pub(crate) fn ways(rules: &Rules, defs: &Defs, judge: usize) -> Vec<Way> {
    let program = rules.program();
    let mut ways = Vec::new();
    for (index, rule) in program.moves.iter().enumerate() {
        let rule = with_wanted_value(program, rule);
        let mut scope = Scope {
            locals: rule.locals.clone(),
        };
        for clauses in all_opened(&mut scope, &rule.clauses) {
            let domains = clauses
                .iter()
                .map(|clause| matches!(clause, Clause::For(..)).then(|| domain(clause.expr())))
                .collect();
            let rule = MoveRule {
                clauses: clauses.clone(),
                locals: scope.locals.clone(),
                ..rule.clone()
            };
            let mut scope = scope.clone();
            let mut steps = Steps {
                scope: &mut scope,
                clauses,
            };
            let left = steps.target(program, rule.split, rule.target.clone());
            let is_decisive = require_goal(rules, defs, judge, &mut steps, &left);
            ways.push(Way {
                index,
                rule,
                clauses: steps.clauses,
                domains,
                size: scope.locals.len(),
                is_decisive,
            });
        }
    }
    ways
}

/// Requires that what is left has the wanted value; false if some winning moves may fail that test.
fn require_goal(rules: &Rules, defs: &Defs, judge: usize, steps: &mut Steps, left: &Left) -> bool {
    let fields = &defs.0[judge].body.locals[..rules.program().fields.len()];
    let is_value = defs.0[judge].body.expr.ty == Type::Int;
    let is_single = matches!(left, Left::Parts(parts) if parts.len() == 1);
    let want = grundy_lang::build::node(ExprKind::Local(fields.len()), Type::Int);
    let goal = match left {
        _ if rules.is_misere() && !is_single => truth(false),
        _ if is_value => binary(
            left.nim_sum(fields, steps.scope, |part| defs.call(judge, part)),
            BinaryOp::Eq,
            want,
        ),
        // A sum of lost positions is lost.
        Left::Parts(parts) => chain(
            BinaryOp::And,
            parts.iter().map(|part| defs.call(judge, part.clone())),
        )
        .unwrap_or(truth(true)),
        Left::List(_) => truth(false),
    };
    steps.require([goal]);
    is_single || (is_value && !rules.is_misere())
}
