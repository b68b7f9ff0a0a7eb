//! Options that cross as words.

use grundy::api::word::Word;
use grundy::api::{Claims, Document, Emit};
use grundy::{Engine, Result};
use pyo3::prelude::*;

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
        Ok(grundy::Setup {
            settings: self.settings,
            any: self.any,
            misere: self.misere,
            engine: self.engine.as_deref().map(Engine::from_word).transpose()?,
            files: true,
            ..Default::default()
        })
    }
}

impl From<grundy::Setup> for Setup {
    fn from(setup: grundy::Setup) -> Self {
        Self {
            settings: setup.settings,
            any: setup.any,
            misere: setup.misere,
            engine: setup.engine.map(Engine::word),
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
    p: Option<String>,
    sg: Option<String>,
    certificate: Option<String>,
}

impl Program {
    pub fn read(self) -> Result<Emit> {
        Ok(Emit {
            language: Word::from_word(&self.lang)?,
            print: Word::from_word(&self.print)?,
            sum: self.sum,
            input: Word::from_word(&self.input)?,
            first_wins: self.first_wins,
            second_wins: self.second_wins,
            order: Vec::new(),
            read: self.read,
            locale: grundy_cli::locale(),
            claims: Claims {
                p: self.p,
                sg: self.sg,
            },
            certificate: self.certificate.map(Document::Text),
        })
    }
}
