//! Counts the positions at which a formula holds, without visiting them.

use grundy_base::{Result, unless_failed};
use grundy_lang::{Int, Type};
use grundy_verify::Proof;
use grundy_verify::automata::Formula;
use grundy_verify::parts::{Session, on_large_stack};

use crate::prove::Prover;
use crate::prove::search::FEW_STATES;

impl Prover<'_> {
    /// How many values of the axes, each within its range, give a position of the game at which `formula` is true.
    ///
    /// The orderings of a `symmetric` position count apart. `None` means that automata cannot give the exact number.
    pub fn count(&self, formula: &str, ranges: &[(Int, Int)]) -> Result<Option<Int>> {
        on_large_stack(|| {
            let parsed = grundy_lang::Formula::from_text(self.rules, formula, Type::Bool)?;
            let Some(needs) =
                unless_failed(self.needs(Some(&parsed), None))?.filter(|_| self.any.is_empty())
            else {
                return Ok(None);
            };
            for &numeration in &needs.numerations {
                let mut proof = Proof {
                    defs: self.def_tables(&[&parsed], numeration)?,
                    ..Proof::default()
                };
                proof.theory.numeration = numeration;
                if let Some(count) =
                    unless_failed(self.count_in(&proof, formula, ranges))?.flatten()
                {
                    return Ok(Some(count));
                }
            }
            Ok(None)
        })
    }

    fn count_in(&self, proof: &Proof, formula: &str, ranges: &[(Int, Int)]) -> Result<Option<Int>> {
        let mut session =
            Session::new(self.rules, &[], proof, false, &self.budget, 8 * FEW_STATES)?;
        let (axes, opens, _) = session.game.opening()?;
        let claim = session
            .game
            .property(formula, self.rules.axes(), Type::Bool)?;
        let mut holds = &opens & session.game.ask(&claim, &opens, &axes)?.truth()?;
        let axes = axes
            .iter()
            .map(|axis| axis.int())
            .collect::<Result<Vec<_>>>()?;
        let variables: Vec<_> = axes.iter().filter_map(|axis| axis.as_variable()).collect();
        if self.rules.program().symmetric && self.rules.program().start.is_none() {
            let ordered = |order: Vec<_>| {
                holds.substitute(&variables.iter().copied().zip(order).collect::<Vec<_>>())
            };
            holds = Formula::any(
                grundy_verify::parts::orderings(&axes)
                    .into_iter()
                    .map(ordered),
            );
        }
        let inside = axes
            .iter()
            .zip(ranges)
            .map(|(axis, (low, high))| axis.at_least(&*low.big()) & axis.at_most(&*high.big()));
        let wanted = holds & Formula::all(inside);
        if ranges.len() != axes.len()
            || !session.solver.is_exact(&wanted)
            || session.first_open(&[])?.is_some()
        {
            return Ok(None);
        }
        let digits = ranges
            .iter()
            .map(|(_, high)| proof.theory.numeration.digits(&high.big()).len())
            .max()
            .unwrap_or(0);
        Ok(Some(session.solver.solve(&wanted)?.count(digits).into()))
    }
}
