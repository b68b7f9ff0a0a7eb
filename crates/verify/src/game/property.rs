//! What a proof says of a position, and its value at given fields.

use std::rc::Rc;

use grundy_base::{Result, Source};
use grundy_lang::tree::{Body, Field};
use grundy_lang::{Kind, Type};

use super::Game;
use crate::About;
use crate::automata::{Formula, Function, Graph, Term};
use crate::symbolic::{Chooser, Symbol, Unit, beyond, integers};

/// Something that can be asked of a position.
#[derive(Clone)]
pub enum Property {
    Formula(Unit, Rc<Body>),
    Automaton(About, Graph),
    /// The first values of a heap game, which go on with this period and saltus.
    Periodic {
        values: Rc<[u64]>,
        period: usize,
        saltus: u64,
    },
}

impl Game {
    /// Reads a formula over some fields.
    pub fn property(&self, text: &str, inputs: &[Field], ty: Type) -> Result<Property> {
        let formula = grundy_lang::Formula::over(
            &self.evaluator.rules,
            inputs,
            Source::new("formula", text),
            Some(ty),
        )?;
        Ok(Property::Formula(
            Unit {
                defs: formula.defs.into(),
                source: formula.source,
            },
            formula.body.into(),
        ))
    }

    /// Reads a formula over the fields, `index` and `item` as a way to choose at each index of a list.
    pub fn chooser(&self, text: &str) -> Result<Chooser> {
        let fields = &self.evaluator.rules.program().fields;
        let own = ["index", "item"].map(|name| Field {
            name: name.into(),
            kind: Kind::Natural,
        });
        let Property::Formula(unit, body) =
            self.property(text, &[&fields[..], &own[..]].concat(), Type::Int)?
        else {
            return Err(beyond());
        };
        Ok(Chooser {
            unit,
            body,
            fields: fields.len(),
        })
    }

    /// The property of a position, which matters only where `path` holds.
    pub fn ask(
        &mut self,
        property: &Property,
        path: &Formula,
        fields: &[Symbol],
    ) -> Result<Symbol> {
        // Only the rules may be over-approximated. A rank or a claim with an unknown value would say nothing.
        let lenient = std::mem::replace(&mut self.evaluator.lenient, false);
        let answer = self
            .evaluator
            .within(&[], path, |evaluator| match property {
                Property::Formula(unit, body) => evaluator.body(unit, body, fields),
                Property::Automaton(about, graph) => {
                    let value = graph.value(&evaluator.with_params(integers(fields)?));
                    Ok(if *about == About::P {
                        value.at_least(1).into()
                    } else {
                        value.into()
                    })
                }
                Property::Periodic {
                    values,
                    period,
                    saltus,
                } => Ok(periodic_value(values, *period, *saltus, &fields[0].int()?).into()),
            });
        self.evaluator.lenient = lenient;
        answer
    }
}

/// The value of heap `n`, when `values` ends with one whole period.
fn periodic_value(values: &Rc<[u64]>, period: usize, saltus: u64, n: &Term) -> Term {
    let start = values.len() - period;
    let lookup = |items: Vec<u64>, index: Term| Function::Table(items.into()).of(vec![index]);
    let past = (n - start).clip();
    // Turned so that n modulo the period is the index.
    let mut cycle = values[start..].to_vec();
    cycle.rotate_right(start % period);
    let periodic =
        lookup(cycle, n.remainder(&period.into())) + past.quotient(&period.into()) * saltus;
    Term::choice(
        &n.below(start),
        lookup(values[..start].to_vec(), n.clone()),
        periodic,
    )
}
