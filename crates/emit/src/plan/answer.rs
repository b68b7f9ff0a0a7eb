//! What the program does with one case: from the numbers that it read to the line that it prints.

use grundy_base::{Budget, Outcome, Result, msg};
use grundy_infer::apply::game::{Left, Steps, declare_fields, length, state_type};
use grundy_infer::apply::strategy::{Demand, strategy, with_wanted_value};
use grundy_lang::build::{
    Scope, binary, builtin, comprehension, index, list, node, not, number, pattern, truth, tuple,
};
use grundy_lang::interval::Interval;
use grundy_lang::tree::{BinaryOp, Clause, Expr, ExprKind, MoveRule};
use grundy_lang::{Builtin, Kind, Rules, Type};

use super::describe::{describe, line, orderings};
use super::game::{after_move, each_part, unless_ended};
use super::judge::{Judge, claim_for, is_lost};
use super::position::{is_within, position, text};
use super::{LARGEST_INPUT, LONGEST_INPUT, Origin, Plan, Preparation, Role, Task};
use crate::shape::Shape;
use crate::{Extent, Method, Options, Print};

/// Below this many positions in a row, recursion cannot go deep enough to matter.
const SHALLOW: u64 = 2_000;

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

/// Whether the fields that the judge takes are those of the input in another order.
fn sorts_input(rules: &Rules) -> bool {
    rules.program().symmetric && rules.program().start.is_none()
}

impl Plan {
    pub(super) fn add_case(
        &mut self,
        rules: &Rules,
        method: Method,
        judge: Judge,
        options: &Options,
        budget: &Budget,
    ) -> Result<()> {
        let extents = method.extents();
        let shapes = rules.axes().iter().enumerate().map(|(at, axis)| {
            let (most, len) = extents.get(at).map_or((LARGEST_INPUT, LONGEST_INPUT), |e| {
                (e.most.into(), e.len.into())
            });
            Shape::any(&axis.kind.ty(), Interval::new(0, most), len)
        });
        self.inputs = shapes.collect();
        let mut scope = Scope::default();
        let mut steps = Steps::new(&mut scope);
        let (given, sum) = if options.sum {
            let read = steps
                .scope
                .declare("parts", Type::list(state_type(rules.axes())));
            (
                vec![read.clone()],
                self.read_sum(rules, method, &mut steps, read),
            )
        } else {
            let axes = declare_fields(steps.scope, rules.axes(), "");
            (
                axes.clone(),
                Left::Parts(vec![position(rules, method, &mut steps, axes)]),
            )
        };
        let answer = match options.print {
            Print::Winner => is_lost(self.verdict(rules, judge, steps.scope, &sum)),
            Print::Value => self.verdict(rules, judge, steps.scope, &sum),
            Print::Move => {
                let moves = self.moves_to_try(rules, method, judge, options, budget)?;
                let def = self.add_winning_move(rules, method, judge, &moves, options);
                let mut arguments = match sum {
                    Left::Parts(mut only) => only.remove(0),
                    Left::List(parts) => vec![parts],
                };
                if sorts_input(rules) {
                    arguments.extend(given);
                }
                node(ExprKind::Call(def, arguments), Type::Str)
            }
        };
        let body = comprehension(answer, steps.clauses);
        self.case = self.add(
            scope.into_def("case", self.inputs.len(), body),
            Role::Function,
        );
        if let Method::Table(extents) = method {
            self.add_warm_up(rules, extents, judge);
        }
        Ok(())
    }

    fn read_sum(&mut self, rules: &Rules, method: Method, steps: &mut Steps, read: Expr) -> Left {
        let part = if self.inputs.len() == 1 {
            self.inputs[0].clone()
        } else {
            Shape::tuple(self.inputs.clone())
        };
        self.inputs = vec![Shape::list(part, LONGEST_INPUT)];
        let mut inner = Steps::new(steps.scope);
        let axes = declare_fields(inner.scope, rules.axes(), "");
        inner
            .clauses
            .push(Clause::For(pattern(&axes), read.clone()));
        let part = tuple(position(rules, method, &mut inner, axes));
        if inner.clauses.len() == 1 {
            return Left::List(read);
        }
        let may_fail = inner
            .clauses
            .iter()
            .any(|clause| matches!(clause, Clause::If(_)));
        let parts = comprehension(part, inner.clauses);
        let parts = steps.name("positions", parts);
        steps.require(may_fail.then(|| binary(length(&parts), BinaryOp::Eq, length(&read))));
        Left::List(parts)
    }

