//! Solves a rule for its `for` variables: here by trying guesses, and in [`bisect`] by halving boxes of them.

mod bisect;

use std::collections::{HashMap, HashSet};
use std::ops::{ControlFlow, Range, RangeInclusive};

use grundy_base::{Budget, Result, unless_failed};
use grundy_lang::build::{Defs, binary, comprehension, number};
use grundy_lang::tree::{BinaryOp, Clause, ExprKind, Pattern};
use grundy_lang::{Int, Rules, State, Value};
use grundy_solve::Solver;

use crate::apply::atoms::{self, Subformula};
use crate::apply::branch::{Branch, Domain};
use crate::apply::columns;
use crate::apply::estimate::Estimator;
use crate::apply::terms::{Atom, Guesses, MOST_OPERATORS};

/// A range of at most so many numbers is not guessed at.
const FEW: usize = 64;
/// The longest range that is walked where there is no guess.
const MOST_WALKED: usize = 1 << 10;
/// The work of computing one term from its atoms.
const WORK_PER_TERM: u64 = 50;
/// The work that the solver may spend on one sum.
pub(crate) const SOLVER_WORK: u64 = 20_000_000;

/// A game's moves, ready to be searched.
pub(crate) struct Moves {
    pub branches: Vec<Branch>,
    /// For each branch, an entry for each of its rule's clauses.
    pub guesses: Vec<Vec<Guesses>>,
}

impl Moves {
    /// Every move, with the goal and the guesses that the def `formula` gives. It adds the defs that those call.
    pub fn new(rules: &Rules, defs: &mut Defs, formula: usize) -> Result<Self> {
        let mut branches = Branch::all(rules, defs, formula);
        let mut subformulas = Vec::new();
        for subformula in Subformula::all(&defs.0[formula]) {
            let def = subformula.define(defs, formula);
            subformulas.push((subformula, def));
        }
        let (mut guesses, mut balanced) = (Vec::new(), None);
        for branch in &mut branches {
            let suggested = atoms::of_formula(rules, defs, formula, &subformulas, branch);
            let mut own = Vec::new();
            for (place, each) in branch.loops.iter().enumerate() {
                own.push(match each.as_ref().map(|each| &each.domain) {
                    Some(Domain::Numbers(from, to)) => {
                        let total = binary(from.clone(), BinaryOp::Add, to.clone());
                        let middle = Atom::unwritten(binary(total, BinaryOp::Div, number(2)));
                        let seen = atoms::of_rule(rules, branch, place);
                        let all = [seen, suggested.clone(), vec![middle]].concat();
                        Guesses::new(all, Some([from, to]))
                    }
                    Some(Domain::Vectors(pairs))
                        if let Clause::For(Pattern::Local(_), _) = branch.clauses[place]
                            && let ExprKind::Comprehension(ends, clauses) = &pairs.kind =>
                    {
                        let tops = comprehension(ends.children()[1].clone(), clauses.clone());
                        let def = match balanced {
                            Some(def) => def,
                            None => *balanced.insert(columns::add_balanced(defs)?),
                        };
                        let lowered = |by| Atom::unwritten(defs.call(def, vec![tops.clone(), by]));
                        let moduli = atoms::moduli(&defs.0[formula]);
                        Guesses::new(moduli.into_iter().map(lowered).collect(), None)
                    }
                    _ => Guesses::default(),
                });
            }
            guesses.push(own);
        }
        Ok(Self { branches, guesses })
    }
}

/// Where the values of `for` variables come from. A slice has an entry for each of the rule's clauses.
#[derive(Clone, Copy)]
pub(crate) enum Source<'s> {
    /// One value for each `for`.
    Given(&'s [Option<Value>]),
    /// Every guess in a long list, and all of a short one.
    Guesses,
    /// One term where there is one, and elsewhere the whole list.
    Terms(&'s [Option<usize>]),
}

/// Takes the variables of a move that reaches the goal, and for each clause the terms that gave its value.
pub(crate) type Visit<'v> = &'v mut dyn FnMut(&[Value], &[Vec<usize>]) -> ControlFlow<()>;

/// A value for a clause, with the terms that gave it.
type Choice = (Value, Vec<usize>);

/// A search for the moves that reach the goal, in one branch at a time.
pub(crate) struct Search<'a> {
    pub estimator: Estimator<'a>,
    moves: &'a Moves,
    /// What tells whether a sum is lost, if the branches have no formula.
    pub solver: Option<Solver<'a>>,
    /// The most operators in a guess.
    pub operators: usize,
    /// Whether some choice was left untried.
    pub skipped: bool,
    /// The lists that are guessed at even where they happen to be short, by branch and place.
    pub long: HashSet<(usize, usize)>,
}

