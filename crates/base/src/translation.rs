//! Translations of message templates, from the gettext catalogues in `locales/`.

use std::sync::LazyLock;

use polib::catalog::Catalog;

use crate::Locale;

static CHINESE: LazyLock<Catalog> = LazyLock::new(|| {
    polib::po_file::parse_from_reader(&include_bytes!("../locales/zh.po")[..])
        .expect("the tests read this catalogue")
});

/// The template in `locale`, or in English if it has no translation.
pub fn translate(template: &str, locale: Locale) -> &str {
    let entry = match locale {
        Locale::En => None,
        Locale::Zh => CHINESE.find_message(None, template, None),
    };
    entry
        .and_then(|entry| entry.msgstr().ok())
        .unwrap_or(template)
}
