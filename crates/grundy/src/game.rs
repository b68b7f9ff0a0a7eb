//! Opens a game from rules, a name, a heap code or a graph.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use grundy_base::{Budget, Error, Message, Result, Source, msg};
use grundy_games::boards::Board;
use grundy_games::heaps::Code;
use grundy_lang::{Rules, closest};
use grundy_read::{GraphFile, Header};
use grundy_solve::{Engine, Range, Solver};

use crate::catalogue;

/// How a game is set up.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// Names and values as they are typed: `("m", "3")`, `("n", "0..1e6")`, `("h.len", "0..4")`, `("S", "@set.txt")`.
    pub settings: Vec<(String, String)>,
    /// Integer params for all of whose values an answer must hold.
    pub any: Vec<String>,
    /// Whether a player who cannot move wins.
    pub misere: bool,
    /// The only engine to use.
    pub engine: Option<Engine>,
    /// How to read the first row of an edge list.
    pub header: Header,
    /// Whether `@FILE` in a setting or a position may read a file.
    pub files: bool,
}

/// A game, with its params set and the ranges of its axes.
pub struct Game {
    pub(crate) name: String,
    /// The file that it was read from.
    pub(crate) file: Option<PathBuf>,
    pub(crate) kind: Kind,
    pub(crate) setup: Setup,
    /// The ranges that were given, of axes and of params.
    pub(crate) ranges: Vec<(String, Range)>,
    pub(crate) notices: Vec<Message>,
    pub(crate) warnings: Vec<Error>,
    /// The code of a take-and-break game, however it was stated.
    code: OnceLock<Option<Code>>,
}

