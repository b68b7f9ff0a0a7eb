//! The words for options that have a few values, such as `cpp` for a language.
//!
//! A field of such a type is serialised as its word by `#[serde(with = "word")]`.

use std::fmt::Debug;

use grundy_base::msg;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serializer};

use crate::emit::{Input, Language, Print};
use crate::sweep::Analysis;
use crate::{Engine, Error, Header, Layout, Locale, Result};

/// An option whose values are called by their names in lower case.
pub trait Word: Copy + Debug + Send + Sync + 'static {
    /// What the option is called.
    const OPTION: &str;
    /// The values that can be asked for.
    const VALUES: &[Self];

    /// What this value is called.
    fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// What they all are called.
    fn words() -> Vec<String> {
        Self::VALUES.iter().map(|value| value.word()).collect()
    }

    /// The value that a word stands for.
    fn from_word(word: &str) -> Result<Self> {
        if let Some(&value) = Self::VALUES.iter().find(|value| value.word() == word) {
            return Ok(value);
        }
        let option = Self::OPTION;
        let names = Self::words().join(", ");
        Err(
            Error::input(msg!("`{option}` cannot be `{word}`", option, word))
                .help(msg!("the names here are: {names}", names)),
        )
    }
}

impl Word for Language {
    const OPTION: &str = "lang";
    const VALUES: &[Self] = &[Self::Cpp, Self::Python, Self::Rust];
}

impl Word for Print {
    const OPTION: &str = "print";
    const VALUES: &[Self] = &[Self::Winner, Self::Value, Self::Move];
}

impl Word for Input {
    const OPTION: &str = "input";
    const VALUES: &[Self] = &[Self::Count, Self::Single, Self::Eof, Self::Zero];
}

impl Word for Layout {
    const OPTION: &str = "layout";
    const VALUES: &[Self] = &[Self::Sequence, Self::Columns, Self::Grid, Self::Losing];
}

impl Word for Header {
    const OPTION: &str = "header";
    const VALUES: &[Self] = &[Self::Detect, Self::Present, Self::Absent];
}

impl Word for Locale {
    const OPTION: &str = "locale";
    const VALUES: &[Self] = &[Self::En, Self::Zh];
}

impl Word for Engine {
    const OPTION: &str = "engine";
    const VALUES: &[Self] = &Self::ALL;
}

impl Word for Analysis {
    const OPTION: &str = "analysis";
    const VALUES: &[Self] = &Self::ALL;

    fn word(self) -> String {
        self.name().into()
    }
}

/// Writes a value as its word.
pub fn serialize<T: Word, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&value.word())
}

/// Reads a value from its word.
pub fn deserialize<'de, T: Word, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::from_word(&String::deserialize(deserializer)?)
        .map_err(|error| D::Error::custom(error.message().english()))
}

/// The same for an option that may be left unset.
pub(super) mod optional {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Word;

    #[derive(Serialize, Deserialize)]
    #[serde(transparent, bound = "")]
    struct AsWord<T: Word>(#[serde(with = "super")] T);

    pub fn serialize<T: Word, S: Serializer>(
        value: &Option<T>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        value.map(AsWord).serialize(serializer)
    }

    pub fn deserialize<'de, T: Word, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<T>, D::Error> {
        Ok(Option::deserialize(deserializer)?.map(|AsWord(value)| value))
    }
}
