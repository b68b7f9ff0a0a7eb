//! The rules as formulas: one general position, and the moves from it.

#![allow(missing_docs, reason = "only the prover sees these")]

mod moves;
mod params;
mod property;

use std::collections::BTreeMap;
use std::rc::Rc;

use grundy_base::{Budget, Error, Result, msg};
use grundy_lang::tree::{Body, Field};
use grundy_lang::{Kind, Rules, Type};

use crate::automata::{Formula, List, Term, Variable};
use crate::symbolic::{
    Chooser, Evaluator, Offer, Sequence, Stored, Symbol, Unit, ascending, integers,
};

pub use moves::{Branch, Part};
pub use property::Property;

/// Each statement is translated once for each ordering of symmetric fields.
const MOST_SYMMETRIC: usize = 4;

/// A game. Its formulas are about any values of the params that satisfy `allowed`.
pub struct Game {
    pub evaluator: Evaluator,
    unit: Unit,
    /// The params meet their `where`.
    pub allowed: Formula,
    /// The general position.
    pub fields: Vec<Symbol>,
    /// The params are allowed, and the position is legal and within the proof's scope.
    pub position: Formula,
    /// The first ending that applies is a `lose if`.
    pub lost: Formula,
    /// The first ending that applies is a `win if`.
    pub won: Formula,
    /// The moves, where the position is neither lost nor won.
    pub branches: Vec<Branch>,
    pub within: Option<Property>,
    /// Offered as the xor of the values of all positions below a number.
    pub running: Option<Property>,
    /// Some of the moves, for which a chooser makes the choices at all indices of a list.
    pub chosen: Option<Vec<Branch>>,
    pub choosers: Vec<Chooser>,
    /// Whether a value that is an xor over a list is to be proved one item at a time.
    pub by_item: bool,
    /// One variable for each field of each part, so that a claim has the same automaton after every move.
    names: BTreeMap<(usize, usize), Variable>,
}

impl Game {
    /// Translates the rules. If `lenient`, what has no translation is given an unknown value, and errors are ignored.
    pub fn new(
        rules: &Rules,
        any: &[String],
        within: Option<&str>,
        offers: Vec<Offer>,
        lenient: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let mut evaluator = Evaluator::new(rules, budget);
        evaluator.lenient = lenient;
        let program = rules.program();
        if program.symmetric && program.fields.len() > MOST_SYMMETRIC {
            return Err(Error::unreached(msg!(
                "the prover takes at most {limit} symmetric fields",
                limit = MOST_SYMMETRIC
            )));
        }
        let mut game = Self {
            evaluator,
            unit: Unit {
                defs: program.defs.as_slice().into(),
                source: rules.source().clone(),
            },
            allowed: true.into(),
            fields: Vec::new(),
            position: true.into(),
            lost: false.into(),
            won: false.into(),
            branches: Vec::new(),
            within: None,
            running: None,
            chosen: None,
            by_item: false,
            choosers: Vec::new(),
            names: BTreeMap::new(),
        };
        game.read_params(any, budget)?;
        game.evaluator.recursion.offers = offers;
        game.fields = game.general(&program.fields);
        let fields = game.fields.clone();
        let allowed = game.allowed.clone();
        // A symmetric state is kept sorted, so no other order is a position.
        let ascends = if program.symmetric {
            ascending(&integers(&fields)?, 0)
        } else {
            true.into()
        };
        game.position =
            &allowed & ascends & game.assumption(&allowed, program.condition.as_ref(), &fields)?;
        if let Some(text) = within {
            let property = game.property(text, &program.fields, Type::Bool)?;
            let legal = game.position.clone();
            let in_scope = game.ask(&property, &legal, &fields)?.truth()?;
            game.position = legal & in_scope;
            game.within = Some(property);
        }
        Ok(game)
    }

    /// A condition that is assumed. Where it is an error there is nothing to be proved.
    fn assumption(
        &mut self,
        path: &Formula,
        condition: Option<&Body>,
        inputs: &[Symbol],
    ) -> Result<Formula> {
        match condition {
            Some(condition) => self.if_defined(path, condition, inputs)?.truth(),
            None => Ok(true.into()),
        }
    }

    /// The value of a body where it has one. Its errors are dropped, but not the cases that the translation misses.
    fn if_defined(&mut self, path: &Formula, body: &Body, inputs: &[Symbol]) -> Result<Symbol> {
        let before = self.evaluator.faults.len();
        let value = self.evaluator.within(&[], path, |evaluator| {
            evaluator.body(&self.unit, body, inputs)
        });
        let new = self.evaluator.faults.split_off(before);
        self.evaluator
            .faults
            .extend(new.into_iter().filter(|fault| !fault.real));
        value
    }

    /// Any values of these kinds. A list that must ascend is taken to be any list, which loses nothing true.
    fn general(&mut self, fields: &[Field]) -> Vec<Symbol> {
        let mut symbols = Vec::new();
        for field in fields {
            let name = self.evaluator.fresh();
            if field.kind == Kind::Natural {
                symbols.push(Term::variable(name).into());
                continue;
            }
            let list = List {
                name,
                positive: field.kind == Kind::Heaps,
            };
            self.evaluator.lists.push(list);
            let stored = Rc::new(Sequence::Stored(Stored {
                list,
                edits: Vec::new(),
                removed: Vec::new(),
                ascends: !matches!(field.kind, Kind::List | Kind::String),
            }));
            symbols.push(match field.kind {
                Kind::String => Symbol::Text(stored),
                _ => Symbol::List(stored),
            });
        }
        symbols
    }

    /// The position is neither lost nor won outright.
    pub fn playing(&self) -> Formula {
        &self.position & !&self.lost & !&self.won
    }
}
