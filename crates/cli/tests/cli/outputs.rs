//! No output replaces an input or another output, and a file that is replaced keeps what is its own.

use std::fs;
use std::path::Path;

use crate::{command, run_in};

const RULES: &str = "param S = [1, 2]  state n  move n - k for k in S";

/// The names and the contents of the files in a folder.
fn contents(folder: &Path) -> Vec<(String, Option<Vec<u8>>)> {
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths
        .map(|path| (path.display().to_string(), fs::read(&path).ok()))
        .collect();
    files.sort();
    files
}

fn assert_refused(folder: &Path, line: &str, cause: &str) {
    let (before, run) = (contents(folder), run_in(folder, line));
    assert!(
        run.code == 2 && run.out.is_empty() && run.err.contains(cause),
        "{line}: {}",
        run.err
    );
    assert_eq!(contents(folder), before, "{line}");
}

#[test]
fn no_output_replaces_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for (name, text) in [
        ("my.game", RULES),
        ("set.txt", "1 2"),
        ("heaps.txt", "3 4"),
        ("notes.md", "a -> b"),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    fs::create_dir(folder.join("inner")).unwrap();
    fs::hard_link(folder.join("my.game"), folder.join("twin")).unwrap();
    assert_eq!(run_in(folder, "prove my.game --certificate proof").code, 0);
    for line in [
        "emit my.game -o my.game",
        "emit my.game -o inner/../my.game",
        "emit my.game -o twin",
        "emit my.game S=@set.txt -o ./set.txt",
        "emit my.game --certificate proof -o proof",
        "graph my.game 3 -o my.game",
        "graph -e 'state n  move n - 1' @heaps.txt -o heaps.txt",
        "plot my.game --format svg -o my.game",
        "prove my.game --certificate my.game",
        "period my.game --certificate my.game",
        "period my.game --checkpoint twin",
        "analyze notes.md -o notes.md",
        "sweep my.game --subsets S=1..2 -o my.game",
    ] {
        assert_refused(folder, line, "which this run reads");
    }
}

#[test]
fn two_outputs_do_not_share_a_file_even_if_it_is_new() {
    let folder = tempfile::tempdir().unwrap();
    assert_refused(
        folder.path(),
        "period 0.77 --checkpoint saved --certificate ./saved",
        "two outputs",
    );
    assert_eq!(
        run_in(
            folder.path(),
            "period 0.77 --checkpoint saved --certificate proof"
        )
        .code,
        0
    );
    assert_refused(
        folder.path(),
        "period 0.77 --checkpoint saved --certificate saved",
        "two outputs",
    );
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_work() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept");
    fs::write(&path, "old").unwrap();
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    for name in ["kept", "missing/proof", "."] {
        assert_refused(
            folder.path(),
            &format!("period 0.77 --certificate {name}"),
            "cannot write",
        );
    }
}

#[test]
fn a_catalogue_name_is_no_file_and_a_closed_pipe_costs_no_certificate() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run_in(folder.path(), "emit nim -o nim").code, 0);
    for (question, name) in [("prove", "formula"), ("period", "period")] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        command(folder.path())
            .args([question, "bash", "--certificate", name])
            .stdout(writer)
            .status()
            .unwrap();
        assert_eq!(run_in(folder.path(), &format!("verify {name}")).code, 0);
    }
}

#[cfg(unix)]
#[test]
fn links_are_seen_through_and_kept_with_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (folder, private) = (folder.path(), folder.path().join("private"));
    fs::write(&private, RULES).unwrap();
    fs::set_permissions(&private, fs::Permissions::from_mode(0o600)).unwrap();
    symlink("private", folder.join("link")).unwrap();
    symlink("new", folder.join("dangling")).unwrap();
    assert_refused(folder, "emit private -o link", "which this run reads");
    assert_refused(folder, "emit link -o private", "which this run reads");
    assert_refused(
        folder,
        "period 0.77 --checkpoint new --certificate dangling",
        "two outputs",
    );
    for line in [
        "graph nim 2 -o link",
        "plot nim --format svg -o link",
        "emit bash -o link",
    ] {
        assert_eq!(run_in(folder, line).code, 0, "{line}");
        assert!(folder.join("link").is_symlink());
        assert_eq!(
            private.metadata().unwrap().permissions().mode() & 0o777,
            0o600
        );
    }
    assert_eq!(
        fs::read_to_string(&private).unwrap(),
        run_in(folder, "emit bash").out
    );
}

#[cfg(target_os = "linux")]
#[test]
fn standard_output_counts_as_an_output() {
    let folder = tempfile::tempdir().unwrap();
    let code = |words: [&str; 4]| {
        let log = fs::File::create(folder.path().join("log")).unwrap();
        command(folder.path())
            .args(words)
            .stdout(log)
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!(code(["prove", "bash", "--certificate", "log"]), Some(2));
    assert_eq!(code(["emit", "bash", "-o", "/dev/stdout"]), Some(0));
    assert!(
        fs::read_to_string(folder.path().join("log"))
            .unwrap()
            .contains("int main")
    );
}