/// Binds the variables of a pattern; false if a list has another length.
fn assign(pattern: &Pattern, value: Value, locals: &mut [Value]) -> bool {
    match pattern {
        Pattern::Local(slot) => {
            locals[*slot] = value;
            true
        }
        Pattern::Tuple(members) => {
            members.len() == value.length()
                && members
                    .iter()
                    .zip(value.items())
                    .all(|(member, item)| assign(member, item.clone(), locals))
        }
    }
}

fn range_length(range: &RangeInclusive<Int>) -> usize {
    (&(range.end() - range.start()) + &Int::ONE).clamped()
}

impl<'a> Search<'a> {
    pub fn new(rules: &'a Rules, defs: &'a Defs, moves: &'a Moves, budget: &'a Budget) -> Self {
        Self {
            estimator: Estimator::new(rules, defs, budget),
            moves,
            solver: None,
            operators: MOST_OPERATORS,
            skipped: false,
            long: HashSet::new(),
        }
    }

    /// Starts afresh, with an allowance of this much work.
    pub fn allow(&mut self, work: u64) {
        self.estimator.meter.allow(work);
        self.skipped = false;
    }

    fn is_spent(&mut self) -> Result<bool> {
        let is_spent = self.estimator.is_spent()?;
        self.skipped |= is_spent;
        Ok(is_spent)
    }

    /// Visits the moves that `source` leads to. `inputs` are the fields and the wanted value. All is checked exactly.
    pub fn walk(
        &mut self,
        branch: usize,
        inputs: &[Value],
        source: Source,
        visit: Visit,
    ) -> Result<ControlFlow<()>> {
        let mut locals = inputs.to_vec();
        let size = self.moves.branches[branch].rule.locals.len();
        locals.resize(size, Value::Bool(false));
        self.walk_from(branch, &mut locals, source, &mut Vec::new(), visit)
    }

