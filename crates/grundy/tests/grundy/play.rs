//! The solver as a player, against the definition of who wins.

use std::sync::Arc;

use grundy::play::{Match, Opponent, Player, written};
use grundy::{Budget, Game, Message, Outcome, Position, Setup};

/// From `won` only the move to `end` wins, and `to` and `fro` are drawn.
const CYCLE: &str = "won -> to\nwon -> end\nto -> trap\nto -> fro\nfro -> to\ntrap -> end";

fn open(text: &str, misere: bool, words: &[&str]) -> (Opponent, Vec<Position>) {
    let budget = Budget::unlimited();
    let setup = Setup {
        misere,
        ..Setup::default()
    };
    let game = Game::from_text(text, &setup, &budget).unwrap();
    let sum = game.positions(words, &budget).unwrap();
    (Opponent::new(Arc::new(game), &budget), sum)
}

fn start(text: &str, words: &[&str], first: Player) -> Match {
    let (opponent, sum) = open(text, false, words);
    Match::new(opponent, sum, first).unwrap()
}

fn index_of(game: &Match, after: &str) -> usize {
    let mut steps = game.steps().iter();
    steps
        .position(|step| written(&step.after(game.position())) == after)
        .unwrap()
}

fn move_to(game: &mut Match, after: &str) {
    game.make(index_of(game, after)).unwrap();
}

fn english(lines: Vec<Message>) -> String {
    lines.iter().map(|line| line.english() + "\n").collect()
}

/// Whether the player to move wins, by trying everything.
fn wins(game: &Game, sum: &[Position]) -> bool {
    let budget = Budget::unlimited();
    let mut options = Vec::new();
    for (at, part) in sum.iter().enumerate() {
        for option in game.moves(part, &budget).unwrap() {
            options.push([&sum[..at], &option.to, &sum[at + 1..]].concat());
        }
    }
    if options.is_empty() {
        return game.is_misere();
    }
    options.iter().any(|option| !wins(game, option))
}

const SMALL: [(&str, &[&str]); 5] = [
    ("nim", &["1", "2", "4"]),
    ("nim", &["1", "1", "1"]),
    ("0.77", &["5", "2"]),
    ("wythoff", &["3,5"]),
    ("chomp", &["2,3"]),
];

#[test]
fn the_solver_wins_every_game_that_it_can() {
    let mut random = fastrand::Rng::with_seed(7);
    for (text, words) in SMALL {
        for misere in [false, true, false, true] {
            let (opponent, sum) = open(text, misere, words);
            let mut game = Match::new(opponent, sum, Player::Computer).unwrap();
            if !wins(game.game(), game.position()) {
                game.swap();
            }
            while game.winner().is_none() {
                match game.to_move() {
                    Player::Computer => assert!(game.reply().unwrap().is_some()),
                    Player::Human => game.make(random.usize(..game.steps().len())).unwrap(),
                }
            }
            assert_eq!(game.winner(), Some(Player::Computer), "{text} {misere}");
            assert!(game.reply().unwrap().is_none() && game.make(0).is_err());
        }
    }
}

#[test]
fn rated_moves_win_exactly_where_they_do_and_agree_with_a_match() {
    for (text, words) in SMALL {
        for misere in [false, true] {
            let (opponent, sum) = open(text, misere, words);
            let rated = opponent.rate_moves(sum.clone()).unwrap();
            let mut game = Match::new(opponent, sum, Player::Computer).unwrap();
            for option in &rated.moves {
                assert_eq!(
                    option.winning,
                    !wins(game.game(), &option.after),
                    "{text} {misere}"
                );
            }
            let best = &rated.moves[rated.best.unwrap()];
            assert_eq!(best.winning, rated.outcome == Outcome::N);
            game.reply().unwrap();
            assert_eq!(wins(game.game(), game.position()), !best.winning);
        }
    }
}

#[test]
fn a_lost_player_leaves_the_most_choice() {
    let mut game = start("nim", &["3", "3"], Player::Computer);
    game.reply().unwrap();
    assert_eq!(game.steps().len(), 5);
    let (opponent, sum) = open("nim", false, &["3", "3"]);
    let rated = opponent.rate_moves(sum).unwrap();
    assert_eq!(rated.moves.len(), 3);
    assert_eq!(written(&rated.moves[rated.best.unwrap()].after), "2 + 3");
}

#[test]
fn a_draw_is_kept_and_giving_one_up_is_a_mistake() {
    let mut game = start(CYCLE, &["to"], Player::Computer);
    game.reply().unwrap();
    assert_eq!(written(game.position()), "fro");

    let mut game = start(CYCLE, &["to"], Player::Human);
    assert!(english(game.hint().unwrap()).contains("keeps the draw"));
    move_to(&mut game, "trap");
    game.reply().unwrap();
    assert!(english(game.explain_loss().unwrap()).contains("This move draws instead"));
}

#[test]
fn play_stops_where_the_rules_decide_it() {
    let rules = "state n  move n - 1  move n - 2  win if n == 3";
    let mut game = start(rules, &["4"], Player::Human);
    move_to(&mut game, "3");
    assert_eq!(
        (game.winner(), game.steps().len()),
        (Some(Player::Computer), 0)
    );
    let (opponent, sum) = open(rules, false, &["3"]);
    let rated = opponent.rate_moves(sum).unwrap();
    assert_eq!(
        (rated.outcome, rated.moves.len(), rated.best),
        (Outcome::N, 0, None)
    );
}

#[test]
fn a_mistake_is_found_and_taken_back() {
    let mut game = start("nim", &["1", "3"], Player::Human);
    assert!(game.review().unwrap().is_empty() && !game.undo().unwrap());
    assert!(english(game.hint().unwrap()).contains("1 xor 3 = 2"));
    assert!(english(game.judge(index_of(&game, "1 + 1")).unwrap()).starts_with("That move wins"));
    move_to(&mut game, "1 + 2");
    game.reply().unwrap();
    move_to(&mut game, "0 + 1");
    game.reply().unwrap();
    let lesson = english(game.explain_loss().unwrap());
    assert!(
        lesson.starts_with("At 1 + 3 you played") && lesson.contains("(3 -> 1)"),
        "{lesson}"
    );
    assert!(game.undo().unwrap() && game.undo().unwrap());
    assert_eq!(
        serde_json::to_string(&game).unwrap(),
        r#"{"winner":null,"position":[1,3],"moves":[]}"#
    );
}
