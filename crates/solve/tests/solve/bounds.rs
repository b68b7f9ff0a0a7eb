//! The bounds of built-in functions, on whose word compiled code drops its checks, against the interpreter.

use std::collections::HashSet;

use fastrand::Rng;
use grundy_base::Budget;
use grundy_lang::interval::Interval;
use grundy_lang::tree::{Body, Expr, ExprKind};
use grundy_lang::{Builtin, Interpreter, Rules, Value};

use crate::random::expand;

/// Arguments of every type that some function takes.
const ARGUMENTS: &str = r#"
I: $S @ $S @ $S @ -$S @ $B @ -$B
S: 0 @ 1 @ 2 @ 3 @ 5 @ 8 @ 12 @ 17
B: 255 @ 65536 @ 4294967296 @ 9223372036854775807 @ 1e20
L: [$I] @ [$I, $I] @ [$S, $S, $S] @ [$I, $I, $I] @ (1..0) @ [0, 1, 2]
T: true @ false"#;
const SHAPES: [&str; 11] = [
    "$I",
    "$I, $I",
    "$I, $I, $I",
    "$L",
    "$L, $I",
    "$L, $L",
    "[$L, $L]",
    "$T",
    "[$T, $T]",
    "\"ab\"",
    "[\"a\", \"b\"]",
];

/// The least interval that holds every integer in a value.
fn hull(value: &Value) -> Interval {
    match value {
        Value::Int(int) => Interval::of(int),
        _ => value
            .items()
            .iter()
            .map(hull)
            .fold(Interval::EMPTY, Interval::hull),
    }
}

/// Checks the call in `rules`; false if it has no value.
fn check(builtin: Builtin, rules: &Rules, random: &mut Rng) -> bool {
    let budget = Budget::unlimited().with_memory(1 << 20);
    let rule = &rules.program().moves[0];
    let evaluate = |expr: &Expr| {
        let mut interpreter = Interpreter::new(rules, &budget);
        interpreter.limit_steps(10_000);
        let body = Body {
            expr: expr.clone(),
            locals: rule.locals.clone(),
        };
        interpreter.body(&body, &[0.into()])
    };
    let mut calls = rule.clauses[0].expr().parts();
    let call = calls
        .find(|part| matches!(part.kind, ExprKind::Builtin(found, _) if found == builtin))
        .unwrap();
    let Ok(result) = evaluate(call) else {
        return false;
    };
    let arguments: Vec<Value> = call
        .children()
        .into_iter()
        .map(|argument| evaluate(argument).unwrap())
        .collect();
    let longest = arguments.iter().map(Value::length).max().unwrap();
    let exact: Vec<Interval> = arguments.iter().map(hull).collect();
    let loose = exact
        .iter()
        .map(|bounds| bounds.hull(Interval::point(random.i128(-20..20))))
        .collect();
    for given in [exact, loose] {
        let bounds = Interval::of_call(builtin, &given, longest as i128);
        assert!(
            hull(&result).within(bounds.lo, bounds.hi),
            "{builtin:?} of {arguments:?} in {given:?} is {result}, outside {bounds:?}"
        );
    }
    true
}

#[test]
fn every_result_lies_within_its_bounds() {
    let mut random = Rng::with_seed(1);
    let mut checked = HashSet::new();
    for &builtin in Builtin::ALL {
        for shape in SHAPES {
            for _ in 0..60 {
                let call = format!(
                    "{}({})",
                    builtin.name(),
                    expand(ARGUMENTS, shape, 0, &mut random)
                );
                // The function takes no arguments of this shape.
                let Ok(rules) = Rules::from_text(&format!("state n move n - 1 if [{call}] != []"))
                else {
                    break;
                };
                if check(builtin, &rules, &mut random) {
                    checked.insert(builtin);
                }
            }
        }
    }
    assert_eq!(checked, Builtin::ALL.iter().copied().collect());
}
