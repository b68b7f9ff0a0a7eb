use grundy_base::{Budget, Source};
use grundy_lang::{Interpreter, Rules, Value, constants};

fn options(rules: &str, position: &str) -> Option<Vec<String>> {
    let (rules, budget) = (Rules::from_text(rules).unwrap(), Budget::unlimited());
    let mut interpreter = Interpreter::new(&rules, &budget);
    let state = interpreter
        .opening(
            &constants(&Source::new("position", position), &budget)
                .unwrap()
                .0,
        )
        .unwrap()?;
    let options = interpreter.labelled_options(&state).unwrap();
    Some(
        options
            .into_iter()
            .map(|option| format!("{}: {:?}", option.label.unwrap(), option.to))
            .collect(),
    )
}

#[test]
fn illegal_options_are_not_moves() {
    assert_eq!(
        options("state n where n != 2 move n - k for k in [1, 3, 4]", "3").unwrap(),
        ["-3: [0]"]
    );
    assert_eq!(
        options("state n split [a, 1 - a] for a in 1..2", "3").unwrap(),
        ["a=1: [1, 0]"]
    );
    assert_eq!(options("state n start(m) = m - 5 move n - 1", "3"), None);
}

#[test]
fn fields_are_sorted_and_dropped_by_kind() {
    let rules =
        "state a: list, b: heaps, c: bag, d: set move (a, a, a, a) as \"{{copy}} {len(a)}\"";
    assert_eq!(
        options(rules, "[2,0,2],[],[],[]").unwrap(),
        ["{copy} 3: [([2, 0, 2], [2, 2], [0, 2, 2], [0, 2])]"]
    );
}

#[test]
fn symmetric_rules_are_tried_on_every_ordering() {
    let rules = "state a, b symmetric lose if a == 9 move (a - 1, b) as \"lower {a}\"";
    assert_eq!(
        options(rules, "5,2").unwrap(),
        ["lower 2: [(1, 5)]", "lower 5: [(2, 4)]"]
    );
    assert!(options(rules, "1,9").unwrap().is_empty());
}

#[test]
fn the_first_ending_that_applies_decides() {
    let rules = "state n win if n > 4 lose if n > 2 move n - 1";
    assert_eq!(options(rules, "5").unwrap(), ["win: []"]);
    assert!(options(rules, "3").unwrap().is_empty());
}

#[test]
fn defaults_follow_the_params_that_are_set() {
    let rules = Rules::from_text(
        "param a = 1 where a > 0 param b = double(a) def double(x) = 2 * x state n",
    )
    .unwrap();
    assert_eq!(
        rules
            .with_params(&[("a", 4.into())])
            .unwrap()
            .param_values(),
        [Value::from(4), 8.into()]
    );
    assert!(
        rules
            .with_params(&[("a", 0.into())])
            .unwrap_err()
            .to_string()
            .contains("a = 0 breaks")
    );
    assert!(rules.with_params(&[("a", Value::Bool(true))]).is_err());
}
