//! Calls of defs. A def is expanded in place, unless an automaton is offered for it.

use std::rc::Rc;

use grundy_base::Result;
use grundy_lang::Type;
use grundy_lang::tree::{Def, ExprKind};

use super::{Evaluator, Symbol, Unit, beyond, integers};
use crate::automata::{Formula, Graph, Term};

/// The automata that stand for recursive defs.
#[derive(Default)]
pub struct Recursion {
    pub offers: Vec<Offer>,
    /// The defs for which an offer was taken, whose recurrences are still to be checked.
    pub used: Vec<(Unit, usize)>,
    /// While a def's recurrence is checked, which def it is and its measure.
    caller: Option<(usize, Term)>,
}

/// An automaton that a proof offers for a def. It is trusted only once its recurrence is checked.
#[derive(Clone)]
pub struct Offer {
    pub name: String,
    pub in_rules: bool,
    /// How many numbers it reads: the def's arguments, and then the open params.
    pub arity: usize,
    /// The arguments whose sum every recursive call lowers.
    pub lowers: Vec<usize>,
    pub graph: Graph,
}

impl Offer {
    /// What recursive calls must lower. It is natural wherever the automaton has a value.
    fn measure(&self, arguments: &[Term]) -> Result<Term> {
        self.lowers
            .iter()
            .map(|&at| arguments.get(at).cloned().ok_or_else(beyond))
            .sum()
    }

    fn value(&self, def: &Def, arguments: &[Term]) -> Result<Symbol> {
        let value = self.graph.value(arguments);
        match def.body.expr.ty {
            Type::Int => Ok(value.into()),
            Type::Bool => Ok(value.at_least(1).into()),
            _ => Err(beyond()),
        }
    }
}

/// Whether the def `from` calls the def `to`, directly or not.
fn reaches(defs: &[Def], from: usize, to: usize) -> bool {
    let mut seen = vec![false; defs.len()];
    let mut pending = vec![from];
    while let Some(def) = pending.pop() {
        for expr in defs[def].body.expr.parts() {
            if let ExprKind::Call(callee, _) = expr.kind
                && !seen[callee]
            {
                seen[callee] = true;
                pending.push(callee);
            }
        }
    }
    seen[to]
}

/// Whether a def may call itself.
pub fn is_recursive(defs: &[Def], index: usize) -> bool {
    reaches(defs, index, index)
}

impl Evaluator {
    fn offer_for(&self, def: &Def) -> Option<Offer> {
        let fits = |offer: &&Offer| (&offer.name, offer.in_rules) == (&def.name, def.in_rules);
        self.recursion
            .offers
            .iter()
            .find(fits)
            .filter(|offer| offer.arity == def.arity + self.open_params.len())
            .cloned()
    }

    /// What an automaton reads: these numbers, and then the params that may have any value.
    pub fn with_params(&self, mut arguments: Vec<Term>) -> Vec<Term> {
        arguments.extend(self.open_params.iter().copied().map(Term::variable));
        arguments
    }

    fn expand(&mut self, unit: &Unit, def: &Def, arguments: &[Symbol]) -> Result<Symbol> {
        let mut unit = unit.clone();
        if def.in_rules {
            unit.source = self.rules.source().clone();
        }
        self.body(&unit, &def.body, arguments)
    }

    pub(super) fn call(
        &mut self,
        unit: &Unit,
        index: usize,
        arguments: &[Symbol],
    ) -> Result<Symbol> {
        let def = &unit.defs[index];
        let Some(offer) = self.offer_for(def) else {
            // A recursion can be unrolled only if some constant may end it. The limit on depth stops the others.
            let ends = |argument: &Symbol| argument.constant().is_some();
            if !arguments.iter().any(ends) && is_recursive(&unit.defs, index) {
                return Err(beyond());
            }
            return self.expand(unit, def, arguments);
        };
        let arguments = self.with_params(integers(arguments)?);
        // The recurrence is checked only where the automaton has a value.
        self.beyond_if(!offer.graph.is_defined(&arguments));
        // The automaton may stand for a recursive call only by induction, so the call must lower the measure.
        if let Some((caller, measure)) = self.recursion.caller.clone()
            && reaches(&unit.defs, index, caller)
        {
            self.beyond_if(offer.measure(&arguments)?.at_least(measure));
        }
        let is_this =
            |(known, at): &(Unit, usize)| Rc::ptr_eq(&known.defs, &unit.defs) && *at == index;
        if !self.recursion.used.iter().any(is_this) {
            self.recursion.used.push((unit.clone(), index));
        }
        offer.value(def, &arguments)
    }

    /// Where the automaton for a def has a value, and the def's body gives another.
    pub fn broken_recurrence(&mut self, unit: &Unit, index: usize) -> Result<Formula> {
        let def = &unit.defs[index];
        let offer = self.offer_for(def).ok_or_else(beyond)?;
        let own: Vec<Term> = (0..def.arity)
            .map(|_| Term::variable(self.fresh()))
            .collect();
        let arguments = self.with_params(own.clone());
        let defined = offer.graph.is_defined(&arguments);
        let inputs: Vec<_> = own.into_iter().map(Symbol::Int).collect();
        self.recursion.caller = Some((index, offer.measure(&arguments)?));
        let body = self.within(&[], &defined, |this| this.expand(unit, def, &inputs));
        self.recursion.caller = None;
        Ok(defined & !self.equal(&body?, &offer.value(def, &arguments)?)?)
    }
}
