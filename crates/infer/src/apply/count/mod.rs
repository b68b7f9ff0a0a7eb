//! Counts the losing positions in a box that is far too large to visit.

mod period;

use grundy_base::{Budget, Result};
use grundy_lang::build::{Defs, Scope, binary, binding, number};
use grundy_lang::interval::Interval;
use grundy_lang::tree::{BinaryOp, Clause, Expr};
use grundy_lang::{Int, Kind, Rules, Type, Value};

use crate::apply::Claim;
use crate::apply::bounds::{Bounds, halves};
use crate::apply::estimate::Estimator;
use crate::apply::game::{ClauseBuilder, declare_fields};

/// The work that halving may take.
const EFFORT: u64 = 850_000_000;
/// Past this many boxes, no further axis is cut into periods.
const MOST_BOXES: usize = 1 << 12;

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
    counter.count(boxes)
}

/// Whether the axes, which become the first variables of `scope`, give a position of the game that is lost.
fn is_lost(rules: &Rules, claim: &Claim, defs: &mut Defs, scope: &mut Scope) -> Expr {
    let program = rules.program();
    let formula = defs.link("formula", &claim.formula, rules.axes().len());
    let mut builder = ClauseBuilder::new(scope);
    let axes = declare_fields(builder.scope, rules.axes(), "");
    let axes = builder.arrange(
        rules.axes(),
        program.symmetric && program.start.is_none(),
        axes,
    );
    if let Some(start) = &program.start {
        builder.require_body(start.condition.as_ref(), &axes);
        let state = builder.scope.inline(&start.state, &axes);
        builder.state(program, state);
    } else {
        builder.require_body(program.condition.as_ref(), &axes);
    }
    let verdict = builder.scope.inline(&defs.0[formula].body, &axes);
    let mut lost = if verdict.ty == Type::Int {
        binary(verdict, BinaryOp::Eq, number(0))
    } else {
        verdict
    };
    // None of the clauses is a `for`.
    for clause in builder.clauses.into_iter().rev() {
        lost = match clause {
            Clause::Let(pattern, value) | Clause::For(pattern, value) => {
                binding(pattern, value, lost)
            }
            Clause::If(condition) => binary(condition, BinaryOp::And, lost),
        };
    }
    lost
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
    fn variables(&self, sides: &[Interval]) -> Vec<Bounds> {
        let mut locals: Vec<_> = sides.iter().copied().map(Bounds::Number).collect();
        locals.resize(self.size, Bounds::Unknown);
        locals
    }

    /// Boxes with the same count as `whole`, in which each axis runs through at most one period.
    fn folded(&mut self, whole: &[Interval]) -> Result<Vec<Weighted>> {
        let mut boxes: Vec<Weighted> = vec![(Vec::new(), Int::ONE)];
        for (axis, &side) in whole.iter().enumerate() {
            let variables = self.variables(whole);
            let period =
                period::period(&mut self.estimator, self.lost, axis, whole.len(), variables)?;
            // Each piece is a start, an end that is left out, and how often it occurs.
            let mut pieces = vec![(side.lo, side.hi + 1, 1)];
            if let Some((from, period)) = period
                && let from = from.max(side.lo)
                && boxes.len() < MOST_BOXES
                && (side.hi - from) / 2 >= period
            {
                let len = side.hi - from + 1;
                let (times, rest) = (len / period, len % period);
                pieces = vec![
                    (side.lo, from, 1),
                    (from, from + rest, times + 1),
                    (from + rest, from + period, times),
                ];
                pieces.retain(|(from, end, _)| from < end);
            }
            for (sides, weight) in std::mem::take(&mut boxes) {
                for &(from, end, times) in &pieces {
                    let sides = [&sides[..], &[Interval::new(from, end - 1)]].concat();
                    boxes.push((sides, &weight * &times.into()));
                }
            }
        }
        Ok(boxes)
    }

    /// Halves the boxes until the formula is the same throughout each; `None` if that takes too much work.
    fn count(&mut self, mut pending: Vec<Weighted>) -> Result<Option<Int>> {
        let mut total = Int::ZERO;
        self.estimator.meter.allow(EFFORT);
        while let Some((mut sides, weight)) = pending.pop() {
            if self.estimator.is_spent()? {
                return Ok(None);
            }
            let widest = (0..sides.len())
                .filter(|&at| sides[at].lo < sides[at].hi)
                .max_by_key(|&at| sides[at].hi - sides[at].lo);
            let is_lost = if widest.is_some() {
                self.estimator
                    .estimate(self.lost, &mut self.variables(&sides))?
            } else {
                let mut locals: Vec<_> = sides.iter().map(|side| Value::from(side.lo)).collect();
                locals.resize(self.size, Value::Bool(false));
                match self.estimator.exactly(self.lost, &locals)? {
                    Some(is_lost) => Bounds::of(&is_lost),
                    None => return Ok(None),
                }
            };
            if !is_lost.may_be(true) {
                continue;
            }
            if is_lost.may_be(false)
                && let Some(at) = widest
            {
                for half in halves(sides[at]) {
                    sides[at] = half;
                    pending.push((sides.clone(), weight.clone()));
                }
            } else {
                let lengths = sides.iter().map(|side| Int::from(side.hi - side.lo + 1));
                total = &total + &lengths.fold(weight, |volume, len| &volume * &len);
            }
        }
        Ok(Some(total))
    }
}
