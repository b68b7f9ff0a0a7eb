//! Runs the manual's examples.
//!
//! A block with a file's name after its language is saved, and a `game` block must be valid rules. In a `console` block
//! each command must succeed, unless it is shown being refuted, and must print the lines under it.

use std::path::{Path, PathBuf};

use crate::run_in;

fn pages() -> Vec<PathBuf> {
    let listed = ["../..", "../../docs"]
        .into_iter()
        .flat_map(|folder| Path::new(folder).read_dir().unwrap());
    listed
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
        .collect()
}

#[test]
fn the_examples_of_the_manual_run() {
    let mut commands = 0;
    for page in pages() {
        let (text, folder) = (
            std::fs::read_to_string(&page).unwrap(),
            tempfile::tempdir().unwrap(),
        );
        for (head, body) in text
            .split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| block.split_once('\n'))
        {
            let (kind, name) = head.split_once(' ').unwrap_or((head, "example.game"));
            std::fs::write(folder.path().join(name), body).unwrap();
            if kind == "game" {
                assert_eq!(
                    run_in(folder.path(), &format!("check {name}")).code,
                    0,
                    "{page:?}: {body}"
                );
            }
            for example in body
                .split("$ grundy ")
                .skip(1)
                .filter(|_| kind == "console")
            {
                let (line, shown) = example.split_once('\n').unwrap();
                let run = run_in(folder.path(), line);
                assert_eq!(
                    run.code,
                    i32::from(shown.contains("[refuted]")),
                    "{page:?}: {line}: {}",
                    run.err
                );
                let printed = run.out + &run.err;
                assert!(
                    shown.lines().all(|line| printed.contains(line)),
                    "{page:?}: {line}: {printed}"
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 40);
}

#[test]
fn links_lead_to_files() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        let targets = prose
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(page.with_file_name(target).exists(), "{page:?}: {target}");
        }
    }
}
