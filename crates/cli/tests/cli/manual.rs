//! Runs the manual's examples.
//!
//! A `game` block must be valid rules, and is saved if it has a name. In a `console` block each command must succeed,
//! unless it is shown being refuted, and must print the lines under it.

use std::path::Path;

use crate::run_in;

#[test]
fn the_examples_of_the_manual_run() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut commands = 0;
    for page in ["README.md", "docs/tutorial.md", "docs/language.md", "docs/commands.md"] {
        let (text, folder) = (std::fs::read_to_string(root.join(page)).unwrap(), tempfile::tempdir().unwrap());
        for (kind, body) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
            if let Some(name) = kind.strip_prefix("game") {
                let name = if name.is_empty() { "example.game" } else { name.trim() };
                std::fs::write(folder.path().join(name), body).unwrap();
                assert_eq!(run_in(folder.path(), &format!("check {name}")).code, 0, "{body}");
            }
            for example in body.split("$ grundy ").skip(1).filter(|_| kind == "console") {
                let (line, shown) = example.split_once('\n').unwrap();
                let run = run_in(folder.path(), line);
                assert_eq!(run.code, i32::from(shown.contains("[refuted]")), "{line}: {}", run.err);
                assert!(shown.lines().all(|line| run.out.contains(line)), "{line}: {}", run.out);
                commands += 1;
            }
        }
    }
    assert!(commands > 15);
}
