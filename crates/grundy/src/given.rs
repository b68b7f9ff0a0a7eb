//! Makes sure of a formula that the user gives for a program, as text or in a certificate.

use fastrand::Rng;
use grundy_base::{Budget, Error, ErrorKind, Result, Status, msg};
use grundy_infer::apply::{Claim, Claims};
use grundy_infer::establish::is_in_formula;
use grundy_infer::prove::{About, Certificate, Counterexample, Prover};
use grundy_lang::tree::ExprKind;
use grundy_lang::{Formula, Rules, Type, Value};

use crate::Game;

/// How many values of the params that are no numbers a formula is tested at, and how few may be enough.
const SAMPLES: usize = 60;
const FEWEST_SAMPLES: usize = 8;
/// How many values are drawn at most to find those, since a `where` or a cycle may rule out most.
const DRAWS: usize = 3000;
const WORK_PER_SAMPLE: u64 = 20_000_000;

pub(crate) fn refuted(formula: &Formula, wrong: Counterexample) -> Error {
    let error = Error::new(
        ErrorKind::Refuted,
        msg!("the formula `{formula}` is false", formula = formula.text()),
    );
    wrong.explanation.into_iter().fold(error, Error::note)
}

/// A random value of this type. Half of the lists keep the length of `like`, which the rules may depend on.
fn sample(ty: &Type, like: Option<&Value>, random: &mut Rng) -> Value {
    let length = match like {
        Some(like) if random.bool() => like.length().min(64),
        _ => random.usize(..6),
    };
    match ty {
        Type::Bool => Value::Bool(random.bool()),
        Type::Str => {
            let letters = [like.map_or(&[][..], Value::characters), &['a', 'b', '0']].concat();
            Value::string((0..length).map(|_| letters[random.usize(..letters.len())]))
        }
        Type::Tuple(members) => {
            Value::list(members.iter().map(|member| sample(member, None, random)))
        }
        Type::List(item) => {
            let first = like.and_then(|like| like.items().first());
            let mut items: Vec<Value> = (0..length).map(|_| sample(item, first, random)).collect();
            if random.bool() {
                items.sort_unstable();
            }
            Value::list(items)
        }
        Type::Int | Type::Unknown(_) => Value::from(random.u32(..10)),
    }
}

/// Tests a formula at random values of the params in `read`, which the prover cannot leave open.
fn test_at_samples(
    rules: &Rules,
    read: &[String],
    any: &[String],
    formula: &Formula,
    budget: &Budget,
) -> Result<usize> {
    let mut random = Rng::with_seed(1);
    let mut tested = 0;
    for _ in 0..DRAWS {
        budget.check()?;
        let mut settings = Vec::new();
        for name in read {
            let param = rules.param_named(name)?;
            let ty = &rules.program().params[param].default.expr.ty;
            settings.push((
                name,
                sample(ty, Some(&rules.param_values()[param]), &mut random),
            ));
        }
        let Ok(variant) = rules.with_params_within(&settings, budget) else {
            continue;
        };
        let shown: Vec<String> = settings
            .iter()
            .map(|(name, value)| format!("{name} = {value}"))
            .collect();
        let with_settings =
            |error: Error| error.note(msg!("with {settings}", settings = shown.join(", ")));
        match Prover::new(&variant, any, budget)?.compare_on(formula, &[], WORK_PER_SAMPLE) {
            Ok(comparison) => match comparison.counterexample {
                Some(wrong) => return Err(with_settings(refuted(formula, wrong))),
                None => tested += usize::from(comparison.checked.is_some()),
            },
            Err(error) if is_in_formula(&error, rules) => {
                return Err(with_settings(error));
            }
            // The rules make no game of this value: it has a cycle, say.
            Err(_) => {}
        }
        if tested == SAMPLES {
            break;
        }
    }
    Ok(tested)
}