pub(crate) enum Kind {
    Rules(Rules),
    /// With its twin in the rule language, once that is asked for.
    Board(Box<dyn Board>, &'static [&'static str], OnceLock<Rules>),
    Graph(Box<GraphFile>),
}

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
        let (name, rules) = (source.name.clone(), Rules::parse(source, budget)?);
        let warnings = rules.warnings().to_vec();
        let rules = if setup.misere {
            rules.with_misere()?
        } else {
            rules
        };
        Self {
            warnings,
            ..Self::new(name, Kind::Rules(rules), setup)
        }
        .with_settings(budget)
    }

    fn from_graph(source: Arc<Source>, setup: &Setup, budget: &Budget) -> Result<Self> {
        let file = GraphFile::read(&source, setup.header, budget)?;
        let notices = file.notices().to_vec();
        Self {
            notices,
            ..Self::new(source.name.clone(), Kind::Graph(Box::new(file)), setup)
        }
        .with_settings(budget)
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
        Self::new("graph".into(), Kind::Graph(Box::new(file)), setup).with_settings(budget)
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
        if let Some(rules) = entry.rules {
            let text = format!(
                "# {}\n# Source: {}\n{rules}",
                entry.description.english(),
                entry.source
            );
            return Self::from_rules(Source::new(entry.name, text), setup, budget).map(Some);
        }
        let Some(entry) = grundy_games::boards::Entry::named(entry.name) else {
            return Ok(None);
        };
        let params = setup
            .settings
            .iter()
            .filter(|(name, _)| !entry.axes.contains(&name.as_str()));
        let params: Vec<(&str, &str)> = params
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .collect();
        params
            .iter()
            .try_for_each(|(_, value)| setup.allow_file(value))?;
        let board = entry.open(&params, setup.header, budget)?;
        let notices = board.notices().to_vec();
        let game = Self::new(
            entry.name.into(),
            Kind::Board(board, entry.axes, OnceLock::new()),
            setup,
        );
        Self { notices, ..game }.with_settings(budget).map(Some)
    }

    fn new(name: String, kind: Kind, setup: &Setup) -> Self {
        let (ranges, notices, warnings) = Default::default();
        Self {
            name,
            file: None,
            kind,
            setup: setup.clone(),
            ranges,
            notices,
            warnings,
            code: OnceLock::new(),
        }
    }

    /// Its file, name or code.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What was decided where the input could be read in two ways. Show these to the user.
    pub fn notices(&self) -> &[Message] {
        &self.notices
    }

    /// Doubts about the input. Show these too.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// Whether a player who cannot move wins.
    pub fn is_misere(&self) -> bool {
        self.setup.misere || matches!(&self.kind, Kind::Rules(rules) if rules.is_misere())
    }

    /// The names of what a position gives.
    pub fn axes(&self) -> Vec<String> {
        match &self.kind {
            Kind::Rules(rules) => rules.axes().iter().map(|axis| axis.name.clone()).collect(),
            Kind::Board(_, axes, _) => axes.iter().map(|axis| axis.to_string()).collect(),
            Kind::Graph(_) => vec!["vertex".into()],
        }
    }

    /// The name of each axis, and what it holds. A graph has none: its positions are names.
    pub fn axis_kinds(&self) -> Vec<(String, grundy_lang::Kind)> {
        match &self.kind {
            Kind::Rules(rules) => rules
                .axes()
                .iter()
                .map(|axis| (axis.name.clone(), axis.kind))
                .collect(),
            Kind::Board(_, axes, _) => axes
                .iter()
                .map(|axis| (axis.to_string(), grundy_lang::Kind::Natural))
                .collect(),
            Kind::Graph(_) => Vec::new(),
        }
    }

    /// Whether it is a board of the catalogue. Its name gives it a solver and pictures, which its rules do not.
    pub fn has_own_solver(&self) -> bool {
        matches!(self.kind, Kind::Board(..))
    }

    /// The params for all of whose values answers hold.
    pub fn any(&self) -> &[String] {
        &self.setup.any
    }

    /// The game in the rule language. A graph has no rules.
    pub fn rules_text(&self) -> Result<String> {
        Ok(self.rules(&Budget::unlimited())?.source().text.clone())
    }

    pub(crate) fn rules(&self, budget: &Budget) -> Result<&Rules> {
        match &self.kind {
            Kind::Rules(rules) => Ok(rules),
            Kind::Board(board, _, twin) => {
                if let Some(rules) = twin.get() {
                    return Ok(rules);
                }
                let rules = Rules::parse(Source::new(&self.name, board.twin()), budget)?;
                let rules = if self.setup.misere {
                    rules.with_misere()?
                } else {
                    rules
                };
                Ok(twin.get_or_init(|| rules))
            }
            Kind::Graph(_) => Err(Error::input(msg!(
                "{name} is a graph, and this needs rules",
                name = self.name
            ))
            .help(msg!(
                "`check`, `table`, `solve`, `graph` and `play` take a graph"
            ))),
        }
    }

    /// The heap code, where the heap is the only axis and the kernels may be used.
    pub(crate) fn code(&self, budget: &Budget) -> Option<&Code> {
        let Kind::Rules(rules) = &self.kind else {
            return None;
        };
        let recognised =
            || grundy_solve::heap_code(rules, budget).filter(|_| rules.program().start.is_none());
        self.code
            .get_or_init(recognised)
            .as_ref()
            .filter(|_| matches!(self.setup.engine, None | Some(Engine::Heaps)))
    }

    pub(crate) fn solver<'a>(&self, rules: &'a Rules, budget: &'a Budget) -> Solver<'a> {
        Solver::new(rules, budget).with_engine(self.setup.engine)
    }

    /// The rules to compute with, unless the game is a graph or has a solver of its own and no engine is forced.
    pub(crate) fn computed_rules(&self, budget: &Budget) -> Result<Option<&Rules>> {
        match &self.kind {
            Kind::Rules(rules) => Ok(Some(rules)),
            Kind::Board(..) if self.setup.engine.is_some() => self.rules(budget).map(Some),
            _ => Ok(None),
        }
    }
}

impl Setup {
    pub(crate) fn allow_file(&self, word: &str) -> Result<()> {
        match word.trim_start().starts_with('@') && !self.files {
            true => Err(Error::input(msg!("files cannot be read here"))
                .help(msg!("write the value itself"))),
            false => Ok(()),
        }
    }
}
