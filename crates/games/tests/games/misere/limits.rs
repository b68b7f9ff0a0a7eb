//! Limits and bad input.

use std::time::Duration;

use grundy_base::{Budget, ErrorKind, Status};
use grundy_games::misere::{
    QuotientOptions, canonical_forms, quotient, solve, strategy, table, tameness,
};

use crate::misere::reference::{Listed, code};

#[test]
fn a_limit_leaves_the_last_verified_quotient() {
    let found = quotient(
        &code("0.07"),
        QuotientOptions {
            up_to: None,
            max_order: 200,
        },
        &Budget::default(),
    )
    .unwrap();
    assert_eq!(
        (found.status, found.order, found.up_to),
        (Status::Unknown, 176, Some(29))
    );
    let found = quotient(
        &code("0.07"),
        QuotientOptions::default(),
        &Budget::default().with_memory(100_000),
    )
    .unwrap();
    assert_eq!(
        (found.order, found.stopped.unwrap().kind()),
        (24, ErrorKind::Memory)
    );
}

#[test]
fn a_limit_leaves_the_first_rows() {
    let found = table(&code("0.07"), 1000, &Budget::default().with_memory(2 << 20)).unwrap();
    assert!(found.stopped.is_some() && (34..1000).contains(&found.rows.len()));
    assert_eq!(found.tameness.first_wild, Some(10));
}

#[test]
fn a_tame_range_serves_no_larger_heap() {
    let (nim, budget) = (code("0.[3]"), Budget::default());
    assert_eq!(
        solve(&nim, &[1 << 60], 1, &budget).unwrap_err().kind(),
        ErrorKind::Unreached
    );
    let tables = strategy(&nim, Some(9), &budget).unwrap();
    assert_eq!(
        (
            tables.up_to,
            tables.is_losing(&[9, 9]),
            tables.is_losing(&[10, 10])
        ),
        (Some(9), Some(true), None)
    );
}

#[test]
fn endless_work_obeys_the_clock() {
    let budget = || Budget::default().with_time(Duration::from_millis(50));
    assert_eq!(
        solve(&code("0.6"), &[5000], 1, &budget())
            .unwrap_err()
            .kind(),
        ErrorKind::Time
    );
    assert_eq!(
        tameness(&code("0.[3]"), None, &budget()).unwrap().status,
        Status::Unknown
    );
}

#[test]
fn positions_out_of_order_or_range_are_refused() {
    let (game, budget) = (Listed(vec![vec![], vec![vec![0, 1]]]), Budget::default());
    let errors = [
        quotient(&game, QuotientOptions::default(), &budget).err(),
        table(&game, 1, &budget).err(),
        canonical_forms(&game, 1, 9, &budget).err(),
        solve(&game, &[1], 1, &budget).err(),
        solve(&game, &[2], 1, &budget).err(),
        strategy(&Listed(Vec::new()), None, &budget).err(),
    ];
    assert!(
        errors
            .into_iter()
            .all(|error| error.unwrap().kind() == ErrorKind::Input)
    );
}
