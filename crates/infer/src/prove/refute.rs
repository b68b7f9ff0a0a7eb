//! Counterexamples beyond the table. An obligation that fails is not one by itself, so each is confirmed.

use grundy_base::{Outcome, Result, unless_failed};
use grundy_lang::{Int, Interpreter, Rules, State, Value};
use grundy_verify::automata::{Example, Formula, Term, Variable};
use grundy_verify::parts::{Game, Property, Session, Symbol};
use grundy_verify::{Invariant, Proof};

use crate::prove::search::FEW_STATES;
use crate::prove::{About, Answer, Counterexample, Prover};

/// How many suspects are looked at.
const SUSPECTS: usize = 12;

/// The variables that some general fields are, if they are all numbers.
fn variables(fields: &[Symbol]) -> Option<Vec<Variable>> {
    fields
        .iter()
        .map(|field| field.int().ok()?.as_variable())
        .collect()
}

fn fixed(variables: &[Variable], example: &Example) -> Vec<(Variable, Term)> {
    variables
        .iter()
        .map(|&variable| (variable, example.get(variable).into()))
        .collect()
}

/// The formula, with every variable but `kept` quantified.
fn projected(formula: Formula, kept: &[Variable]) -> Formula {
    let others: Vec<Variable> = formula
        .variables()
        .iter()
        .copied()
        .filter(|variable| !kept.contains(variable))
        .collect();
    Formula::exists(others, formula)
}

