//! A proof while it is searched for. Its formulas are trees, and become text only for the certificate.

use grundy_lang::{Formula, Type};
use grundy_verify::automata::{Machine, Numeration, Theory};
use grundy_verify::{About, DefTable, Period, Proof};

/// What a formula tells.
pub(crate) fn about(formula: &Formula) -> About {
    if *formula.ty() == Type::Bool {
        About::P
    } else {
        About::Sg
    }
}

/// A statement about every state.
#[derive(Clone)]
pub(crate) enum Invariant {
    /// A formula over the fields.
    Formula(Formula),
    Automaton(About, Machine),
    Period(Period),
}

impl Invariant {
    /// The invariant as a certificate states it.
    pub fn hint(&self) -> grundy_verify::Invariant {
        match self {
            Self::Formula(formula) => grundy_verify::Invariant::Formula {
                about: about(formula),
                text: formula.to_string(),
            },
            Self::Automaton(about, machine) => grundy_verify::Invariant::Automaton {
                about: *about,
                machine: machine.clone(),
            },
            Self::Period(period) => grundy_verify::Invariant::Period(period.clone()),
        }
    }
}

/// The hints of a proof. Each means what its namesake in [`Proof`] does.
#[derive(Clone, Default)]
pub(crate) struct Plan {
    pub theory: Theory,
    pub rank: Vec<Formula>,
    pub within: Option<Formula>,
    pub invariant: Option<Invariant>,
    pub defs: Vec<DefTable>,
    pub by_item: bool,
    pub running: Option<Machine>,
    pub choices: Vec<Formula>,
}

impl Plan {
    pub fn in_theory(theory: Theory) -> Self {
        Self {
            theory,
            ..Self::default()
        }
    }

    /// The plainest theory of a numeration, with automata for recursive defs.
    pub fn with_defs(numeration: Numeration, defs: Vec<DefTable>) -> Self {
        let theory = Theory {
            numeration,
            ..Theory::default()
        };
        Self {
            defs,
            ..Self::in_theory(theory)
        }
    }

    /// The invariant, if it is a formula.
    pub fn formula(&self) -> Option<&Formula> {
        match &self.invariant {
            Some(Invariant::Formula(formula)) => Some(formula),
            _ => None,
        }
    }

    /// The hints as a certificate states them.
    pub fn hints(&self) -> Proof {
        Proof {
            theory: self.theory.clone(),
            rank: self.rank.iter().map(Formula::to_string).collect(),
            within: self.within.as_ref().map(Formula::to_string),
            invariant: self.invariant.as_ref().map(Invariant::hint),
            defs: self.defs.clone(),
            by_item: self.by_item,
            running: self.running.clone(),
            choices: self.choices.iter().map(Formula::to_string).collect(),
        }
    }
}
