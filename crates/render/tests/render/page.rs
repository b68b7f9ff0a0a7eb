//! The page's requests, and what it is given to show.

use std::time::Duration;

use grundy::{Budget, Locale};
use grundy_render::page::protocol::Request;
use grundy_render::page::reply;
use serde_json::{Value as Json, json};

const NIM: &str = "state n  move n - k for k in 1..n";

fn ask(game: Json, question: Json) -> Json {
    let request = json!({ "game": game, "question": question }).to_string();
    serde_json::to_value(reply(
        &Request::from_json(&request).unwrap(),
        Locale::En,
        Duration::from_secs(60),
        &Budget::unlimited(),
    ))
    .unwrap()
}

fn answer(game: Json, question: Json) -> Json {
    let mut line = ask(game.clone(), question);
    assert!(line["problem"].is_null(), "{game}: {line}");
    line["answer"].take()
}

fn items(list: &Json) -> &[Json] {
    list.as_array().unwrap()
}

/// Lets the engine play both sides, and checks that the side that it favours at the start wins.
fn play_out(game: &Json, start: &str) {
    let mut turn = answer(game.clone(), json!({ "ask": "play", "at": start }));
    while let Some(best) = turn["moves"].get(turn["best"].as_u64().unwrap() as usize) {
        let next = answer(game.clone(), json!({ "ask": "play", "at": best["after"] }));
        assert_ne!(next["outcome"], turn["outcome"], "{game}: {turn}");
        assert_eq!(best["winning"], turn["outcome"] == "N", "{game}: {turn}");
        turn = next;
    }
}

#[test]
fn every_example_has_a_table_and_a_graph_and_is_played_well() {
    for example in items(&answer(json!({}), json!({ "ask": "library" }))["examples"]) {
        let game = json!({ "rules": example["rules"] });
        assert_eq!(
            answer(game.clone(), json!({ "ask": "shape" }))["warnings"],
            json!([])
        );
        assert!(
            !items(&answer(game.clone(), json!({ "ask": "table", "picture": false }))["cells"])
                .is_empty()
        );
        let graph = answer(
            game.clone(),
            json!({ "ask": "graph", "at": "", "strategy": false }),
        );
        assert!(graph["svg"].as_str().unwrap().contains("data-id"), "{game}");
        play_out(&game, "");
    }
}

#[test]
fn sums_splits_and_misere_play_are_played_to_the_end() {
    for misere in [false, true] {
        for (rules, start) in [
            (NIM, "3 + 4+5"),
            ("0.77", "9+2"),
            ("kayles", "7"),
            ("a b\nb c\na c", "a + b"),
        ] {
            play_out(&json!({ "rules": rules, "misere": misere }), start);
        }
    }
}

#[test]
fn a_winning_move_is_listed_once_however_its_engine_writes_it() {
    let turn = answer(
        json!({ "rules": "0.77" }),
        json!({ "ask": "play", "at": "2" }),
    );
    let winning: Vec<_> = items(&turn["moves"])
        .iter()
        .map(|option| &option["winning"])
        .collect();
    assert_eq!(
        (
            winning.len(),
            winning.iter().filter(|&&wins| wins == true).count()
        ),
        (2, 1)
    );
}

#[test]
fn no_request_reads_a_file() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
    let (file, table) = (
        format!("@{path}"),
        json!({ "ask": "table", "picture": false }),
    );
    let text = r#"param t = "a"  state s: string  move s[1:] if s != t"#;
    for (game, question) in [
        (
            json!({ "rules": text, "params": [["t", file]] }),
            table.clone(),
        ),
        (
            json!({ "rules": text, "ranges": [["s", file]] }),
            table.clone(),
        ),
        (
            json!({ "rules": "geography", "params": [["edges", file]] }),
            table.clone(),
        ),
        (
            json!({ "rules": text }),
            json!({ "ask": "play", "at": file }),
        ),
        (
            json!({ "rules": "cram" }),
            json!({ "ask": "graph", "at": [file], "strategy": false }),
        ),
    ] {
        assert_eq!(
            ask(game, question)["problem"]["message"],
            "files cannot be read here"
        );
    }
    let game = concat!(env!("CARGO_MANIFEST_DIR"), "/../grundy/games/nim.game");
    assert!(ask(json!({ "rules": game }), table)["answer"].is_null());
}

