//! Counterexamples beyond the table. An obligation that fails is not one by itself, so each is confirmed.

use grundy_base::{Error, Outcome, Result, msg, unless_failed};
use grundy_lang::{Int, Interpreter, Rules, State, Value};
use grundy_verify::automata::{Example, Formula, Term, Variable};
use grundy_verify::parts::{Game, Part, Property, Session, Symbol};

use crate::prove::counterexample::Difference;
use crate::prove::plan::{Invariant, Plan, about};
use crate::prove::search::FEW_STATES;
use crate::prove::{About, Answer, Counterexample, Prover};

/// How many suspects are looked at.
const SUSPECTS: usize = 12;
/// The most copies of one part that are shown in an option.
const MOST_COPIES: usize = 64;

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

/// That the variables have their values in an example.
fn at(variables: &[Variable], example: &Example) -> Formula {
    let values = fixed(variables, example).into_iter();
    Formula::all(values.map(|(variable, value)| value.equals(Term::variable(variable))))
}

fn value_in(term: &Term, example: &Example) -> Option<Int> {
    let value = term.substitute(&fixed(term.variables(), example));
    Some(value.as_constant()?.clone().into())
}

/// A solution of a formula, unless the solver only approximates the formula and it may be none.
fn real_example(session: &mut Session, formula: &Formula) -> Result<Option<Example>> {
    if !session.solver.is_exact(formula) {
        return Ok(None);
    }
    Ok(session.solver.solve(formula)?.example())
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

    /// A position at which a claim differs from the invariant of a plan, which the checker has accepted.
    pub(crate) fn refute_by_invariant(
        &self,
        claim: &grundy_lang::Formula,
        plan: &Plan,
    ) -> Result<Option<Counterexample>> {
        let mut session = self.session(plan, FEW_STATES)?;
        let invariant = match &plan.invariant {
            Some(Invariant::Formula(formula)) => Some(formula.into()),
            Some(other) => session.invariant(&other.hint(), &self.budget)?,
            None => None,
        };
        let Some(invariant) = invariant else {
            return Ok(None);
        };
        let (axes, obligation) = session.game.follows(&claim.into(), &invariant)?;
        let Some(axes) = variables(&axes) else {
            return Ok(None);
        };
        let inputs = [&axes[..], &session.game.evaluator.open_params].concat();
        let mut suspects = obligation.formula;
        for _ in 0..SUSPECTS {
            let Some(example) = session.solver.solve(&suspects)?.example() else {
                break;
            };
            let Some(rules) = self.rules_at(&session.game, &example) else {
                break;
            };
            suspects = suspects & !at(&inputs, &example);
            let position: Vec<Value> = axes.iter().map(|&axis| example.get(axis).into()).collect();
            let mut interpreter = Interpreter::new(&rules, &self.budget);
            let Some(state) = interpreter.opening(&position)? else {
                continue;
            };
            let claimed = Answer::claimed(interpreter.formula(claim, &position)?);
            let known = match &plan.invariant {
                Some(Invariant::Formula(formula)) => Some(interpreter.formula(formula, &state.0)?),
                _ => evaluate(&mut session, &invariant, &state, &example)?,
            };
            let actual = match known {
                Some(Value::Int(value)) => Answer::of_value(about(claim), value),
                Some(truth) if about(claim) == About::P => Answer::claimed(truth),
                _ => break,
            };
            if claimed != actual {
                let difference = Difference {
                    position,
                    claimed,
                    actual,
                };
                return Ok(Some(self.counterexample(&rules, difference, None)));
            }
        }
        Ok(None)
    }

    /// A position of least rank at which an exact obligation fails. The claim is right below it, and so wrong there.
    pub(crate) fn refute_by_descent(
        &self,
        claim: &grundy_lang::Formula,
        plan: &Plan,
    ) -> Result<Option<Counterexample>> {
        let program = self.rules.program();
        let Some(rank) = &self.rank else {
            return Ok(None);
        };
        // The claim must say all that is true of the options, or a failure need not be its fault.
        if program.start.is_some() || (about(claim) == About::P && program.splits()) {
            return Ok(None);
        }
        let mut session = self.session(plan, FEW_STATES)?;
        let Some(fields) = variables(&session.game.fields) else {
            return Ok(None);
        };
        session.game.read_moves()?;
        let property = Property::from(claim);
        let rank: Vec<Property> = rank.measures.iter().map(Property::from).collect();
        let inputs = [&fields[..], &session.game.evaluator.open_params].concat();
        let obligations = session.game.induction(&property)?.into_iter();
        let failing =
            Formula::any(obligations.map(|obligation| projected(obligation.formula, &inputs)));
        let termination = session.game.termination(&rank)?;
        if !session.solver.is_exact(&failing) {
            return self.refute_at_one_setting(claim, plan, &mut session, &failing);
        }
        if session.first_open(&termination)?.is_some() {
            return Ok(None);
        }
        let Some(example) = least(&mut session, &failing, &rank, &fields)? else {
            return Ok(None);
        };
        let Some(rules) = self.rules_at(&session.game, &example) else {
            return Ok(None);
        };
        let position: Vec<Value> = fields
            .iter()
            .map(|&field| example.get(field).into())
            .collect();
        let claimed =
            Answer::claimed(Interpreter::new(&rules, &self.budget).formula(claim, &position)?);
        let place = at(&inputs, &example);
        let actual = actual(&mut session, &property, &place, &claimed)?;
        let Some(actual) = actual.filter(|actual| *actual != claimed) else {
            return Ok(None);
        };
        let option = unless_failed(telling_option(&mut session, &property, &place, &claimed))?;
        let difference = Difference {
            position,
            claimed,
            actual,
        };
        Ok(Some(self.counterexample(&rules, difference, option)))
    }

    /// With numbers for the open params, an obligation that was only approximated may become exact.
    fn refute_at_one_setting(
        &self,
        claim: &grundy_lang::Formula,
        plan: &Plan,
        session: &mut Session,
        failing: &Formula,
    ) -> Result<Option<Counterexample>> {
        // The automata of defs read the open params, and would not fit rules without any.
        if self.any.is_empty() || !plan.defs.is_empty() {
            return Ok(None);
        }
        let suspect = session.solver.solve(failing)?.example();
        let Some(rules) = suspect.and_then(|example| self.rules_at(&session.game, &example)) else {
            return Ok(None);
        };
        let mut single = Prover::new(&rules, &[], &self.budget)?;
        single.rank.clone_from(&self.rank);
        let Some(found) = single.refute_by_descent(claim, plan)? else {
            return Ok(None);
        };
        let difference = Difference {
            position: found.position,
            claimed: found.claimed,
            actual: found.actual,
        };
        Ok(Some(self.counterexample(
            &rules,
            difference,
            found.option.map(Some),
        )))
    }
}

