use grundy::{Budget, Game};
use grundy_render::draw::{Report, ReportOptions};
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::draw::{HOSTILE, game, text_of};

fn report(game: &Game, change: impl FnOnce(&mut grundy::Analysis)) -> Report {
    let budget = Budget::default();
    let mut analysis = game.analyze(&budget).unwrap();
    change(&mut analysis);
    Report::new(game, &analysis, &ReportOptions::default(), &budget).unwrap()
}

#[test]
fn a_report_follows_the_method() {
    let report = report(&game("bash", &[("m", "2")]), |_| {});
    let steps = [
        "1. Is it a finite",
        "2. Terminal",
        "3. Working backwards",
        "4. Table",
        "5. Pattern",
        "6. Proof",
        "7. Program",
    ];
    for text in [report.markdown(), text_of(&report.html())] {
        let places = steps.map(|step| text.find(step).unwrap());
        assert!(places.is_sorted() && text.contains("int main") && !text.contains("Conjectured"));
    }
    assert!(
        report.markdown().contains("```mermaid\nflowchart")
            && report.markdown().contains(r"n \bmod 3")
    );
    let html = report.html().replace("href=\"data:", "");
    assert!(html.contains("<math") && !html.contains("href=") && !html.contains("src="));
}

#[test]
fn a_conjecture_is_never_called_proved() {
    let doubt = |analysis: &mut grundy::Analysis| {
        analysis
            .p
            .iter_mut()
            .chain(&mut analysis.sg)
            .for_each(|finding| finding.status = grundy::Status::Conjectured);
    };
    let markdown = report(&game("bash", &[]), doubt).markdown();
    let (summary, findings) = (
        markdown.split_once("## ").unwrap().0,
        markdown.split_once("5. Pattern").unwrap().1,
    );
    for part in [summary, findings] {
        assert!(
            part.contains("**Conjectured**") && !part.contains("**Proved**"),
            "{part}"
        );
    }
}

#[test]
fn names_stay_text() {
    let edges = format!(r#"{{"edges": [["a", "{HOSTILE}"], ["b", "a"]]}}"#);
    let report = report(&game(&edges, &[]), |_| {});
    assert!(text_of(&report.html()).contains(HOSTILE));
    let (markdown, mut text) = (report.markdown(), String::new());
    for event in Parser::new_ext(
        &markdown,
        Options::all() - Options::ENABLE_SMART_PUNCTUATION,
    ) {
        match event {
            Event::Text(piece) => text += &piece,
            Event::Html(_) | Event::InlineHtml(_) | Event::InlineMath(_) => panic!("{event:?}"),
            Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Emphasis) => {
                panic!("{event:?}")
            }
            _ => {}
        }
    }
    assert!(text.contains(HOSTILE), "{markdown}");
}
