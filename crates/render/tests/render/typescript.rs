//! The page's TypeScript types are those of the Rust.

use grundy::api::word::Word;
use grundy::api::{AxisDescription, AxisKind, ParamDescription};
use grundy::emit::{Input, Language, Print};
use grundy::{About, Locale, Outcome, Status};
use grundy_render::page::protocol::*;
use serde::Serialize;
use ts_rs::{Config, TS};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/src/protocol.ts");
const UPDATE: &str = "UPDATE_PROTOCOL";

/// A type of a crate that knows nothing of TypeScript, from its values.
fn union(name: &str, values: &[impl Serialize]) -> String {
    let values: Vec<_> = values
        .iter()
        .map(|value| serde_json::to_string(value).unwrap())
        .collect();
    format!("export type {name} = {};\n", values.join(" | "))
}

fn declaration<T: TS>() -> String {
    // JSON has no other kind of number.
    let config = Config::new().with_large_int("number");
    let text = format!(
        "{}export {}",
        T::docs().unwrap_or_default(),
        T::decl(&config)
    );
    text.lines()
        .map(|line| line.trim_end().to_owned() + "\n")
        .collect()
}

fn typescript() -> String {
    let statuses = [
        Status::Proved,
        Status::Conjectured,
        Status::Refuted,
        Status::Unknown,
    ];
    [
        format!(
            "// Generated from crates/render/src/page/protocol.rs by `{UPDATE}=1 cargo test --workspace --test render`.\n"
        ),
        union("Locale", &Locale::words()),
        union("Language", &Language::words()),
        union("Print", &Print::words()),
        union("Input", &Input::words()),
        union("About", &[About::P, About::Sg]),
        union("Outcome", &[Outcome::P, Outcome::N, Outcome::D]),
        union("Status", &statuses),
declaration::<Request>(),
declaration::<Game>(),
declaration::<Question>(),
declaration::<Sum>(),
declaration::<GraphOptions>(),
declaration::<ProgramOptions>(),
declaration::<Found>(),
declaration::<Line>(),
declaration::<Progress>(),
declaration::<Problem>(),
declaration::<Severity>(),
declaration::<Place>(),
declaration::<Editor>(),
declaration::<Answer>(),
declaration::<Library>(),
declaration::<Example>(),
declaration::<Builtin>(),
declaration::<Shape>(),
declaration::<ParamDescription>(),
declaration::<AxisDescription>(),
declaration::<AxisKind>(),
declaration::<Table>(),
declaration::<Axis>(),
declaration::<Cell>(),
declaration::<Graph>(),
declaration::<GraphNode>(),
declaration::<GraphEdge>(),
declaration::<Claim>(),
declaration::<Analysis>(),
declaration::<Turn>(),
declaration::<Move>(),
    ]
    .join("\n")
}

#[test]
fn the_committed_types_are_current() {
    if std::env::var_os(UPDATE).is_some() {
        std::fs::write(FILE, typescript()).unwrap();
    }
    let committed = std::fs::read_to_string(FILE).unwrap().replace("\r\n", "\n");
    assert!(
        committed == typescript(),
        "web/src/protocol.ts is stale: run this test with {UPDATE}=1"
    );
}