    /// `trail` has an entry for each clause that is done.
    fn walk_from(
        &mut self,
        branch: usize,
        locals: &mut [Value],
        source: Source,
        trail: &mut Vec<Vec<usize>>,
        visit: Visit,
    ) -> Result<ControlFlow<()>> {
        let Some(clause) = self.moves.branches[branch].clauses.get(trail.len()) else {
            if self.solver_agrees(branch, locals)? {
                return Ok(visit(locals, trail));
            }
            return Ok(ControlFlow::Continue(()));
        };
        let choices = if let Clause::For(..) = clause {
            self.choices(branch, trail.len(), locals, source)?
        } else {
            let value = self.estimator.exactly(clause.expr(), locals)?;
            value.map(|value| vec![(value, Vec::new())])
        };
        self.skipped |= choices.is_none();
        for (value, terms) in choices.unwrap_or_default() {
            let goes_on = match clause {
                Clause::If(_) => value == Value::Bool(true),
                Clause::For(..) if !matches!(source, Source::Given(_)) && self.is_spent()? => break,
                Clause::For(bound, _) | Clause::Let(bound, _) => assign(bound, value, locals),
            };
            if goes_on {
                trail.push(terms);
                let flow = self.walk_from(branch, locals, source, trail, visit)?;
                trail.pop();
                if flow.is_break() {
                    return Ok(flow);
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Whether the solver, if there is one, finds that the move leaves a lost sum.
    fn solver_agrees(&mut self, branch: usize, locals: &[Value]) -> Result<bool> {
        let Some(solver) = &mut self.solver else {
            return Ok(true);
        };
        let state = |part: &Value| match part {
            Value::Tuple(fields) => State(fields.to_vec()),
            only => State(vec![only.clone()]),
        };
        let left = &locals[self.moves.branches[branch].left()];
        let sum: Vec<State> = left.items().iter().map(state).collect();
        solver.limit_work(SOLVER_WORK);
        Ok(unless_failed(solver.sum_value(&sum))? == Some(0))
    }

    /// The values to try for one `for`, all of which are in its list; `None` if that cannot be told.
    fn choices(
        &mut self,
        branch: usize,
        place: usize,
        locals: &mut [Value],
        source: Source,
    ) -> Result<Option<Vec<Choice>>> {
        let own = &self.moves.branches[branch];
        let each = own.loops[place].as_ref().expect("the clause is a `for`");
        if let Source::Given(values) = source {
            let value = values[place].clone().expect("each `for` has a value");
            return Ok(match self.is_member(branch, place, &value, locals)? {
                Some(true) => Some(vec![(value, Vec::new())]),
                Some(false) => Some(Vec::new()),
                None => None,
            });
        }
        let mut range = None;
        if let Domain::Numbers(from, to) = &each.domain {
            let from = self.estimator.exactly(from, locals)?;
            let to = self.estimator.exactly(to, locals)?;
            let (Some(Value::Int(from)), Some(Value::Int(to))) = (from, to) else {
                return Ok(None);
            };
            range = Some(from..=to);
        }
        let is_vectors = matches!(each.domain, Domain::Vectors(_));
        if is_vectors || range.as_ref().is_some_and(|all| range_length(all) > FEW) {
            self.long.insert((branch, place));
        }
        let terms = match source {
            Source::Terms(terms) if let Some(term) = terms[place] => term..term + 1,
            Source::Guesses if self.long.contains(&(branch, place)) => {
                0..self.moves.guesses[branch][place].count(self.operators)
            }
            _ => 0..0,
        };
        if !terms.is_empty() {
            self.skipped = true;
            return self.guess(branch, place, terms, range, locals).map(Some);
        }
        let items = match range {
            Some(range) if range_length(&range) <= MOST_WALKED => (0..range_length(&range))
                .map(|step| Value::from(range.start() + &step.into()))
                .collect(),
            None if !is_vectors => {
                match self.estimator.exactly(own.clauses[place].expr(), locals)? {
                    Some(list) => list.items().to_vec(),
                    None => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        Ok(Some(
            items.into_iter().map(|item| (item, Vec::new())).collect(),
        ))
    }

    /// Whether a value is in the list of one `for`; `None` if that cannot be told.
    fn is_member(
        &mut self,
        branch: usize,
        place: usize,
        value: &Value,
        locals: &mut [Value],
    ) -> Result<Option<bool>> {
        let loops = &self.moves.branches[branch].loops;
        let each = loops[place].as_ref().expect("the clause is a `for`");
        locals[each.slot] = value.clone();
        let answer = self.estimator.exactly(&each.membership, locals)?;
        Ok(answer.map(|answer| answer == Value::Bool(true)))
    }

    /// The members of a list that some terms give, each with those that give it. `range` is the list, if it is one.
    fn guess(
        &mut self,
        branch: usize,
        place: usize,
        terms: Range<usize>,
        range: Option<RangeInclusive<Int>>,
        locals: &mut [Value],
    ) -> Result<Vec<Choice>> {
        let guesses = &self.moves.guesses[branch][place];
        let mut atoms = vec![None; guesses.atoms.len()];
        for (at, atom) in guesses.atoms.iter().enumerate() {
            if terms.len() > 1 || guesses.term(terms.start).atoms().any(|read| read == at) {
                atoms[at] = self.estimator.exactly(&atom.expr, locals)?;
            }
        }
        self.estimator
            .meter
            .goes_on(WORK_PER_TERM * terms.len() as u64);
        let is_in_range = |value: &Value| match (&range, value) {
            (Some(range), Value::Int(n)) => range.contains(n),
            _ => true,
        };
        let mut choices: Vec<Choice> = Vec::new();
        let mut places = HashMap::new();
        for term in terms {
            let values = guesses.term(term).values(&atoms).unwrap_or_default();
            for value in values.into_iter().filter(is_in_range) {
                let at = *places.entry(value).or_insert_with_key(|value| {
                    choices.push((value.clone(), Vec::new()));
                    choices.len() - 1
                });
                choices[at].1.push(term);
            }
        }
        if range.is_some() {
            return Ok(choices);
        }
        let mut members = Vec::new();
        for choice in choices {
            if !self.is_spent()? && self.is_member(branch, place, &choice.0, locals)? == Some(true)
            {
                members.push(choice);
            }
        }
        Ok(members)
    }
}
