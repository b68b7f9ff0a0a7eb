//! A function that an automaton computes, as a term.

use super::{Formula, Function, Relation, Term};
use crate::automata::Numeration;

/// An automaton that is known to have at most one value for each input.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Graph {
    pub(crate) numeration: Numeration,
    /// The arguments and then the value, which is 0 outside the domain.
    pub(crate) total: Relation,
    /// The arguments, and then 1 inside the domain and 0 outside.
    pub(crate) domain: Relation,
}

impl Graph {
    /// The value, and 0 where there is none.
    pub fn value(&self, arguments: &[Term]) -> Term {
        Term::raw(Function::Graph(self.clone()), arguments.to_vec())
    }

    /// Whether the arguments are natural and the function has a value there.
    pub fn is_defined(&self, arguments: &[Term]) -> Formula {
        let natural = Formula::all(arguments.iter().map(|argument| argument.at_least(0)));
        natural
            & Self {
                total: self.domain.clone(),
                ..self.clone()
            }
            .value(arguments)
            .at_least(1)
    }
}
