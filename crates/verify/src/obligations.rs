//! What must be shown. Each obligation is a formula that must have no solution; docs/soundness.md says why they suffice.

#![allow(missing_docs, reason = "only the prover sees these")]

use grundy_base::{Error, Message, Result, msg};

use crate::automata::{Bitwise, Formula, Function, Term, Variable};
use crate::game::{Branch, Game, Property};
use crate::symbolic::{Sequence, Symbol, Unit, beyond};

/// What an obligation is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Defined,
    Recurrence,
    Termination,
    Within,
    Natural,
    Ending,
    Running,
    KeepsLoss,
    KeepsValue,
    ReachesLoss,
    ReachesValues,
    Follows,
    Code,
    Period,
}

impl Topic {
    /// What is to be shown, in words.
    pub fn describe(self) -> Message {
        match self {
            Self::Defined => msg!("the rules and the formula have a value at every position"),
            Self::Recurrence => msg!("a recursive def equals its automaton"),
            Self::Termination => msg!("play always ends"),
            Self::Within => msg!("play stays among the positions that the proof covers"),
            Self::Natural => msg!("no value is negative"),
            Self::Ending => msg!("the claim is right where play ends"),
            Self::Running => msg!("the running xor of the values equals its automaton"),
            Self::KeepsLoss => msg!("no move leads from a losing position to another"),
            Self::KeepsValue => msg!("no move keeps the value"),
            Self::ReachesLoss => msg!("every other position has a move to a losing one"),
            Self::ReachesValues => msg!("every smaller value is reached by some move"),
            Self::Follows => msg!("the claim follows from what was proved of all states"),
            Self::Code => msg!("the rules amount to the take-and-break code"),
            Self::Period => msg!("the values repeat for as long as a periodicity theorem asks"),
        }
    }
}

/// A formula that must have no solution.
#[derive(Clone)]
pub struct Obligation {
    pub topic: Topic,
    pub formula: Formula,
}

fn never(topic: Topic, formula: Formula) -> Obligation {
    Obligation { topic, formula }
}

fn no_running() -> Error {
    Error::unreached(msg!(
        "a split into a range needs the values, and an automaton for their running xor"
    ))
}

/// The moves of a branch, and the answers of a property in their parts.
struct Options {
    branch: Branch,
    answers: Vec<Symbol>,
}

impl Options {
    /// Equal parts cancel in pairs, so only those with an odd count matter.
    fn odd(&self, part: usize) -> Formula {
        !self.branch.parts[part].count.is_multiple_of(2)
    }

    fn value(&self) -> Result<Term> {
        let own =
            |(at, answer): (usize, &Symbol)| Ok(Term::choice(&self.odd(at), answer.int()?, 0));
        let values = self
            .answers
            .iter()
            .enumerate()
            .map(own)
            .collect::<Result<Vec<_>>>()?;
        Ok(values
            .into_iter()
            .reduce(|a, b| a.natural_bits(Bitwise::Xor, &b))
            .unwrap_or(0.into()))
    }
}

impl Game {
    fn options(&mut self, property: &Property, branches: Vec<Branch>) -> Result<Vec<Options>> {
        let (playing, mut all) = (self.playing(), Vec::new());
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
        for branch in branches {
            let (mut branch, mut answers) = (
                if divides { branch } else { self.named(&branch) },
                Vec::new(),
            );
            let path = &playing & &branch.guard;
            for part in &mut branch.parts {
                answers.push(match part.run.take() {
                    None => self.ask(property, &(&path & part.count.above(0)), &part.fields)?,
                    Some((low, high)) => {
                        answer.int().map_err(|_| no_running())?;
                        part.count = low.at_most(&high).indicator();
                        self.running_xor(&low)?
                            .natural_bits(Bitwise::Xor, &self.running_xor(&(high + 1))?)
                            .into()
                    }
                });
            }
            all.push(Options { branch, answers });
        }
        Ok(all)
    }

