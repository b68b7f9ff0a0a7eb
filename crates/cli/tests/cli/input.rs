//! Bad input, limits and interruptions.

use std::io::Read;
use std::path::Path;
use std::process::Stdio;

use crate::{command, json, run, run_in};

#[test]
fn bad_input_exits_with_2_and_names_the_cause() {
    let faults = [
        ("solve wythof 1,2", "did you mean `wythoff`"),
        ("solve wythoff 1", "a,b"),
        ("solve wythoff 1 2", "write `1,2`"),
        (
            "solve -e 'state n  move a + (n - a) for a in 1..<n' 3",
            "split [a, b]",
        ),
        (
            "solve -e 'state h: list  move h[1:] for k in 1..h[0] if len(h) > 0' 2",
            "must stand before it",
        ),
        (
            "solve -e 'param m = 1e9  state n  move n - k for k in 1..m if 1 / (k - 9) < 5' 3",
            "by zero",
        ),
        ("solve nim -1", "negative"),
        ("solve nim 10^18", "10**18"),
        ("solve bash m=0 5", "breaks this condition"),
        ("solve bash k=1 5", "no param or axis `k`"),
        ("solve bash m=1..3 5", "needs one value"),
        ("table nim 5", "n=0..100"),
        ("table nim n=5..1", "empty"),
        ("table nim-heaps h=0..4", "h.len="),
        (
            "table wythoff --engine subtraction",
            "does not take this game",
        ),
        (
            "solve -e 'state n  move n / (n - 3) - 1' 3",
            "in position 3",
        ),
        ("solve -e 'state n  move (n + 1) % 2' 0", "0 -> 1 -> 0"),
        ("prove nim --p 'n = 0'", "`==`"),
        ("verify Cargo.toml", "certificate"),
    ];
    for (line, words) in faults {
        let run = run(line);
        assert!(
            run.code == 2 && run.err.contains(words) && run.out.is_empty(),
            "{line}: {}",
            run.err
        );
    }
}

#[test]
fn input_that_may_mean_something_else_gets_a_word() {
    let doubts = [
        ("solve staircase 1 2 5", "One list is written 1,2,5"),
        (
            "solve -e 'state s: string  move s[:-1] if len(s) > 0' abc",
            "h[len(h) - 3:]",
        ),
        ("solve -e 'state n  move n - 2^k for k in 0..1' 5", "2 ** k"),
    ];
    for (line, words) in doubts {
        let run = run(line);
        assert!(
            run.code == 0 && run.err.contains(words),
            "{line}: {}",
            run.err
        );
    }
}

#[test]
fn limits_exit_with_3_and_still_print_json() {
    for line in [
        "table wythoff a=0..1e6 b=0..1e6",
        "table nim n=0..1e7 --memory 1M",
        "table nim-heaps h.len=0..99 h.max=99",
    ] {
        assert_eq!(
            (run(line).code, &json(line)["status"]),
            (3, &"unknown".into()),
            "{line}"
        );
    }
    let late = json("table lasker n=0..1e7 --summary --time 0.2");
    assert!(
        late["complete"] == false && late["count"].as_u64() < Some(10_000_000),
        "{late}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn values_that_are_large_only_together_meet_the_memory_limit() {
    let hoards = [
        "len([[[0] * 1e5] for i in 1..1e6])",
        "len([(1 << 200000) + i for i in 1..1e6])",
        "keep(100000)",
        "len(subsets(1..60))",
        "len(partitions(500))",
    ];
    for hoard in hoards {
        let keep = "def keep(d) = if d == 0 then 0 else let x = [d] * 1e5 in keep(d - 1) + len(x)";
        let run = run(&format!(
            "table -e '{keep}  state n  move n - 1 if {hoard} > 0' n=1 --memory 40M --engine reference"
        ));
        assert!(
            run.code == 3 && run.err.contains("-->"),
            "{hoard}: {}",
            run.err
        );
    }
}

#[test]
fn too_many_choices_are_refused_before_they_fill_the_memory() {
    for choices in [
        "subsets(1..60)",
        "partitions(500)",
        "product([1..1000] * 9)",
        "combinations(1..99, 9)",
    ] {
        let run = run(&format!(
            "solve -e 'state n  move n - 1 if len({choices}) > 0' 1 --engine packed"
        ));
        assert!(
            run.code == 3 && run.err.contains("more than 33554432 items"),
            "{choices}: {}",
            run.err
        );
    }
}

#[test]
fn rule_files_read_as_people_save_them() {
    let folder = tempfile::tempdir().unwrap();
    let text = "\u{feff}# \u{77f3}\u{5b50}\r\nstate \u{5806}\r\nmove \u{5806} \u{2212} k for k in \u{3010}1\u{ff0c}2\u{3011}\r\n";
    std::fs::write(folder.path().join("utf8.game"), text).unwrap();
    std::fs::write(
        folder.path().join("utf16.txt"),
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    )
    .unwrap();
    for file in ["utf8.game", "utf16.txt"] {
        assert_eq!(
            run_in(
                folder.path(),
                &format!("table {file} \u{5806}=4..5 --format bfile")
            )
            .out,
            "4 1\n5 2\n"
        );
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut command = command(Path::new("."));
    let mut child = command
        .args(["table", "nim", "n=0..1e6"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 10])
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(0), &b""[..])
    );
}

#[cfg(unix)]
#[test]
fn a_run_resumes_after_ctrl_c_and_after_being_killed() {
    let folder = tempfile::tempdir().unwrap();
    for (signal, code) in [("-INT", Some(3)), ("-KILL", None)] {
        let mut command = command(folder.path());
        let child = command
            .args(["period", "0.6", "--checkpoint", "saved", "--threads", "1"])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        while !folder.path().join("saved").exists() {
            std::thread::yield_now();
        }
        std::thread::sleep(std::time::Duration::from_millis(400));
        std::process::Command::new("sh")
            .args(["-c", &format!("kill {signal} {}", child.id())])
            .status()
            .unwrap();
        assert_eq!(child.wait_with_output().unwrap().status.code(), code);
    }
    let resumed: serde_json::Value = serde_json::from_str(
        &run_in(
            folder.path(),
            "period 0.6 --checkpoint saved --time 0.3 --json",
        )
        .out,
    )
    .unwrap();
    assert!(resumed["resumed"].as_u64() > Some(0), "{resumed}");
    assert_eq!(
        run_in(folder.path(), "period 0.77 --checkpoint saved").code,
        2
    );
}
