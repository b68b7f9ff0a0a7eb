//! Move rules in a form that can be searched: no long list is ever built, and the goal is the last test.

use grundy_lang::build::{
    Defs, Scope, binary, binding, builtin, chain, comprehension, index, item_type, node, number,
    pattern, truth, tuple,
};
use grundy_lang::tree::{BinaryOp, Clause, Expr, ExprKind, MoveRule, Pattern};
use grundy_lang::{Builtin, Rules, Type};

use crate::apply::game::{ClauseBuilder, Sum, indices, length, with_wanted_value};

/// The branches of a rule multiply with each `for`, so past this many its lists stay as they are.
const MOST_BRANCHES: usize = 64;

/// What a `for` runs over.
pub(crate) enum Domain {
    /// The numbers between two ends.
    Numbers(Expr, Expr),
    /// The lists whose items lie between the ends that a list of pairs gives.
    Vectors(Expr),
    /// The items of any other list.
    Items,
}

/// A `for` clause of a rule.
pub(crate) struct Loop {
    pub domain: Domain,
    /// A variable that holds one whole item: the clause's own, unless it takes the item apart.
    pub slot: usize,
    /// Whether that variable is in the list.
    pub membership: Expr,
}

/// A rule, or the piece of a rule that runs over one side of a list such as `[1] + primes(n)`.
pub(crate) struct Branch {
    /// The place of the rule among the game's.
    pub index: usize,
    /// The rule, with the wanted value after the fields, and new variables after its own.
    pub rule: MoveRule,
    /// Its clauses, then those that test what the move leaves.
    pub clauses: Vec<Clause>,
    /// An entry for each of the rule's clauses.
    pub loops: Vec<Option<Loop>>,
    /// Whether the last test accepts every winning move; a formula for outcomes does not decide every sum.
    pub is_decisive: bool,
}

impl Branch {
    /// `rule` has the wanted value, which the def `formula` must give to what is left. Without a formula the last
    /// clause binds the list of the states that are left, and [`left`](Self::left) is its variable.
    pub fn new(
        rules: &Rules,
        defs: &Defs,
        formula: Option<usize>,
        index: usize,
        mut rule: MoveRule,
    ) -> Self {
        let mut scope = Scope {
            locals: std::mem::take(&mut rule.locals),
        };
        let loops = rule.clauses.iter().map(|clause| match clause {
            Clause::For(bound, list) => Some(Loop::new(&mut scope, bound, list)),
            _ => None,
        });
        let loops = loops.collect();
        let mut builder = ClauseBuilder {
            scope: &mut scope,
            clauses: rule.clauses.clone(),
        };
        let left = builder.target(rules.program(), rule.split, rule.target.clone());
        let is_decisive = match formula {
            Some(formula) => require_goal(rules, defs, formula, &mut builder, &left),
            None => {
                builder.bind("left", left.list(rules.program()));
                true
            }
        };
        let clauses = builder.clauses;
        rule.locals = scope.locals;
        Self {
            index,
            rule,
            clauses,
            loops,
            is_decisive,
        }
    }

    /// The branches of all rules.
    pub fn all(rules: &Rules, defs: &Defs, formula: usize) -> Vec<Self> {
        let mut branches = Vec::new();
        for (index, rule) in rules.program().moves.iter().enumerate() {
            let rule = with_wanted_value(rules.program(), rule);
            let mut scope = Scope {
                locals: rule.locals.clone(),
            };
            for clauses in expand_clauses(&mut scope, &rule.clauses) {
                let rule = MoveRule {
                    clauses,
                    locals: scope.locals.clone(),
                    ..rule.clone()
                };
                branches.push(Self::new(rules, defs, Some(formula), index, rule));
            }
        }
        branches
    }

    /// The variable in this slot, as an expression.
    pub fn variable(&self, slot: usize) -> Expr {
        node(ExprKind::Local(slot), self.rule.locals[slot].ty.clone())
    }

    /// The slot of the states that are left, in a branch that has no formula.
    pub fn left(&self) -> usize {
        self.clauses[self.clauses.len() - 1].slots()[0]
    }
}

