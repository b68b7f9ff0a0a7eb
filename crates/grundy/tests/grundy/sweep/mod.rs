//! Sweeps from request to summary.

mod families;
mod files;

use grundy::sweep::{Family, Request, Results, Row, Subject, Summary};
use grundy::{Budget, Setup};

fn pairs(words: &[&str]) -> Vec<(String, String)> {
    words
        .iter()
        .map(|word| word.split_once('=').unwrap())
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}

fn request(game: &str, settings: &[&str]) -> Request {
    let subject = if game.contains("state") {
        Subject::Rules {
            name: "rules".into(),
            text: game.into(),
        }
    } else {
        Subject::Word(game.into())
    };
    Request {
        setup: Setup {
            settings: pairs(settings),
            files: true,
            ..Setup::default()
        },
        ..Request::new(subject)
    }
}

fn family(game: &str, settings: &[&str]) -> Family {
    Family::new(request(game, settings)).unwrap()
}

/// The rows in order, and their summary.
fn sweep(family: &Family, budget: &Budget) -> (Vec<Row>, Summary) {
    let (mut results, mut rows) = (
        Results::new(family, budget),
        vec![Row::default(); family.size()],
    );
    family
        .run(&results.pending(), budget, |index, row| {
            results.add(index, row).map(|row| rows[index] = row)
        })
        .unwrap();
    (rows, results.summary(family))
}
