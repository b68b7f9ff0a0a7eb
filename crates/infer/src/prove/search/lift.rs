//! Carries a claim about the opening positions over to all states, by reading each axis off the fields.
//!
//! Where play counts up from 0 to `goal`, the rest of the game is like an opening position with `goal - count` to go.

use grundy_base::{Outcome, Result, Source, unless_failed};
use grundy_lang::{Formula, Interpreter, Kind, Rules, State, Type, Value};
use grundy_solve::Solver;

use crate::prove::rank::weighted;
use crate::prove::samples::tuples;
use crate::prove::{About, Answer, Prover, syntax};

/// How many ways to read the axes are compared with the table.
const MOST_READINGS: usize = 600;
/// The work for the values of the states that they are compared on, in about nanoseconds.
const WORK: u64 = 20_000_000;

/// Small cases at one setting of the params.
struct Cases {
    rules: Rules,
    /// Values of the axes, with the state that they give.
    openings: Vec<(Vec<Value>, State)>,
    /// States in play, with what is true of them.
    answers: Vec<(State, Answer)>,
}

/// Expressions over the fields that may be an axis, give or take a constant.
fn measures(rules: &Rules, any: &[String]) -> Vec<String> {
    let fields = &rules.program().fields;
    let sizes = |field: &grundy_lang::tree::Field| match field.kind {
        Kind::Natural => vec![field.name.clone()],
        Kind::String => vec![format!("len({})", field.name)],
        _ => vec![
            format!("len({})", field.name),
            format!("sum({})", field.name),
        ],
    };
    let sizes: Vec<String> = fields
        .iter()
        .flat_map(sizes)
        .chain(any.iter().cloned())
        .take(6)
        .collect();
    let choices = vec![3; sizes.len()];
    let signs =
        tuples(&choices).map(|at| at.iter().map(|&at| [0, 1, -1][at]).collect::<Vec<i64>>());
    let few = |signs: &Vec<i64>| {
        signs.contains(&1) && signs.iter().filter(|&&sign| sign != 0).count() <= 3
    };
    let mut all: Vec<String> = signs
        .filter(few)
        .map(|signs| weighted(&sizes, &signs))
        .collect();
    for dividend in &sizes {
        for divisor in sizes
            .iter()
            .map(String::as_str)
            .chain(["2", "3"])
            .filter(|divisor| divisor != dividend)
        {
            all.extend([
                format!("{dividend} / {divisor}"),
                format!("({dividend} - 1) / {divisor}"),
            ]);
        }
    }
    all
}

/// The claim with `readings` for its axes: as it is, with a constant outside the `where` of the `start`, and overruled
/// by each `win if` and `lose if`.
fn lifted(rules: &Rules, about: About, claim: &Formula, readings: &[&String]) -> Vec<String> {
    let names: Vec<_> = readings
        .iter()
        .map(|reading| syntax::bracketed(reading))
        .enumerate()
        .collect();
    let (defs, body) = (
        syntax::defs(claim),
        syntax::written(&claim.source, &claim.body.expr, &names),
    );
    let verdict = |lost: bool| {
        if about == About::P {
            lost.to_string()
        } else {
            u8::from(!lost).to_string()
        }
    };
    let mut guards = vec![String::new()];
    if let Some(condition) = rules
        .program()
        .start
        .as_ref()
        .and_then(|start| start.condition.as_ref())
    {
        let inside = syntax::written(rules.source(), &condition.expr, &names);
        guards.extend(
            [true, false].map(|lost| format!("if not ({inside}) then {} else ", verdict(lost))),
        );
    }
    let overrule = |ending: &grundy_lang::tree::Ending| {
        let condition = rules.source().slice(ending.condition.expr.span);
        format!(
            "if {condition} then {} else ",
            verdict(ending.outcome == Outcome::P)
        )
    };
    guards.push(rules.program().endings.iter().map(overrule).collect());
    guards
        .into_iter()
        .map(|guard| format!("{defs}{guard}{body}"))
        .collect()
}

