//! What a claim says of the options of the general position, and the formula that some move meets a goal.

use grundy_base::{Error, Result, msg};

use crate::automata::{Bitwise, Formula, Function, Term, Variable};
use crate::game::{Branch, Game, Property};
use crate::symbolic::Symbol;

fn no_running() -> Error {
    Error::unreached(msg!(
        "a split into a range needs the values, and an automaton for their running xor"
    ))
}

/// The moves of a branch, and the answers of a property in their parts.
pub(super) struct Options {
    pub branch: Branch,
    answers: Vec<Symbol>,
}

impl Options {
    /// Equal parts cancel in pairs, so only those with an odd count matter.
    fn odd(&self, part: usize) -> Formula {
        !self.branch.parts[part].count.is_multiple_of(2)
    }

    /// The value of the sum of the parts, by the Sprague-Grundy theorem.
    pub(super) fn value(&self) -> Result<Term> {
        let mut values = Vec::new();
        for (at, answer) in self.answers.iter().enumerate() {
            values.push(Term::choice(&self.odd(at), answer.int()?, 0));
        }
        Ok(values
            .into_iter()
            .reduce(|a, b| a.natural_bits(Bitwise::Xor, &b))
            .unwrap_or(0.into()))
    }
}

impl Game {
    /// Asks the property of every part of the branches.
    pub(super) fn options(
        &mut self,
        property: &Property,
        branches: Vec<Branch>,
    ) -> Result<Vec<Options>> {
        let playing = self.playing();
        // Facts about a remainder by a variable need the difference of the dividends, which a name would hide.
        let mut divides = false;
        let answer = self.ask(property, &self.position.clone(), &self.fields.clone())?;
        answer
            .truth()
            .or_else(|_| answer.int().map(|value| value.equals(1)))?
            .each_application(&mut |function, arguments| {
                divides |= matches!(function, Function::Remainder | Function::Quotient)
                    && arguments[1].as_constant().is_none();
            });
        let mut all = Vec::new();
        for mut branch in branches {
            if !divides {
                branch = self.named(&branch);
            }
            let mut answers = Vec::new();
            let path = &playing & &branch.guard;
            for part in &mut branch.parts {
                answers.push(match part.run.take() {
                    None => self.ask(property, &(&path & part.count.above(0)), &part.fields)?,
                    Some((low, high)) => {
                        answer.int().map_err(|_| no_running())?;
                        // The xor of the values over the range telescopes, so the range counts as one part.
                        part.count = low.at_most(&high).indicator();
                        let before = self.running_xor(&low)?;
                        let through = self.running_xor(&(high + 1))?;
                        before.natural_bits(Bitwise::Xor, &through).into()
                    }
                });
            }
            all.push(Options { branch, answers });
        }
        Ok(all)
    }

    /// The options among which a good move is sought. Any of the real ones will do.
    pub(super) fn candidate_options(&mut self, property: &Property) -> Result<Vec<Options>> {
        self.options(
            property,
            self.chosen.as_ref().unwrap_or(&self.branches).clone(),
        )
    }

    /// What the proof offers as the xor of the values below a number.
    pub(super) fn running_xor(&mut self, end: &Term) -> Result<Term> {
        let running = self.running.clone().ok_or_else(no_running)?;
        self.ask(&running, &true.into(), &[end.clone().into()])?
            .int()
    }

    /// Whether some move leaves a run of positions.
    pub fn has_runs(&self) -> bool {
        self.branches
            .iter()
            .flat_map(|branch| &branch.parts)
            .any(|part| part.run.is_some())
    }

    /// Conditions under which a sum is certainly lost, and certainly won, given the outcomes of its parts.
    pub(super) fn outcome(&mut self, options: &Options) -> Result<(Formula, Formula)> {
        let parts = &options.branch.parts;
        // Lost parts, and copies that pair off, have the value 0. Only the others are live.
        let mut live = Vec::new();
        for (at, lost) in options.answers.iter().enumerate() {
            live.push(options.odd(at) & !lost.truth()?);
        }
        let dead_but = |some: &[usize]| {
            Formula::all(
                (0..live.len())
                    .filter(|at| !some.contains(at))
                    .map(|at| !&live[at]),
            )
        };
        let mut lost = vec![dead_but(&[])];
        // Two equal parts cancel. To leave out a pair only makes "certainly lost" rarer.
        for (a, b) in (0..parts.len().min(8)).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let whole = |at: usize| Symbol::Tuple(parts[at].fields.clone());
            if let Ok(twins) = self.evaluator.equal(&whole(a), &whole(b)) {
                lost.push(twins & options.odd(a) & options.odd(b) & dead_but(&[a, b]));
            }
        }
        // One live part gives the sum its own value, which is not 0. Of two, the outcomes tell nothing.
        let won = Formula::any((0..live.len()).map(|at| &live[at] & dead_but(&[at])));
        Ok((Formula::any(lost), won))
    }

    /// Some move of some branch meets that branch's goal.
    pub fn some_move<'a>(
        &mut self,
        goals: impl IntoIterator<Item = (&'a Branch, Formula)>,
    ) -> Formula {
        let shared = self.evaluator.fresh();
        let (plain, by_item) = Self::moves_at(shared, goals);
        plain | Formula::exists([shared], by_item)
    }

    /// That some move meets its goal: one that reads no item of a list, and one that reads the item at `shared`.
    pub(super) fn moves_at<'a>(
        shared: Variable,
        goals: impl IntoIterator<Item = (&'a Branch, Formula)>,
    ) -> (Formula, Formula) {
        let (mut plain, mut by_item) = (Vec::new(), Vec::new());
        for (branch, goal) in goals {
            let body = &branch.guard & goal;
            let mut indices = Vec::new();
            body.each_application(&mut |function, arguments| {
                if let Function::Item(_) = function {
                    indices.extend(arguments.iter().filter_map(Term::as_variable));
                }
            });
            // The choice of an item comes first and is shared, so that the solver can reason about all items at once.
            match branch
                .variables
                .iter()
                .find(|variable| indices.contains(variable))
            {
                Some(&index) => {
                    let others: Vec<_> = branch
                        .variables
                        .iter()
                        .copied()
                        .filter(|&other| other != index)
                        .collect();
                    by_item.push(Formula::exists(
                        others,
                        body.substitute(&[(index, Term::variable(shared))]),
                    ));
                }
                None => plain.push(Formula::exists(branch.variables.clone(), body)),
            }
        }
        (Formula::any(plain), Formula::any(by_item))
    }

    /// The position has a move.
    pub fn has_move(&mut self) -> Formula {
        let branches = self.branches.clone();
        self.some_move(branches.iter().map(|branch| (branch, true.into())))
    }

    /// Each branch, with the condition that by the property its move leads to `value`, or to a losing position.
    pub fn moves_to(
        &mut self,
        property: &Property,
        value: &Term,
    ) -> Result<Vec<(Branch, Formula)>> {
        let mut moves = Vec::new();
        for options in self.candidate_options(property)? {
            let goal = match options.answers.first() {
                Some(Symbol::Bool(_)) => self.outcome(&options)?.0,
                _ => options.value()?.equals(value),
            };
            moves.push((options.branch, goal));
        }
        Ok(moves)
    }

    /// By the property, some move leads to `value`, or to a losing position.
    pub fn reaches(&mut self, property: &Property, value: &Term) -> Result<Formula> {
        let goals = self.moves_to(property, value)?;
        Ok(self.some_move(goals.iter().map(|(branch, goal)| (branch, goal.clone()))))
    }
}