/// What a property says of one state, at the params of an example.
fn evaluate(
    session: &mut Session,
    property: &Property,
    state: &State,
    example: &Example,
) -> Result<Option<Value>> {
    let fields: Vec<Symbol> = state.0.iter().map(Symbol::from).collect();
    let result = session.game.evaluator.fresh();
    let answer = session.game.ask(property, &true.into(), &fields)?;
    let number = match &answer {
        Symbol::Bool(truth) => truth.indicator(),
        other => other.int()?,
    };
    let params = fixed(&session.game.evaluator.open_params, example);
    let equation = number.equals(Term::variable(result)).substitute(&params);
    let value = real_example(session, &equation)?.map(|found| found.get(result));
    Ok(value.map(|value| match answer {
        Symbol::Bool(_) => Value::Bool(value == 1.into()),
        _ => value.into(),
    }))
}

/// A solution of an exact formula over `fields`, such that no other has a lower rank.
fn least(
    session: &mut Session,
    formula: &Formula,
    rank: &[Property],
    fields: &[Variable],
) -> Result<Option<Example>> {
    let game = &mut session.game;
    let below: Vec<Variable> = fields.iter().map(|_| game.evaluator.fresh()).collect();
    let renaming: Vec<_> = fields
        .iter()
        .zip(&below)
        .map(|(&field, &other)| (field, Term::variable(other)))
        .collect();
    let here = game.ranks(rank, &game.position.clone(), &game.fields.clone())?;
    let there: Vec<Term> = here.iter().map(|rank| rank.substitute(&renaming)).collect();
    let formula = session.solver.exactly(formula)?;
    let lower = formula.substitute(&renaming) & Game::descends(&here, &there);
    real_example(session, &(&formula & !Formula::exists(below, lower)))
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
    let example = real_example(session, &projected(place & missing, value.variables()))?;
    Ok(example
        .and_then(|example| value_in(&value, &example))
        .map(Answer::Value))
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
        let Some(example) = real_example(session, &formula)? else {
            continue;
        };
        let parts: Option<Vec<_>> = branch
            .parts
            .iter()
            .map(|part| copies(part, &example))
            .collect();
        return match parts {
            Some(parts) if !session.game.has_runs() => Ok(Some(parts.concat())),
            _ => Err(Error::unreached(msg!("the option is too large to show"))),
        };
    }
    Ok(None)
}

/// The states that a part stands for in an example, if they are few and their fields are numbers.
fn copies(part: &Part, example: &Example) -> Option<Vec<State>> {
    let count = value_in(&part.count, example)?.clamped();
    if count > MOST_COPIES {
        return None;
    }
    let value = |field: &Symbol| value_in(&field.int().ok()?, example).map(Value::from);
    let fields = part.fields.iter().map(value).collect::<Option<_>>()?;
    Some(vec![State(fields); count])
}
