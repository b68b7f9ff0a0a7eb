//! Opens a game from rules, a name, a heap code or a graph.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use grundy_base::{Budget, Error, Result, Source, msg};
use grundy_games::heaps::Code;
use grundy_lang::{Rules, closest};
use grundy_read::GraphFile;

use super::{Game, Kind, Setup};
use crate::catalogue::{Definition, catalogue};

/// Whether text is meant as rules: after any comments, it starts with a statement or has a `state`.
fn is_rules(text: &str) -> bool {
    let lines = || {
        text.lines()
            .map(str::trim_start)
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .take(200)
    };
    let starts = |line: &str, keywords: &[&str]| {
        let keyword = line
            .split(|character: char| !character.is_alphabetic())
            .next()
            .unwrap_or_default();
        keywords.contains(&keyword)
            && !line[keyword.len()..]
                .trim_start()
                .starts_with([',', '-', '>', '\u{ff0c}'])
    };
    lines()
        .next()
        .is_none_or(|first| starts(first, &["param", "def", "move", "split", "misere", "loopy"]))
        || lines().any(|line| starts(line, &["state"]))
}

impl Game {
    /// Opens what a command line names: a file of rules or of a graph, a catalogue name, or a heap code.
    pub fn open(word: &str, setup: &Setup, budget: &Budget) -> Result<Self> {
        let path = Path::new(word);
        if path.exists() && !path.is_dir() {
            let is_game = path
                .extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("game"));
            let source = Source::read(
                path,
                if is_game {
                    grundy_lang::limits::SOURCE_BYTES
                } else {
                    budget.memory_left() / 2
                },
            )?;
            let read = if is_game || is_rules(&source.text) {
                Self::from_rules
            } else {
                Self::from_graph
            };
            return Ok(Self {
                file: std::path::absolute(path).ok(),
                ..read(source, setup, budget)?
            });
        }
        Self::named(word, setup, budget)?.ok_or_else(|| {
            let error = Error::input(msg!("`{word}` is not a file, a game of the catalogue or a heap code", word));
            error.help(match closest(word, catalogue().iter().map(|entry| entry.name)) {
                Some(meant) => msg!("did you mean `{meant}`?", meant),
                None => msg!("`grundy list` shows the catalogue, and `-e 'RULES'` takes rules on the command line"),
            })
        })
    }

    /// Reads rules, a catalogue name, a heap code or the text of a graph. It never takes the text for a path.
    pub fn from_text(text: &str, setup: &Setup, budget: &Budget) -> Result<Self> {
        if let Some(game) = Self::named(text.trim(), setup, budget)? {
            return Ok(game);
        }
        let source = Source::new("rules", text.replace("\r\n", "\n"));
        match Self::from_rules(source.clone(), setup, budget) {
            Err(error)
                if !is_rules(text)
                    && text.trim().contains(['\n', '>', '{'])
                    && !text.contains("move ") =>
            {
                Self::from_graph(source, setup, budget).or(Err(error))
            }
            game => game,
        }
    }

    /// Reads rules.
    pub fn from_rules(source: Arc<Source>, setup: &Setup, budget: &Budget) -> Result<Self> {
        let name = source.name.clone();
        let rules = Rules::parse(source, budget)?;
        let warnings = rules.warnings().to_vec();
        let rules = setup.under_convention(rules)?;
        Self {
            warnings,
            ..Self::new(name, Box::new(rules), setup)
        }
        .with_settings(budget)
    }

    fn from_graph(source: Arc<Source>, setup: &Setup, budget: &Budget) -> Result<Self> {
        let file = GraphFile::read(&source, setup.header, budget)?;
        Self::on_graph(source.name.clone(), file, setup)
    }

    /// A graph has no settings, but a vertex may be called `n=7`.
    fn on_graph(name: String, file: GraphFile, setup: &Setup) -> Result<Self> {
        let mut given = Vec::new();
        for (name, value) in &setup.settings {
            let word = format!("{name}={value}");
            file.vertex(&word)?;
            given.push(word);
        }
        Ok(Self {
            given,
            notices: file.notices().to_vec(),
            ..Self::new(name, Box::new(file), setup)
        })
    }

    /// A token on a graph that a program lists. Vertex v is called `names[v]`, with primes if that name is taken.
    ///
    /// # Panics
    ///
    /// If an edge has an end that is no vertex.
    pub fn from_edges(
        names: &[String],
        edges: Vec<[u32; 2]>,
        setup: &Setup,
        budget: &Budget,
    ) -> Result<Self> {
        let file = GraphFile::listed(names, edges, budget)?;
        Self::on_graph("graph".into(), file, setup)
    }

    fn named(word: &str, setup: &Setup, budget: &Budget) -> Result<Option<Self>> {
        if Code::looks_like(word) {
            let code = Code::parse(word)?;
            let game =
                Self::from_rules(Source::new(code.to_string(), code.rules()), setup, budget)?;
            return Ok(Some(Self {
                code: Some(code).into(),
                ..game
            }));
        }
        let Some(entry) = catalogue()
            .into_iter()
            .find(|entry| entry.name.eq_ignore_ascii_case(word))
        else {
            return Ok(None);
        };
        let game = match &entry.definition {
            Definition::Rules(rules) => {
                let text = format!(
                    "# {}\n# Source: {}\n{rules}",
                    entry.description.english(),
                    entry.source
                );
                Self::from_rules(Source::new(entry.name, text), setup, budget)?
            }
            Definition::Board(recipe) => {
                let (kind, notices) = recipe.open(entry.name, setup, budget)?;
                Self {
                    notices,
                    ..Self::new(entry.name.into(), kind, setup)
                }
                .with_settings(budget)?
            }
        };
        Ok(Some(game))
    }

    fn new(name: String, kind: Box<dyn Kind>, setup: &Setup) -> Self {
        Self {
            name,
            file: None,
            kind,
            setup: setup.clone(),
            ranges: Vec::new(),
            given: Vec::new(),
            notices: Vec::new(),
            warnings: Vec::new(),
            twin: OnceLock::new(),
            code: OnceLock::new(),
        }
    }
}