#[test]
fn a_table_too_large_to_show_keeps_its_corner() {
    let rules = "state a, b  move (a - i, b) for i in 1..a  move (a, b - i) for i in 1..b";
    let game = json!({ "rules": rules, "ranges": [["a", "0..99"], ["b", "0..199"]] });
    let table = answer(game, json!({ "ask": "table", "picture": false }));
    let width = items(&table["axes"][1]["values"]).len();
    assert!(width < 200 && table["stopped"].is_object());
    assert!(
        items(&table["cells"])
            .iter()
            .enumerate()
            .all(|(at, cell)| *cell == json!((at / width) ^ (at % width)))
    );
}

#[test]
fn a_graph_too_large_to_draw_follows_fewer_moves() {
    let game = json!({ "rules": "state n  move n - 1  move n - 2" });
    let graph = answer(
        game,
        json!({ "ask": "graph", "at": "3000", "strategy": false }),
    );
    assert_eq!(
        (&graph["nodes"][0]["outcome"], items(&graph["notes"]).len()),
        (&json!("P"), 1)
    );
}

#[test]
fn places_count_as_the_editor_does() {
    let line = ask(
        json!({ "rules": "# \u{1f600}\nstate n move x" }),
        json!({ "ask": "shape" }),
    );
    assert_eq!(
        line["problem"]["place"],
        json!({ "in": "rules", "from": 18, "to": 19, "line": 2 })
    );
    let line = ask(
        json!({ "rules": NIM }),
        json!({ "ask": "prove", "about": "p", "formula": " x == 0" }),
    );
    assert_eq!(
        line["problem"]["place"],
        json!({ "in": "formula", "from": 1, "to": 2, "line": 1 })
    );
}

#[test]
fn the_page_gets_the_notices_of_the_command_line() {
    let notice =
        |game: Json, question: Json| answer(game, question)["notices"][0]["message"].to_string();
    let play = |at: &str| json!({ "ask": "play", "at": at });
    assert!(
        notice(json!({ "rules": "staircase" }), play("1 + 2")).contains("One list is written 1,2")
    );
    let table = json!({ "ask": "table", "picture": false });
    assert!(notice(json!({ "rules": "bash", "any": ["m"] }), table).contains("only for m = "));
    assert_eq!(
        answer(json!({ "rules": NIM }), play("3\u{ff0b}3"))["parts"],
        json!(["3", "3"])
    );
    let strings = json!({ "rules": "state s: string  move s[1:] if len(s) > 0" });
    assert_eq!(answer(strings, play("++-"))["parts"], json!([r#""++-""#]));
}

#[test]
fn a_param_that_follows_another_is_shown_by_its_formula() {
    let rules = "param m = 2 where m >= 1  param k = m + 1  state n  move n - j for j in 1..k";
    assert_eq!(
        answer(json!({ "rules": rules }), json!({ "ask": "shape" }))["params"][1]["value"],
        "m + 1"
    );
    let analysis = answer(
        json!({ "rules": rules, "any": ["m"] }),
        json!({ "ask": "analyze" }),
    );
    assert_eq!(analysis["params"], json!(["k = m + 1"]));
}

#[test]
fn a_program_rests_on_the_formula_that_the_analysis_gave() {
    let game = json!({ "rules": NIM });
    let analysis = answer(game.clone(), json!({ "ask": "analyze" }));
    let emit = |p: &Json| {
        let question = json!({
            "ask": "emit", "language": "python", "print": "winner", "input": "count", "sum": false,
            "first_wins": "Alice", "second_wins": "Bob", "p": p, "sg": null,
        });
        ask(game.clone(), question)
    };
    assert!(
        emit(&analysis["p"])["answer"]["source"]
            .as_str()
            .unwrap()
            .contains("Alice")
    );
    // What the page says of a formula's status is not believed.
    let forged = emit(&json!({ "formula": "n == 1", "status": "proved" }));
    assert_eq!(forged["problem"]["severity"], "error");
}
