//! What a program looks like, what it refuses, and that the user's words stay words.

use grundy_base::{Budget, ErrorKind, Source, Status, msg};
use grundy_emit::{Extent, Input, Method, Options, Print, emit};
use grundy_lang::Rules;

use crate::batch::Batch;
use crate::claims;

pub fn add_to(batch: &mut Batch) {
    let text = "param EOF = 2  param errno = 1  def main(class, 石) = class + 石  def y1(lambda) = lambda
        state int, N, n  move (int - self, N, n) for self in 1..main(EOF, y1(errno)) as \"%s \\\\ \\\" ??/ {self}\"";
    let rules = Rules::parse(
        Source::new("coding: bad\n\u{202e}??/\\", text),
        &Budget::default(),
    )
    .unwrap();
    let claims = claims(
        &rules,
        "int % main(EOF, y1(errno + 1)) == 0 # a comment \\\n or N + n < 0 # another ??/",
    );
    let (first_wins, second_wins) = (
        "先手\"); {} %d\\".to_string(),
        "a\tb\u{202e}??!'".to_string(),
    );
    let won = format!("{first_wins} %s \\ \" ??/ 3");
    for (print, input, given, wanted) in [
        (
            Print::Move,
            Input::Eof,
            "7 0 0\n8 1 1\n\n",
            vec![vec![won], vec![second_wins.clone()]],
        ),
        (
            Print::Winner,
            Input::Single,
            "7 0 0",
            vec![vec![first_wins.clone()]],
        ),
    ] {
        let (first_wins, second_wins) = (first_wins.clone(), second_wins.clone());
        let options = Options {
            print,
            input,
            first_wins,
            second_wins,
            ..Options::default()
        };
        batch.add(
            &rules,
            Method::Formulas(&claims),
            options,
            vec![(given.into(), Some(wanted))],
        );
    }
    let rules = Rules::from_text("param k = 2  param share = 12 / k  state n, h: list").unwrap();
    let (any, order) = (vec!["k".into()], ["h", "n", "k"].map(String::from).into());
    let options = Options {
        print: Print::Value,
        input: Input::Zero,
        any,
        order,
        ..Options::default()
    };
    let runs = vec![(
        "1 5 100 3  0 0 4  0 0 0  0 7 7".into(),
        Some(vec![vec!["109".into()], vec!["3".into()]]),
    )];
    batch.add(
        &rules,
        Method::Formulas(&crate::claims(&rules, "n + sum(h) + share")),
        options,
        runs,
    );
    let rules = Rules::from_text("state n  start() = 3  move n - 1").unwrap();
    let options = Options {
        input: Input::Single,
        ..Options::default()
    };
    batch.add(
        &rules,
        Method::Table(&[]),
        options,
        vec![(String::new(), Some(vec![vec!["First".into()]]))],
    );
}

#[test]
fn a_simple_rule_gives_a_short_plain_program() {
    let rules = Rules::from_text("state n  move n - k for k in 1..5").unwrap();
    let mut claims = claims(&rules, "n % 6 == 0");
    let claim = claims.p.as_mut().unwrap();
    (claim.status, claim.checked) = (
        Status::Conjectured,
        Some(msg!("checked on {ranges}", ranges = "n=0..1000")),
    );
    let source = emit(
        &rules,
        Method::Formulas(&claims),
        &Options::default(),
        &Budget::default(),
    )
    .unwrap();
    assert!(
        source.contains("bool loses(long long n) {\n    return n % 6 == 0;\n}"),
        "{source}"
    );
    assert!(
        source.contains("// Status: conjectured, not proved; checked on n=0..1000."),
        "{source}"
    );
    assert!(
        source.contains("an answer may be wrong") && !source.contains("Valid"),
        "{source}"
    );
    assert!(source.lines().count() <= 29, "{source}");
}

#[test]
fn what_cannot_be_answered_is_refused() {
    let kind = |text, formula, options: Options| {
        let rules = Rules::from_text(text).unwrap();
        emit(
            &rules,
            Method::Formulas(&claims(&rules, formula)),
            &options,
            &Budget::default(),
        )
        .unwrap_err()
        .kind()
    };
    let sum = || Options {
        sum: true,
        ..Options::default()
    };
    assert_eq!(
        kind("state n  move n - 1  misere", "1 - n % 2", sum()),
        ErrorKind::Input
    );
    assert_eq!(
        kind("state n  move n - 1", "n % 2 == 0", sum()),
        ErrorKind::Unreached
    );
    assert_eq!(
        kind(
            "state n  move n - 1",
            "n % 2 ** 200 + 1e50",
            Options::default()
        ),
        ErrorKind::Unreached
    );
    assert_eq!(
        kind("state n  move n  loopy", "false", Options::default()),
        ErrorKind::Input
    );
    assert_eq!(
        kind(
            "param S = [1]  state n",
            "true",
            Options {
                any: vec!["S".into()],
                ..Options::default()
            }
        ),
        ErrorKind::Input
    );
    let (rules, extent) = (
        Rules::from_text("state a, b").unwrap(),
        [Extent {
            most: 1,
            ..Extent::default()
        }],
    );
    assert!(
        emit(
            &rules,
            Method::Table(&extent),
            &Options::default(),
            &Budget::default()
        )
        .is_err()
    );
}
