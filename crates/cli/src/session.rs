//! What every command shares: its limits, its game, its output and its exit code.

use std::cell::RefCell;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

use grundy::{
    Budget, Certificate, Error, ErrorKind, Game, Header, Locale, Message, Position, Setup, Source,
};
use grundy_base::msg;
use grundy_render::text::Style;
use serde::Serialize;

use crate::args::{GameArgs, Global};
use crate::progress::Bar;

/// The exit codes that are no error.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    /// The answer is no.
    No = 1,
    /// No answer within the limits.
    Unknown = 3,
}

pub enum Failure {
    Work(Error),
    Output(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Work(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

pub type Result<T = Exit> = std::result::Result<T, Failure>;

pub struct Session<'a> {
    pub global: &'a Global,
    pub budget: Budget,
    pub style: Style,
    /// Whether the answer is JSON.
    pub json: bool,
    out: BufWriter<io::Stdout>,
    printed: bool,
    /// What was said on standard error, in English, for the `notes` of the JSON.
    notes: RefCell<Vec<String>>,
    bar: Arc<Bar>,
}

fn has_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Splits `NAME=VALUE`, where the name may have a part, as in `h.len`.
pub fn setting(word: &str) -> Option<(String, String)> {
    let (name, value) = word.split_once(['=', '\u{ff1d}'])?;
    let is_name = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name.trim_end().chars().all(|character| {
            character.is_alphanumeric() || "_.".contains(character) || !character.is_ascii()
        });
    (is_name && !value.starts_with('=')).then(|| (name.trim_end().into(), value.trim().into()))
}

/// An error or a warning on one line, in English: its place, its headline, its circumstances and its fix.
fn summary(error: &Error) -> String {
    let sentences = [error.message()]
        .into_iter()
        .chain(error.notes())
        .chain(error.suggestion());
    let text = sentences
        .map(Message::english)
        .collect::<Vec<_>>()
        .join("; ");
    let Some((source, span)) = error.place() else {
        return text;
    };
    let (line, column) = source.line_and_column(span.start);
    format!("{}:{line}:{column}: {text}", source.name)
}

impl<'a> Session<'a> {
    pub fn new(global: &'a Global, locale: Locale) -> Self {
        let (mut budget, bar) = (Budget::default(), Arc::new(Bar::new(locale)));
        budget = global.time.into_iter().fold(budget, Budget::with_time);
        budget = global.memory.into_iter().fold(budget, Budget::with_memory);
        budget = global
            .threads
            .map(usize::from)
            .into_iter()
            .fold(budget, Budget::with_threads);
        if io::stderr().is_terminal() {
            let bar = bar.clone();
            budget = budget.with_progress(move |progress| bar.show(progress));
        }
        let width =
            terminal_size::terminal_size_of(io::stdout()).map_or(100, |(width, _)| width.0.into());
        let style = Style {
            locale,
            colour: has_colour(&io::stdout()),
            width,
        };
        Self {
            global,
            budget,
            style,
            json: global.json,
            out: BufWriter::new(io::stdout()),
            printed: false,
            notes: RefCell::default(),
            bar,
        }
    }

    /// Makes Ctrl-C stop the work, so that what is established can be printed or saved. A second one ends the program.
    pub fn stop_on_interrupt(&self) {
        let (cancel, mut asked) = (self.budget.canceller(), false);
        // Without a handler Ctrl-C still ends the program.
        let _ = ctrlc::set_handler(move || {
            if std::mem::replace(&mut asked, true) {
                std::process::exit(130);
            }
            cancel.cancel();
        });
    }

    /// The setup that the words after the game give, and the words that are left.
    pub fn setup(&self, args: &GameArgs) -> (Setup, Vec<String>) {
        let words = args.words.iter().skip(usize::from(args.rules.is_none()));
        let header = if args.header {
            Header::Present
        } else if args.no_header {
            Header::Absent
        } else {
            Header::Detect
        };
        let settings = words.clone().filter_map(|word| setting(word)).collect();
        let setup = Setup {
            settings,
            any: args.any.clone(),
            misere: self.global.misere,
            engine: self.global.engine,
            header,
            files: true,
        };
        (
            setup,
            words
                .filter(|word| setting(word).is_none() && *word != "+")
                .cloned()
                .collect(),
        )
    }

    /// Opens the game, and gives the words that stand for positions.
    pub fn game_and_words(&mut self, args: &GameArgs) -> Result<(Game, Vec<String>)> {
        let (setup, words) = self.setup(args);
        let game = match (&args.rules, args.words.first()) {
            (Some(rules), _) => Game::from_rules(
                Source::new("-e", rules.replace("\r\n", "\n")),
                &setup,
                &self.budget,
            )?,
            (None, Some(word)) => Game::open(word, &setup, &self.budget)?,
            (None, None) => {
                let help = msg!(
                    "give a file, a name from `grundy list`, a heap code such as 0.77, or `-e 'RULES'`"
                );
                return Err(Error::input(msg!("which game?")).help(help).into());
            }
        };
        game.warnings()
            .iter()
            .for_each(|warning| self.complain(warning));
        game.notices().iter().for_each(|notice| self.note(notice));
        Ok((game, words))
    }

    /// Opens the game of a command that takes no position.
    pub fn game(&mut self, args: &GameArgs) -> Result<Game> {
        let (game, words) = self.game_and_words(args)?;
        let Some(word) = words.first() else {
            return Ok(game);
        };
        let error = Error::input(msg!(
            "this command takes no position, but `{word}` looks like one",
            word
        ));
        Err(match game.axes().first() {
            Some(axis) => error.help(msg!("a range is written `{axis}=0..100`", axis)),
            None => error,
        }
        .into())
    }

    /// Opens the game of a command that takes no position, and computes with one value of each param.
    pub fn example_game(&mut self, args: &GameArgs) -> Result<Game> {
        let game = self.game(args)?;
        self.note_example(&game);
        Ok(game)
    }

    /// Says which values stand in for the params of `--any`.
    pub fn note_example(&self, game: &Game) {
        if let Some(notice) = game.example_notice() {
            self.note(&notice);
        }
    }

    /// Reads a sum of positions, and says where the words may mean something else.
    pub fn sum(&self, game: &Game, words: &[String]) -> Result<Vec<Position>> {
        let sum = game.positions(words, &self.budget)?;
        game.notices_on(words, &self.budget)
            .iter()
            .for_each(|notice| self.note(notice));
        Ok(sum)
    }

    /// Standard output.
    pub fn out(&mut self) -> &mut dyn Write {
        self.bar.clear();
        self.printed = true;
        &mut self.out
    }

    pub fn print(&mut self, text: &str) -> Result<()> {
        self.out().write_all(text.as_bytes())?;
        Ok(self.out.flush()?)
    }

    /// Prints a report, as JSON or as the text that `text` gives.
    pub fn report(
        &mut self,
        report: &impl Serialize,
        text: impl FnOnce(Style) -> String,
    ) -> Result<()> {
        if !self.json {
            return self.print(&text(self.style));
        }
        let notes = self.notes();
        crate::json::write(self.out(), report, &notes)?;
        Ok(self.out.flush()?)
    }

    /// Prints a report that a limit or a fault may have cut short, and ends the command with that.
    pub fn conclude(
        &mut self,
        report: &impl Serialize,
        text: impl FnOnce(Style) -> String,
        stopped: Option<&Error>,
    ) -> Result {
        self.foresee(stopped);
        self.report(report, text)?;
        unless_stopped(stopped)
    }

    /// Saves a certificate, or says that there is none.
    pub fn save_certificate(
        &self,
        path: &Path,
        certificate: Option<&Certificate>,
    ) -> grundy::Result<()> {
        let Some(certificate) = certificate else {
            self.note(&msg!("Nothing was proved, so no certificate is written."));
            return Ok(());
        };
        save(path, certificate.to_json().as_bytes())
    }

    /// Prints a report after its file was to be saved. A closed pipe thus does not cost the file or hide its failure,
    /// and that failure does not cost the report.
    pub fn conclude_saved(
        &mut self,
        saved: grundy::Result<()>,
        report: &impl Serialize,
        text: impl FnOnce(Style) -> String,
        stopped: Option<&Error>,
    ) -> Result {
        self.foresee(saved.as_ref().err());
        let concluded = self.conclude(report, text, stopped);
        saved?;
        concluded
    }

    /// Puts among the notes an error that will be shown after the report.
    fn foresee(&self, error: Option<&Error>) {
        if let Some(error) = error {
            self.notes.borrow_mut().push(summary(error));
        }
    }

    /// What has been said on standard error.
    pub fn notes(&self) -> Vec<String> {
        self.notes.borrow().clone()
    }

    /// Says something on standard error, and in the JSON that follows.
    pub fn note(&self, message: &Message) {
        self.bar.clear();
        self.notes.borrow_mut().push(message.english());
        let _ = writeln!(io::stderr(), "{}", self.style.say_line(message));
    }

    /// Says with `-v` which engine did the work.
    pub fn engine(&self, engine: &Message) {
        if self.global.verbose {
            self.note(engine);
        }
    }

    pub fn complain(&self, error: &Error) {
        self.bar.clear();
        self.foresee(Some(error));
        let _ = writeln!(
            io::stderr(),
            "{}",
            grundy_render::text::error(error, self.style.locale, has_colour(&io::stderr()))
        );
    }

    /// Ends the command, and gives its exit code.
    pub fn finish(mut self, result: Result) -> u8 {
        let flushed = self.out.flush();
        let error = match result.and_then(|exit| Ok(flushed.map(|()| exit)?)) {
            Ok(exit) => return exit as u8,
            Err(Failure::Output(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => return 0,
            Err(Failure::Output(cause)) => {
                Error::input(msg!("cannot write {name}: {cause}", name = "stdout", cause))
            }
            Err(Failure::Work(error)) => error,
        };
        self.complain(&error);
        let (code, status) = match error.kind() {
            ErrorKind::Refuted => (Exit::No as u8, "refuted"),
            _ if error.is_limit() => (Exit::Unknown as u8, "unknown"),
            _ => return 2,
        };
        if self.json && !self.printed {
            let _ = self.report(
                &serde_json::json!({ "status": status, "reason": error.message() }),
                |_| String::new(),
            );
        }
        code
    }
}

/// The end of a command whose report is printed: done, unless a limit stopped it.
pub fn unless_stopped(stopped: Option<&Error>) -> Result {
    stopped.map_or(Ok(Exit::Done), |error| Err(error.clone().into()))
}

/// Writes a file in one step, so that a failure leaves the old one whole.
pub fn save_with(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> grundy::Result<()> {
    let saved = grundy_base::replace_file(path, |file| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.flush()
    });
    saved.map_err(|cause| {
        Error::input(msg!(
            "cannot write {name}: {cause}",
            name = path.display(),
            cause
        ))
    })
}

pub fn save(path: &Path, bytes: &[u8]) -> grundy::Result<()> {
    save_with(path, |out| out.write_all(bytes))
}
