//! The endings, the moves and the opening positions, as formulas about the general position.

use grundy_base::{Outcome, Result};
use grundy_lang::Kind;
use grundy_lang::choices::permutations;

use super::Game;
use crate::automata::{Formula, Term, Variable};
use crate::symbolic::{Evaluator, Family, Frame, Sequence, Symbol, Unit, beyond, integers, sorted};

/// One of the positions that a move leaves.
#[derive(Clone)]
pub struct Part {
    /// Its fields, in terms of the position before.
    pub fields: Vec<Symbol>,
    /// How many copies of it there are.
    pub count: Term,
    /// The least and the greatest value of its one field, if it stands for one position for each number between.
    pub run: Option<(Term, Term)>,
}

/// The moves that one case of one statement gives: one for all values of `variables` that satisfy `guard`.
#[derive(Clone)]
pub struct Branch {
    /// The statement.
    pub rule: usize,
    pub variables: Vec<Variable>,
    pub guard: Formula,
    pub parts: Vec<Part>,
    /// The values of the statement's variables, the fields first.
    pub locals: Vec<Symbol>,
}

impl Game {
    /// The fields as a statement sees them: in every order if the state is symmetric.
    fn each_ordering(&self) -> Vec<Vec<Symbol>> {
        if self.evaluator.rules.program().symmetric {
            permutations(&self.fields)
        } else {
            vec![self.fields.clone()]
        }
    }

    /// Translates `win if`, `lose if`, `move` and `split`.
    pub fn read_moves(&mut self) -> Result<()> {
        let rules = self.evaluator.rules.clone();
        for ending in &rules.program().endings {
            // The first ending that applies decides, and later ones are not evaluated.
            let open = !&self.lost & !&self.won;
            let mut cases = Vec::new();
            for fields in self.each_ordering() {
                let holds = |evaluator: &mut Evaluator| {
                    evaluator
                        .body(&self.unit, &ending.condition, &fields)?
                        .truth()
                };
                cases.push(
                    self.evaluator
                        .within(&[], &(&self.position & &open), holds)?,
                );
            }
            let verdict = if ending.outcome == Outcome::P {
                &mut self.lost
            } else {
                &mut self.won
            };
            *verdict = &*verdict | (open & Formula::any(cases));
        }
        self.branches = self.moves()?;
        // The moves that a chooser gives are real ones, but not all, so they are kept apart.
        for chooser in self.choosers.clone() {
            self.evaluator.chooser = Some(chooser);
            let moves = self.moves();
            self.evaluator.chooser = None;
            self.chosen.get_or_insert_default().extend(moves?);
        }
        Ok(())
    }

    /// The branches of every statement.
    fn moves(&mut self) -> Result<Vec<Branch>> {
        let rules = self.evaluator.rules.clone();
        let playing = self.playing();
        let mut branches = Vec::new();
        for (index, rule) in rules.program().moves.iter().enumerate() {
            for fields in self.each_ordering() {
                let unit = &self.unit;
                // Each visit gives one family, and here what that leaves, in the same order.
                let mut left = Vec::new();
                let mut visit = |evaluator: &mut Evaluator, frame: &mut Frame| {
                    let target = evaluator.eval(&rule.target, frame)?;
                    let (legal, parts) = parts(evaluator, unit, target, rule.split)?;
                    left.push((parts, frame.locals.clone()));
                    // A target that is not legal is no move, and no error.
                    Ok(Family::single(legal, Symbol::Tuple(Vec::new())))
                };
                let mut frame = Frame::new(unit, &rule.locals, &fields);
                let families = self.evaluator.within(&[], &playing, |evaluator| {
                    evaluator.choices(rule, &mut frame, &mut visit)
                });
                let families = families.map_err(|error| error.at(rules.source(), rule.span))?;
                for (family, (parts, locals)) in families.into_iter().zip(left) {
                    branches.push(Branch {
                        rule: index,
                        guard: family.condition(),
                        variables: family.variables,
                        parts,
                        locals,
                    });
                }
            }
        }
        branches.retain(|branch| branch.guard.as_constant() != Some(false));
        Ok(branches)
    }