impl Prover<'_> {
    /// The rules at the values of the open params in an example.
    fn rules_at(&self, game: &Game, example: &Example) -> Option<Rules> {
        let values = fixed(&game.evaluator.open_params, example);
        let value = |name: &String| {
            let term = game.evaluator.params[self.rules.param_named(name).ok()?]
                .int()
                .ok()?;
            Some(Value::from(term.substitute(&values).as_constant()?.clone()))
        };
        self.setting(self.any.iter().map(value).collect::<Option<Vec<_>>>()?)
    }

    /// What a proved invariant says of one state.
    fn known_at(
        &self,
        session: &mut Session,
        invariant: (&Invariant, &Property),
        rules: &Rules,
        state: &State,
        example: &Example,
    ) -> Result<Option<Value>> {
        if let Invariant::Formula { about, text } = invariant.0 {
            let source = grundy_base::Source::new("formula", text);
            let formula = grundy_lang::Formula::over(
                rules,
                &rules.program().fields,
                source,
                Some(about.ty()),
            )?;
            return Interpreter::new(rules, &self.budget)
                .formula(&formula, &state.0)
                .map(Some);
        }
        let (fields, result): (Vec<Symbol>, _) = (
            state.0.iter().map(Symbol::from).collect(),
            session.game.evaluator.fresh(),
        );
        let answer = session.game.ask(invariant.1, &true.into(), &fields)?;
        let number = answer
            .int()
            .or_else(|_| answer.truth().map(|truth| truth.indicator()))?;
        let equation = number
            .equals(Term::variable(result))
            .substitute(&fixed(&session.game.evaluator.open_params, example));
        let value = session
            .solver
            .solve(&equation)?
            .example()
            .filter(|_| session.solver.is_exact(&equation))
            .map(|found| found.get(result));
        Ok(value.map(|value| {
            if answer.int().is_ok() {
                value.into()
            } else {
                Value::Bool(value == 1.into())
            }
        }))
    }

    /// A position at which a claim differs from an invariant that the checker has accepted.
    pub(crate) fn refute_by_invariant(
        &self,
        about: About,
        formula: &grundy_lang::Formula,
        proof: &Proof,
    ) -> Result<Option<Counterexample>> {
        let mut session = Session::new(
            self.rules,
            &self.any,
            proof,
            false,
            &self.budget,
            FEW_STATES,
        )?;
        let Some(invariant) = &proof.invariant else {
            return Ok(None);
        };
        let Some(property) = session.invariant(invariant, &self.budget)? else {
            return Ok(None);
        };
        let claim = session
            .game
            .property(&formula.source.text, self.rules.axes(), about.ty())?;
        let (axes, obligation) = session.game.follows(&claim, &property)?;
        let Some(axes) = variables(&axes) else {
            return Ok(None);
        };
        let mut suspects = obligation.formula;
        for _ in 0..SUSPECTS {
            let Some(example) = session.solver.solve(&suspects)?.example() else {
                break;
            };
            let position: Vec<Value> = axes.iter().map(|&axis| example.get(axis).into()).collect();
            let Some(rules) = self.rules_at(&session.game, &example) else {
                break;
            };
            let mut interpreter = Interpreter::new(&rules, &self.budget);
            if let Some(state) = interpreter.opening(&position)? {
                let claimed = Answer::claimed(interpreter.formula(formula, &position)?);
                let actual = match self.known_at(
                    &mut session,
                    (invariant, &property),
                    &rules,
                    &state,
                    &example,
                )? {
                    Some(Value::Int(value)) => Answer::of_value(about, value),
                    Some(truth) if about == About::P => Answer::claimed(truth),
                    _ => break,
                };
                if claimed != actual {
                    return Ok(Some(
                        self.counterexample(&rules, position, claimed, actual, None),
                    ));
                }
            }
            let all = fixed(
                &[&axes[..], &session.game.evaluator.open_params].concat(),
                &example,
            );
            suspects = suspects
                & !Formula::all(
                    all.into_iter()
                        .map(|(variable, value)| value.equals(Term::variable(variable))),
                );
        }
        Ok(None)
    }

    /// A position of least rank at which an exact obligation fails. The claim is right below it, and so wrong there.
    pub(crate) fn refute_by_descent(
        &self,
        about: About,
        formula: &grundy_lang::Formula,
        proof: &Proof,
    ) -> Result<Option<Counterexample>> {
        let program = self.rules.program();
        let Some(ends) = self
            .rank
            .as_ref()
            .filter(|_| program.start.is_none() && !(about == About::P && program.splits()))
        else {
            return Ok(None);
        };
        let mut session = Session::new(
            self.rules,
            &self.any,
            proof,
            false,
            &self.budget,
            FEW_STATES,
        )?;
        let Some(fields) = variables(&session.game.fields) else {
            return Ok(None);
        };
        session.game.read_moves()?;
        let (claim, rank) = (
            session
                .game
                .property(&formula.source.text, self.rules.axes(), about.ty())?,
            session.rank(&ends.rank)?,
        );
        let kept = [&fields[..], &session.game.evaluator.open_params].concat();
        let failing = Formula::any(
            session
                .game
                .induction(&claim)?
                .into_iter()
                .map(|obligation| projected(obligation.formula, &kept)),
        );
        let termination = session.game.termination(&rank)?;
        if !session.solver.is_exact(&failing) {
            // With numbers for the params, what was only approximated may become exact.
            let example = (!self.any.is_empty() && proof.defs.is_empty())
                .then(|| session.solver.solve(&failing))
                .transpose()?
                .and_then(|all| all.example());
            let Some(rules) = example.and_then(|example| self.rules_at(&session.game, &example))
            else {
                return Ok(None);
            };
            let single = Prover {
                rank: self.rank.clone(),
                ..Prover::new(&rules, &[], &self.budget)?
            };
            let found = single.refute_by_descent(about, formula, proof)?;
            return Ok(found.map(|found| {
                self.counterexample(
                    &rules,
                    found.position,
                    found.claimed,
                    found.actual,
                    found.option.map(Some),
                )
            }));
        }
        if session.first_open(&termination)?.is_some() {
            return Ok(None);
        }
        let game = &mut session.game;
        let below: Vec<Variable> = fields.iter().map(|_| game.evaluator.fresh()).collect();
        let renaming: Vec<_> = fields
            .iter()
            .zip(&below)
            .map(|(&field, &other)| (field, Term::variable(other)))
            .collect();
        let here = game.ranks(&rank, &game.position.clone(), &game.fields.clone())?;
        let there: Vec<Term> = here.iter().map(|rank| rank.substitute(&renaming)).collect();
        let failing = session.solver.exactly(&failing)?;
        let least = &failing
            & !Formula::exists(
                below,
                failing.substitute(&renaming) & Game::descends(&here, &there),
            );
        let example = session
            .solver
            .solve(&least)?
            .example()
            .filter(|_| session.solver.is_exact(&least));
        let Some((rules, example)) =
            example.and_then(|example| Some((self.rules_at(&session.game, &example)?, example)))
        else {
            return Ok(None);
        };
        let position: Vec<Value> = fields
            .iter()
            .map(|&field| example.get(field).into())
            .collect();
        let claimed =
            Answer::claimed(Interpreter::new(&rules, &self.budget).formula(formula, &position)?);
        let place = Formula::all(
            fixed(&kept, &example)
                .into_iter()
                .map(|(variable, value)| value.equals(Term::variable(variable))),
        );
        let Some(actual) =
            actual(&mut session, &claim, &place, &claimed)?.filter(|actual| *actual != claimed)
        else {
            return Ok(None);
        };
        let option = unless_failed(telling_option(&mut session, &claim, &place, &claimed))?;
        Ok(Some(
            self.counterexample(&rules, position, claimed, actual, option),
        ))
    }
}

