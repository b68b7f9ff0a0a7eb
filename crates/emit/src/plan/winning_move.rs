//! The def that finds a winning move and gives its line of output, for `--print move`.

use grundy_base::{Budget, Outcome, Result, msg};
use grundy_infer::apply::game::{
    ClauseBuilder, Sum, declare_fields, state_type, with_wanted_value,
};
use grundy_infer::apply::strategy::{Demand, strategy};
use grundy_lang::build::{Scope, binary, comprehension, index, list, not, number, truth};
use grundy_lang::tree::{BinaryOp, Clause, Expr, MoveRule};
use grundy_lang::{Rules, Type};

use super::describe::{describe, line, orderings};
use super::evaluator::{Evaluator, claim_for, is_lost};
use super::game::{after_move, each_part, unless_ended};
use super::position::{is_within, text};
use super::{Plan, Role};
use crate::{Extent, Method, Options};

/// The position that a line of output is about.
struct Part {
    fields: Vec<Expr>,
    /// The fields in the order of the input, which differs if they are `symmetric`.
    given: Vec<Expr>,
    /// The value that a move in it must leave.
    want: Expr,
    /// The sum that it stands in, and its place there.
    within: Option<(Expr, Expr)>,
    /// What the line starts with.
    opening: Vec<Expr>,
}

/// Whether the fields that the evaluator takes are those of the input in another order.
pub(super) fn sorts_input(rules: &Rules) -> bool {
    rules.program().symmetric && rules.program().start.is_none()
}

impl Plan {
    /// The rules by which to look for a winning move. Each has the wanted value as a variable after the fields.
    pub(super) fn moves_to_try(
        &mut self,
        rules: &Rules,
        method: Method,
        evaluator: Evaluator,
        options: &Options,
        budget: &Budget,
    ) -> Result<Vec<MoveRule>> {
        // Within ranges that a table has covered there are few moves, and a guess might lead out of them.
        let (Method::Formulas(claims) | Method::States(claims)) = method else {
            return Ok(rules
                .program()
                .moves
                .iter()
                .map(|rule| with_wanted_value(rules.program(), rule))
                .collect());
        };
        let claim = claim_for(rules, claims, options)?;
        let known = self.defs.0.len();
        let any: Vec<_> = options.any.iter().chain(&options.read).cloned().collect();
        let found = strategy(
            rules,
            &claim.formula,
            &mut self.defs,
            evaluator.def,
            Demand {
                any: &any,
                every_value: options.sum,
            },
            budget,
        )?;
        self.roles
            .extend((known..self.defs.0.len()).map(|def| (def, Role::Function)));
        // The narrowed rules number their defs apart from the game's, so they serve only if they have none.
        // They reach 0 alone, where a sum may need any value.
        if !options.sum
            && !found.guesses_suffice
            && let Some(proved) = claims.winning.as_ref().map(Rules::program)
            && proved.defs.is_empty()
        {
            self.grounds
                .push(msg!("It tries a few moves, one of which is proved to win."));
            return Ok(proved
                .moves
                .iter()
                .map(|rule| with_wanted_value(proved, rule))
                .collect());
        }
        self.grounds.push(if found.guesses_suffice { msg!(
                "It tries a few likely moves, which sufficed in {trials} test positions. Each move that it prints is checked; it stops with an error if none wins.",
                trials = found.trials ) } else { msg!("It may have to try every move, so it is slow in a position that has very many.") });
        Ok(found.rules)
    }

