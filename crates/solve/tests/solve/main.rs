//! Every engine against the reference solver.

mod bounds;
mod evaluations;
mod faults;
mod games;
mod random;

use grundy_base::{Budget, Result};
use grundy_lang::{Kind, Rules};
use grundy_solve::{Cell, Domain, Engine, Range, Solver, Want};

fn domain(rules: &Rules, top: u64) -> Domain {
    let range = |axis: &grundy_lang::tree::Field| match axis.kind {
        Kind::Natural => Range::Numbers(0..=top),
        Kind::String => Range::Strings {
            lengths: 0..=4,
            alphabet: vec!['a', 'b'],
        },
        _ => Range::Lists {
            lengths: 0..=3,
            max: 3,
        },
    };
    Domain(rules.axes().iter().map(range).collect())
}

fn cells(rules: &Rules, domain: &Domain, engine: Option<Engine>, want: Want) -> Result<Vec<Cell>> {
    let budget = Budget::unlimited();
    Ok(Solver::new(rules, &budget)
        .with_engine(engine)
        .limit_work(100_000_000)
        .table(domain, want)?
        .cells()
        .collect())
}

/// Holds each engine that takes the game to the reference solver, and says which did.
fn compare(rules: &Rules, domain: &Domain) -> Vec<Engine> {
    let context = format!(
        "{} on {domain:?}, misere {}",
        rules.source().text,
        rules.is_misere()
    );
    let truth = cells(rules, domain, Some(Engine::Reference), Want::Values);
    if truth.as_ref().is_err_and(|error| error.is_limit()) {
        return Vec::new();
    }
    let mut agreed = Vec::new();
    for engine in Engine::ALL[1..].iter().copied().map(Some).chain([None]) {
        // Search may prune the position that is at fault.
        if engine == Some(Engine::Search) && truth.is_err() {
            continue;
        }
        match (&truth, cells(rules, domain, engine, Want::Values)) {
            (_, Err(error)) if error.to_string().contains("does not take") => {}
            (Ok(truth), Ok(found)) => {
                assert_eq!(&found, truth, "{engine:?}: {context}");
                agreed.extend(engine);
            }
            (Err(_), Err(_)) => {}
            (truth, found) => panic!("{engine:?}: {context}\n{truth:?}\n{found:?}"),
        }
    }
    if let Ok(truth) = truth {
        let outcomes = |cells: Vec<Cell>| cells.into_iter().map(Cell::outcome).collect::<Vec<_>>();
        let truth = outcomes(truth);
        for (engine, want) in [
            (None, Want::Outcomes),
            (None, Want::PrunedOutcomes),
            (Some(Engine::Packed), Want::PrunedOutcomes),
        ] {
            let found = cells(rules, domain, engine, want).unwrap();
            assert_eq!(outcomes(found), truth, "{want:?} by {engine:?}: {context}");
        }
    }
    agreed
}
