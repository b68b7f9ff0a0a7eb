//! Real problems. Each `#>` line of a case has an outcome, a value and a position from an independent brute force.

use crate::json;

#[test]
fn real_problems_agree_with_their_brute_force() {
    let mut records = 0;
    for entry in std::fs::read_dir("tests/cases").unwrap() {
        let path = entry.unwrap().path();
        for (at, line) in std::fs::read_to_string(&path)
            .unwrap()
            .lines()
            .filter_map(|line| line.strip_prefix("#> "))
            .enumerate()
        {
            let words: Vec<&str> = line.split(' ').collect();
            let engine = [
                "--engine reference",
                "--engine search",
                "--engine packed",
                "",
            ][at % 4];
            let solution = json(&format!(
                "solve {} {} {engine}",
                path.display(),
                words[2..].join(" ")
            ));
            assert_eq!(solution["outcome"], words[0], "{path:?} {line}");
            assert!(
                words[1] == "-" || solution["value"] == words[1].parse::<u64>().unwrap(),
                "{path:?} {line}"
            );
            records += 1;
        }
    }
    assert!(records > 250);
}

#[test]
fn every_catalogue_game_has_a_table_and_rules_that_read_back() {
    for entry in json("list").as_array().unwrap() {
        let name = entry["name"].as_str().unwrap();
        assert!(
            !json(&format!("table {name}"))["rows"][0].is_null(),
            "{name}"
        );
        let shown = json(&format!("show {name}"));
        let budget = grundy::Budget::default();
        let game = grundy::Game::from_text(
            shown["rules"].as_str().unwrap(),
            &Default::default(),
            &budget,
        )
        .unwrap();
        assert_eq!(serde_json::json!(game.axes()), shown["axes"], "{name}");
    }
}

#[test]
fn the_rules_of_a_heap_code_have_its_values() {
    for code in [
        "0.77",
        ".137",
        "4!.0",
        "0.[3]",
        "0.3f",
        "4.[3]",
        "0.12345670",
        "0.{1,3+}",
        "0.8?4=",
        "0.03[06]",
        "all-but{2,5}",
        "subtract{2,9}",
    ] {
        let rows = |engine| json(&format!("table {code} n=0..18 {engine}"))["rows"].clone();
        assert!(rows("")[18].is_object(), "{code}");
        assert_eq!(rows(""), rows("--engine reference"), "{code}");
    }
}