    /// The same moves, with a variable for each number in their parts.
    pub fn named(&mut self, branch: &Branch) -> Branch {
        let mut named = branch.clone();
        for (at, part) in named.parts.iter_mut().enumerate() {
            for (slot, field) in part.fields.iter_mut().enumerate() {
                let Symbol::Int(term) = field else { continue };
                if term.as_variable().is_none() && term.as_constant().is_none() {
                    let name = *self
                        .names
                        .entry((at, slot))
                        .or_insert_with(|| self.evaluator.fresh());
                    let mut value = std::mem::replace(term, Term::variable(name));
                    // A part that is absent may have a negative field, which no natural equals. That would lose the move.
                    if part.count != 1.into() {
                        value = value.clip();
                    }
                    named.guard = named.guard & term.equals(value);
                    named.variables.push(name);
                }
            }
        }
        named
    }

    /// Any opening position: its axes, the condition that they are in the game, and its fields.
    pub fn opening(&mut self) -> Result<(Vec<Symbol>, Formula, Vec<Symbol>)> {
        let rules = self.evaluator.rules.clone();
        let Some(start) = &rules.program().start else {
            return Ok((
                self.fields.clone(),
                self.position.clone(),
                self.fields.clone(),
            ));
        };
        let axes = self.general(&start.arguments);
        let allowed = self.allowed.clone();
        let path = &allowed & self.assumption(&allowed, start.condition.as_ref(), &axes)?;
        let (legal, fields) = self.evaluator.within(&[], &path, |evaluator| {
            let state = evaluator.body(&self.unit, &start.state, &axes)?;
            position(evaluator, &self.unit, state)
        })?;
        Ok((axes, path & legal, fields))
    }
}

/// Whether a state is legal, and its fields once they are sorted and dropped.
fn position(
    evaluator: &mut Evaluator,
    unit: &Unit,
    state: Symbol,
) -> Result<(Formula, Vec<Symbol>)> {
    let rules = evaluator.rules.clone();
    let program = rules.program();
    let mut fields = match state {
        Symbol::Tuple(fields) => fields,
        only => vec![only],
    };
    let mut natural = Vec::new();
    for (value, field) in fields.iter_mut().zip(&program.fields) {
        natural.push(match field.kind {
            Kind::Natural => value.int()?.at_least(0),
            kind => {
                let (normalised, natural) = evaluator.normalised(kind, value)?;
                *value = normalised;
                natural
            }
        });
    }
    if program.symmetric {
        fields = sorted(integers(&fields)?)
            .into_iter()
            .map(Symbol::Int)
            .collect();
    }
    let natural = Formula::all(natural);
    let Some(condition) = &program.condition else {
        return Ok((natural, fields));
    };
    // The `where` is evaluated only at a state without negative numbers, and after sorting.
    let holds = evaluator.within(&[], &natural, |evaluator| {
        evaluator.body(unit, condition, &fields)?.truth()
    })?;
    Ok((natural & holds, fields))
}

/// Whether a move's target is legal, and the positions in it.
fn parts(
    evaluator: &mut Evaluator,
    unit: &Unit,
    target: Symbol,
    split: bool,
) -> Result<(Formula, Vec<Part>)> {
    // A range of unknown length is one part, whose free variable stands for each of its members.
    if split
        && let Sequence::Range(low, high) = &*target.sequence()?
        && (high - low).as_constant().is_none()
    {
        let variable = evaluator.fresh();
        let member = Term::variable(variable);
        let present = member.at_least(low) & member.at_most(high);
        let (own, fields) = evaluator.within(&[variable], &present, |evaluator| {
            position(evaluator, unit, member.into())
        })?;
        // The variable is natural, so it misses the negative members. The first clause rules those out.
        let legal =
            (low.at_least(0) | high.below(low)) & !Formula::exists([variable], &present & !own);
        return Ok((
            legal,
            vec![Part {
                fields,
                count: present.indicator(),
                run: Some((low.clone(), high.clone())),
            }],
        ));
    }
    let families = if split {
        evaluator.families(&*target.sequence()?, 64)?
    } else {
        vec![Family::single(true, target)]
    };
    let (mut legal, mut parts) = (Vec::new(), Vec::new());
    for family in families {
        let present = family.condition();
        // Only termination is asked of a lenient game, and for that any one of the parts can stand for all.
        if !family.variables.is_empty() && !evaluator.lenient {
            return Err(beyond());
        }
        let (own, fields) = evaluator.within(&family.variables, &present, |evaluator| {
            position(evaluator, unit, family.item.clone())
        })?;
        let count = Term::choice(&present, family.count, 0);
        legal.push(present.implies(own));
        parts.push(Part {
            fields,
            count,
            run: None,
        });
    }
    Ok((Formula::all(legal), parts))
}
