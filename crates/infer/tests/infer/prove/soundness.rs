//! Whatever the checker accepts agrees with brute force, and every counterexample is real.
//!
//! The prover's own comparison with the table would hide a fault in the checker, so spoiled claims go to that directly.

use fastrand::Rng;
use grundy_base::{Budget, Status};
use grundy_infer::prove::{About, Certificate, Prover, verify};
use grundy_lang::{Formula, Interpreter, Kind, Rules, Value};
use grundy_solve::{Domain, Range, Solver, Want};
use serde_json::{Value as Json, json};

use crate::prove::classics::{FURTHER, TRUE};
use crate::prove::{prove, prove_within};

fn rounds() -> u64 {
    std::env::var("GRUNDY_ROUNDS")
        .ok()
        .and_then(|rounds| rounds.parse().ok())
        .unwrap_or(1)
}

fn briefly() -> Budget {
    Budget::default().with_work(400_000_000)
}

/// Panics unless the certificate's formula agrees with the solver on small positions.
fn assert_true(certificate: &Certificate) {
    let (budget, text) = (Budget::default(), certificate.to_json());
    let Some((about, formula)) = certificate.claim.formula() else {
        return;
    };
    let given = certificate.game(&budget).unwrap();
    let others = (0..5).filter_map(|value| {
        given
            .with_params(&[(certificate.any.first()?, Value::from(value))])
            .ok()
    });
    for rules in others.chain([given.clone()]) {
        let top = [0, 150, 16, 6][rules.axes().len()];
        let range = |kind| {
            if kind == Kind::Natural {
                Range::Numbers(0..=top)
            } else {
                Range::Lists {
                    lengths: 0..=4,
                    max: 3,
                }
            }
        };
        let domain = Domain(rules.axes().iter().map(|axis| range(axis.kind)).collect());
        let table = Solver::new(&rules, &budget)
            .table(&domain, Want::Values)
            .unwrap_or_else(|error| panic!("{error}\n{text}"));
        let (formula, mut interpreter) = (
            Formula::from_text(&rules, formula, about.ty()).unwrap(),
            Interpreter::new(&rules, &budget),
        );
        for (position, cell) in table.entries() {
            let Some(value) = cell.value() else { continue };
            let actual = if about == About::P {
                Value::Bool(value == 0)
            } else {
                value.into()
            };
            let claimed =
                interpreter.formula(&formula, &rules.arrange_axes(&position).unwrap().unwrap());
            assert_eq!(claimed.ok(), Some(actual), "at {position:?} in {text}");
        }
    }
}

/// The text with one digit, operator or word changed.
fn spoil(text: &str, random: &mut Rng) -> String {
    let swaps = [
        "0 1",
        "1 2",
        "1 0",
        "2 3",
        "2 1",
        "3 4",
        "4 5",
        "6 3",
        "+ -",
        "- +",
        "< <=",
        "> >=",
        ">= >",
        "== !=",
        "== <=",
        "% /",
        "xor sum",
        "and or",
        "all any",
        "min max",
        "win lose",
        "heaps list",
        ".. ..<",
        "symmetric ",
        "misere ",
    ];
    let places = |swap: &'static str| {
        swap.split_once(' ')
            .into_iter()
            .flat_map(|(old, new)| text.match_indices(old).map(move |(at, _)| (at, old, new)))
    };
    let chosen = random.choice(swaps.into_iter().flat_map(places).collect::<Vec<_>>());
    chosen.map_or(format!("{text} + 1"), |(at, old, new)| {
        format!("{}{new}{}", &text[..at], &text[at + old.len()..])
    })
}

/// The document with one field changed, for each field in turn.
fn changes(json: &Json, random: &mut Rng) -> Vec<Json> {
    let with = |key: &dyn Fn(&mut Json) -> &mut Json, new: Json| {
        let mut copy = json.clone();
        *key(&mut copy) = new;
        copy
    };
    match json {
        Json::Null => vec![json!(0)],
        Json::Bool(truth) => vec![json!(!truth)],
        Json::Number(number) => {
            vec![
                json!(number.as_u64().unwrap() ^ 1),
                json!(number.as_u64().unwrap() + 2),
                json!(u32::MAX),
            ]
        }
        Json::String(text) => (0..(1 + text.len() / 12) as u64 * rounds())
            .map(|_| json!(spoil(text, random)))
            .chain([json!("p"), json!("sg")])
            .collect(),
        Json::Array(items) => {
            let changed = |at: usize| {
                changes(&items[at], random)
                    .into_iter()
                    .map(move |new| with(&|copy| &mut copy[at], new))
            };
            (0..items.len())
                .flat_map(changed)
                .chain([json!([])])
                .collect()
        }
        Json::Object(fields) => {
            let mut all = Vec::new();
            for (key, field) in fields {
                all.extend(
                    changes(field, random)
                        .into_iter()
                        .map(|new| with(&|copy| &mut copy[key], new)),
                );
                all.push(Json::Object(
                    fields
                        .clone()
                        .into_iter()
                        .filter(|(other, _)| other != key)
                        .collect(),
                ));
            }
            all
        }
    }
}

/// Says whether the text was accepted, and then checks that it is true.
fn accepted(text: &str) -> bool {
    let valid = verify(text, &briefly()).is_ok_and(|verdict| verdict.valid);
    if valid {
        assert_true(&Certificate::parse(text).unwrap());
    }
    valid
}

