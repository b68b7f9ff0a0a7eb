//! Which games a sweep covers.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::time::Duration;

use grundy_base::msg;
use grundy_games::heaps::Code;
use grundy_lang::{Kind, Rules, Type, constants};

use crate::sweep::Analysis;
use crate::{Budget, Error, Game, Result, Setup, Source, Value};

/// The most games in a family. A line about each is kept in memory.
const MOST_GAMES: usize = 1 << 24;
/// How many games are tried before a family is taken to be mistyped.
const PROBES: usize = 4096;
/// The time allowed for reading a family.
const READING: Duration = Duration::from_secs(20);
const WILDCARDS: [char; 2] = ['?', '\u{ff1f}'];

/// What is swept.
#[derive(Clone, Debug)]
pub enum Subject {
    /// A file, a catalogue name, or a heap code in which each `?` is an octal digit.
    Word(String),
    /// Rules.
    Rules {
        /// What to call them.
        name: String,
        /// Their text.
        text: String,
    },
}

/// A sweep as it is asked for.
#[derive(Clone, Debug)]
pub struct Request {
    /// The game or the pattern of codes.
    pub subject: Subject,
    /// A param that is set to several values, such as `1..9` for an integer, takes each in turn.
    pub setup: Setup,
    /// List params, each with a list whose non-empty subsets it takes in turn.
    pub subsets: Vec<(String, String)>,
    /// What is asked of each game.
    pub analysis: Analysis,
}

impl Request {
    /// A request with nothing set.
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            setup: Setup::default(),
            subsets: Vec::new(),
            analysis: Analysis::default(),
        }
    }

    /// The files that it may read: the game's, and those of its `@FILE` settings.
    pub fn files(&self) -> Vec<std::path::PathBuf> {
        let of_settings = self
            .setup
            .settings
            .iter()
            .filter_map(|(_, value)| value.strip_prefix('@'));
        let mut files: Vec<_> = of_settings.map(Into::into).collect();
        if let Subject::Word(word) = &self.subject {
            files.push(word.into());
        }
        files
    }
}

/// The values that one param takes.
enum Choices {
    Each(Vec<Value>),
    Subsets(Vec<Value>),
}

impl Choices {
    fn len(&self) -> usize {
        match self {
            Self::Each(values) => values.len(),
            Self::Subsets(items) => power(2, items.len()) - 1,
        }
    }

    fn get(&self, index: usize) -> Value {
        match self {
            Self::Each(values) => values[index].clone(),
            Self::Subsets(items) => {
                let chosen = items
                    .iter()
                    .enumerate()
                    .filter(|(bit, _)| (index + 1) >> bit & 1 == 1);
                Value::list(chosen.map(|(_, item)| item.clone()))
            }
        }
    }
}

fn power(base: usize, exponent: usize) -> usize {
    base.saturating_pow(exponent.try_into().unwrap_or(u32::MAX))
}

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
}

/// One game of a family.
pub(crate) struct Member {
    pub game: String,
    pub params: BTreeMap<String, Value>,
}

impl Member {
    fn id(&self) -> String {
        let literal = |value: &Value| match value.to_string() {
            text if text.contains('"') => text,
            text => text.replace(' ', ""),
        };
        self.params
            .iter()
            .fold(self.game.clone(), |id, (name, value)| {
                format!("{id} {name}={}", literal(value))
            })
    }
}

/// The value of a setting. Several with commas are a list.
fn evaluate(name: &str, text: &str, budget: &Budget) -> Result<Value> {
    let text = text.replace("\u{3002}\u{3002}", "..");
    let (mut values, _) = constants(&Source::new(name, text), budget)?;
    Ok(if values.len() == 1 {
        values.remove(0)
    } else {
        Value::list(values)
    })
}

