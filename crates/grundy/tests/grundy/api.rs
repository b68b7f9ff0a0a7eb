//! Requests as JSON, their answers, and what is said beside them.

use grundy::api::word::Word;
use grundy::api::{Answer, Conclusion, Emit, Notice, Request, ask};
use grundy::emit::{Input, Language, Print};
use grundy::{Budget, Engine, Header, Layout, Locale, Result, Status};
use serde_json::{Value as Json, json};

fn ask_within(request: Json, budget: &Budget) -> (Result<Answer>, Vec<String>) {
    let request: Request = serde_json::from_value(request).unwrap();
    // What is asked is the request as it comes back from its own JSON.
    let request = serde_json::from_str(&serde_json::to_string(&request).unwrap()).unwrap();
    let mut notices = Vec::new();
    let answer = ask(&request, budget, &mut |notice| {
        notices.push(match notice {
            Notice::Warning(warning) => warning.message().english(),
            Notice::Remark(remark) => remark.english(),
        });
    });
    (answer, notices)
}

fn asked(request: Json) -> (Result<Answer>, Vec<String>) {
    ask_within(request, &Budget::unlimited())
}

fn about(game: &str, question: Json) -> Json {
    json!({ "game": { "text": game }, "question": question })
}

fn with(mut request: Json, key: &str, value: Json) -> Json {
    request[key] = value;
    request
}

fn answer(request: Json) -> Json {
    serde_json::to_value(asked(request).0.unwrap()).unwrap()
}

fn conclusion(request: Json) -> Conclusion {
    match asked(request).0 {
        Ok(answer) => answer.conclusion(),
        Err(error) => Conclusion::from(&error),
    }
}

fn fault(request: Json) -> String {
    asked(request).0.err().unwrap().message().english()
}

#[test]
fn each_question_needs_only_its_name() {
    let bash = |name: &str| {
        let setup = json!({ "settings": [["m", "3"], ["n", "0..11"]] });
        with(about("bash", json!({ "ask": name })), "setup", setup)
    };
    let at_6 = |name| with(bash(name), "at", json!({ "words": ["6"] }));
    for (request, key, expected) in [
        (bash("catalogue"), "/0/name", json!("bash")),
        (
            bash("describe"),
            "/axes",
            json!([{ "name": "n", "kind": "number" }]),
        ),
        (
            bash("describe"),
            "/params",
            json!([{ "name": "m", "value": "3", "integer": true }]),
        ),
        (bash("rules"), "/axes", json!(["n"])),
        (bash("check"), "/finite", json!(true)),
        (bash("table"), "/rows/7/value", json!(3)),
        (bash("summary"), "/histogram", json!([3, 3, 3, 3])),
        (bash("count"), "/losing", json!(3)),
        (bash("analyze"), "/p/status", json!("proved")),
        (
            about("bash", json!({ "ask": "find" })),
            "/sg/status",
            json!("conjectured"),
        ),
        (bash("prove"), "/status", json!("proved")),
        (bash("emit"), "/basis", json!("proved")),
        (
            about("0.333", json!({ "ask": "period" })),
            "/period",
            json!(4),
        ),
        (
            about("0.33", json!({ "ask": "quotient" })),
            "/order",
            json!(6),
        ),
        (at_6("solve"), "/winning_moves/0/to", json!([4])),
        (at_6("graph"), "/nodes/0/value", json!(2)),
        (at_6("play"), "/position", json!([6])),
        (at_6("moves"), "/moves/1/winning", json!(true)),
    ] {
        assert_eq!(
            answer(request.clone()).pointer(key),
            Some(&expected),
            "{request}"
        );
    }
}

#[test]
fn a_misspelt_request_is_refused() {
    for question in [
        json!({ "ask": "solved" }),
        json!({ "ask": "solve", "max_move": 1 }),
        json!({ "ask": "prove", "q": "n == 0" }),
        json!({ "ask": "emit", "language": "c" }),
    ] {
        assert!(serde_json::from_value::<Request>(about("nim", question)).is_err());
    }
    let request = with(
        about("nim", json!({ "ask": "check" })),
        "setup",
        json!({ "miser": true }),
    );
    assert!(serde_json::from_value::<Request>(request).is_err());
}

#[test]
fn options_are_called_as_the_manual_says() {
    assert_eq!(Language::words(), ["cpp", "python", "rust"]);
    assert_eq!(Print::words(), ["winner", "value", "move"]);
    assert_eq!(Input::words(), ["count", "single", "eof", "zero"]);
    assert_eq!(Layout::words(), ["sequence", "columns", "grid", "losing"]);
    assert_eq!(Header::words(), ["detect", "present", "absent"]);
    assert_eq!(Locale::words(), ["en", "zh"]);
    assert_eq!(
        Engine::words(),
        Engine::ALL.map(|engine| engine.to_string())
    );
    let error = Language::from_word("c").unwrap_err();
    assert_eq!(error.message().english(), "`lang` cannot be `c`");
}

#[test]
fn a_sum_is_read_in_each_of_its_forms() {
    let solve = |at| with(about("nim", json!({ "ask": "solve" })), "at", at);
    for at in [
        json!({ "words": ["3", "5"] }),
        json!({ "typed": "3+5" }),
        json!({ "states": ["3", "5"] }),
    ] {
        assert_eq!(answer(solve(at))["value"], 6);
    }
    assert_eq!(answer(solve(json!({ "states": [] })))["outcome"], "P");
    assert_eq!(
        fault(solve(json!({ "typed": " " }))),
        "a position is needed"
    );
    assert_eq!(
        conclusion(solve(json!({ "words": ["3+5"] }))),
        Conclusion::Invalid
    );
}