impl Loop {
    fn new(scope: &mut Scope, bound: &Pattern, list: &Expr) -> Self {
        let slot = match bound {
            Pattern::Local(slot) => *slot,
            Pattern::Tuple(_) => pattern(&[scope.declare("item", item_type(list))]).slots()[0],
        };
        let domain = match (ends(list), ends_of_items(list)) {
            (Some((from, to)), _) => Domain::Numbers(from, to),
            (_, Some(pairs)) => Domain::Vectors(pairs),
            _ => Domain::Items,
        };
        let item = node(ExprKind::Local(slot), item_type(list));
        Self {
            domain,
            slot,
            membership: membership(scope, &item, list),
        }
    }
}

fn ends(list: &Expr) -> Option<(Expr, Expr)> {
    match &list.kind {
        ExprKind::Binary(BinaryOp::Range, from, to) => Some(((**from).clone(), (**to).clone())),
        _ => None,
    }
}

/// For `product([from..to clauses])`, the list `[(from, to) clauses]`.
fn ends_of_items(list: &Expr) -> Option<Expr> {
    if let ExprKind::Builtin(Builtin::Product, lists) = &list.kind
        && let ExprKind::Comprehension(range, clauses) = &lists[0].kind
        && let Some((from, to)) = ends(range)
    {
        return Some(comprehension(tuple(vec![from, to]), clauses.clone()));
    }
    None
}

/// For a list such as `primes(n)`: a range that holds it, and the test that picks it out of that range.
fn range_and_test(item: &Expr, list: &Expr) -> Option<(Expr, Expr)> {
    let ExprKind::Builtin(which, arguments) = &list.kind else {
        return None;
    };
    let top = arguments.first()?;
    let passes = |test| builtin(test, vec![item.clone()], Type::Bool);
    let (least, test) = match which {
        Builtin::Primes => (2, passes(Builtin::IsPrime)),
        Builtin::PrimePowers => (2, passes(Builtin::IsPrimePower)),
        Builtin::Squares => (1, passes(Builtin::IsSquare)),
        Builtin::Divisors => {
            let remainder = binary(top.clone(), BinaryOp::Mod, item.clone());
            (1, binary(remainder, BinaryOp::Eq, number(0)))
        }
        _ => return None,
    };
    Some((binary(number(least), BinaryOp::Range, top.clone()), test))
}

/// Whether `item` is in `list`, without building the list where that can be helped.
fn membership(scope: &mut Scope, item: &Expr, list: &Expr) -> Expr {
    let is_in = |item: &Expr, list| binary(item.clone(), BinaryOp::In, list);
    if let ExprKind::Binary(BinaryOp::Concat, left, right) = &list.kind {
        let left = membership(scope, item, left);
        return binary(left, BinaryOp::Or, membership(scope, item, right));
    }
    if let Some((range, test)) = range_and_test(item, list) {
        return binary(is_in(item, range), BinaryOp::And, test);
    }
    let Some(pairs) = ends_of_items(list) else {
        return is_in(item, list.clone());
    };
    let ends = scope.declare("ends", pairs.ty.clone());
    let [low, high] = ["low", "high"].map(|name| scope.declare(name, Type::Int));
    let mut builder = ClauseBuilder::new(scope);
    let at = builder.each("i", indices(&ends));
    builder.unpack(
        &[low.clone(), high.clone()],
        index(ends.clone(), at.clone()),
    );
    let within = is_in(&index(item.clone(), at), binary(low, BinaryOp::Range, high));
    let fits = binary(length(item), BinaryOp::Eq, length(&ends));
    let test = binary(fits, BinaryOp::And, builder.all(within));
    binding(pattern(&[ends]), pairs, test)
}

/// Whether a list may be as long as a number is large.
fn may_be_long(list: &Expr) -> bool {
    use Builtin::*;
    list.parts().any(|part| {
        matches!(
            part.kind,
            ExprKind::Binary(BinaryOp::Range, ..)
                | ExprKind::Builtin(Primes | PrimePowers | Squares, _)
        )
    })
}

/// Alternative runs of clauses that together do what `clauses` do, with ranges in place of other long lists.
fn expand_clauses(scope: &mut Scope, clauses: &[Clause]) -> Vec<Vec<Clause>> {
    let mut runs = vec![Vec::new()];
    for clause in clauses {
        let alternatives = match clause {
            Clause::For(bound, list) if runs.len() < MOST_BRANCHES => {
                expand_loop(scope, bound, list)
            }
            _ => vec![vec![clause.clone()]],
        };
        runs = runs
            .iter()
            .flat_map(|run| alternatives.iter().map(|more| [&run[..], more].concat()))
            .collect();
    }
    runs
}