    /// Solves the positions in ascending order before any is asked for, where chains of moves can be long.
    fn add_warm_up(&mut self, rules: &Rules, extents: &[Extent], judge: Judge) {
        let positions = extents.iter().fold(1u64, |all, extent| {
            all.saturating_mul(extent.most.saturating_add(1))
        });
        let varies = self
            .params
            .iter()
            .any(|param| param.origin == Origin::EachCase);
        if rules.axes().iter().any(|axis| axis.kind != Kind::Natural)
            || extents.iter().all(|extent| extent.most < SHALLOW)
            || positions > if varies { 1 << 20 } else { 1 << 25 }
            || (rules.program().condition.is_none() && self.indexes_what_is_read(judge.def))
        {
            return;
        }
        let mut scope = Scope::default();
        let mut steps = Steps::new(&mut scope);
        // The rules may have no meaning at the few numbers below a range, as when they divide by one.
        let first = |extent: &Extent| number(extent.least.min(SHALLOW));
        let ranges = extents
            .iter()
            .map(|extent| binary(first(extent), BinaryOp::Range, number(extent.most)));
        let axes = rules
            .axes()
            .iter()
            .zip(ranges)
            .map(|(axis, range)| steps.each(&axis.name, range))
            .collect();
        let opening = Left::Parts(vec![position(
            rules,
            Method::Table(extents),
            &mut steps,
            axes,
        )]);
        let body = comprehension(
            self.verdict(rules, judge, steps.scope, &opening),
            steps.clauses,
        );
        let def = self.add(scope.into_def("build_table", 0, body), Role::Effect);
        let origin = self
            .params_read(def)
            .iter()
            .map(|&at| self.params[at].origin.clone())
            .fold(Origin::Once, Ord::max);
        self.preparations.push(Preparation {
            origin,
            task: Task::FillTable,
            def,
        });
        self.preparations.sort_by(|a, b| a.origin.cmp(&b.origin));
    }

    /// Whether a def looks into a list from the input, which may be too short for all the positions of the ranges.
    fn indexes_what_is_read(&self, def: usize) -> bool {
        let is_read = |list: &Expr| matches!(list.kind, ExprKind::Param(at) if self.params[at].origin >= Origin::Once);
        let mut bodies = self
            .reachable_from(vec![def])
            .into_iter()
            .map(|def| &self.defs.0[def].body.expr);
        bodies.any(|body| {
            body.any(&mut |part| matches!(&part.kind, ExprKind::Index(list, _) if is_read(list)))
        })
    }

    /// The rules by which to look for a winning move. Each has the wanted value as a variable after the fields.
    fn moves_to_try(
        &mut self,
        rules: &Rules,
        method: Method,
        judge: Judge,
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
        let (claim, known) = (claim_for(rules, claims, options)?, self.defs.0.len());
        let any: Vec<_> = options.any.iter().chain(&options.read).cloned().collect();
        let found = strategy(
            rules,
            claim,
            &mut self.defs,
            judge.def,
            Demand {
                any: &any,
                every_value: options.sum,
            },
            budget,
        )?;
        self.roles
            .extend((known..self.defs.0.len()).map(|def| (def, Role::Function)));
        // The narrowed rules number their defs apart from the game's, so they serve only if they have none.
        let proved = claims
            .winning
            .as_ref()
            .map(Rules::program)
            .filter(|proved| proved.defs.is_empty());
        if let Some(proved) =
            proved.filter(|_| !(options.sum || (found.guesses && found.never_failed)))
        {
            self.grounds
                .push(msg!("It tries a few moves, one of which is proved to win."));
            return Ok(proved
                .moves
                .iter()
                .map(|rule| with_wanted_value(proved, rule))
                .collect());
        }
        self.grounds.push(match (found.guesses, found.never_failed) {
            (true, true) => msg!(
                "It tries a few likely moves, which sufficed in {trials} test positions. Each move that it prints is checked; it stops with an error if none wins.",
                trials = found.trials
            ),
            _ => msg!("It may have to try every move, so it is slow in a position that has very many."),
        });
        Ok(found.rules)
    }

