//! Counts the losing positions in a box that is far too large to visit.

mod period;

use grundy_base::{Budget, Result};
use grundy_lang::build::{Defs, Scope, binary, binding, number};
use grundy_lang::interval::Interval;
use grundy_lang::tree::{BinaryOp, Clause, Expr};
use grundy_lang::{Int, Kind, Rules, Type, Value};

use crate::apply::Claim;
use crate::apply::blur::Blur;
use crate::apply::estimate::Estimator;
use crate::apply::game::{Steps, declare_fields};
use crate::apply::search::halves;

/// The work that halving may take.
const EFFORT: u64 = 1 << 26;

/// How many positions are lost, by a formula over the axes, given the least and the greatest value of each.
///
/// Values that are outside the game are not counted. `None` means that the formula has no shape that helps.
pub fn count(
    rules: &Rules,
    claim: &Claim,
    ranges: &[(Int, Int)],
    budget: &Budget,
) -> Result<Option<Int>> {
    let side =
        |(from, to): &(Int, Int)| Interval::new(Interval::of(from).lo.max(0), Interval::of(to).hi);
    let whole: Vec<_> = ranges.iter().map(side).collect();
    let axes = rules.axes();
    if axes.len() != whole.len()
        || axes.iter().any(|axis| axis.kind != Kind::Natural)
        || !whole.iter().all(|side| side.is_bounded())
    {
        return Ok(None);
    }
    if whole.iter().any(|side| side.is_empty()) {
        return Ok(Some(Int::ZERO));
    }
    let (mut defs, mut scope) = (Defs::of(rules), Scope::default());
    let lost = is_lost(rules, claim, &mut defs, &mut scope);
    let mut counter = Counter {
        estimator: Estimator::new(rules, &defs, budget),
        lost: &lost,
        size: scope.locals.len(),
    };
    let boxes = counter.folded(&whole)?;
    counter.count(boxes, EFFORT)
}

/// Whether the axes, which become the first variables of `scope`, give a position of the game that is lost.
fn is_lost(rules: &Rules, claim: &Claim, defs: &mut Defs, scope: &mut Scope) -> Expr {
    let (program, judge) = (
        rules.program(),
        defs.link("judge", &claim.formula, rules.axes().len()),
    );
    let mut steps = Steps::new(scope);
    let axes = declare_fields(steps.scope, rules.axes(), "");
    let axes = steps.arrange(
        rules.axes(),
        program.symmetric && program.start.is_none(),
        axes,
    );
    steps.require_body(
        program
            .start
            .as_ref()
            .map_or(&program.condition, |start| &start.condition)
            .as_ref(),
        &axes,
    );
    if let Some(start) = &program.start {
        let state = steps.scope.inline(&start.state, &axes);
        steps.state(program, state);
    }
    let verdict = steps.scope.inline(&defs.0[judge].body, &axes);
    let lost = if verdict.ty == Type::Int {
        binary(verdict, BinaryOp::Eq, number(0))
    } else {
        verdict
    };
    steps
        .clauses
        .into_iter()
        .rev()
        .fold(lost, |rest, clause| match clause {
            Clause::Let(pattern, value) | Clause::For(pattern, value) => {
                binding(pattern, value, rest)
            }
            Clause::If(condition) => binary(condition, BinaryOp::And, rest),
        })
}

/// A box, and how many boxes like it are to be counted.
type Weighted = (Vec<Interval>, Int);

struct Counter<'a> {
    estimator: Estimator<'a>,
    lost: &'a Expr,
    /// How many variables `lost` has.
    size: usize,
}

impl Counter<'_> {
    fn variables(&self, sides: &[Interval]) -> Vec<Blur> {
        let mut locals: Vec<_> = sides.iter().copied().map(Blur::Number).collect();
        locals.resize(self.size, Blur::Unknown);
        locals
    }

    /// Boxes with the same count as `whole`, in which each axis runs through at most one period.
    fn folded(&mut self, whole: &[Interval]) -> Result<Vec<Weighted>> {
        let mut boxes = vec![(Vec::new(), Int::ONE)];
        for (axis, &side) in whole.iter().enumerate() {
            let variables = self.variables(whole);
            let pieces =
                match period::period(&mut self.estimator, self.lost, axis, whole.len(), variables)?
                {
                    Some((from, period))
                        if boxes.len() < 1 << 12 && (side.hi - from.max(side.lo)) / 2 >= period =>
                    {
                        let from = from.max(side.lo);
                        let (times, rest) =
                            ((side.hi - from + 1) / period, (side.hi - from + 1) % period);
                        vec![
                            (side.lo, from, 1),
                            (from, from + rest, times + 1),
                            (from + rest, from + period, times),
                        ]
                    }
                    _ => vec![(side.lo, side.hi + 1, 1)],
                };
            let longer = |(sides, weight): &Weighted, &(from, end, times): &(i128, i128, i128)| {
                (from < end).then(|| {
                    (
                        [&sides[..], &[Interval::new(from, end - 1)]].concat(),
                        weight * &times.into(),
                    )
                })
            };
            boxes = boxes
                .iter()
                .flat_map(|shorter| {
                    pieces
                        .iter()
                        .filter_map(move |piece| longer(shorter, piece))
                })
                .collect();
        }
        Ok(boxes)
    }

    /// Halves the boxes until the formula is the same throughout each; `None` if that takes more than `effort`.
    fn count(&mut self, mut pending: Vec<Weighted>, effort: u64) -> Result<Option<Int>> {
        let (mut total, limit) = (Int::ZERO, self.estimator.work() + effort);
        while let Some((sides, weight)) = pending.pop() {
            let widest = (0..sides.len())
                .filter(|&at| sides[at].lo < sides[at].hi)
                .max_by_key(|&at| sides[at].hi - sides[at].lo);
            let verdict = match widest {
                _ if self.estimator.work() > limit => return Ok(None),
                Some(_) => self
                    .estimator
                    .estimate(self.lost, &mut self.variables(&sides))?,
                None => {
                    let mut locals: Vec<_> =
                        sides.iter().map(|side| Value::from(side.lo)).collect();
                    locals.resize(self.size, Value::Bool(false));
                    let Some(verdict) = self.estimator.exact.eval(self.lost, &locals)? else {
                        return Ok(None);
                    };
                    Blur::of(&verdict)
                }
            };
            match (verdict.may_be(true), verdict.may_be(false), widest) {
                (true, true, Some(at)) => {
                    pending.extend(halves(sides[at]).map(|half| {
                        (
                            [&sides[..at], &[half], &sides[at + 1..]].concat(),
                            weight.clone(),
                        )
                    }));
                }
                (true, ..) => {
                    total = &total
                        + &sides
                            .iter()
                            .fold(weight, |all, side| &all * &(side.hi - side.lo + 1).into())
                }
                _ => {}
            }
        }
        Ok(Some(total))
    }
}