fn expand_loop(scope: &mut Scope, bound: &Pattern, list: &Expr) -> Vec<Vec<Clause>> {
    let mut builder = ClauseBuilder::new(scope);
    let item = match &list.kind {
        ExprKind::Binary(BinaryOp::Concat, left, right) if may_be_long(list) => {
            let left = expand_loop(scope, bound, left);
            return [left, expand_loop(scope, bound, right)].concat();
        }
        ExprKind::Comprehension(item, clauses) if may_be_long(list) => {
            let last = Clause::Let(bound.clone(), (**item).clone());
            return expand_clauses(scope, &[&clauses[..], &[last]].concat());
        }
        ExprKind::Builtin(Builtin::Primes | Builtin::PrimePowers, _)
            if let Pattern::Local(slot) = *bound
                && let item = node(ExprKind::Local(slot), Type::Int)
                && let Some((range, test)) = range_and_test(&item, list) =>
        {
            return vec![vec![Clause::For(bound.clone(), range), Clause::If(test)]];
        }
        // Bounds on a root bound its square, where a test for squares would tell bisection nothing.
        ExprKind::Builtin(Builtin::Squares, top) => {
            let top = builtin(Builtin::Max, vec![top[0].clone(), number(0)], Type::Int);
            let top = builtin(Builtin::Isqrt, vec![top], Type::Int);
            let root = builder.each("root", binary(number(1), BinaryOp::Range, top));
            binary(root.clone(), BinaryOp::Mul, root)
        }
        ExprKind::Builtin(Builtin::Combinations, of) if ends(&of[0]).is_some() => {
            ascending(&mut builder, &of[0], &of[1])
        }
        _ => return vec![vec![Clause::For(bound.clone(), list.clone())]],
    };
    builder.clauses.push(Clause::Let(bound.clone(), item));
    vec![builder.clauses]
}

/// Runs over the ascending lists of `size` numbers of a range.
fn ascending(builder: &mut ClauseBuilder, range: &Expr, size: &Expr) -> Expr {
    let up_to = |last: Expr| binary(number(1), BinaryOp::Range, last);
    let less_one = |n: &Expr| binary(n.clone(), BinaryOp::Sub, number(1));
    builder.require(binary(size.clone(), BinaryOp::Ge, number(0)));
    let mut copies = ClauseBuilder::new(builder.scope);
    copies.each("slot", up_to(size.clone()));
    let ranges = comprehension(range.clone(), copies.clauses);
    let product = builtin(Builtin::Product, vec![ranges.clone()], ranges.ty);
    let chosen = builder.each("chosen", product);
    let mut neighbours = ClauseBuilder::new(builder.scope);
    let at = neighbours.each("at", up_to(less_one(size)));
    let before = index(chosen.clone(), less_one(&at));
    let ascends = neighbours.all(binary(before, BinaryOp::Lt, index(chosen.clone(), at)));
    builder.require(ascends);
    chosen
}

/// Requires that what is left has the wanted value; false if some winning moves may fail that test.
fn require_goal(
    rules: &Rules,
    defs: &Defs,
    formula: usize,
    builder: &mut ClauseBuilder,
    left: &Sum,
) -> bool {
    let body = &defs.0[formula].body;
    let fields = &body.locals[..rules.program().fields.len()];
    let is_value = body.expr.ty == Type::Int;
    let is_single = matches!(left, Sum::Parts(parts) if parts.len() == 1);
    let goal = match left {
        _ if rules.is_misere() && !is_single => truth(false),
        _ if is_value => {
            let value = left.nim_sum(fields, builder.scope, |part| defs.call(formula, part));
            let want = node(ExprKind::Local(fields.len()), Type::Int);
            binary(value, BinaryOp::Eq, want)
        }
        // A sum of lost positions is lost.
        Sum::Parts(parts) => {
            let lost = parts.iter().map(|part| defs.call(formula, part.clone()));
            chain(BinaryOp::And, lost).unwrap_or(truth(true))
        }
        Sum::List(_) => truth(false),
    };
    builder.require(goal);
    is_single || (is_value && !rules.is_misere())
}
