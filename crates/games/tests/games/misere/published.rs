//! Figures of Plambeck and Siegel, and from the tests of Siegel's CGSuite.

use grundy_base::{Budget, Status};
use grundy_games::misere::{QuotientOptions, quotient, solve, table, tameness};
use grundy_games::period::Period;

use crate::misere::reference::code;

#[test]
fn quotients_have_their_published_orders() {
    for (game, up_to, order, p_portion) in [
        ("0.123", None, 20, 5),
        ("0.77", None, 40, 9),
        ("0.07", Some(24), 24, 5),
        ("0.07", Some(33), 638, 109),
    ] {
        let found = quotient(
            &code(game),
            QuotientOptions {
                up_to,
                ..Default::default()
            },
            &Budget::default(),
        )
        .unwrap();
        assert_eq!(
            (found.status, found.order, found.p_portion, found.up_to),
            (Status::Proved, order, p_portion, up_to)
        );
    }
}

#[test]
fn nim_up_to_three_has_the_familiar_report() {
    let options = QuotientOptions {
        up_to: Some(3),
        ..Default::default()
    };
    let found = quotient(&code("0.[3]"), options, &Budget::default()).unwrap();
    assert_eq!(found.presentation(), "<a, b | a^2 = 1, b^3 = b>");
    let json = serde_json::to_value(found).unwrap();
    assert_eq!(
        (&json["order"], &json["p_portion"], &json["status"]),
        (&6.into(), &2.into(), &"proved".into())
    );
}

#[test]
fn genus_symbols_are_written_as_published() {
    for (game, heap, symbol) in [
        ("0.77", 7, "2^2"),
        ("0.77", 14, "2^2"),
        ("0.77", 19, "2^20"),
        ("0.07", 12, "2^0520"),
        ("0.07", 20, "3"),
        ("0.3F", 18, "9^(1,9,12,11,9)"),
    ] {
        assert_eq!(
            table(&code(game), heap, &Budget::default()).unwrap().rows[heap as usize]
                .genus
                .to_string(),
            symbol
        );
    }
}

#[test]
fn tameness_is_claimed_only_as_far_as_it_is_known() {
    let report = |game, up_to| tameness(&code(game), up_to, &Budget::default()).unwrap();
    assert_eq!(report("4!.0", None).first_wild, Some(13));
    let (nim, subtraction) = (report("0.[3]", Some(50)), report("0.33", None));
    assert_eq!((nim.tame, nim.up_to, nim.period), (true, Some(50), None));
    assert_eq!(
        (subtraction.up_to, subtraction.period),
        (
            None,
            Some(Period {
                preperiod: 0,
                period: 3,
                saltus: 0
            })
        )
    );
}

#[test]
fn the_end_of_misere_nim_is_explained() {
    let solution = solve(&code("0.[3]"), &[1, 5], 9, &Budget::default()).unwrap();
    assert_eq!(
        solution
            .winning_moves
            .iter()
            .map(|m| (m.part, m.to.len()))
            .collect::<Vec<_>>(),
        [(1, 0)]
    );
    assert!(
        solution.notes[1]
            .english()
            .starts_with("Normal play wins by moving 5 to 1, but")
    );
}
