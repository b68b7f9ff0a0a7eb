//! Pictures and reports, read back by other people's parsers.

mod formulas;
mod graphs;
mod plots;
mod reports;

use grundy::{Budget, Game, Setup};

/// Markup of every format at once.
const HOSTILE: &str = "<script>x</script>&amp; *a* [b](http://c) ![d](e) $f$ | ``` -->";

fn game(text: &str, settings: &[(&str, &str)]) -> Game {
    let settings = settings
        .iter()
        .map(|&(name, value)| (name.into(), value.into()))
        .collect();
    Game::from_text(
        text,
        &Setup {
            settings,
            ..Setup::default()
        },
        &Budget::default(),
    )
    .unwrap()
}

/// All the text of an XML document, which must be well formed and hold no script.
fn text_of(xml: &str) -> String {
    let options = roxmltree::ParsingOptions {
        allow_dtd: true,
        ..Default::default()
    };
    let document = roxmltree::Document::parse_with_options(xml, options).unwrap();
    assert!(
        !document
            .descendants()
            .any(|node| node.has_tag_name("script"))
    );
    document
        .descendants()
        .filter(|node| node.is_text())
        .filter_map(|node| node.text())
        .collect::<Vec<_>>()
        .join("\n")
}
