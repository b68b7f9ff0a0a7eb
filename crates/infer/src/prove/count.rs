//! Counts the positions at which a formula holds, without visiting them.

use grundy_base::{Result, unless_failed};
use grundy_lang::choices::permutations;
use grundy_lang::{Formula, Int};
use grundy_verify::automata;
use grundy_verify::parts::{Property, on_large_stack};

use crate::prove::Prover;
use crate::prove::plan::Plan;
use crate::prove::search::FEW_STATES;

impl Prover<'_> {
    /// How many values of the axes, each within its range, give a position of the game at which `condition` is true.
    ///
    /// The orderings of a `symmetric` position count apart. `None` means that automata cannot give the exact number.
    pub fn count(&self, condition: &Formula, ranges: &[(Int, Int)]) -> Result<Option<Int>> {
        if !self.any.is_empty() || ranges.len() != self.rules.axes().len() {
            return Ok(None);
        }
        on_large_stack(|| {
            let Some(needs) = unless_failed(self.needs(Some(condition), None))? else {
                return Ok(None);
            };
            for numeration in needs.numerations {
                let plan = Plan::with_defs(numeration, self.def_tables(&[condition], numeration)?);
                if let Some(Some(count)) = unless_failed(self.count_in(&plan, condition, ranges))? {
                    return Ok(Some(count));
                }
            }
            Ok(None)
        })
    }

    fn count_in(
        &self,
        plan: &Plan,
        condition: &Formula,
        ranges: &[(Int, Int)],
    ) -> Result<Option<Int>> {
        let mut session = self.session(plan, 8 * FEW_STATES)?;
        let (axes, opens, _) = session.game.opening()?;
        let mut holds = &opens
            & session
                .game
                .ask(&Property::from(condition), &opens, &axes)?
                .truth()?;
        let axes = axes
            .iter()
            .map(|axis| axis.int())
            .collect::<Result<Vec<_>>>()?;
        if self.rules.program().symmetric && self.rules.program().start.is_none() {
            let variables = || axes.iter().filter_map(|axis| axis.as_variable());
            let ordered =
                |order: Vec<_>| holds.substitute(&variables().zip(order).collect::<Vec<_>>());
            holds = automata::Formula::any(permutations(&axes).into_iter().map(ordered));
        }
        let inside = axes
            .iter()
            .zip(ranges)
            .map(|(axis, (low, high))| axis.at_least(&*low.big()) & axis.at_most(&*high.big()));
        let wanted = holds & automata::Formula::all(inside);
        if !session.solver.is_exact(&wanted) || session.first_open(&[])?.is_some() {
            return Ok(None);
        }
        let digits = ranges
            .iter()
            .map(|(_, high)| plan.theory.numeration.digits(&high.big()).len())
            .max()
            .unwrap_or(0);
        Ok(Some(session.solver.solve(&wanted)?.count(digits).into()))
    }
}
