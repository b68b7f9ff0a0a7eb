//! The options that several commands share, and how they become a request. Each comment on an option is its help.

use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use grundy::api::word::Word;
use grundy::api::{self, Origin, Question, Request, Sum};
use grundy::{Budget, Engine, Header, Locale, Setup};
use grundy_base::msg;

use crate::language::Expected;

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Global {
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// A player who cannot move wins
    #[arg(long, global = true)]
    pub misere: bool,
    /// Use this many threads; by default, all cores
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Stop after this long
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub time: Option<Duration>,
    /// Use at most this much memory, such as 512M or 4G
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub memory: Option<u64>,
    /// The language of the output; by default, that of the environment
    #[arg(long, global = true, value_parser = word::<Locale>())]
    pub locale: Option<Locale>,
    /// Use this engine alone
    #[arg(long, global = true, value_name = "NAME", value_parser = word::<Engine>())]
    pub engine: Option<Engine>,
    /// Say which engine is used, and why
    #[arg(short, long, global = true)]
    pub verbose: bool,
}

impl Global {
    pub fn budget(&self) -> Budget {
        let mut budget = Budget::default();
        if let Some(time) = self.time {
            budget = budget.with_time(time);
        }
        if let Some(memory) = self.memory {
            budget = budget.with_memory(memory);
        }
        if let Some(threads) = self.threads {
            budget = budget.with_threads(threads.into());
        }
        budget
    }
}

#[derive(Args)]
pub struct GameArgs {
    /// The game (a file, a catalogue name or a heap code), then settings such as m=3 or n=0..100, then positions
    #[arg(value_name = "GAME", allow_negative_numbers = true)]
    pub words: Vec<String>,
    /// Take the rules from the command line
    #[arg(short = 'e', long = "rules", value_name = "RULES")]
    pub rules: Option<String>,
    /// Ask for an answer that holds for every value of this param
    #[arg(long, value_name = "NAME")]
    pub any: Vec<String>,
    /// The first row of a data file is a header
    #[arg(long)]
    pub header: bool,
    /// The first row of a data file is data
    #[arg(long, conflicts_with = "header")]
    pub no_header: bool,
}

impl GameArgs {
    /// The setup that the words after the game give, and the words that are left.
    pub fn setup(&self, global: &Global) -> (Setup, Vec<String>) {
        let mut setup = Setup {
            any: self.any.clone(),
            misere: global.misere,
            engine: global.engine,
            files: true,
            ..Setup::default()
        };
        if self.header {
            setup.header = Header::Present;
        } else if self.no_header {
            setup.header = Header::Absent;
        }
        let mut positions = Vec::new();
        // With `-e` no word names the game.
        for word in self.words.iter().skip(usize::from(self.rules.is_none())) {
            if let Some(setting) = setting(word) {
                setup.settings.push(setting);
            } else if word != "+" {
                positions.push(word.clone());
            }
        }
        (setup, positions)
    }

    pub fn request(&self, global: &Global, question: Question) -> Request {
        let game = match &self.rules {
            Some(rules) => Some(Origin::Rules {
                name: "-e".into(),
                text: rules.clone(),
            }),
            None => self.words.first().cloned().map(Origin::Word),
        };
        let (setup, positions) = self.setup(global);
        Request {
            game,
            setup,
            at: Sum::Words(positions),
            question,
        }
    }
}

/// Formulas of the user's own.
#[derive(Args)]
pub struct Claims {
    /// A condition that holds exactly where the player to move loses
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    p: Option<String>,
    /// A formula for the value
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    sg: Option<String>,
}

impl From<&Claims> for api::Claims {
    fn from(claims: &Claims) -> Self {
        Self {
            p: claims.p.clone(),
            sg: claims.sg.clone(),
        }
    }
}

/// Splits `NAME=VALUE`, where the name may have a part, as in `h.len`.
pub fn setting(word: &str) -> Option<(String, String)> {
    let (name, value) = word.split_once(['=', '\u{ff1d}'])?;
    let name = name.trim_end();
    let is_name = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name.chars().all(|character| {
            character.is_alphanumeric() || "_.".contains(character) || !character.is_ascii()
        });
    if !is_name || value.starts_with('=') {
        return None;
    }
    Some((name.into(), value.trim().into()))
}

/// Reads an option that is one of a few words.
pub fn word<T: Word>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::words())
        .map(|word| T::from_word(&word).expect("only its own words pass"))
}

fn seconds(text: &str) -> Result<Duration, Expected> {
    if let Ok(seconds) = text.trim_end_matches('s').parse()
        && let Ok(time) = Duration::try_from_secs_f64(seconds)
    {
        return Ok(time);
    }
    Err(Expected(msg!(
        "expected a number of seconds, such as 10 or 0.5"
    )))
}

fn size(text: &str) -> Result<u64, Expected> {
    let text = text.to_ascii_uppercase();
    let text = text.trim_end_matches('B').trim_end_matches('I');
    let (amount, power) = (1..)
        .zip(['K', 'M', 'G', 'T'])
        .find_map(|(power, unit)| Some((text.strip_suffix(unit)?, power)))
        .unwrap_or((text, 0));
    match amount.trim().parse::<f64>() {
        Ok(amount) if amount > 0.0 => Ok((amount * 1024f64.powi(power)) as u64),
        _ => Err(Expected(msg!("expected a size, such as 512M or 4G"))),
    }
}
