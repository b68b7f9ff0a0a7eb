//! The prover on known games, and on random games against brute force.

mod classics;
mod soundness;
mod words;
mod work;

use grundy_base::{Budget, Result};
use grundy_infer::establish::{DEFAULT_WORK, prover};
use grundy_infer::prove::{About, Report};
use grundy_lang::{Formula, Rules};

fn names(any: &str) -> Vec<String> {
    any.split_whitespace().map(String::from).collect()
}

fn prove_within(
    rules: &Rules,
    any: &str,
    about: About,
    formula: &str,
    budget: &Budget,
) -> Result<Report> {
    prover(rules, &names(any), budget)?.prove(&Formula::from_text(rules, formula, about.ty())?)
}

fn prove(rules: &str, any: &str, about: About, formula: &str) -> Report {
    let rules = Rules::from_text(rules).unwrap();
    let budget = Budget::default().with_work(DEFAULT_WORK);
    prove_within(&rules, any, about, formula, &budget).unwrap()
}