#[test]
fn a_changed_certificate_is_rejected_unless_it_is_still_true() {
    let (random, mut rejected) = (&mut Rng::with_seed(1), 0);
    for &(rules, any, about, formula) in &TRUE[..if rounds() > 1 { TRUE.len() } else { 7 }] {
        let mut json: Json = serde_json::from_str(
            &prove(rules, any, about, formula)
                .certificate
                .unwrap()
                .to_json(),
        )
        .unwrap();
        json["misere"] = json!(json["misere"] == json!(true));
        rejected += changes(&json, random)
            .iter()
            .filter(|changed| !accepted(&changed.to_string()))
            .count();
    }
    assert!(rejected > 300, "{rejected}");
}

#[test]
fn no_reduction_proves_a_spoiled_claim_or_spoiled_rules() {
    let (random, mut rejected) = (&mut Rng::with_seed(2), 0);
    for &(rules, any, about, formula) in TRUE[7..].iter().chain(FURTHER) {
        let certificate = prove(rules, any, about, formula).certificate.unwrap();
        for _ in 0..3 * rounds() {
            let (mut other_claim, mut other_rules) = (certificate.clone(), certificate.clone());
            (other_claim.claim, other_rules.rules) =
                (about.claim(spoil(formula, random)), spoil(rules, random));
            rejected += [other_claim, other_rules]
                .iter()
                .filter(|other| !accepted(&other.to_json()))
                .count();
        }
    }
    assert!(rejected > 60, "{rejected}");
}

/// Fills each `$` with a small number.
fn filled(pattern: &str, random: &mut Rng) -> String {
    pattern
        .chars()
        .map(|c| {
            if c == '$' {
                random.digit(4).max('1')
            } else {
                c
            }
        })
        .collect()
}

fn random_game(random: &mut Rng) -> String {
    let (states, moves, extras) = match random.bool() {
        true => (
            "state n; state n; state n where n != $ + 4; state n where n >= $  start(k) = 2 * k + $",
            "move n - $; move n - k for k in [$, $ + 2]; move n - k for k in 1..$ if (n + k) % 3 != 0; move n / ($ + 1) if n > 0; move n - k for k in powers(2, n); move n - k for k in primes(n); split [n / 2, n / 2] if n > $; split [a, n - $ - a] for a in 0..$; split [n - 2] * $; move n - d for d in divisors(n)",
            "; ; misere; win if n == $; lose if n % 7 == $; win if n < $  misere",
        ),
        false => (
            "state a, b; state a, b symmetric; state a, b where a <= b + $; state a, b symmetric where a + $ != b",
            "move (a - $, b); move (a - 1, b - $); move (a - k, b) for k in 1..$; move (a - 2, b + 1); move (a - k, b) for k in 1..a; move (b / 2, a) if b > 0; split [(a - 1, b), (0, $ - 1)] if b > 2",
            "; ; misere; win if a == 0; lose if a == b; lose if b == $  win if a < 2",
        ),
    };
    let menus = [states, moves, moves, extras]
        .map(|menu| random.choice(menu.split(';').collect::<Vec<_>>()).unwrap());
    filled(&menus.join("\n"), random)
}

#[test]
fn random_games_with_learned_and_spoiled_claims() {
    let (mut proved, mut refuted) = (0, 0);
    for seed in 0..30 * rounds() {
        let random = &mut Rng::with_seed(seed);
        let Ok(rules) = Rules::from_text(&random_game(random)) else {
            continue;
        };
        let (about, mut prover) = (
            if random.bool() { About::P } else { About::Sg },
            Prover::new(&rules, &[], &briefly()).unwrap(),
        );
        let Ok(grundy_infer::prove::Report {
            formula: Some(formula),
            certificate: Some(certificate),
            ..
        }) = prover.learn(about)
        else {
            continue;
        };
        assert_true(&certificate);
        proved += 1;
        for _ in 0..4 {
            let (mut other_claim, mut other_rules) = (certificate.clone(), certificate.clone());
            (other_claim.claim, other_rules.rules) = (
                about.claim(spoil(&formula, random)),
                spoil(&certificate.rules, random),
            );
            accepted(&other_claim.to_json());
            accepted(&other_rules.to_json());
        }
        // Past the positions that the prover computes, but within the solver's reach.
        let (defs, body) = formula.rsplit_once('\n').unwrap_or(("", &formula));
        let far = format!(
            "{} >= {}",
            rules.axes()[0].name,
            if rules.axes().len() == 1 { 4200 } else { 70 }
        );
        let wrong = if about == About::P {
            format!("{defs} ({body}) != ({far})")
        } else {
            format!("{defs} ({body}) ^ int({far})")
        };
        let report = prove_within(&rules, "", about, &wrong, &briefly()).unwrap();
        if let Some(found) = report.counterexample {
            let state = Interpreter::new(&rules, &Budget::default())
                .opening(&found.position)
                .unwrap()
                .unwrap();
            let value = Solver::new(&rules, &Budget::default())
                .value(&state)
                .unwrap();
            let actual = if about == About::P {
                grundy_base::Outcome::losing_if(value == 0).to_string()
            } else {
                value.to_string()
            };
            assert_eq!(
                found.actual.to_string(),
                actual,
                "{wrong} in {}",
                certificate.rules
            );
            assert_ne!(found.actual, found.claimed);
            refuted += 1;
        }
        assert_ne!(
            report.status,
            Status::Proved,
            "{wrong} in {}",
            certificate.rules
        );
    }
    assert!(
        proved > 0 && refuted > 0,
        "{proved} proved, {refuted} refuted"
    );
}
