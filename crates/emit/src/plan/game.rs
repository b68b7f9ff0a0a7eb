//! The brute force: defs that solve a game from its rules, and keep their results.

use grundy_base::Outcome;
use grundy_infer::apply::game::{
    ClauseBuilder, Sum, applies, declare_fields, indices, length, state_type,
};
use grundy_lang::build::{
    Scope, binary, binding, builtin, chain, choice, comprehension, index, list, node, not, number,
    pattern, truth,
};
use grundy_lang::tree::{BinaryOp, Expr, ExprKind, Program};
use grundy_lang::{Builtin, Rules, Type};

use super::{Plan, Role};

/// A list with an item for each move of a position.
fn each_move(
    program: &Program,
    scope: &mut Scope,
    fields: &[Expr],
    ty: Type,
    item: impl Fn(&mut Scope, Sum) -> Expr,
) -> Expr {
    let of_rule = |rule| {
        let mut builder = ClauseBuilder::new(scope);
        let ordered = builder.orderings(program, fields);
        let (left, _) = builder.moves(program, rule, &ordered);
        comprehension(item(builder.scope, left), builder.clauses)
    };
    chain(BinaryOp::Concat, program.moves.iter().map(of_rule)).unwrap_or(list(Vec::new(), ty))
}

/// `otherwise`, unless a `win if` or a `lose if` applies.
pub(super) fn unless_ended(
    program: &Program,
    scope: &mut Scope,
    fields: &[Expr],
    ended: impl Fn(Outcome) -> Expr,
    otherwise: Expr,
) -> Expr {
    let endings = program.endings.iter().rev();
    endings.fold(otherwise, |rest, ending| {
        choice(
            applies(program, scope, &ending.condition, fields),
            ended(ending.outcome),
            rest,
        )
    })
}

/// The mex of a list; under misère play 1 if it is empty.
fn mex(scope: &mut Scope, values: Expr, misere: bool) -> Expr {
    if !misere {
        return builtin(Builtin::Mex, vec![values], Type::Int);
    }
    let named = [scope.declare("values", values.ty.clone())];
    let result = choice(
        binary(length(&named[0]), BinaryOp::Eq, number(0)),
        number(1),
        mex(scope, named[0].clone(), false),
    );
    binding(pattern(&named), values, result)
}

/// The sum without its part at `at`, and with `left` instead.
pub(super) fn after_move(parts: &Expr, at: &Expr, left: Expr) -> Expr {
    let others = builtin(
        Builtin::Remove,
        vec![parts.clone(), at.clone()],
        parts.ty.clone(),
    );
    builtin(
        Builtin::Sorted,
        vec![binary(others, BinaryOp::Concat, left)],
        parts.ty.clone(),
    )
}

/// Runs over the parts of a sum; returns the place of one, and its fields.
pub(super) fn each_part(
    program: &Program,
    builder: &mut ClauseBuilder,
    parts: &Expr,
) -> (Expr, Vec<Expr>) {
    let at = builder.each("part", indices(parts));
    let fields = declare_fields(builder.scope, &program.fields, "");
    builder.unpack(&fields, index(parts.clone(), at.clone()));
    (at, fields)
}

impl Plan {
    /// A call of the def that will be added next.
    fn next_def(&self, ty: Type) -> impl Fn(Vec<Expr>) -> Expr + use<> {
        let index = self.defs.0.len();
        move |arguments| node(ExprKind::Call(index, arguments), ty.clone())
    }

    fn add_memo(&mut self, scope: Scope, name: &str, arity: usize, body: Expr) -> usize {
        let index = self.add(scope.into_def(name, arity, body), Role::Function);
        self.memoised.insert(index);
        index
    }

    /// Adds the value of a state. Under misère play no rule may split.
    pub(super) fn add_value(&mut self, rules: &Rules) -> usize {
        let program = rules.program();
        let mut scope = Scope::default();
        let value = self.next_def(Type::Int);
        let fields = declare_fields(&mut scope, &program.fields, "");
        let like = scope.locals.clone();
        let values = each_move(program, &mut scope, &fields, Type::Int, |scope, left| {
            left.nim_sum(&like, scope, &value)
        });
        let searched = mex(&mut scope, values, rules.is_misere());
        let body = unless_ended(
            program,
            &mut scope,
            &fields,
            |outcome| number(i32::from(outcome == Outcome::N)),
            searched,
        );
        self.add_memo(scope, "value", fields.len(), body)
    }

    /// Adds whether a state is lost, which stops at the first winning move. It needs normal play, and no rule that splits.
    pub(super) fn add_loses(&mut self, program: &Program) -> usize {
        let mut scope = Scope::default();
        let loses = self.next_def(Type::Bool);
        let fields = declare_fields(&mut scope, &program.fields, "");
        let fails = each_move(
            program,
            &mut scope,
            &fields,
            Type::Bool,
            |_, left| match left {
                Sum::Parts(mut only) => not(loses(only.remove(0))),
                Sum::List(_) => truth(true),
            },
        );
        let searched = builtin(Builtin::All, vec![fails], Type::Bool);
        let body = unless_ended(
            program,
            &mut scope,
            &fields,
            |outcome| truth(outcome == Outcome::P),
            searched,
        );
        self.add_memo(scope, "loses", fields.len(), body)
    }

    /// Adds the misère value of a sum, which has to be searched as one game.
    pub(super) fn add_misere_value(&mut self, program: &Program) -> usize {
        let sum_type = Type::list(state_type(&program.fields));
        let mut scope = Scope::default();
        let fields = declare_fields(&mut scope, &program.fields, "");
        let all = each_move(program, &mut scope, &fields, sum_type.clone(), |_, left| {
            left.list(program)
        });
        let options = self.add(scope.into_def("options", fields.len(), all), Role::Function);

        let mut scope = Scope::default();
        let value = self.next_def(Type::Int);
        let parts = scope.declare("parts", sum_type);
        let mut builder = ClauseBuilder::new(&mut scope);
        let (at, fields) = each_part(program, &mut builder, &parts);
        let option = builder.each("option", self.defs.call(options, fields));
        // Parts without moves are dropped, or equal sums would look different.
        let mut inner = ClauseBuilder::new(builder.scope);
        let (kept, fields) = each_part(program, &mut inner, &option);
        let moves = length(&self.defs.call(options, fields));
        inner.require(binary(moves, BinaryOp::Gt, number(0)));
        let alive = comprehension(index(option, kept), inner.clauses);
        let alive = builder.bind("alive", alive);
        let values = comprehension(value(vec![after_move(&parts, &at, alive)]), builder.clauses);
        let body = mex(&mut scope, values, true);
        self.add_memo(scope, "value", 1, body)
    }
}