    fn add_winning_move(
        &mut self,
        rules: &Rules,
        method: Method,
        judge: Judge,
        moves: &[MoveRule],
        options: &Options,
    ) -> usize {
        let (program, mut scope) = (rules.program(), Scope::default());
        let sum = match options.sum {
            true => Left::List(scope.declare("parts", Type::list(state_type(&program.fields)))),
            false => Left::Parts(vec![declare_fields(&mut scope, &program.fields, "")]),
        };
        let given = match &sum {
            Left::List(parts) if sorts_input(rules) => {
                vec![scope.declare("given", parts.ty.clone())]
            }
            Left::Parts(_) if sorts_input(rules) => {
                declare_fields(&mut scope, &program.fields, "given_")
            }
            Left::List(_) => Vec::new(),
            Left::Parts(only) => only[0].clone(),
        };
        let arity = scope.locals.len();
        let mut outer = Steps::new(&mut scope);
        let verdict = self.verdict(rules, judge, outer.scope, &sum);
        let verdict = if options.sum && !judge.takes_sums {
            outer.name("nim_sum", verdict)
        } else {
            verdict
        };
        let lost = comprehension(
            line(vec![text(&options.second_wins)]),
            vec![Clause::If(is_lost(verdict.clone()))],
        );
        let stuck = rules
            .is_misere()
            .then(|| line_without_moves(rules, outer.scope, &sum, &options.first_wins));
        let mut steps = Steps::new(outer.scope);
        let mut part = Part {
            fields: Vec::new(),
            given,
            want: number(0),
            within: None,
            opening: vec![text(&options.first_wins)],
        };
        match sum {
            Left::Parts(mut only) => part.fields = only.remove(0),
            Left::List(parts) => {
                let (at, fields) = each_part(program, &mut steps, &parts);
                if !judge.takes_sums {
                    let own = steps.name("own", self.defs.call(judge.def, fields.clone()));
                    part.want = steps.name("want", binary(own.clone(), BinaryOp::BitXor, verdict));
                    steps.require([binary(part.want.clone(), BinaryOp::Lt, own)]);
                }
                if sorts_input(rules) {
                    let given = index(part.given.remove(0), at.clone());
                    part.given = declare_fields(steps.scope, &program.fields, "given_");
                    steps.clauses.push(Clause::Let(pattern(&part.given), given));
                } else {
                    part.given = fields.clone();
                }
                part.opening
                    .extend([text(" "), binary(at.clone(), BinaryOp::Add, number(1))]);
                (part.fields, part.within) = (fields, Some((parts, at)));
            }
        }
        let won = comprehension(
            self.lines_of_part(rules, method, judge, moves, steps.scope, &part),
            steps.clauses,
        );
        let body = comprehension(
            list([lost, won].into_iter().chain(stuck).collect(), Type::Str),
            outer.clauses,
        );
        self.add(scope.into_def("winning_move", arity, body), Role::Lines)
    }

    /// A line for each winning move in one part.
    fn lines_of_part(
        &self,
        rules: &Rules,
        method: Method,
        judge: Judge,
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
            let mut steps = Steps::new(scope);
            let ordering = orderings(program, &mut steps, rule, &part.given);
            let inputs = [ordering.fields.clone(), vec![part.want.clone()]].concat();
            let (left, substitution) = steps.moves(program, rule, &inputs);
            if let Method::Checked(_, extents) = method {
                require_within(rules, &mut steps, &left, extents);
            }
            let after = match (&part.within, judge.takes_sums) {
                (Some((parts, at)), true) => Left::List(after_move(parts, at, left.list(program))),
                _ => left.clone(),
            };
            let verdict = self.verdict(rules, judge, steps.scope, &after);
            steps.require([if verdict.ty == Type::Int {
                binary(verdict, BinaryOp::Eq, part.want.clone())
            } else {
                verdict
            }]);
            let words = describe(program, &mut steps, rule, &substitution, &ordering, &left);
            lines.push(comprehension(said(words), steps.clauses));
        }
        list(lines, Type::Str)
    }
}

/// Requires that all that a move leaves is within the extents.
fn require_within(rules: &Rules, steps: &mut Steps, left: &Left, extents: &[Extent]) {
    let program = rules.program();
    match left {
        Left::Parts(parts) => {
            for fields in parts {
                let test = is_within(program, steps.scope, fields, extents);
                steps.require([test]);
            }
        }
        Left::List(parts) => {
            let mut inner = Steps::new(steps.scope);
            let (_, fields) = each_part(program, &mut inner, parts);
            let each = comprehension(
                is_within(program, inner.scope, &fields, extents),
                inner.clauses,
            );
            steps.require([builtin(Builtin::All, vec![each], Type::Bool)]);
        }
    }
}

/// The line for a sum without moves, which is won under misère play.
fn line_without_moves(rules: &Rules, scope: &mut Scope, sum: &Left, first_wins: &str) -> Expr {
    let program = rules.program();
    let is_stuck = |rule| {
        let mut steps = Steps::new(scope);
        let fields = match sum {
            Left::Parts(only) => only[0].clone(),
            Left::List(parts) => each_part(program, &mut steps, parts).1,
        };
        let ordered = steps.orderings(program, &fields);
        steps.moves(program, rule, &ordered);
        Clause::If(not(builtin(
            Builtin::Any,
            vec![comprehension(truth(true), steps.clauses)],
            Type::Bool,
        )))
    };
    comprehension(
        line(vec![text(first_wins)]),
        program.moves.iter().map(is_stuck).collect(),
    )
}
