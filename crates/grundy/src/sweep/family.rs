//! Which games a sweep covers.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use grundy_base::msg;
use grundy_games::heaps::Code;
use grundy_lang::Kind;

use super::request::{Analysis, Request, Subject};
use super::settings::{Choices, ends, power, swept_params};
use crate::api::Notice;
use crate::{Budget, Error, Game, Result, Setup, Source, Value};

/// The most games in a family. A line about each is kept in memory.
const MOST_GAMES: usize = 1 << 24;
/// How many games are tried before a family is taken to be mistyped.
const PROBES: usize = 4096;
/// The time allowed for reading a family.
const READING: Duration = Duration::from_secs(20);
const WILDCARDS: [char; 2] = ['?', '\u{ff1f}'];

/// Numbered games. The last wildcard or param varies fastest.
pub struct Family {
    request: Request,
    /// How many wildcards the code has, if the subject is one.
    wildcards: Option<usize>,
    swept: Vec<(String, Choices)>,
    /// The params that are set to one value.
    fixed: Vec<(String, Value)>,
    /// The settings of a board, such as its graph, as they were typed.
    board: BTreeMap<String, String>,
    /// The settings of the axes, with the ends of each range worked out.
    ranges: BTreeMap<String, String>,
    question: String,
    /// Whether a position is one number, and play ends.
    one_heap: bool,
    /// Whether a position has more than numbers.
    has_lists: bool,
    len: usize,
    notices: Vec<Notice>,
}

/// One game of a family.
pub(crate) struct Member {
    pub game: String,
    pub params: BTreeMap<String, Value>,
}

impl Member {
    fn id(&self) -> String {
        let mut id = self.game.clone();
        for (name, value) in &self.params {
            let mut text = value.to_string();
            // Only in a string does a space mean anything.
            if !text.contains('"') {
                text.retain(|character| character != ' ');
            }
            id += &format!(" {name}={text}");
        }
        id
    }
}

/// FNV-1a, since the standard hasher may change between releases.
fn hash(bytes: &[u8]) -> String {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, step))
}

/// For a setting `@FILE`, a hash of what the file holds now.
fn file_hash(text: &str) -> Option<String> {
    let path = Path::new(text.trim().strip_prefix('@')?);
    // A pipe has been read already, and opening it again may never return.
    if !path.is_file() {
        return None;
    }
    Some(hash(&std::fs::read(path).ok()?))
}

impl Family {
    /// Reads a family. It fails if the request is at fault, but not if only some of its games are.
    pub fn new(mut request: Request) -> Result<Self> {
        let budget = Budget::default().with_time(READING);
        let mut wildcards = None;
        if let Subject::Word(word) = &request.subject {
            let path = Path::new(word);
            if path.exists() && !path.is_dir() {
                let name = path
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned();
                request.subject = Subject::Rules {
                    name,
                    text: Game::open(word, &Setup::default(), &budget)?.rules_text()?,
                };
            } else if Code::looks_like(&word.replace(WILDCARDS, "0")) {
                wildcards = Some(word.matches(WILDCARDS).count());
            }
        }
        let len = power(8, wildcards.unwrap_or(0));
        let mut family = Self {
            request,
            wildcards,
            swept: Vec::new(),
            fixed: Vec::new(),
            board: BTreeMap::new(),
            ranges: BTreeMap::new(),
            question: String::new(),
            one_heap: false,
            has_lists: false,
            len,
            notices: Vec::new(),
        };
        let plain = family.open_as(&family.name(0), &Setup::default(), &budget)?;
        let rules = plain.rules(&budget)?;
        family.one_heap =
            matches!(rules.axes(), [axis] if axis.kind == Kind::Natural) && !rules.program().loopy;
        family.has_lists = rules
            .program()
            .fields
            .iter()
            .any(|field| field.kind != Kind::Natural);
        family.swept = swept_params(&family.request, rules, &budget)?;
        for (_, choices) in &family.swept {
            family.len = family.len.saturating_mul(choices.len());
        }
        if family.len > MOST_GAMES {
            return Err(Error::input(msg!(
                "a sweep covers at most {most} games",
                most = MOST_GAMES
            ))
            .help(msg!("split the family into several sweeps")));
        }
        if family.request.analysis == Analysis::Period && !family.one_heap {
            return Err(Error::input(msg!(
                "a period needs a finite game whose position is one number"
            )));
        }
        family.probe(&budget)?;
        family.read_other_settings(&plain.axes(), &budget);
        family.question = family.hash_question();
        Ok(family)
    }

