//! Games against the engine, and the pictures and reports that the command writes.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use crate::{Run, command, run_in, words};

fn play(line: &str, typed: &str) -> Run {
    let mut command = command(Path::new("."));
    command
        .arg("play")
        .args(words(line))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(typed.as_bytes())
        .unwrap();
    child.wait_with_output().unwrap().into()
}

#[test]
fn the_computer_wins_every_game_that_it_can() {
    let won = [
        "bash 9",
        "nim 1 2 3",
        "nim 1 1 1 --misere",
        "0.77 9 --second",
        "chomp 3,4 --second",
        "wythoff 6,10",
    ];
    for line in won {
        for typed in ["1\n", "2\n1\n", "3\n1\n"] {
            let run = play(&format!("{line} --json"), &typed.repeat(30));
            let record: serde_json::Value = serde_json::from_str(&run.out).unwrap();
            assert_eq!(record["winner"], "computer", "{line}: {}", run.err);
        }
    }
}

#[test]
fn a_mistake_is_explained_and_can_be_taken_back() {
    let run = play("bash 4", "hint\ntake 2\nwhy\nundo\nto 3\nnonsense\n1\n");
    let said = [
        "You can win: take 1",
        "I win.",
        "This move wins instead: take 1",
        "That is no move here",
    ];
    assert!(
        run.code == 0 && said.iter().all(|words| run.out.contains(words)),
        "{}",
        run.out
    );
}

#[test]
fn a_file_gets_the_format_that_its_name_tells() {
    let folder = tempfile::tempdir().unwrap();
    let files: [(&str, &str, &[u8]); 5] = [
        ("graph wythoff 2,3", "graph.svg", b"<svg"),
        ("plot kayles", "plot.svg", b"<svg"),
        ("plot wythoff", "plot.png", b"PNG"),
        ("analyze bash --any m", "report.md", b"```mermaid"),
        ("analyze nim-heaps", "report.html", b"<math"),
    ];
    for (line, file, mark) in files {
        assert_eq!(
            run_in(folder.path(), &format!("{line} -o {file}")).code,
            0,
            "{line}"
        );
        assert!(
            std::fs::read(folder.path().join(file))
                .unwrap()
                .windows(mark.len())
                .any(|piece| piece == mark),
            "{file}"
        );
    }
}
