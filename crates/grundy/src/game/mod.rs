//! A game of any kind: rules, a board of the catalogue, or a graph.
//!
//! What differs between them is the trait [`Kind`], and each has a file here. A new kind is one more file, and a
//! line in `open.rs` that recognises it.

pub(crate) mod board;
mod graph;
mod open;
mod positions;
mod rules;

use std::path::PathBuf;
use std::sync::OnceLock;

use grundy_base::{Budget, Error, Message, Result, Solution, Source, msg};
use grundy_games::heaps::Code;
use grundy_lang::{Kind as FieldKind, Rules};
use grundy_read::Header;
use grundy_solve::{Engine, Range, Solver};

use crate::check::Check;
use crate::position::{Move, Position};
use crate::sums::{summands, undivided};
use crate::table::{Table, TableOptions};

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
    pub(crate) kind: Box<dyn Kind>,
    pub(crate) setup: Setup,
    /// The ranges that were given, of axes and of params.
    pub(crate) ranges: Vec<(String, Range)>,
    /// The positions that were given among the settings.
    given: Vec<String>,
    pub(crate) notices: Vec<Message>,
    pub(crate) warnings: Vec<Error>,
    /// The twin of a board, once that is asked for.
    twin: OnceLock<Rules>,
    /// The code of a take-and-break game, however it was stated.
    code: OnceLock<Option<Code>>,
}

/// What one kind of game does in its own way. Its methods get the [`Game`] for the setup and the ranges.
pub(crate) trait Kind: Send + Sync {
    /// The name of each thing that a position gives, and what it holds if that is a value of the rule language.
    fn axes(&self) -> Vec<(String, Option<FieldKind>)>;

    /// The rules, if the game is stated by them.
    fn stated_rules(&self) -> Option<&Rules> {
        None
    }

    /// The same game in the rule language, if it is stated otherwise.
    fn twin(&self) -> Option<String> {
        None
    }

    /// For a game with a solver of its own, the params that it has read itself, each with its text.
    fn own_params(&self) -> Option<&[(&'static str, String)]> {
        None
    }

    /// Reads any position as it prints.
    fn state(&self, game: &Game, word: &str, budget: &Budget) -> Result<Position>;

    /// Reads one word of a sum of opening positions.
    fn openings(&self, game: &Game, word: &str, budget: &Budget) -> Result<Vec<Position>> {
        let error = match game.state(word, budget) {
            Ok(position) => return Ok(vec![position]),
            Err(error) => error,
        };
        let parts = summands(word);
        if parts.len() > 1 && parts.iter().all(|part| game.state(part, budget).is_ok()) {
            return Err(undivided(word, &parts));
        }
        Err(error)
    }

    /// Some small openings, to choose an example from.
    fn examples(&self, game: &Game, budget: &Budget) -> Result<Vec<Position>>;

    /// Every position, if the game lists them.
    fn all_positions(&self) -> Option<Vec<Position>> {
        None
    }

    /// The options of a position, no two with the same result.
    fn moves(&self, position: &Position, budget: &Budget) -> Result<Vec<Move>>;

    /// The position as lines of text, if there is a board to draw.
    fn picture(&self, _position: &Position) -> Result<Option<String>> {
        Ok(None)
    }

    fn solve(
        &self,
        game: &Game,
        sum: &[Position],
        max_moves: usize,
        budget: &Budget,
    ) -> Result<Solution<Position>>;

    fn table(&self, game: &Game, options: &TableOptions, budget: &Budget) -> Result<Table>;

    fn check(&self, game: &Game, budget: &Budget) -> Result<Check>;
}

impl Game {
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
        self.setup.misere || self.stated_rules().is_some_and(Rules::is_misere)
    }

    /// The names of what a position gives.
    pub fn axes(&self) -> Vec<String> {
        self.kind.axes().into_iter().map(|(name, _)| name).collect()
    }

    /// The name of each axis, and what it holds. A graph has none: its positions are names.
    pub fn axis_kinds(&self) -> Vec<(String, FieldKind)> {
        self.kind
            .axes()
            .into_iter()
            .filter_map(|(name, kind)| Some((name, kind?)))
            .collect()
    }

    /// Whether it is a board of the catalogue. Its name gives it a solver and pictures, which its rules do not.
    pub fn has_own_solver(&self) -> bool {
        self.kind.own_params().is_some()
    }

