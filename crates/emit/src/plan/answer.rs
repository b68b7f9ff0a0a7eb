//! What the program does with one case: from the numbers that it read to the line that it prints.

use grundy_base::{Budget, Result};
use grundy_infer::apply::game::{ClauseBuilder, Sum, declare_fields, length, state_type};
use grundy_lang::build::{Scope, binary, comprehension, node, number, pattern, tuple};
use grundy_lang::interval::Interval;
use grundy_lang::tree::{BinaryOp, Clause, Expr, ExprKind};
use grundy_lang::{Kind, Rules, Type};

use super::evaluator::{Evaluator, is_lost};
use super::position::position;
use super::winning_move::sorts_input;
use super::{LARGEST_INPUT, LONGEST_INPUT, Origin, Plan, Preparation, Role, Task};
use crate::shape::Shape;
use crate::{Extent, Method, Options, Print};

/// Below this many positions in a row, recursion cannot go deep enough to matter.
const SHALLOW: u64 = 2_000;

impl Plan {
    pub(super) fn add_case(
        &mut self,
        rules: &Rules,
        method: Method,
        evaluator: Evaluator,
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
        let mut builder = ClauseBuilder::new(&mut scope);
        let (given, sum) = if options.sum {
            let read = builder
                .scope
                .declare("parts", Type::list(state_type(rules.axes())));
            (
                vec![read.clone()],
                self.read_sum(rules, method, &mut builder, read),
            )
        } else {
            let axes = declare_fields(builder.scope, rules.axes(), "");
            (
                axes.clone(),
                Sum::Parts(vec![position(rules, method, &mut builder, axes)]),
            )
        };
        let answer = match options.print {
            Print::Winner => is_lost(self.evaluate(rules, evaluator, builder.scope, &sum)),
            Print::Value => self.evaluate(rules, evaluator, builder.scope, &sum),
            Print::Move => {
                let moves = self.moves_to_try(rules, method, evaluator, options, budget)?;
                let def = self.add_winning_move(rules, method, evaluator, &moves, options);
                let mut arguments = match sum {
                    Sum::Parts(mut only) => only.remove(0),
                    Sum::List(parts) => vec![parts],
                };
                if sorts_input(rules) {
                    arguments.extend(given);
                }
                node(ExprKind::Call(def, arguments), Type::Str)
            }
        };
        let body = comprehension(answer, builder.clauses);
        self.case = self.add(
            scope.into_def("case", self.inputs.len(), body),
            Role::Function,
        );
        if let Method::Table(extents) = method {
            self.add_table_filling(rules, extents, evaluator);
        }
        Ok(())
    }

    fn read_sum(
        &mut self,
        rules: &Rules,
        method: Method,
        builder: &mut ClauseBuilder,
        read: Expr,
    ) -> Sum {
        let part = if self.inputs.len() == 1 {
            self.inputs[0].clone()
        } else {
            Shape::tuple(self.inputs.clone())
        };
        self.inputs = vec![Shape::list(part, LONGEST_INPUT)];
        let mut inner = ClauseBuilder::new(builder.scope);
        let axes = declare_fields(inner.scope, rules.axes(), "");
        inner
            .clauses
            .push(Clause::For(pattern(&axes), read.clone()));
        let part = tuple(position(rules, method, &mut inner, axes));
        if inner.clauses.len() == 1 {
            return Sum::List(read);
        }
        let may_fail = inner
            .clauses
            .iter()
            .any(|clause| matches!(clause, Clause::If(_)));
        let parts = comprehension(part, inner.clauses);
        let parts = builder.bind("positions", parts);
        if may_fail {
            builder.require(binary(length(&parts), BinaryOp::Eq, length(&read)));
        }
        Sum::List(parts)
    }

    /// Solves the positions in ascending order before any is asked for, where chains of moves can be long.
    fn add_table_filling(&mut self, rules: &Rules, extents: &[Extent], evaluator: Evaluator) {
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
            || (rules.program().condition.is_none() && self.indexes_what_is_read(evaluator.def))
        {
            return;
        }
        let mut scope = Scope::default();
        let mut builder = ClauseBuilder::new(&mut scope);
        // The rules may have no meaning at the few numbers below a range, as when they divide by one.
        let first = |extent: &Extent| number(extent.least.min(SHALLOW));
        let ranges = extents
            .iter()
            .map(|extent| binary(first(extent), BinaryOp::Range, number(extent.most)));
        let axes = rules
            .axes()
            .iter()
            .zip(ranges)
            .map(|(axis, range)| builder.each(&axis.name, range))
            .collect();
        let opening = Sum::Parts(vec![position(
            rules,
            Method::Table(extents),
            &mut builder,
            axes,
        )]);
        let body = comprehension(
            self.evaluate(rules, evaluator, builder.scope, &opening),
            builder.clauses,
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
}
