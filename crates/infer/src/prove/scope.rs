//! Finds a condition that holds throughout play from the opening positions, so that a proof may ignore other states.

use grundy_base::{Result, unless_failed};
use grundy_lang::build::{binary, chain, number};
use grundy_lang::tree::BinaryOp::{And, Ge, Le};
use grundy_lang::tree::Expr;
use grundy_lang::{Formula, State, Type};
use grundy_verify::automata;
use grundy_verify::parts::{Property, Session, Symbol};

use crate::prove::Prover;
use crate::prove::plan::Plan;
use crate::prove::search::FEW_STATES;
use crate::prove::terms::Terms;

/// A bound by a constant is believed only if that is at most this. A larger one may just be where small play ends.
const SMALL: i64 = 2;

impl Prover<'_> {
    /// As many simple bounds as together hold at every opening position and after every move.
    ///
    /// Those that fail are dropped, and the rest are tried again without their help.
    pub(crate) fn scope(&self, outline: &Plan) -> Result<Option<Formula>> {
        if self.rules.program().start.is_none() {
            return Ok(None);
        }
        let terms = Terms::new(self.rules);
        let mut bounds = self.bounds(&terms)?;
        while let Some(all) = chain(And, bounds.clone()) {
            let plan = Plan {
                within: Some(terms.formula(all)?),
                ..outline.clone()
            };
            let mut session = self.lenient_session(&plan, FEW_STATES / 8)?;
            session.game.read_moves()?;
            let (_, opens, fields) = session.game.opening()?;
            let mut arrivals = session.game.steps();
            arrivals.push((opens, fields));
            let mut kept = Vec::new();
            for bound in &bounds {
                let property = Property::from(&terms.formula(bound.clone())?);
                if unless_failed(holds_at(&mut session, &property, &arrivals))? == Some(true) {
                    kept.push(bound.clone());
                }
            }
            if kept.len() == bounds.len() {
                return Ok(plan.within);
            }
            bounds = kept;
        }
        Ok(None)
    }

    /// The simple bounds on the numeric fields that hold in small play.
    fn bounds(&self, terms: &Terms) -> Result<Vec<Expr>> {
        let mut states: Vec<State> = Vec::new();
        for rules in self.settings(3) {
            for (state, parts) in self.neighbourhood(&rules, 40)? {
                states.push(state);
                states.extend(parts);
            }
        }
        let fields = terms.inputs.iter().enumerate();
        let fields: Vec<_> = fields
            .filter(|(_, field)| field.ty == Type::Int)
            .take(6)
            .collect();
        let mut bounds = Vec::new();
        for &(at, field) in &fields {
            let values = || states.iter().filter_map(|state| state.0[at].as_i64());
            for least in 1..=values().min().unwrap_or(0).min(SMALL) {
                bounds.push(binary(field.clone(), Ge, number(least)));
            }
            if let Some(most @ ..=SMALL) = values().max() {
                bounds.push(binary(field.clone(), Le, number(most)));
            }
            for &(other_at, other) in &fields {
                if other_at != at && states.iter().all(|state| state.0[at] <= state.0[other_at]) {
                    bounds.push(binary(field.clone(), Le, other.clone()));
                }
            }
        }
        Ok(bounds)
    }
}

/// Whether a condition holds of each state that play may arrive at: when it does so, and with which fields.
fn holds_at(
    session: &mut Session,
    condition: &Property,
    arrivals: &[(automata::Formula, Vec<Symbol>)],
) -> Result<bool> {
    for (occurs, fields) in arrivals {
        let broken = occurs & !session.game.ask(condition, occurs, fields)?.truth()?;
        if !session.solver.is_impossible(&broken)? {
            return Ok(false);
        }
    }
    Ok(true)
}