    /// Opens one game, so that a mistake in the settings is one error rather than a row for each game.
    /// That game gives the params that have one value, so no file is read again.
    fn probe(&mut self, budget: &Budget) -> Result<()> {
        let probes = self.len.min(PROBES);
        let mut games =
            (0..probes).map(|probe| self.open(&self.member(probe * self.len / probes), budget));
        let game = games
            .next()
            .expect("no family is empty")
            .or_else(|error| games.find_map(Result::ok).ok_or(error))?;
        self.notices = Notice::about(&game);
        for (name, value) in game.params() {
            let settings = &mut self.request.setup.settings;
            if self.swept.iter().all(|(swept, _)| *swept != name)
                && let Some((_, text)) = settings.iter_mut().find(|(set, _)| *set == name)
            {
                *text = value.to_string();
                self.fixed.push((name, value));
            }
        }
        Ok(())
    }

    /// Sorts the settings that are no params of the rules into ranges and settings of a board.
    fn read_other_settings(&mut self, axes: &[String], budget: &Budget) {
        let params = self.member(0).params;
        for (name, text) in &self.request.setup.settings {
            if params.contains_key(name) {
                continue;
            }
            let axis = name.split_once('.').map_or(name.as_str(), |(axis, _)| axis);
            if !axes.iter().any(|known| known == axis) {
                self.board.insert(name.clone(), text.trim().into());
                continue;
            }
            let range = match (ends(text, budget), file_hash(text)) {
                (Some((first, last)), _) if !name.ends_with(".chars") => format!("{first}..{last}"),
                (_, Some(hash)) => format!("{text} {hash}"),
                _ => text.clone(),
            };
            self.ranges.insert(name.clone(), range);
        }
    }

    /// What was decided or doubted while its rules and settings were read. Show these to the user.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The request with its files read. On any machine it gives the same games with the same numbers.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// How many games there are.
    pub fn size(&self) -> usize {
        self.len
    }

    /// The [id](crate::sweep::Row::id) of a game.
    pub fn id(&self, index: usize) -> String {
        let mut id = self.member(index).id();
        for (name, text) in &self.board {
            id += &format!(" {name}={text}");
        }
        id
    }

    pub(crate) fn ranges(&self) -> &BTreeMap<String, String> {
        &self.ranges
    }

    /// Where the range of a game of one heap ends.
    pub(crate) fn last_heap(&self) -> Option<u64> {
        if !self.one_heap {
            return None;
        }
        self.ranges
            .values()
            .next()?
            .split_once("..")?
            .1
            .parse()
            .ok()
    }

    pub(crate) fn has_lists(&self) -> bool {
        self.has_lists
    }

    pub(crate) fn is_codes(&self) -> bool {
        self.wildcards.is_some()
    }

    pub(crate) fn is_one_heap(&self) -> bool {
        self.one_heap
    }

    /// The subject's name, with the octal digits of `number` for any wildcards.
    fn name(&self, number: usize) -> String {
        let (Subject::Word(name) | Subject::Rules { name, .. }) = &self.request.subject;
        let Some(width) = self.wildcards else {
            return name.clone();
        };
        let digits = format!("{number:0width$o}");
        let mut digits = digits.chars();
        name.chars()
            .filter_map(|symbol| {
                if WILDCARDS.contains(&symbol) {
                    digits.next()
                } else {
                    Some(symbol)
                }
            })
            .collect()
    }

    pub(crate) fn member(&self, mut index: usize) -> Member {
        let mut params: BTreeMap<_, _> = self.fixed.iter().cloned().collect();
        for (name, choices) in self.swept.iter().rev() {
            params.insert(name.clone(), choices.get(index % choices.len()));
            index /= choices.len();
        }
        Member {
            game: self.name(index),
            params,
        }
    }

    pub(crate) fn open(&self, member: &Member, budget: &Budget) -> Result<Game> {
        let mut setup = self.request.setup.clone();
        setup
            .settings
            .retain(|(name, _)| !member.params.contains_key(name));
        setup.settings.extend(
            member
                .params
                .iter()
                .map(|(name, value)| (name.clone(), value.to_string())),
        );
        self.open_as(&member.game, &setup, budget)
    }

    fn open_as(&self, name: &str, setup: &Setup, budget: &Budget) -> Result<Game> {
        match &self.request.subject {
            Subject::Rules { text, .. } => {
                Game::from_rules(Source::new(name, text.replace("\r\n", "\n")), setup, budget)
            }
            // A file may happen to be called as one of the codes is.
            Subject::Word(_) if self.is_codes() => Game::from_text(name, setup, budget),
            Subject::Word(_) => Game::open(name, setup, budget),
        }
    }

    /// A hash of all that makes a game or the question another, and is not in the game's id.
    pub(crate) fn question(&self) -> &str {
        &self.question
    }

    fn hash_question(&self) -> String {
        let Request {
            subject,
            setup,
            analysis,
            ..
        } = &self.request;
        let text = if let Subject::Rules { text, .. } = subject {
            text.trim()
        } else {
            ""
        };
        let mut facts = format!(
            "{text}\0{}\0{}\0{}",
            setup.misere,
            setup.any.join(","),
            analysis.name()
        );
        for file in self.board.values().filter_map(|text| file_hash(text)) {
            facts += &format!("\0{file}\0{:?}", setup.header);
        }
        hash(facts.as_bytes())
    }
}
