//! Terms and formulas of arithmetic. Their constructors simplify, and keep the meaning exactly.

mod arithmetic;
mod compare;
mod fold;
mod formula;
mod function;
mod graph;
mod meaning;
mod propagate;
mod term;

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

pub use fold::{Combine, Fold, List};
pub use formula::Formula;
pub(crate) use formula::{Kind, Relation, Test};
pub use function::{Bitwise, Function, Set};
pub(crate) use function::{Reduce, prime_divisors};
pub use graph::Graph;
pub use meaning::Point;
pub use term::Term;
pub(crate) use term::{Atom, Op};

/// Names a natural number. Those from 2³¹ up are the library's own.
pub type Variable = u32;

/// What a node knows about everything below it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extent {
    /// The free variables, ascending.
    pub variables: Vec<Variable>,
    /// The nodes, counted as in a tree.
    pub size: u32,
    pub depth: u32,
}

impl Extent {
    fn over<'a>(parts: impl IntoIterator<Item = &'a Extent>) -> Self {
        let mut whole = Self {
            variables: Vec::new(),
            size: 1,
            depth: 1,
        };
        for part in parts {
            whole.variables.extend(&part.variables);
            whole.size = whole.size.saturating_add(part.size);
            whole.depth = whole.depth.max(part.depth + 1);
        }
        whole.variables.sort_unstable();
        whole.variables.dedup();
        whole
    }
}

/// A node that is cheap to copy, hash and compare.
#[derive(Debug)]
pub(crate) struct Shared<T>(Rc<(u64, T, Extent)>);

impl<T: Hash> Shared<T> {
    pub fn new(value: T, extent: Extent) -> Self {
        Self(Rc::new((FxBuildHasher.hash_one(&value), value, extent)))
    }

    pub fn extent(&self) -> &Extent {
        &self.0.2
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.0.1
    }
}

impl<T> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.0);
    }
}

impl<T: Ord> Ord for Shared<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        if Rc::ptr_eq(&self.0, &other.0) {
            return Ordering::Equal;
        }
        self.0
            .0
            .cmp(&other.0.0)
            .then_with(|| self.0.1.cmp(&other.0.1))
    }
}

impl<T: Ord> PartialOrd for Shared<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Ord> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T: Ord> Eq for Shared<T> {}
