//! Evaluates rules and formulas at variables instead of numbers. It mirrors the interpreter, errors included.

#![allow(missing_docs, reason = "only the prover sees these")]

mod calls;
mod clauses;
mod expr;
mod families;
mod folds;
mod numbers;
mod pointwise;
mod sequences;
mod value;

use std::rc::Rc;
use std::sync::Arc;

use grundy_base::{Budget, Error, Result, Source, msg};
use grundy_lang::tree::{Body, Def, Local};
use grundy_lang::{Rules, Type};

use crate::automata::{Formula, Function, List, Term, Variable};

pub use calls::{Offer, Recursion, is_recursive};
pub use numbers::ascending;
pub use pointwise::Chooser;
pub use sequences::sorted;
pub use value::{Family, Sequence, Stored, Symbol, integers};

/// The error for an expression that has no translation.
pub fn beyond() -> Error {
    Error::unreached(msg!("this is beyond the arithmetic that the prover knows"))
}

/// A case in which the value found for an expression is not to be relied on.
#[derive(Clone, Debug)]
pub struct Fault {
    /// Where the expression is evaluated.
    pub path: Formula,
    pub condition: Formula,
    /// Whether the interpreter reports an error there. Otherwise only the translation fails.
    pub real: bool,
}

/// The defs that some expressions call, and the text in which they stand.
#[derive(Clone)]
pub struct Unit {
    pub defs: Rc<[Def]>,
    pub source: Arc<Source>,
}

/// The variables of a body in progress.
pub struct Frame {
    pub locals: Vec<Symbol>,
    unit: Unit,
}

impl Frame {
    pub fn new(unit: &Unit, locals: &[Local], inputs: &[Symbol]) -> Self {
        let mut values = inputs.to_vec();
        values.resize(locals.len(), Symbol::Tuple(Vec::new()));
        Self {
            locals: values,
            unit: unit.clone(),
        }
    }
}

/// Translates expressions, and collects the cases in which it must not be believed.
pub struct Evaluator {
    pub rules: Rules,
    budget: Budget,
    pub params: Vec<Symbol>,
    /// The variables that stand for the params which may have any value.
    pub open_params: Vec<Variable>,
    /// The lists of the position.
    pub lists: Vec<List>,
    pub faults: Vec<Fault>,
    /// Whether an expression without a translation is given an unknown value, although it might be an error.
    pub lenient: bool,
    pub recursion: Recursion,
    /// What a move that chooses at every index of a list chooses there, if not anything.
    pub chooser: Option<Chooser>,
    /// The conditions under which the present expression is evaluated.
    path: Vec<Formula>,
    /// The variables of the loops in progress.
    bound: Vec<Variable>,
    index_loops: Vec<clauses::IndexLoop>,
    names: u32,
    steps: u32,
    depth: u32,
}

impl Evaluator {
    pub fn new(rules: &Rules, budget: &Budget) -> Self {
        Self {
            rules: rules.clone(),
            budget: budget.clone(),
            params: Vec::new(),
            open_params: Vec::new(),
            lists: Vec::new(),
            faults: Vec::new(),
            lenient: false,
            recursion: Recursion::default(),
            chooser: None,
            path: Vec::new(),
            bound: Vec::new(),
            index_loops: Vec::new(),
            names: 0,
            steps: 0,
            depth: 0,
        }
    }

    /// A variable that has not been used. Later ones have larger names.
    pub fn fresh(&mut self) -> Variable {
        self.names += 1;
        self.names
    }

    pub fn body(&mut self, unit: &Unit, body: &Body, inputs: &[Symbol]) -> Result<Symbol> {
        self.eval(&body.expr, &mut Frame::new(unit, &body.locals, inputs))
    }

    /// Does `work` for the values of `variables` that satisfy `condition`.
    pub fn within<T>(
        &mut self,
        variables: &[Variable],
        condition: &Formula,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let bound = self.bound.len();
        self.bound.extend(variables);
        self.path.push(condition.clone());
        let result = work(self);
        self.path.pop();
        self.bound.truncate(bound);
        result
    }

    /// Records a case that must be shown impossible. An error only ends play, so termination alone may ignore it.
    pub fn fault(&mut self, condition: Formula, real: bool) {
        if condition.as_constant() != Some(false) && !(real && self.lenient) {
            self.faults.push(Fault {
                path: Formula::all(self.path.iter().cloned()),
                condition,
                real,
            });
        }
    }

    /// The interpreter reports an error where `condition` holds.
    fn error_if(&mut self, condition: Formula) {
        self.fault(condition, true);
    }

    /// The translation is wrong where `condition` holds, so that must be shown not to happen.
    fn beyond_if(&mut self, condition: Formula) {
        self.fault(condition, false);
    }

    /// Counts steps, so that unrolled loops and expanded defs stay within bounds.
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps = self
            .steps
            .saturating_add(u32::try_from(steps).unwrap_or(u32::MAX));
        if self.steps > 4_000_000 {
            return Err(Error::unreached(msg!(
                "the rules or the formula have too many cases for the prover"
            )));
        }
        self.budget.check()
    }

    /// A natural that may be anything, and another for each turn of the loops in progress.
    pub fn unknown_natural(&mut self) -> Term {
        let turn = self.bound.iter().copied().map(Term::variable).collect();
        Function::Unknown(self.fresh()).of(turn)
    }

    /// A value of which only the type is known.
    fn unknown(&mut self, ty: &Type) -> Symbol {
        let mut any_list = |item| {
            Rc::new(Sequence::Unknown {
                length: self.unknown_natural(),
                sum: None,
                item,
            })
        };
        match ty {
            Type::List(item) => Symbol::List(any_list((**item).clone())),
            Type::Str => Symbol::Text(any_list(Type::Int)),
            Type::Bool => self.unknown_natural().equals(0).into(),
            Type::Tuple(members) => {
                Symbol::Tuple(members.iter().map(|member| self.unknown(member)).collect())
            }
            Type::Int | Type::Unknown(_) => {
                (self.unknown_natural() - self.unknown_natural()).into()
            }
        }
    }
}
