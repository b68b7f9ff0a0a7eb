//! Saved certificates stay valid, and what is no proof is turned away with a reason.

use grundy_base::{Budget, ErrorKind};
use grundy_verify::{Claim, verify};
use serde_json::{Value, json};

/// A certificate with the plainest hints, and then `changes` to it and to its proof.
fn certificate(rules: &str, claim: Claim, changes: Value) -> String {
    let theory = json!({"numeration": {"base": 2}, "modulus": 1, "listed": 0, "lemmas": []});
    let mut whole = json!({"format": "grundy-certificate", "version": 1, "rules": rules, "claim": claim, "proof": {"theory": theory, "rank": ["n"]}});
    for (key, value) in changes.as_object().unwrap() {
        let place = if ["any", "misere", "normal", "version", "extra"].contains(&key.as_str()) {
            &mut whole
        } else {
            &mut whole["proof"]
        };
        place[key] = value.clone();
    }
    whole.to_string()
}

fn reason(rules: &str, p: &str, changes: Value) -> String {
    let verdict = verify(
        &certificate(rules, Claim::P(p.into()), changes),
        &Budget::default(),
    )
    .unwrap();
    verdict
        .reason
        .map_or("valid".into(), |reason| reason.english())
}

#[test]
fn the_samples_of_version_1_are_valid() {
    let folder = std::fs::read_dir(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/checker/samples"
    ))
    .unwrap();
    let texts: Vec<String> = folder
        .map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap())
        .collect();
    for text in &texts {
        let verdict = verify(text, &Budget::default()).unwrap();
        assert!(verdict.valid, "{verdict:?}");
    }
    let keys = "params any misere normal p sg ostrowski rank within formula automaton period repeating defs by_item running choices";
    for key in keys.split(' ') {
        assert!(
            texts
                .iter()
                .any(|text| text.contains(&format!("\"{key}\":"))),
            "no sample has `{key}`"
        );
    }
}