    /// The options among which a good move is sought. Any of the real ones will do.
    fn candidate_options(&mut self, property: &Property) -> Result<Vec<Options>> {
        self.options(
            property,
            self.chosen.as_ref().unwrap_or(&self.branches).clone(),
        )
    }

    /// What the proof offers as the xor of the values below a number.
    fn running_xor(&mut self, end: &Term) -> Result<Term> {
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
    fn outcome(&mut self, options: &Options) -> Result<(Formula, Formula)> {
        let parts = &options.branch.parts;
        let live = options
            .answers
            .iter()
            .enumerate()
            .map(|(at, lost)| Ok(options.odd(at) & !lost.truth()?))
            .collect::<Result<Vec<_>>>()?;
        let dead_but = |some: &[usize]| {
            Formula::all(
                (0..live.len())
                    .filter(|at| !some.contains(at))
                    .map(|at| !&live[at]),
            )
        };
        let mut lost = vec![dead_but(&[])];
        for (a, b) in (0..parts.len().min(8)).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let whole = |at: usize| Symbol::Tuple(parts[at].fields.clone());
            if let Ok(twins) = self.evaluator.equal(&whole(a), &whole(b)) {
                lost.push(twins & options.odd(a) & options.odd(b) & dead_but(&[a, b]));
            }
        }
        Ok((
            Formula::any(lost),
            Formula::any((0..live.len()).map(|at| &live[at] & dead_but(&[at]))),
        ))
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
    fn moves_at<'a>(
        shared: Variable,
        goals: impl IntoIterator<Item = (&'a Branch, Formula)>,
    ) -> (Formula, Formula) {
        let (mut plain, mut by_item) = (Vec::new(), Vec::new());
        for (branch, goal) in goals {
            let (body, mut indices) = (&branch.guard & goal, Vec::<Variable>::new());
            body.each_application(&mut |function, arguments| {
                indices.extend(
                    arguments
                        .iter()
                        .filter(|_| matches!(function, Function::Item(_)))
                        .filter_map(Term::as_variable),
                );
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
        let all = self.candidate_options(property)?;
        let winning = |options: Options| match options.answers.first() {
            Some(Symbol::Bool(_)) => Ok((options.branch.clone(), self.outcome(&options)?.0)),
            _ => Ok((options.branch.clone(), options.value()?.equals(value))),
        };
        all.into_iter().map(winning).collect()
    }

    /// By the property, some move leads to `value`, or to a losing position.
    pub fn reaches(&mut self, property: &Property, value: &Term) -> Result<Formula> {
        let goals = self.moves_to(property, value)?;
        Ok(self.some_move(goals.iter().map(|(branch, goal)| (branch, goal.clone()))))
    }

    /// With termination, these show that the property gives the outcome or the value of every position.
    pub fn induction(&mut self, property: &Property) -> Result<Vec<Obligation>> {
        let misere = self.evaluator.rules.is_misere();
        if misere && self.evaluator.rules.program().splits() {
            return Err(Error::unreached(msg!(
                "under misère play the parts of a sum have no values that add, so `split` is beyond the prover"
            )));
        }
        let (position, playing) = (self.position.clone(), self.playing());
        let has_move = if misere { self.has_move() } else { true.into() };
        let mut obligations = Vec::new();
        match self.ask(property, &position, &self.fields.clone())? {
            Symbol::Bool(loses) => {
                obligations.push(never(
                    Topic::Ending,
                    position & loses.select(&self.won, &self.lost),
                ));
                obligations.push(never(Topic::Ending, &playing & &loses & !&has_move));
                for options in self.options(property, self.branches.clone())? {
                    let won = self.outcome(&options)?.1;
                    obligations.push(never(
                        Topic::KeepsLoss,
                        &playing & &loses & &options.branch.guard & !won,
                    ));
                }
                let (all, mut goals) = (self.candidate_options(property)?, Vec::new());
                for options in &all {
                    goals.push((&options.branch, self.outcome(options)?.0));
                }
                obligations.push(never(
                    Topic::ReachesLoss,
                    playing & !loses & has_move & !self.some_move(goals),
                ));
            }
            value => {
                let value = value.int()?;
                obligations.push(never(Topic::Natural, &position & value.below(0)));
                obligations.push(never(
                    Topic::Ending,
                    position & ((&self.lost & !value.equals(0)) | (&self.won & !value.equals(1))),
                ));
                obligations.push(never(
                    Topic::Ending,
                    &playing & !value.equals(1) & !&has_move,
                ));
                if self.has_runs() {
                    let n = self.fields[0].int()?;
                    let step = self
                        .running_xor(&n)?
                        .natural_bits(Bitwise::Xor, &self.running_xor(&(n + 1))?);
                    obligations.push(never(Topic::Running, &self.position & !step.equals(&value)));
                }
                if let Some(local) = self.item_by_item(property, &value, &has_move)? {
                    return Ok([obligations, local].concat());
                }
                for options in self.options(property, self.branches.clone())? {
                    obligations.push(never(
                        Topic::KeepsValue,
                        &playing & &options.branch.guard & options.value()?.equals(&value),
                    ));
                }
                let smaller = self.any_value(&value);
                obligations.push(never(
                    Topic::ReachesValues,
                    playing
                        & smaller.below(value)
                        & has_move
                        & !self.reaches(property, &smaller)?,
                ));
            }
        }
        Ok(obligations)
    }

    /// The Sprague-Grundy argument for a value that is an xor over a list: no move keeps it, and any one share can be
    /// made any smaller while the rest stays. Written as xors, what a move leaves alone cancels.
    fn item_by_item(
        &mut self,
        property: &Property,
        value: &Term,
        has_move: &Formula,
    ) -> Result<Option<Vec<Obligation>>> {
        let (index, playing) = (self.evaluator.fresh(), self.playing());
        let Some((list, share)) = value.as_xor_of_items(index).filter(|_| self.by_item) else {
            return Ok(None);
        };
        let xor = |a: &Term, b: &Term| a.natural_bits(Bitwise::Xor, b);
        let mut obligations = Vec::new();
        for options in self.options(property, self.branches.clone())? {
            let kept = xor(&options.value()?, value).equals(0);
            obligations.push(never(
                Topic::KeepsValue,
                &playing & &options.branch.guard & kept,
            ));
        }
        let smaller = self.any_value(&share);
        let (wanted, all, mut goals) = (
            xor(&xor(value, &share), &smaller),
            self.candidate_options(property)?,
            Vec::new(),
        );
        for options in &all {
            goals.push((&options.branch, xor(&options.value()?, &wanted).equals(0)));
        }
        let (plain, at_index) = Self::moves_at(index, goals);
        let asked = playing & has_move & list.has(&Term::variable(index)) & smaller.below(share);
        obligations.push(never(Topic::ReachesValues, asked & !plain & !at_index));
        Ok(Some(obligations))
    }

    /// A term that takes every natural value. It is a logarithm if `like` has one, as only powers are automatic.
    pub fn any_value(&mut self, like: &Term) -> Term {
        let (variable, mut base) = (Term::variable(self.evaluator.fresh()), None);
        like.each_logarithm(&mut |own| base = Some(own));
        base.map_or(variable.clone(), |base| variable.log(base))
    }

    /// The first of the ranks that changes falls, from a number that is not negative.
    pub fn descends(before: &[Term], after: &[Term]) -> Formula {
        let step = |later, (old, new): (&Term, &Term)| {
            (new.below(old) & old.at_least(0)) | (new.equals(old) & later)
        };
        before.iter().zip(after).rev().fold(false.into(), step)
    }

    /// The value of each rank at a position.
    pub fn ranks(
        &mut self,
        rank: &[Property],
        path: &Formula,
        fields: &[Symbol],
    ) -> Result<Vec<Term>> {
        rank.iter()
            .map(|property| self.ask(property, path, fields)?.int())
            .collect()
    }

    /// The fields `after` a move have a lower rank than the position.
    fn falls(&mut self, rank: &[Property], occurs: &Formula, after: &[Symbol]) -> Result<Formula> {
        let (position, fields) = (self.position.clone(), self.fields.clone());
        if let [only] = rank
            && let Symbol::List(old) = self.ask(only, &position, &fields)?
        {
            return match (&*old, &*self.ask(only, occurs, after)?.sequence()?) {
                (Sequence::Stored(old), Sequence::Stored(new)) => {
                    new.precedes(old).ok_or_else(beyond)
                }
                _ => Err(beyond()),
            };
        }
        Ok(Self::descends(
            &self.ranks(rank, &position, &fields)?,
            &self.ranks(rank, occurs, after)?,
        ))
    }

    /// Each part of each move, with the condition under which it occurs.
    pub fn steps(&self) -> Vec<(Formula, Vec<Symbol>)> {
        let playing = self.playing();
        let step = |branch: &Branch, part: &crate::game::Part| {
            (
                &playing & &branch.guard & part.count.above(0),
                part.fields.clone(),
            )
        };
        self.branches
            .iter()
            .flat_map(|branch| {
                branch
                    .parts
                    .iter()
                    .map(|part| step(branch, part))
                    .collect::<Vec<_>>()
            })
            .collect()
    }

    /// Every part of every move has a lower rank, and is within the proof's scope.
    pub fn termination(&mut self, rank: &[Property]) -> Result<Vec<Obligation>> {
        let (mut obligations, mut steps) = (Vec::new(), self.steps());
        for (occurs, fields) in &steps {
            obligations.push(never(
                Topic::Termination,
                occurs & !self.falls(rank, occurs, fields)?,
            ));
        }
        if let Some(within) = self.within.clone() {
            if self.evaluator.rules.program().start.is_none() {
                return Err(Error::unreached(msg!(
                    "only a game with a `start` can be narrowed to some of its positions"
                )));
            }
            let (_, opens, fields) = self.opening()?;
            steps.push((opens, fields));
            for (occurs, fields) in steps {
                obligations.push(never(
                    Topic::Within,
                    &occurs & !self.ask(&within, &occurs, &fields)?.truth()?,
                ));
            }
        }
        Ok(obligations)
    }

    /// The claim, which is over the axes, says of every opening position what the invariant says.
    pub fn follows(
        &mut self,
        claim: &Property,
        invariant: &Property,
    ) -> Result<(Vec<Symbol>, Obligation)> {
        let (axes, opens, fields) = self.opening()?;
        let differ = match (
            self.ask(claim, &opens, &axes)?,
            self.ask(invariant, &opens, &fields)?,
        ) {
            (Symbol::Bool(loses), Symbol::Int(value)) => !loses.iff(value.equals(0)),
            (Symbol::Int(_), Symbol::Bool(_)) => true.into(),
            (claimed, known) => !self.evaluator.equal(&claimed, &known)?,
        };
        Ok((axes, never(Topic::Follows, opens & differ)))
    }

    /// Has the recurrence of one of a formula's defs checked, as if it had been called.
    pub fn demand_recurrence(&mut self, formula: &grundy_lang::Formula, index: usize) {
        let unit = Unit {
            defs: formula.defs.as_slice().into(),
            source: formula.source.clone(),
        };
        self.evaluator.recursion.used.push((unit, index));
    }

    /// The automaton of each recursive def that was called satisfies the def.
    pub fn recurrences(&mut self) -> Result<Vec<Obligation>> {
        let mut obligations = Vec::new();
        while let Some((unit, index)) = self
            .evaluator
            .recursion
            .used
            .get(obligations.len())
            .cloned()
        {
            let broken = self.evaluator.within(&[], &self.allowed, |evaluator| {
                evaluator.broken_recurrence(&unit, index)
            })?;
            obligations.push(never(Topic::Recurrence, &self.allowed & broken));
        }
        Ok(obligations)
    }
}
