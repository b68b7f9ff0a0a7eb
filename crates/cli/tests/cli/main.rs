//! The finished program, through its command line.

mod answers;
mod cases;
mod chinese;
mod guesses;
mod input;
mod manual;
mod notes;
mod outputs;
mod play;
mod printing;
mod programs;
mod serve;
mod sums;

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
    command.current_dir(folder).env("LC_ALL", "C");
    command
}

/// Splits a line as a shell would, as far as single quotes and a comment go.
fn words(line: &str) -> Vec<String> {
    let pieces = line.split("  #").next().unwrap().split('\'').enumerate();
    pieces
        .flat_map(|(at, piece)| {
            if at % 2 == 1 {
                vec![piece]
            } else {
                piece.split_whitespace().collect()
            }
        })
        .map(Into::into)
        .collect()
}

struct Run {
    code: i32,
    out: String,
    err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

fn run_in(folder: &Path, line: &str) -> Run {
    command(folder).args(words(line)).output().unwrap().into()
}

fn run(line: &str) -> Run {
    run_in(Path::new("."), line)
}

fn json(line: &str) -> Value {
    let run = run(&format!("{line} --json"));
    serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{line}: {}", run.err))
}