#[test]
fn damage_is_named() {
    let error = |text: &str| {
        let error = verify(text, &Budget::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        error.message().english()
    };
    let with = |changes| certificate("state n", Claim::P("true".into()), changes);
    assert!(error(&with(json!({}))[..60]).contains("damaged"));
    assert!(error(&"[".repeat(100_000)).contains("damaged"));
    assert!(error("{}").contains("not a certificate"));
    assert!(error(&with(json!({"version": 2}))).contains("version 2"));
    assert!(error(&with(json!({"extra": 1}))).contains("unknown field `extra`"));
    assert!(
        error(&with(json!({"invariant": {"oracle": {}}}))).contains("unknown variant `oracle`")
    );
    assert!(error(&" ".repeat(65 << 20)).contains("at most 64M"));
}

#[test]
fn a_kernel_is_no_proof_where_play_need_not_end() {
    assert!(reason("state n  move 1 - n", "n != 1", json!({})).contains("play always ends"));
    assert!(
        reason("state n  move n + 1", "n % 2 == 0", json!({"rank": ["-n"]}))
            .contains("play always ends")
    );
    assert!(
        reason("state n  split [n, n] if n > 0", "n == 0", json!({})).contains("play always ends")
    );
}

#[test]
fn errors_in_rules_and_formulas_are_not_proved_away() {
    let game = "state n  move n - 1";
    assert_eq!(reason(game, "n % 2 == 0", json!({})), "valid");
    for claim in [
        "n % 2 == 0 * (1 / (n - 1e12))",
        "n % 2 == 0 * [1, 2][n]",
        "n % 2 == 0 * trailing_zeros(n)",
        "n % 2 == 0 * isqrt(1e9 - n)",
    ] {
        assert!(
            reason(game, claim, json!({})).contains("have a value"),
            "{claim}"
        );
    }
    assert!(
        reason(
            "state n  move n - 1 if 0 * (5 % (n - 1e9)) == 0",
            "n % 2 == 0",
            json!({})
        )
        .contains("have a value")
    );
    assert_ne!(reason(game, "def f(x) = f(x); f(n)", json!({})), "valid");
}

#[test]
fn a_def_that_never_returns_satisfies_no_automaton() {
    let machine = json!({"next": [[0, 1], [0, 1]], "output": [1, 0], "reads_value": false});
    let defs = json!({"defs": [{"name": "f", "in_rules": false, "arity": 1, "lowers": [0], "machine": machine}]});
    assert_eq!(
        reason(
            "state n  move n - 1",
            "def f(x) = if x < 2 then x == 0 else f(x - 2); f(n)",
            defs.clone()
        ),
        "valid"
    );
    assert_ne!(
        reason(
            "state n  move n - 1",
            "def f(x) = if x < 2 then x == 0 else f(x + 2); f(n)",
            defs
        ),
        "valid"
    );
}

#[test]
fn an_automaton_of_any_arity_is_turned_away() {
    let machine = json!({"next": [[0]], "output": [1], "reads_value": true});
    let defs = json!({"defs": [{"name": "f", "in_rules": false, "arity": u32::MAX, "lowers": [], "machine": machine}]});
    assert!(reason("state n", "true", defs).contains("wrong shape"));
}

#[test]
fn a_param_without_a_where_may_be_negative() {
    let any = json!({"any": ["m"]});
    assert_eq!(
        reason(
            "param m = 1 where m >= 0  state n  move n - 1 if m >= 0",
            "n % 2 == 0",
            any.clone()
        ),
        "valid"
    );
    assert_ne!(
        reason(
            "param m = 1  state n  move n - 1 if m >= 0",
            "n % 2 == 0",
            any.clone()
        ),
        "valid"
    );
    assert_ne!(
        reason(
            "param m = 1 where m >= 0  param k = m  state n  move n - 1 if k == 1",
            "n % 2 == 0",
            any
        ),
        "valid"
    );
}

#[test]
fn a_def_shadows_a_built_in() {
    assert_eq!(
        reason(
            "def abs(x) = 2  state n  move n - abs(1)",
            "n % 4 < 2",
            json!({})
        ),
        "valid"
    );
    assert_ne!(
        reason(
            "def abs(x) = 2  state n  move n - abs(1)",
            "n % 2 == 0",
            json!({})
        ),
        "valid"
    );
}

#[test]
fn a_proof_cannot_narrow_the_claim() {
    assert_ne!(
        reason("state n  move n - 1", "n == 0", json!({"within": "n < 2"})),
        "valid"
    );
    let narrowed = |within| json!({"within": within, "invariant": {"formula": {"about": "p", "text": "n == 0"}}});
    assert_eq!(
        reason(
            "state n  start(n) = n where n < 2  move n - 1",
            "n == 0",
            narrowed("n < 2")
        ),
        "valid"
    );
    assert_ne!(
        reason(
            "state n  start(n) = n  move n - 1",
            "n == 0",
            narrowed("n < 2")
        ),
        "valid"
    );
    assert_ne!(
        reason(
            "state n  start(n) = n where n == 2  move n - 1",
            "false",
            narrowed("n == 2")
        ),
        "valid"
    );
}

#[test]
fn facts_hold_at_an_index_before_the_first() {
    let theory =
        |lemma| json!({"numeration": {"base": 2}, "modulus": 1, "listed": 0, "lemmas": [lemma]});
    let sweep = "j != 0 or len(h) < 9 or (let g = h[j := 1] in sum(g[i + 1] + gcd(min(i, 2), 6) for i in 0..len(h) - 2) < 0)";
    assert_ne!(
        reason(
            "state h: list, j  lose if true",
            sweep,
            json!({"theory": theory("folds"), "rank": []})
        ),
        "valid"
    );
    let ends = "any(gcd(min(k, 3), n) == 7 for k in 0..n / m) or n > 0";
    assert_ne!(
        reason(
            "state n, m where m >= 1  lose if true",
            ends,
            json!({"theory": theory("ends")})
        ),
        "valid"
    );
}

#[test]
fn a_list_without_one_item_is_not_that_list_without_two() {
    for lemmas in [json!([]), json!(["folds"])] {
        let theory =
            json!({"numeration": {"base": 2}, "modulus": 1, "listed": 0, "lemmas": lemmas});
        let with = |p| reason("state h: list", p, json!({"theory": theory, "rank": []}));
        assert_ne!(with("len(h) < 3 or max(h[1:]) == max(h[2:])"), "valid");
        assert_ne!(with("len(h) < 3 or min(h[1:]) == min(h[2:])"), "valid");
    }
}

#[test]
fn the_verdict_says_which_play_is_proved() {
    let play = |rules: &str, changes: Value| {
        let verdicts = ["n % 2 == 0", "n % 2 == 1"].map(|p| {
            verify(
                &certificate(rules, Claim::P(p.into()), changes.clone()),
                &Budget::default(),
            )
            .unwrap()
        });
        let [normal, misere] = &verdicts;
        assert_eq!(
            (normal.valid, misere.valid),
            (!normal.misere, normal.misere),
            "{rules} with {changes}"
        );
        (
            normal.misere,
            normal.claim.english().contains("under normal play"),
        )
    };
    let (plain, misere) = ("state n  move n - 1", "state n  move n - 1  misere");
    assert_eq!(play(plain, json!({})), (false, false));
    assert_eq!(play(plain, json!({"misere": true})), (true, false));
    assert_eq!(play(misere, json!({})), (true, false));
    assert_eq!(play(misere, json!({"misere": false})), (true, false));
    assert_eq!(play(misere, json!({"normal": true})), (false, true));
    assert!(reason(plain, "n % 2 == 0", json!({"misere": true, "normal": true})).contains("both"));
}

#[test]
fn a_claim_is_stated_with_its_scope() {
    let claim = |rules: &str, claim: Claim, changes: Value| {
        verify(&certificate(rules, claim, changes), &Budget::default())
            .unwrap()
            .claim
            .english()
    };
    let zero = json!({"automaton": {"about": "sg", "machine": {"next": [[0, 0]], "output": [0], "reads_value": false}}});
    let narrow = claim(
        "state n  start() = 0  move n - 1",
        Claim::Invariant,
        json!({"within": "n == 0", "invariant": zero}),
    );
    assert!(
        narrow.contains("the state (n)") && narrow.ends_with("where n == 0"),
        "{narrow}"
    );
    assert!(
        claim(
            "state m, n symmetric  lose if true",
            Claim::P("true".into()),
            json!({})
        )
        .ends_with("where m <= n")
    );
}

#[test]
fn a_choice_must_be_one_that_the_move_allows() {
    let theory = json!({"numeration": {"base": 2}, "modulus": 1, "listed": 0, "lemmas": ["folds"]});
    let with = |p, choice| {
        let rules = "state h: heaps  move g for g in product([[x - 1, x] for x in h]) if g != h";
        reason(
            rules,
            p,
            json!({"theory": theory, "rank": ["sum(h)"], "choices": [choice]}),
        )
    };
    assert_eq!(
        with("all(x % 2 == 0 for x in h)", "item - item % 2"),
        "valid"
    );
    assert_ne!(with("all(x % 2 == 0 for x in h)", "0"), "valid");
    assert_ne!(with("len(h) == 0", "0"), "valid");
}

#[test]
fn a_period_needs_the_rules_to_be_the_code() {
    let period = |rules: &str, preperiod: u32, period: u32, digits: &[u8], misere: bool| {
        let invariant = json!({"period": {"preperiod": preperiod, "period": period, "saltus": 0, "code": {"digits": digits}}});
        verify(
            &certificate(
                rules,
                Claim::Invariant,
                json!({"invariant": invariant, "misere": misere}),
            ),
            &Budget::default(),
        )
        .unwrap()
        .valid
    };
    assert!(period("state n  move n - 1", 0, 2, &[0, 3], false));
    assert!(!period("state n  move n - 1", 0, 2, &[0, 3], true));
    assert!(!period(
        "state n  move n - 1 if n != 1e15",
        0,
        2,
        &[0, 3],
        false
    ));
    assert!(!period(
        "state n where n != 1e15  move n - 1",
        0,
        2,
        &[0, 3],
        false
    ));
    assert!(!period(
        "state n  win if n == 1e15  move n - 1",
        0,
        2,
        &[0, 3],
        false
    ));
    // Grundy's game and 0.4 pass a careless reading of the theorem.
    assert!(!period(
        "state n  split [a, n - a] for a in 1..n - 1 if 2 * a != n",
        3,
        3,
        &[4],
        false
    ));
    assert!(!period(
        "state n  split [a, n - 1 - a] for a in 1..n - 2",
        0,
        1,
        &[0, 4],
        false
    ));
}