/// What is true at the position `place`, where the claim is wrong although it is right at all the options.
fn actual(
    session: &mut Session,
    claim: &Property,
    place: &Formula,
    claimed: &Answer,
) -> Result<Option<Answer>> {
    if let Answer::Outcome(outcome) = claimed {
        return Ok(Some(Answer::Outcome(Outcome::losing_if(
            *outcome == Outcome::N,
        ))));
    }
    let game = &mut session.game;
    let own = game
        .ask(claim, &game.position.clone(), &game.fields.clone())?
        .int()?;
    let value = game.any_value(&own);
    let stuck = if game.evaluator.rules.is_misere() {
        !game.has_move()
    } else {
        false.into()
    };
    let missing = game.lost.clone().select(
        value.equals(0),
        (&game.won | stuck).select(value.equals(1), !game.reaches(claim, &value)?),
    );
    let (formula, variable) = (
        projected(place & missing, value.variables()),
        value.variables().to_vec(),
    );
    let example = session
        .solver
        .solve(&formula)?
        .example()
        .filter(|_| session.solver.is_exact(&formula));
    Ok(example.and_then(|example| {
        Some(Answer::Value(
            value
                .substitute(&fixed(&variable, &example))
                .as_constant()?
                .clone()
                .into(),
        ))
    }))
}

/// An option of the position `place` that is lost, or that has the claimed value.
fn telling_option(
    session: &mut Session,
    claim: &Property,
    place: &Formula,
    claimed: &Answer,
) -> Result<Option<Vec<State>>> {
    let value = if let Answer::Value(value) = claimed {
        value.big().into_owned()
    } else {
        0.into()
    };
    for (branch, goal) in session.game.moves_to(claim, &value.into())? {
        let formula = place & session.game.playing() & &branch.guard & goal;
        let Some(example) = session
            .solver
            .solve(&formula)?
            .example()
            .filter(|_| session.solver.is_exact(&formula))
        else {
            continue;
        };
        let number = |term: &Term| {
            term.substitute(&fixed(term.variables(), &example))
                .as_constant()
                .map(|number| Int::from(number.clone()))
        };
        let state = |fields: &[Symbol]| {
            fields
                .iter()
                .map(|field| number(&field.int().ok()?).map(Value::from))
                .collect::<Option<_>>()
                .map(State)
        };
        let copies = |part: &grundy_verify::parts::Part| {
            Some(vec![
                state(&part.fields)?;
                Some(number(&part.count)?.clamped())
                    .filter(|&count| count <= 64)?
            ])
        };
        let parts = branch
            .parts
            .iter()
            .map(copies)
            .collect::<Option<Vec<_>>>()
            .filter(|_| !session.game.has_runs());
        return parts.map(|parts| Some(parts.concat())).ok_or_else(|| {
            grundy_base::Error::unreached(grundy_base::msg!("the option is too large to show"))
        });
    }
    Ok(None)
}
