//! Finds a condition that holds throughout play from the opening positions, so that a proof may ignore other states.

use grundy_base::{Result, unless_failed};
use grundy_lang::{Kind, State, Type};
use grundy_verify::Proof;
use grundy_verify::parts::Session;

use crate::prove::Prover;
use crate::prove::search::FEW_STATES;

impl Prover<'_> {
    /// The simple bounds on the numeric fields that hold in small play.
    fn bounds(&self) -> Result<Vec<String>> {
        let mut states: Vec<State> = Vec::new();
        for rules in self.settings(3) {
            let played = self.neighbourhood(&rules, 40)?;
            states.extend(
                played
                    .into_iter()
                    .flat_map(|(state, parts)| parts.into_iter().chain([state])),
            );
        }
        let fields = self
            .rules
            .program()
            .fields
            .iter()
            .enumerate()
            .filter(|(_, field)| field.kind == Kind::Natural);
        let fields: Vec<(usize, &String)> = fields
            .map(|(at, field)| (at, &field.name))
            .take(6)
            .collect();
        let mut bounds = Vec::new();
        for &(at, name) in &fields {
            let values = || states.iter().filter_map(|state| state.0[at].as_i64());
            bounds.extend(
                (1..=values().min().unwrap_or(0).min(2)).map(|least| format!("{name} >= {least}")),
            );
            bounds.extend(
                values()
                    .max()
                    .filter(|&most| most <= 2)
                    .map(|most| format!("{name} <= {most}")),
            );
            let below = |&&(other, _): &&(usize, &String)| {
                other != at && states.iter().all(|state| state.0[at] <= state.0[other])
            };
            bounds.extend(
                fields
                    .iter()
                    .filter(below)
                    .map(|(_, other)| format!("{name} <= {other}")),
            );
        }
        Ok(bounds)
    }

    /// As many of those bounds as together hold at every opening position and after every move.
    pub(crate) fn scope(&self, proof: &Proof) -> Result<Option<String>> {
        let mut bounds = if self.rules.program().start.is_some() {
            self.bounds()?
        } else {
            Vec::new()
        };
        while !bounds.is_empty() {
            let proof = Proof {
                within: Some(bounds.join(" and ")),
                ..proof.clone()
            };
            let mut session = Session::new(
                self.rules,
                &self.any,
                &proof,
                true,
                &self.budget,
                FEW_STATES / 8,
            )?;
            session.game.read_moves()?;
            let (_, opens, fields) = session.game.opening()?;
            let (steps, mut kept) = (
                [session.game.steps(), vec![(opens, fields)]].concat(),
                Vec::new(),
            );
            for bound in &bounds {
                let mut holds = || {
                    let property =
                        session
                            .game
                            .property(bound, &self.rules.program().fields, Type::Bool)?;
                    for (occurs, fields) in &steps {
                        let broken =
                            occurs & !session.game.ask(&property, occurs, fields)?.truth()?;
                        if !session.solver.is_impossible(&broken)? {
                            return Ok(false);
                        }
                    }
                    Ok(true)
                };
                kept.extend((unless_failed(holds())? == Some(true)).then(|| bound.clone()));
            }
            if kept.len() == bounds.len() {
                return Ok(proof.within);
            }
            bounds = kept;
        }
        Ok(None)
    }
}