impl Prover<'_> {
    fn over_fields(&self, text: &str, ty: Type) -> Option<Formula> {
        Formula::over(
            self.rules,
            &self.rules.program().fields,
            Source::new("formula", text),
            Some(ty),
        )
        .ok()
    }

    fn cases(&self, about: About, rules: Rules) -> Result<Cases> {
        let (mut solver, mut answers) = (Solver::new(&rules, &self.budget), Vec::new());
        solver.limit_work(WORK);
        for (state, _) in self.neighbourhood(&rules, 64)? {
            let Some(value) = unless_failed(solver.value(&state))? else {
                break;
            };
            answers.push((state, Answer::of_value(about, value)));
        }
        Ok(Cases {
            openings: self.openings(&rules, 64)?,
            answers,
            rules: rules.clone(),
        })
    }

    /// The expressions over the fields that give an axis at every opening position.
    fn readings(&self, axis: usize, cases: &[Cases]) -> Vec<String> {
        let (fields, kind) = (&self.rules.program().fields, self.rules.axes()[axis].kind);
        if kind != Kind::Natural {
            return fields
                .iter()
                .filter(|field| field.kind.ty() == kind.ty())
                .map(|field| field.name.clone())
                .collect();
        }
        let adjusted = |measure: String| {
            let (formula, mut common) = (self.over_fields(&measure, Type::Int)?, None);
            for Cases {
                rules, openings, ..
            } in cases
            {
                let mut interpreter = Interpreter::new(rules, &self.budget);
                for (axes, state) in openings {
                    let offset = axes[axis]
                        .as_i64()?
                        .checked_sub(interpreter.formula(&formula, &state.0).ok()?.as_i64()?)?;
                    (*common.get_or_insert(offset) == offset).then_some(())?;
                }
            }
            Some(match common? {
                0 => measure,
                offset => format!(
                    "{measure} {} {}",
                    if offset < 0 { '-' } else { '+' },
                    offset.unsigned_abs()
                ),
            })
        };
        measures(self.rules, &self.any)
            .into_iter()
            .filter_map(adjusted)
            .collect()
    }

    /// Formulas over the fields that say what `claim` says of the opening positions, and are right in small play.
    pub(crate) fn lifts(&self, about: About, claim: &Formula) -> Result<Vec<String>> {
        let cases = self
            .settings(4)
            .into_iter()
            .map(|rules| self.cases(about, rules))
            .collect::<Result<Vec<_>>>()?;
        let readings: Vec<Vec<String>> = (0..self.rules.axes().len())
            .map(|axis| self.readings(axis, &cases))
            .collect();
        let mut choices: Vec<Vec<&String>> =
            tuples(&readings.iter().map(Vec::len).collect::<Vec<_>>())
                .take(16 * MOST_READINGS)
                .map(|choice| {
                    readings
                        .iter()
                        .zip(choice)
                        .map(|(own, at)| &own[at])
                        .collect()
                })
                .collect();
        choices.sort_by_key(|choice| choice.iter().map(|reading| reading.len()).sum::<usize>());
        let fits = |formula: Formula| {
            cases.iter().all(|Cases { rules, answers, .. }| {
                let mut interpreter = Interpreter::new(rules, &self.budget);
                interpreter.limit_steps(WORK / 20);
                let mut says = |state: &State| {
                    interpreter
                        .formula(&formula, &state.0)
                        .ok()
                        .map(Answer::claimed)
                };
                answers
                    .iter()
                    .all(|(state, answer)| says(state).as_ref() == Some(answer))
            })
        };
        let mut found = Vec::new();
        for choice in choices.iter().take(MOST_READINGS) {
            self.budget.check()?;
            let mut texts = lifted(self.rules, about, claim, choice).into_iter();
            found.extend(texts.find(|text| self.over_fields(text, about.ty()).is_some_and(fits)));
            if found.len() >= 3 {
                break;
            }
        }
        Ok(found)
    }
}
