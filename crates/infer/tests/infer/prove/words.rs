//! What a report says is true as it reads.

use grundy_base::{Budget, Status};
use grundy_infer::prove::About::{self, P, Sg};
use grundy_infer::prove::verify;
use grundy_lang::{Formula, Interpreter, Rules, State, Type, Value};

use crate::prove::{prove, prove_within};

fn words(rules: &str, any: &str, about: About, formula: &str) -> String {
    let report = prove(rules, any, about, formula);
    assert_eq!(report.status, Status::Proved);
    report
        .proof
        .iter()
        .map(|step| step.english())
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn a_winning_move_on_symmetric_fields_is_read_with_them_ascending() {
    for (text, values) in [
        (
            "state a, b symmetric  move (a - k, b + 1) for k in 2..a",
            "if b - a <= 1 then 0 else a + 1",
        ),
        (
            "state a, b symmetric  move (i, a - 1 - i) for i in 0..<a",
            "trailing_zeros((a | b) + 1)",
        ),
        (
            "state a, b symmetric  move (a - k, b) for k in 1..a as \"take {k} from the first\"",
            "a ^ b",
        ),
    ] {
        let advice = prove(text, "", Sg, values)
            .strategy
            .unwrap()
            .advice
            .english();
        let moves = advice
            .strip_suffix(", where a <= b")
            .unwrap_or_else(|| panic!("{advice}"));
        let (rules, budget) = (Rules::from_text(text).unwrap(), Budget::default());
        let (mut interpreter, values) = (
            Interpreter::new(&rules, &budget),
            Formula::from_text(&rules, values, Type::Int).unwrap(),
        );
        let target = |step: &str| {
            let (target, choice) = step
                .strip_prefix("move to (")
                .unwrap()
                .split_once(") with ")
                .unwrap();
            Formula::from_text(
                &rules,
                &format!("let {choice} in sorted([{target}])"),
                Type::list(Type::Int),
            )
            .unwrap()
        };
        let targets: Vec<Formula> = moves.split("; or ").map(target).collect();
        for (a, b) in (0..30).flat_map(|b| (0..=b).map(move |a| (a, b))) {
            let position = vec![Value::from(a), Value::from(b)];
            let options = interpreter.options(&State(position.clone())).unwrap();
            let mut wins = interpreter.formula(&values, &position).unwrap() == Value::from(0);
            for target in &targets {
                let Ok(target) = interpreter.formula(target, &position) else {
                    continue;
                };
                wins |= options
                    .iter()
                    .any(|option| option.to[0].0 == target.items())
                    && interpreter.formula(&values, target.items()).unwrap() == Value::from(0);
            }
            assert!(wins, "{advice} at {position:?}");
        }
    }
}

#[test]
fn a_move_that_cannot_be_restated_says_that_the_fields_are_exchanged() {
    let rules = "state a, b symmetric  move (r, b) for k in 1..a let r = a - k";
    let advice = prove(rules, "", P, "a == b")
        .strategy
        .unwrap()
        .advice
        .english();
    assert!(
        advice.ends_with("with a, b in some order, which need not be ascending"),
        "{advice}"
    );
}

#[test]
fn a_label_keeps_its_arithmetic() {
    let rules = "state n  move n - k for k in 1..3 as \"10 - {k}\"";
    assert_eq!(
        prove(rules, "", P, "n % 4 == 0")
            .strategy
            .unwrap()
            .advice
            .english(),
        "10 - (n % 4)"
    );
}

#[test]
fn a_field_is_told_from_the_argument_of_start_with_its_name() {
    let words = words(
        "state n  start(n) = n + 1  move n - k for k in 1..3",
        "",
        P,
        "n % 4 == 3",
    );
    assert!(
        words.contains("about the state (n), and not the arguments of `start`"),
        "{words}"
    );
    assert!(
        words.contains("with n of the present state, and not of `start`"),
        "{words}"
    );
}

#[test]
fn play_is_said_to_stop_only_where_it_does_for_every_param() {
    let rules =
        "param l = 2 where l >= 1  param r = 5 where r >= l  state n  move n - k for k in l..r";
    let words = words(rules, "l r", Sg, "n % (l + r) / l");
    assert!(
        words.contains("Play stops at positions such as 0, where"),
        "{words}"
    );
}

#[test]
fn a_modulus_is_given_as_a_reason_only_where_it_is_one() {
    let reason = "none takes a multiple of 4";
    assert!(words("state n  move n - k for k in 1..3", "", P, "n % 4 == 0").contains(reason));
    assert!(!words("state n  move n - 2", "", P, "n % 4 < 2").contains(reason));
}

#[test]
fn a_position_that_is_won_without_a_move_is_not_said_to_have_one() {
    let words = words(
        "state n  move n - k for k in 1..3  misere",
        "",
        P,
        "n % 4 == 1",
    );
    assert!(
        words.contains("Where play goes on, every other position has a move"),
        "{words}"
    );
}

#[test]
fn normal_play_is_proved_of_a_text_that_says_misere() {
    let (rules, budget) = (
        Rules::from_text("state n  move n - 1  misere").unwrap(),
        Budget::default(),
    );
    let (normal, far) = (rules.with_normal_play(), "n % 2 == int(n > 1e9)");
    let report = prove_within(&normal, "", P, "n % 2 == 0", &budget).unwrap();
    let verdict = verify(&report.certificate.unwrap().to_json(), &budget).unwrap();
    assert!(verdict.valid && !verdict.misere, "{verdict:?}");
    assert_eq!(
        prove_within(&normal, "", P, far, &budget).unwrap().status,
        Status::Refuted
    );
}

#[test]
fn narrowed_rules_offer_only_moves_of_the_game_under_their_labels() {
    for (text, formula) in [
        (
            r#"state n  move n - k for k in [1] + primes(n) as "take \"{k}\" {{as}}""#,
            "n % 4 == 0",
        ),
        (
            "state n  move n - k for k in [2 * j + 1 for j in 0..n]",
            "n % 2 == 0",
        ),
        (
            "state a, b, c symmetric  move (a - k, b, c) for k in 1..a as 'lower {a} by {k}'",
            "a ^ b ^ c == 0",
        ),
    ] {
        let rules = Rules::from_text(text).unwrap();
        let budget = Budget::default();
        let strategy = prove(text, "", P, formula).strategy.expect(text);
        let narrowed = strategy.narrowed(&rules, &budget).unwrap();
        let formula = Formula::from_text(&rules, formula, Type::Bool).unwrap();
        let mut whole = Interpreter::new(&rules, &budget);
        let mut few = Interpreter::new(&narrowed, &budget);
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let fields = rules.axes().iter().map(|_| rng.u32(..40).into()).collect();
            let state = whole.state(fields).unwrap().unwrap();
            let all = whole.labelled_options(&state).unwrap();
            let mut is_lost =
                |state: &State| whole.formula(&formula, &state.0).unwrap() == Value::Bool(true);
            if is_lost(&state) {
                continue;
            }
            let offered = few.labelled_options(&state).unwrap();
            assert!(offered.iter().all(|one| all.contains(one)), "{state}");
            assert!(offered.iter().any(|one| is_lost(&one.to[0])), "{state}");
        }
    }
}

#[test]
fn a_remainder_is_found_that_the_formula_does_not_state() {
    let rules = "state n  move n - k for k in 1..3  misere";
    let strategy = prove(rules, "", P, "n % 4 == 1").strategy.unwrap();
    assert_eq!(strategy.advice.english(), "take (n - 1) % 4");
}

#[test]
fn a_def_in_a_sentence_does_not_run_into_the_formula() {
    let rules = "state n  start(k) = k + 1  move n - 1";
    let words = words(rules, "", P, "def odd(x) = x % 2 == 1\n odd(k)");
    assert!(
        words.contains("def odd(x) = x % 2 == 1; odd(n - 1)."),
        "{words}"
    );
}