    /// The params for all of whose values answers hold.
    pub fn any(&self) -> &[String] {
        &self.setup.any
    }

    /// The game in the rule language. A graph has no rules.
    pub fn rules_text(&self) -> Result<String> {
        Ok(self.rules(&Budget::unlimited())?.source().text.clone())
    }

    /// Looks for a proof that play ends, for the positions where it does, and for cycles.
    pub fn check(&self, budget: &Budget) -> Result<Check> {
        self.refuse_ranged_params(&self.setup.any)?;
        self.kind.check(self, budget)
    }

    /// Computes the table over the ranges that were set. It never reads values off a formula.
    pub fn table(&self, options: &TableOptions, budget: &Budget) -> Result<Table> {
        if options.genus || options.canonical {
            self.refuse_ranged_params(&[])?;
            return self.misere_table(options, budget);
        }
        self.computed_kind(budget)?.table(self, options, budget)
    }

    /// Solves a sum, with up to `max_moves` winning moves.
    pub fn solve(
        &self,
        sum: &[Position],
        max_moves: usize,
        budget: &Budget,
    ) -> Result<Solution<Position>> {
        self.refuse_ranged_params(&[])?;
        self.computed_kind(budget)?
            .solve(self, sum, max_moves, budget)
    }

    /// The rules, if the game is stated by them. A board's twin is not.
    pub(crate) fn stated_rules(&self) -> Option<&Rules> {
        self.kind.stated_rules()
    }

    /// The rules, or the twin of a board.
    pub(crate) fn rules(&self, budget: &Budget) -> Result<&Rules> {
        if let Some(rules) = self.stated_rules().or(self.twin.get()) {
            return Ok(rules);
        }
        let Some(twin) = self.kind.twin() else {
            let error = Error::input(msg!(
                "{name} is a graph, and this needs rules",
                name = self.name
            ));
            return Err(error.help(msg!(
                "`check`, `table`, `solve`, `graph` and `play` take a graph"
            )));
        };
        let rules = Rules::parse(Source::new(&self.name, twin), budget)?;
        let rules = self.setup.under_convention(rules)?;
        Ok(self.twin.get_or_init(|| rules))
    }

    /// The heap code, where the heap is the only axis and the kernels may be used.
    pub(crate) fn code(&self, budget: &Budget) -> Option<&Code> {
        let rules = self.stated_rules()?;
        if rules.program().start.is_some()
            || !matches!(self.setup.engine, None | Some(Engine::Heaps))
        {
            return None;
        }
        self.code
            .get_or_init(|| grundy_solve::heap_code(rules, budget))
            .as_ref()
    }

    pub(crate) fn solver<'a>(&self, rules: &'a Rules, budget: &'a Budget) -> Solver<'a> {
        Solver::new(rules, budget).with_engine(self.setup.engine)
    }

    /// The rules to compute with, unless the game is a graph or has a solver of its own and no engine is forced.
    pub(crate) fn computed_rules(&self, budget: &Budget) -> Result<Option<&Rules>> {
        if self.has_own_solver() && self.setup.engine.is_some() {
            return self.rules(budget).map(Some);
        }
        Ok(self.stated_rules())
    }

    /// The kind that has the positions and does the work. A forced engine makes that a board's twin.
    pub(crate) fn computed_kind(&self, budget: &Budget) -> Result<&dyn Kind> {
        match self.computed_rules(budget)? {
            Some(rules) => Ok(rules),
            None => Ok(&*self.kind),
        }
    }

    /// Fails under `--any`, for an answer that would be about the param's default alone.
    pub(crate) fn refuse_any(&self) -> Result<()> {
        match self.any().first() {
            Some(name) => Err(Error::input(msg!(
                "the param `{name}` needs one value here",
                name
            ))),
            None => Ok(()),
        }
    }
}

impl Setup {
    /// Fails if `word` names a file, and none may be read.
    pub(crate) fn allow_file(&self, word: &str) -> Result<()> {
        if word.trim_start().starts_with('@') && !self.files {
            return Err(Error::input(msg!("files cannot be read here"))
                .help(msg!("write the value itself")));
        }
        Ok(())
    }

    /// The rules, under misère play if that is set.
    fn under_convention(&self, rules: Rules) -> Result<Rules> {
        if self.misere {
            rules.with_misere()
        } else {
            Ok(rules)
        }
    }
}
