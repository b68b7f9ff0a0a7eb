//! What is printed is well formed and harmless, whatever the names in it and wherever a limit cuts it.

use grundy::{Budget, Game, Grace, GraphOptions, Locale, Setup, Table, TableOptions};
use grundy_render::text::{Style, TableFormat, TableView, is_control, write_table};

use crate::{json, run, run_in};

/// A grace that its next look at the clock finds to be over.
fn spent() -> Grace {
    let budget = Budget::default();
    budget.canceller().cancel();
    let grace = Grace::new(&budget);
    assert!(!grace.is_over());
    std::thread::sleep(std::time::Duration::from_secs(1));
    grace
}

fn table(name: &str, ranges: &[(&str, &str)], printing: Grace) -> Table {
    let settings = ranges
        .iter()
        .map(|&(name, range)| (name.into(), range.into()))
        .collect();
    let game = Game::from_text(
        name,
        &Setup {
            settings,
            ..Setup::default()
        },
        &Budget::default(),
    )
    .unwrap();
    let mut table = game
        .table(&TableOptions::default(), &Budget::default())
        .unwrap();
    table.printing = printing;
    table
}

fn written(table: &Table, view: TableView) -> String {
    let mut text = Vec::new();
    write_table(table, view, Style::default(), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn a_table_that_is_cut_short_is_a_start_of_the_whole_and_says_so() {
    let spent = spent();
    for (name, ranges) in [
        ("bash", &[("n", "0..4999")][..]),
        ("wythoff", &[("a", "0..69"), ("b", "0..69")]),
    ] {
        for format in [
            TableFormat::Text,
            TableFormat::Csv,
            TableFormat::Markdown,
            TableFormat::Bfile,
        ] {
            for losing in [false, true] {
                let view = TableView {
                    format,
                    losing,
                    ..TableView::default()
                };
                let (whole, cut) = (
                    written(&table(name, ranges, Grace::default()), view),
                    table(name, ranges, spent.clone()),
                );
                let text = written(&cut, view);
                let (rows, note) = text
                    .split_once("This is incomplete: ")
                    .unwrap_or((&text, ""));
                let rows = rows.trim_end_matches(['\n', '#', ' ', '|']);
                assert!(
                    cut.limit().is_some() && !rows.is_empty() && rows.len() < whole.len() / 2,
                    "{view:?}: {text}"
                );
                assert!(
                    whole.starts_with(rows) && !whole.contains("incomplete"),
                    "{view:?}: {text}"
                );
                assert_eq!(
                    note,
                    if format == TableFormat::Csv {
                        ""
                    } else {
                        "interrupted.\n"
                    }
                );
            }
        }
        let report = serde_json::to_value(table(name, ranges, spent.clone())).unwrap();
        assert!(
            report["complete"] == false
                && (1..1000).contains(&report["rows"].as_array().unwrap().len())
        );

        let cut = table(name, ranges, spent.clone());
        let plot = grundy_render::draw::Plot::new(name, &cut).unwrap();
        assert!(plot.svg(Locale::En).contains("(incomplete)") && plot.limit().is_some());
    }
}

#[test]
fn a_graph_that_is_cut_short_says_so() {
    let budget = Budget::default();
    let game = Game::from_text("nim", &Setup::default(), &budget).unwrap();
    let mut graph = game
        .graph(
            &game.positions(&["50"], &budget).unwrap(),
            &GraphOptions::default(),
            &budget,
        )
        .unwrap();
    assert_eq!(serde_json::to_value(&graph).unwrap()["complete"], true);
    let spent = spent();
    for write in [grundy_render::text::mermaid, grundy_render::text::dot] {
        graph.printing = spent.clone();
        let text = write(&graph, Locale::En);
        assert!(
            text.contains("This is incomplete") && text.lines().count() < graph.edges.len() / 2,
            "{text}"
        );
    }
    graph.printing = spent;
    let report = serde_json::to_value(&graph).unwrap();
    assert!(
        report["complete"] == false
            && report["edges"].as_array().unwrap().len() < graph.edges.len()
    );
}

#[test]
fn what_was_computed_before_the_limit_is_printed() {
    // Officers has no known period, so this table cannot be finished.
    let line = "table 0.6 n=0..2e8 --time 0.3 --threads 1";
    let run = run(&format!("{line} --format bfile"));
    assert_eq!(run.code, 3);
    assert!(
        run.out.starts_with("0 0\n1 0\n2 1\n3 2\n")
            && run.out.ends_with("the time limit was reached.\n")
    );
    let report = json(&format!("{line} --losing"));
    assert!(
        report["complete"] == false && report["rows"][2]["position"][0] == 4,
        "{report}"
    );
}

#[test]
fn control_characters_are_spelt_out_everywhere() {
    let folder = tempfile::tempdir().unwrap();
    let name = r"\u001b[31m\r\u0000\u009b\u007f\u202e\nforged";
    let edges = format!(
        r#"{{"edges":[{{"from":"a","to":"x{name}","label":"{name}"}},{{"from":"b{name}","to":"a"}}]}}"#
    );
    let rules = "# \x1b[2J\u{9b}\nparam t = \"\x1b\u{9b}\"  state s: string  start(n) = t * n  move s[1:] if len(s) > 2^2 as \"\x1b{s}\"";
    let files = [
        ("g.json", &*edges),
        ("r.game", rules),
        ("bad.game", "state n  move \u{9b}"),
        ("\x1b.txt", "2 1\n1 2\n"),
    ];
    // Windows allows no such name.
    for (file, text) in files
        .into_iter()
        .filter(|(file, _)| cfg!(unix) || !file.contains('\x1b'))
    {
        std::fs::write(folder.path().join(file), text).unwrap();
    }
    let mut lines = vec![
        "solve g.json a",
        "solve g.json \x1b",
        "play g.json a",
        "check bad.game",
        "table \x1b.txt",
    ];
    lines.extend([
        "solve r.game 3",
        "play r.game 3",
        "show r.game",
        "prove r.game --p 'n == 0'",
    ]);
    let mut lines: Vec<String> = lines.into_iter().map(Into::into).collect();
    for game in ["g.json", "r.game"] {
        for format in ["text", "csv", "markdown", "bfile", "json"] {
            lines.extend(
                ["", "--losing"].map(|more| format!("table {game} --format {format} {more}")),
            );
        }
        lines.extend(
            ["mermaid", "dot", "svg", "json"]
                .map(|format| format!("graph {game} --format {format}")),
        );
        lines.extend(
            ["check", "plot", "plot --format svg"].map(|command| format!("{command} {game}")),
        );
        lines.extend(["md", "html"].map(|end| format!("analyze {game} --time 1 -o report.{end}")));
    }
    for line in lines {
        let run = run_in(folder.path(), &line);
        let report = line
            .split_once("-o ")
            .map(|(_, name)| std::fs::read_to_string(folder.path().join(name)).unwrap());
        let printed = run.out + &run.err + &report.unwrap_or_default();
        assert!(
            !printed.is_empty() && !printed.contains(|each| is_control(each) && each != '\n'),
            "{line}: {printed:?}"
        );
        // In markup a line break is only white space.
        let is_markup = line.contains("svg") || line.contains("html");
        // An error indents all its lines, so none can pass for another message.
        let forges =
            |row: &str| if run.code == 2 { row } else { row.trim_start() }.starts_with("forged");
        assert!(
            is_markup || !printed.lines().any(forges),
            "{line}: {printed}"
        );
    }
    let report: serde_json::Value =
        serde_json::from_str(&run_in(folder.path(), "table g.json --json").out).unwrap();
    assert_eq!(
        report["rows"][1]["position"][0],
        "x\x1b[31m\r\0\u{9b}\x7f\u{202e}\nforged"
    );
}