impl Game {
    /// The user's formulas, unless one is refuted. They must hold for all values of the params `numbers` and `others`.
    pub(crate) fn tested(
        &self,
        given: &[(About, &str)],
        numbers: &[String],
        others: &[String],
        budget: &Budget,
    ) -> Result<Claims> {
        let rules = self.rules(budget)?;
        let mut claims = Claims::default();
        for proof in self.prove_for(numbers, given, budget)? {
            let Some(formula) = proof.tree().cloned() else {
                continue;
            };
            if let Some(wrong) = proof.counterexample {
                return Err(refuted(&formula, wrong));
            }
            let mut status = Status::Conjectured;
            let mut checked = None;
            if !others.is_empty() {
                // The proof may have used up the budget, and each sample has its own limit on work.
                let budget = budget.renewed().without_work_limit();
                let count = test_at_samples(rules, others, numbers, &formula, &budget)?;
                let names = others.join(", ");
                if count < FEWEST_SAMPLES {
                    return Err(untested(msg!(
                        "`{formula}` could not be tested at other values of {names}",
                        formula = formula.text(),
                        names
                    )));
                }
                checked = Some(msg!(
                    "checked on small positions, at {count} random values of {names}",
                    count,
                    names
                ));
            } else if proof.status == Status::Proved {
                status = Status::Proved;
            } else if proof.checked.is_empty() {
                return Err(untested(msg!(
                    "`{formula}` could be neither proved nor tested",
                    formula = formula.text()
                )));
            } else {
                checked = Some(msg!(
                    "checked on {ranges}",
                    ranges = proof.checked.join("; ")
                ));
            }
            let claim = Claim {
                formula,
                status,
                checked,
            };
            match proof.about {
                About::P => claims.p = Some(claim),
                About::Sg => claims.sg = Some(claim),
            }
        }
        Ok(claims)
    }
}

fn untested(message: grundy_base::Message) -> Error {
    Error::unreached(message)
        .help(msg!("leave out the formula and give the problem's limits, and the program builds the table itself"))
}

/// The formula that a certificate proves, if it is about these rules and covers the params in `varying`.
pub(crate) fn certified(
    rules: &Rules,
    text: &str,
    varying: &[String],
    budget: &Budget,
) -> Result<Claims> {
    let verdict = grundy_infer::prove::verify(text, budget)?;
    if !verdict.valid {
        return Err(verdict.reason.into_iter().fold(
            Error::new(ErrorKind::Refuted, msg!("the certificate is rejected")),
            Error::note,
        ));
    }
    let proved = Certificate::parse(text)?.game(budget)?;
    let params = rules
        .program()
        .params
        .iter()
        .zip(rules.param_values().iter().zip(proved.param_values()));
    let same_params = params.into_iter().all(|(param, (ours, theirs))| {
        // A default that follows a free param agrees with a set value only by chance.
        let is_set = |rules: &Rules| rules.settings().any(|(name, _)| name == param.name);
        let may_follow = !verdict.any.is_empty()
            && param
                .default
                .expr
                .any(&mut |part| matches!(part.kind, ExprKind::Param(_) | ExprKind::Call(..)));
        let is_same = ours == theirs && (!may_follow || is_set(rules) == is_set(&proved));
        verdict.any.contains(&param.name) || (is_same && !varying.contains(&param.name))
    });
    if proved.source().text != rules.source().text
        || proved.is_misere() != rules.is_misere()
        || !same_params
    {
        return Err(
            Error::input(msg!("the certificate is about other rules or other params"))
                .help(msg!("`grundy verify` shows what it proves")),
        );
    }
    let claim = |text: Option<String>, about: About| {
        text.map(|text| {
            Ok(Claim {
                formula: Formula::from_text(rules, &text, about.ty())?,
                status: Status::Proved,
                checked: None,
            })
        })
        .transpose()
    };
    Ok(Claims {
        p: claim(verdict.p, About::P)?,
        sg: claim(verdict.sg, About::Sg)?,
        winning: None,
    })
}