/// The first and last number of `A..B`, `A..<B` or one number.
fn ends(text: &str, budget: &Budget) -> Option<(i64, i64)> {
    let text = text.replace("\u{3002}\u{3002}", "..");
    let number = |text: &str| evaluate("", text, budget).ok()?.as_i64();
    let (from, to) = text.split_once("..").unwrap_or((&text, &text));
    let last = match to.strip_prefix('<') {
        Some(end) => number(end)?.checked_sub(1)?,
        None => number(to)?,
    };
    Some((number(from)?, last))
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

/// The items of a list as values of a type, each once, if they all are such.
fn items_of(list: &Value, ty: &Type) -> Option<Vec<Value>> {
    let Value::List(items) = list else {
        return None;
    };
    let mut items: Vec<Value> = items
        .iter()
        .map(|item| item.conform(ty))
        .collect::<Option<_>>()?;
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.clone()));
    Some(items)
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
        };
        let plain = family.open_as(&family.name(0), &Setup::default(), &budget)?;
        let rules = Rules::parse(Source::new(plain.name(), plain.rules_text()?), &budget)?;
        family.one_heap =
            matches!(rules.axes(), [axis] if axis.kind == Kind::Natural) && !rules.program().loopy;
        family.has_lists = rules
            .program()
            .fields
            .iter()
            .any(|field| field.kind != Kind::Natural);
        family.read_params(&rules, &budget)?;
        family.len = family
            .swept
            .iter()
            .fold(len, |len, (_, choices)| len.saturating_mul(choices.len()));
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

    fn read_params(&mut self, rules: &Rules, budget: &Budget) -> Result<()> {
        let Request { setup, subsets, .. } = &self.request;
        let params = &rules.program().params;
        let type_of = |name: &str| {
            params
                .iter()
                .find(|param| param.name == name)
                .map(|param| &param.default.expr.ty)
        };
        let mut seen = HashSet::new();
        let mut names = setup
            .settings
            .iter()
            .chain(subsets)
            .map(|(name, _)| name)
            .chain(&setup.any);
        if let Some(name) = names.find(|name| type_of(name).is_some() && !seen.insert(*name)) {
            return Err(Error::input(msg!("`{name}` is set twice", name)));
        }
        for (name, text) in &setup.settings {
            // What is no expression, such as `@FILE`, is one value, and opening a game reads it or says what is wrong.
            let (Some(ty), Ok(value)) = (type_of(name), evaluate(name, text, budget)) else {
                if type_of(name) == Some(&Type::Int)
                    && text.contains("..")
                    && !text.starts_with('@')
                {
                    evaluate(name, text, budget)?;
                }
                continue;
            };
            if let Some(values) = items_of(&value, ty).filter(|_| value.conform(ty).is_none()) {
                self.swept.push((name.clone(), Choices::Each(values)));
            }
        }
        for (name, text) in subsets {
            let Some(item) = type_of(name).and_then(Type::item) else {
                return Err(Error::input(msg!(
                    "--subsets needs a list param, and `{name}` is not one",
                    name
                )));
            };
            let value = evaluate(name, text, budget)?;
            let items = items_of(&value, item).or_else(|| Some(vec![value.conform(item)?]));
            let wrong = || {
                Error::input(msg!(
                    "each item of `{name}` must be {wanted}",
                    name,
                    wanted = item.describe()
                ))
            };
            self.swept
                .push((name.clone(), Choices::Subsets(items.ok_or_else(wrong)?)));
        }
        match self.swept.iter().find(|(_, choices)| choices.len() == 0) {
            Some((name, _)) => Err(Error::input(msg!(
                "`{name}` has no value to sweep over",
                name
            ))),
            None => Ok(()),
        }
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
        for (name, value) in game
            .params()
            .into_iter()
            .filter(|(name, _)| self.swept.iter().all(|(swept, _)| swept != name))
        {
            if let Some((_, text)) = self
                .request
                .setup
                .settings
                .iter_mut()
                .find(|(set, _)| *set == name)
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
        for (name, text) in self
            .request
            .setup
            .settings
            .iter()
            .filter(|(name, _)| !params.contains_key(name))
        {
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
        self.board
            .iter()
            .fold(self.member(index).id(), |id, (name, text)| {
                format!("{id} {name}={text}")
            })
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
