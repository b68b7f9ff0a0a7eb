//! The prover on known games, and on random games against brute force.

mod classics;
mod soundness;
mod words;

use std::time::Duration;

use grundy_base::Budget;
use grundy_infer::prove::{About, Prover, Report};
use grundy_lang::Rules;

fn names(any: &str) -> Vec<String> {
    any.split_whitespace().map(String::from).collect()
}

fn prove(rules: &str, any: &str, about: About, formula: &str) -> Report {
    let (rules, budget) = (
        Rules::from_text(rules).unwrap(),
        Budget::default().with_time(Duration::from_secs(120)),
    );
    Prover::new(&rules, &names(any), &budget)
        .unwrap()
        .prove(about, formula)
        .unwrap()
}
