//! Canonical forms.

use std::collections::BTreeSet;

use fastrand::Rng;
use grundy_base::Budget;
use grundy_games::misere::{Numbered, canonical_forms};

use crate::misere::reference::{BruteForce, Listed, code, random_listed};

fn texts<'a>(game: impl Into<Numbered<'a>>, up_to: u64, max_length: usize) -> Vec<String> {
    let forms = canonical_forms(game, up_to, max_length, &Budget::default())
        .unwrap()
        .forms;
    forms
        .into_iter()
        .map(|form| form.text.unwrap_or_default())
        .collect()
}

#[test]
fn forms_are_written_as_conway_does() {
    assert_eq!(
        texts(&code("0.77"), 6, 10),
        ["0", "*1", "*2", "*3", "*1", "*[(32)321]", "*3"]
    );
    assert_eq!(texts(&code("0.77"), 5, 9)[5], "");
    assert_eq!(texts(&code("0.[3]"), 12, 9)[12], "*12");
}

#[test]
fn the_proviso_keeps_a_lost_position_from_becoming_zero() {
    // Positions 3 and 4 both have only options that can move to 0, but only 4 is a win.
    let game = Listed(vec![
        vec![],
        vec![vec![0]],
        vec![vec![0], vec![1]],
        vec![vec![2]],
        vec![vec![1], vec![2]],
    ]);
    assert_eq!(texts(&game, 4, 99), ["0", "*1", "*2", "*[2#]", "0"]);
}

/// The counts are from Conway, *On Numbers and Games*, chapter 12.
#[test]
fn the_games_born_by_each_day_number_1_2_3_5_22() {
    let (mut game, mut distinct) = (Listed(vec![vec![]]), vec![0]);
    for wanted in [2, 3, 5, 22] {
        for subset in 0..1 << distinct.len() {
            game.0.push(
                (0..distinct.len())
                    .filter(|bit| subset >> bit & 1 == 1)
                    .map(|bit| vec![distinct[bit]])
                    .collect(),
            );
        }
        let forms = canonical_forms(&game, game.0.len() as u64 - 1, 99, &Budget::default())
            .unwrap()
            .forms;
        distinct = forms
            .iter()
            .map(|form| form.equals)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        assert_eq!(distinct.len(), wanted);
        assert_eq!(
            forms
                .iter()
                .map(|form| &form.text)
                .collect::<BTreeSet<_>>()
                .len(),
            wanted
        );
    }
}

#[test]
fn positions_with_one_form_agree_in_every_company() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..100 {
        let game = random_listed(&mut rng, 8, 2);
        let forms = canonical_forms(&game, 7, 0, &Budget::default())
            .unwrap()
            .forms;
        let mut brute = BruteForce::new(game);
        for (position, form) in (0..)
            .zip(forms)
            .filter(|(position, form)| form.equals != *position)
        {
            for company in 0..6 {
                assert_eq!(
                    brute.value(&[position, company], 0),
                    brute.value(&[form.equals, company], 0)
                );
            }
        }
    }
}