#[test]
fn a_question_gets_a_game_and_a_position_only_where_it_takes_them() {
    assert_eq!(
        fault(json!({ "question": { "ask": "check" } })),
        "which game?"
    );
    let table = with(
        about("nim", json!({ "ask": "table" })),
        "at",
        json!({ "words": ["7"] }),
    );
    assert!(fault(table).contains("takes no position"));
    let values: Vec<_> = (0..60).map(|n| (n % 3).to_string()).collect();
    let question =
        json!({ "ask": "find_in", "data": { "text": values.join(" ") }, "layout": "sequence" });
    assert_eq!(
        answer(json!({ "question": question }))["sg"]["formula"],
        "n % 3"
    );
}

#[test]
fn notices_come_even_if_the_work_fails() {
    let rules = "param m = 2 where m >= 1  state n  move n - 2^0  move n - m";
    let setup = json!({ "any": ["m"] });
    let (answer, notices) = asked(with(
        about(rules, json!({ "ask": "solve" })),
        "setup",
        setup.clone(),
    ));
    assert!(answer.is_err());
    assert!(
        matches!(&notices[..], [xor, example] if xor.contains("is xor") && example.contains("only for m = 2")),
        "{notices:?}"
    );
    // The rules are those for every m.
    let (_, notices) = asked(with(
        about(rules, json!({ "ask": "rules" })),
        "setup",
        setup,
    ));
    assert_eq!(notices.len(), 1);
}

#[test]
fn the_claim_that_fared_worst_concludes_a_proof() {
    let prove = |p: &str, sg: &str| about("nim", json!({ "ask": "prove", "p": p, "sg": sg }));
    assert_eq!(conclusion(prove("n == 0", "n")), Conclusion::Answered);
    for (request, about) in [
        (prove("n == 1", "n"), "p"),
        (prove("n == 0", "n % 5"), "sg"),
    ] {
        assert_eq!(conclusion(request.clone()), Conclusion::Refuted);
        let proofs = answer(request);
        assert_eq!(
            (&proofs["about"], &proofs["status"]),
            (&json!(about), &json!("refuted"))
        );
        assert_eq!(proofs["claims"].as_array().unwrap().len(), 2);
    }
    assert_eq!(conclusion(prove("x == 0", "n")), Conclusion::Invalid);
}

#[test]
fn an_open_question_is_unknown_and_a_cycle_is_no() {
    let period = about("0.007", json!({ "ask": "period" }));
    let short = with(
        period.clone(),
        "setup",
        json!({ "settings": [["n", "0..200"]] }),
    );
    assert_eq!(conclusion(short), Conclusion::Unknown);
    let cancelled = Budget::unlimited();
    cancelled.canceller().cancel();
    let stopped = match ask_within(period, &cancelled).0 {
        Ok(answer) => answer.failure().unwrap().clone(),
        Err(error) => error,
    };
    assert_eq!(Conclusion::from(&stopped), Conclusion::Unknown);
    assert_eq!(
        conclusion(about("a b\nb a", json!({ "ask": "check" }))),
        Conclusion::Refuted
    );
}

#[test]
fn a_certificate_is_verified_and_gives_a_program() {
    let proved = asked(about("nim", json!({ "ask": "prove", "p": "n == 0" })))
        .0
        .unwrap();
    let text = proved.certificate().unwrap().unwrap().to_json();
    let verify =
        |text: &str| json!({ "question": { "ask": "verify", "certificate": { "text": text } } });
    assert_eq!(conclusion(verify(&text)), Conclusion::Answered);
    assert_eq!(
        conclusion(verify(&text.replace("n == 0", "n == 1"))),
        Conclusion::Refuted
    );

    let emit = json!({ "ask": "emit", "language": "python", "certificate": { "text": text } });
    let program = answer(about("nim", emit.clone()));
    assert!(program["basis"] == "proved" && program["source"].as_str().unwrap().contains("def "));
    let both = with(emit, "claims", json!({ "sg": "n" }));
    assert_eq!(
        fault(about("nim", both)),
        "give formulas or a certificate, not both"
    );
}

#[test]
fn a_program_reuses_the_formula_that_it_needs_and_no_other_conjecture() {
    use Status::{Conjectured, Proved};
    for (print, p, sg, expected) in [
        (
            Print::Winner,
            Some(Conjectured),
            Some(Conjectured),
            (true, false),
        ),
        (Print::Winner, Some(Conjectured), Some(Proved), (true, true)),
        (Print::Winner, None, Some(Conjectured), (false, true)),
        (
            Print::Value,
            Some(Conjectured),
            Some(Conjectured),
            (false, true),
        ),
        (Print::Value, Some(Proved), None, (false, false)),
    ] {
        let mut emit = Emit {
            print,
            ..Emit::default()
        };
        emit.reuse(
            p.map(|status| ("n == 0", status)),
            sg.map(|status| ("n", status)),
        );
        assert_eq!(
            (emit.claims.p.is_some(), emit.claims.sg.is_some()),
            expected
        );
    }
}
