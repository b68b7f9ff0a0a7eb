//! States the whole program in the rule language's own expressions, before any target is in view.

mod answer;
mod describe;
mod evaluator;
mod game;
mod hoist;
mod params;
mod position;
mod ranges;
mod simplify;
mod winning_move;

use std::collections::{BTreeSet, HashMap, HashSet};

use grundy_base::{Budget, Message, Result};
use grundy_lang::Rules;
use grundy_lang::build::Defs;
use grundy_lang::tree::{Def, Expr, ExprKind};

use crate::shape::Shape;
use crate::{Method, Options};
pub use params::{Origin, Param, Preparation, Task};
pub use ranges::{Ranges, node_number};

/// The largest number that a program reads, unless it has ranges.
pub const LARGEST_INPUT: i128 = 10i128.pow(18);
/// The longest list or string that a program reads, unless it has ranges.
pub const LONGEST_INPUT: i128 = 10i128.pow(7);

/// What a def of the plan's own making is for. The user's defs have no role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It returns its value.
    Function,
    /// It computes the items of a comprehension, to fill a memo.
    Effect,
    /// It returns the first line of output that its body gives. A list gives the lines of its items in turn, and a
    /// comprehension those of its item. A tuple is one line, made of literal text and values; a value that is wrapped
    /// in a tuple of one is written as the input would give it.
    Lines,
}

/// A program, as defs.
pub struct Plan {
    pub defs: Defs,
    pub roles: HashMap<usize, Role>,
    /// The defs whose results are kept.
    pub memoised: HashSet<usize>,
    /// Conditions that hold of the arguments of defs.
    pub assumed: HashMap<usize, Expr>,
    /// The arguments of defs that are sorted lists, by def and place.
    pub sorted: HashSet<(usize, usize)>,
    pub params: Vec<Param>,
    /// The def that answers one case. Its body is a comprehension without `for`, where a failed `if` ends the program.
    pub case: usize,
    /// Bounds on the arguments of the case, which are tested as those are read.
    pub inputs: Vec<Shape>,
    /// What is done between reading the params and answering, in order.
    pub preparations: Vec<Preparation>,
    /// The defs that call themselves, perhaps through others, to a depth that the input may decide.
    pub recursive: HashSet<usize>,
    /// What the header says the answers rest on.
    pub grounds: Vec<Message>,
}

impl Plan {
    pub fn new(rules: &Rules, method: Method, options: &Options, budget: &Budget) -> Result<Self> {
        let mut plan = Self {
            defs: Defs::of(rules),
            roles: HashMap::new(),
            memoised: HashSet::new(),
            assumed: HashMap::new(),
            sorted: HashSet::new(),
            params: Vec::new(),
            case: 0,
            inputs: Vec::new(),
            preparations: Vec::new(),
            recursive: HashSet::new(),
            grounds: Vec::new(),
        };
        plan.add_params(rules, options)?;
        let evaluator = plan.add_evaluator(rules, method, options)?;
        plan.add_case(rules, method, evaluator, options, budget)?;
        plan.simplify(budget)?;
        if matches!(method, Method::Misere(_)) {
            // The tables take a sum by halves, which no stack is too small for.
            plan.recursive.retain(|&def| plan.defs.0[def].in_rules);
        }
        Ok(plan)
    }

    fn add(&mut self, def: Def, role: Role) -> usize {
        self.roles.insert(self.defs.0.len(), role);
        self.defs.add(def)
    }

    /// The defs that `main` calls or is, in the order in which it comes to them.
    pub fn roots(&self) -> Vec<usize> {
        self.preparations
            .iter()
            .map(|preparation| preparation.def)
            .chain([self.case])
            .collect()
    }

    /// The defs that one calls, once for each call.
    pub fn callees(&self, def: usize) -> Vec<usize> {
        let mut called = Vec::new();
        for part in self.defs.0[def].body.expr.parts() {
            if let ExprKind::Call(index, _) = part.kind {
                called.push(index);
            }
        }
        called
    }

    /// The defs that the program needs, each after those that it calls unless they call it too.
    pub fn reachable(&self) -> Vec<usize> {
        self.reachable_from(self.roots())
    }

    /// The same for just these defs and those that they call.
    pub fn reachable_from(&self, roots: Vec<usize>) -> Vec<usize> {
        let mut order = Vec::new();
        let mut seen = HashSet::new();
        let mut pending: Vec<_> = roots.into_iter().rev().map(|def| (def, false)).collect();
        while let Some((def, is_finished)) = pending.pop() {
            if is_finished {
                order.push(def);
            } else if seen.insert(def) {
                pending.push((def, true));
                pending.extend(
                    self.callees(def)
                        .into_iter()
                        .rev()
                        .map(|callee| (callee, false)),
                );
            }
        }
        order
    }

    /// The params that a def reads, itself or through others.
    fn params_read(&self, def: usize) -> BTreeSet<usize> {
        let mut read = BTreeSet::new();
        for def in self.reachable_from(vec![def]) {
            for part in self.defs.0[def].body.expr.parts() {
                if let ExprKind::Param(index) = part.kind {
                    read.insert(index);
                }
            }
        }
        read
    }

    /// For each def, the params that it needs and that are not fixed.
    pub fn params_needed(&self) -> Vec<BTreeSet<usize>> {
        let varies = |index: &usize| !matches!(self.params[*index].origin, Origin::Fixed(_));
        (0..self.defs.0.len())
            .map(|def| self.params_read(def).into_iter().filter(varies).collect())
            .collect()
    }

    /// Whether a case takes anything from the input.
    pub fn case_reads(&self) -> bool {
        !self.inputs.is_empty()
            || self
                .params
                .iter()
                .any(|param| param.origin == Origin::EachCase)
    }

    /// Whether a param or a case takes anything from the input.
    pub fn reads_anything(&self) -> bool {
        self.case_reads() || self.params.iter().any(|param| param.origin == Origin::Once)
    }
}
