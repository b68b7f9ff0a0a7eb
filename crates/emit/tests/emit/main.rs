//! Compiles and runs the programs, in every language, against the interpreter and the solver.

mod batch;
mod expressions;
mod games;
mod refusals;
mod text;

use grundy_base::Status;
use grundy_emit::Language;
use grundy_infer::apply::{Claim, Claims};
use grundy_lang::{Formula, Rules, Type, Value};

/// A formula, which may be for values or for outcomes.
fn claims(rules: &Rules, formula: &str) -> Claims {
    let parsed = |ty| Formula::from_text(rules, formula, ty);
    let claim = |formula| Claim {
        formula,
        status: Status::Proved,
        checked: None,
    };
    match parsed(Type::Bool) {
        Ok(p) => Claims {
            p: Some(claim(p)),
            sg: None,
            winning: None,
        },
        Err(_) => Claims {
            p: None,
            sg: Some(claim(parsed(Type::Int).unwrap())),
            winning: None,
        },
    }
}

/// A value as a program reads it.
fn written(value: &Value) -> String {
    let items = value.items().iter().map(written);
    match value {
        Value::Str(characters) => characters.iter().collect(),
        Value::List(_) => [value.length().to_string()]
            .into_iter()
            .chain(items)
            .collect::<Vec<_>>()
            .join(" "),
        Value::Tuple(_) => items.collect::<Vec<_>>().join(" "),
        _ => value.to_string(),
    }
}

fn run_all(language: Language) {
    let mut batch = batch::Batch::new(language);
    expressions::add_to(&mut batch);
    games::add_to(&mut batch);
    refusals::add_to(&mut batch);
    text::add_to(&mut batch);
    batch.run();
}

#[test]
fn cpp_programs_are_right() {
    run_all(Language::Cpp);
}

#[test]
fn rust_programs_are_right() {
    run_all(Language::Rust);
}

#[test]
fn python_programs_are_right() {
    if std::process::Command::new("python3")
        .arg("--version")
        .output()
        .is_err()
    {
        assert!(
            std::env::var("CI").as_deref() != Ok("true"),
            "CI must have python3"
        );
        // The test harness would swallow `eprintln!`.
        return std::io::Write::write_all(
            &mut std::io::stderr(),
            b"skipped: python3 is not installed\n",
        )
        .unwrap();
    }
    run_all(Language::Python);
}
