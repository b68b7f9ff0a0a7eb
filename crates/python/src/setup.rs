//! Options that cross as words.

use grundy::emit::{Input, Language, Print};
use grundy::{Engine, Error, Result};
use grundy_base::msg;
use pyo3::prelude::*;

/// The value that a word stands for.
pub fn choose<T, N: AsRef<str>>(
    option: &str,
    word: &str,
    choices: impl IntoIterator<Item = (N, T)>,
) -> Result<T> {
    let mut names = Vec::new();
    for (name, value) in choices {
        if name.as_ref() == word {
            return Ok(value);
        }
        names.push(name.as_ref().to_owned());
    }
    let error = Error::input(msg!("`{option}` cannot be `{word}`", option, word));
    Err(error.help(msg!(
        "the names here are: {names}",
        names = names.join(", ")
    )))
}

pub fn language(word: &str) -> Result<Language> {
    choose(
        "lang",
        word,
        [
            ("cpp", Language::Cpp),
            ("python", Language::Python),
            ("rust", Language::Rust),
        ],
    )
}

#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Setup {
    pub settings: Vec<(String, String)>,
    pub any: Vec<String>,
    pub misere: bool,
    pub engine: Option<String>,
}

impl Setup {
    pub fn read(self) -> Result<grundy::Setup> {
        let Self {
            settings,
            any,
            misere,
            engine,
        } = self;
        let engine = engine.map(|word| {
            choose(
                "engine",
                &word,
                Engine::ALL.map(|engine| (engine.to_string(), engine)),
            )
        });
        Ok(grundy::Setup {
            settings,
            any,
            misere,
            engine: engine.transpose()?,
            files: true,
            ..Default::default()
        })
    }
}

impl From<grundy::Setup> for Setup {
    fn from(
        grundy::Setup {
            settings,
            any,
            misere,
            engine,
            ..
        }: grundy::Setup,
    ) -> Self {
        Self {
            settings,
            any,
            misere,
            engine: engine.map(|engine| engine.to_string()),
        }
    }
}

/// What a judge asks of a program.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Program {
    lang: String,
    print: String,
    sum: bool,
    input: String,
    first_wins: String,
    second_wins: String,
    read: Vec<String>,
}

impl Program {
    pub fn read(self) -> Result<grundy::emit::Options> {
        let prints = [
            ("winner", Print::Winner),
            ("value", Print::Value),
            ("move", Print::Move),
        ];
        let inputs = [
            ("count", Input::Count),
            ("single", Input::Single),
            ("eof", Input::Eof),
        ];
        Ok(grundy::emit::Options {
            language: language(&self.lang)?,
            print: choose("print", &self.print, prints)?,
            sum: self.sum,
            input: choose("input", &self.input, inputs)?,
            first_wins: self.first_wins,
            second_wins: self.second_wins,
            read: self.read,
            locale: grundy_cli::locale(),
            ..Default::default()
        })
    }
}