    pub(super) fn add_winning_move(
        &mut self,
        rules: &Rules,
        method: Method,
        evaluator: Evaluator,
        moves: &[MoveRule],
        options: &Options,
    ) -> usize {
        let program = rules.program();
        let mut scope = Scope::default();
        let sum = if options.sum {
            Sum::List(scope.declare("parts", Type::list(state_type(&program.fields))))
        } else {
            Sum::Parts(vec![declare_fields(&mut scope, &program.fields, "")])
        };
        let given = match &sum {
            Sum::List(parts) if sorts_input(rules) => {
                vec![scope.declare("given", parts.ty.clone())]
            }
            Sum::Parts(_) if sorts_input(rules) => {
                declare_fields(&mut scope, &program.fields, "given_")
            }
            Sum::List(_) => Vec::new(),
            Sum::Parts(only) => only[0].clone(),
        };
        let arity = scope.locals.len();
        let mut outer = ClauseBuilder::new(&mut scope);
        let result = self.evaluate(rules, evaluator, outer.scope, &sum);
        let result = if options.sum && !evaluator.takes_sums {
            outer.bind("nim_sum", result)
        } else {
            result
        };
        let lost = comprehension(
            line(vec![text(&options.second_wins)]),
            vec![Clause::If(is_lost(result.clone()))],
        );
        let mut lines = vec![lost];
        if rules.is_misere() {
            lines.push(line_without_moves(
                rules,
                outer.scope,
                &sum,
                &options.first_wins,
            ));
        }
        let mut builder = ClauseBuilder::new(outer.scope);
        let mut part = Part {
            fields: Vec::new(),
            given,
            want: number(0),
            within: None,
            opening: vec![text(&options.first_wins)],
        };
        match sum {
            Sum::Parts(mut only) => part.fields = only.remove(0),
            Sum::List(parts) => {
                let (at, fields) = each_part(program, &mut builder, &parts);
                if !evaluator.takes_sums {
                    let own = builder.bind("own", self.defs.call(evaluator.def, fields.clone()));
                    part.want = builder.bind("want", binary(own.clone(), BinaryOp::BitXor, result));
                    builder.require(binary(part.want.clone(), BinaryOp::Lt, own));
                }
                if sorts_input(rules) {
                    let given = index(part.given.remove(0), at.clone());
                    part.given = declare_fields(builder.scope, &program.fields, "given_");
                    builder.unpack(&part.given, given);
                } else {
                    part.given = fields.clone();
                }
                part.opening
                    .extend([text(" "), binary(at.clone(), BinaryOp::Add, number(1))]);
                part.fields = fields;
                part.within = Some((parts, at));
            }
        }
        let won = comprehension(
            self.lines_of_part(rules, method, evaluator, moves, builder.scope, &part),
            builder.clauses,
        );
        // The test for having no move is the costliest, so it comes last.
        lines.insert(1, won);
        let body = comprehension(list(lines, Type::Str), outer.clauses);
        self.add(scope.into_def("winning_move", arity, body), Role::Lines)
    }

    /// A line for each winning move in one part.
    fn lines_of_part(
        &self,
        rules: &Rules,
        method: Method,
        evaluator: Evaluator,
        moves: &[MoveRule],
        scope: &mut Scope,
        part: &Part,
    ) -> Expr {
        let program = rules.program();
        let said = |pieces: Vec<Expr>| line([part.opening.clone(), pieces].concat());
        let mut lines = Vec::new();
        // A part that has ended is lost, and is never asked for a move, or else is won at once.
        if program
            .endings
            .iter()
            .any(|ending| ending.outcome == Outcome::N)
        {
            let wins = unless_ended(
                program,
                scope,
                &part.fields,
                |outcome| truth(outcome == Outcome::N),
                truth(false),
            );
            lines.push(comprehension(
                said(vec![text(" win")]),
                vec![Clause::If(wins)],
            ));
        }
        for rule in moves {
            let mut builder = ClauseBuilder::new(scope);
            let ordering = orderings(program, &mut builder, rule, &part.given);
            let inputs = [ordering.fields.clone(), vec![part.want.clone()]].concat();
            let (left, substitution) = builder.moves(program, rule, &inputs);
            if let Method::Checked(_, extents) = method {
                require_within(rules, &mut builder, &left, extents);
            }
            let after = match (&part.within, evaluator.takes_sums) {
                (Some((parts, at)), true) => Sum::List(after_move(parts, at, left.list(program))),
                _ => left.clone(),
            };
            let result = self.evaluate(rules, evaluator, builder.scope, &after);
            builder.require(if result.ty == Type::Int {
                binary(result, BinaryOp::Eq, part.want.clone())
            } else {
                result
            });
            let words = describe(program, &mut builder, rule, &substitution, &ordering, &left);
            lines.push(comprehension(said(words), builder.clauses));
        }
        list(lines, Type::Str)
    }
}

/// Requires that all that a move leaves is within the extents.
fn require_within(rules: &Rules, builder: &mut ClauseBuilder, left: &Sum, extents: &[Extent]) {
    let program = rules.program();
    match left {
        Sum::Parts(parts) => {
            for fields in parts {
                let test = is_within(program, builder.scope, fields, extents);
                builder.require(test);
            }
        }
        Sum::List(parts) => {
            let mut inner = ClauseBuilder::new(builder.scope);
            let (_, fields) = each_part(program, &mut inner, parts);
            let test = is_within(program, inner.scope, &fields, extents);
            let all_within = inner.all(test);
            builder.require(all_within);
        }
    }
}

/// The line for a sum without moves, which is won under misère play.
fn line_without_moves(rules: &Rules, scope: &mut Scope, sum: &Sum, first_wins: &str) -> Expr {
    let program = rules.program();
    let is_stuck = |rule| {
        let mut builder = ClauseBuilder::new(scope);
        let fields = match sum {
            Sum::Parts(only) => only[0].clone(),
            Sum::List(parts) => each_part(program, &mut builder, parts).1,
        };
        let ordered = builder.orderings(program, &fields);
        builder.moves(program, rule, &ordered);
        Clause::If(not(builder.any(truth(true))))
    };
    comprehension(
        line(vec![text(first_wins)]),
        program.moves.iter().map(is_stuck).collect(),
    )
}
