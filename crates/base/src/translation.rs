//! Translations of message templates, from the gettext catalogues in `locales/`.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::Locale;

static CHINESE: LazyLock<HashMap<String, String>> = LazyLock::new(|| entries(include_str!("../locales/zh.po")));

fn entries(catalogue: &str) -> HashMap<String, String> {
    let quoted = |keyword: &'static str| {
        let texts = catalogue.lines().filter_map(move |line| line.strip_prefix(keyword)?.strip_suffix('"'));
        texts.map(|text| {
            text.split(r"\\").map(|part| part.replace("\\\"", "\"").replace(r"\n", "\n")).collect::<Vec<_>>().join("\\")
        })
    };
    quoted("msgid \"").zip(quoted("msgstr \"")).collect()
}

/// The template in `locale`, or in English if it has no translation.
pub fn translate(template: &str, locale: Locale) -> &str {
    match locale {
        Locale::En => template,
        Locale::Zh => CHINESE.get(template).map_or(template, String::as_str),
    }
}
