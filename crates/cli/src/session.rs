//! What every command shares: its limits, its streams, and how it ends.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

use grundy::api::{self, Answer, Conclusion, Notice, Question, Request};
use grundy::{Budget, Error, Locale, Message};
use grundy_base::msg;
use grundy_render::text::{self, Style};
use serde::Serialize;

use crate::args::{GameArgs, Global};
use crate::files::save;
use crate::progress::Bar;

/// A failure of the output is kept apart, since a closed pipe is no error.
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

pub type Result<T = Conclusion> = std::result::Result<T, Failure>;

pub struct Session<'a> {
    pub global: &'a Global,
    pub budget: Budget,
    pub style: Style,
    /// Whether the answer is JSON.
    pub json: bool,
    /// What was said on standard error, in English, for the `notes` of the JSON.
    pub notes: Vec<String>,
    out: BufWriter<io::Stdout>,
    printed: bool,
    bar: Arc<Bar>,
}

fn has_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// An error or a warning on one line, in English: its place, its headline, its circumstances and its fix.
fn one_line(error: &Error) -> String {
    let mut sentences = vec![error.message().english()];
    sentences.extend(error.notes().iter().map(Message::english));
    if let Some(fix) = error.suggestion() {
        sentences.push(fix.english());
    }
    let text = sentences.join("; ");
    let Some((source, span)) = error.place() else {
        return text;
    };
    let (line, column) = source.line_and_column(span.start);
    format!("{}:{line}:{column}: {text}", source.name)
}

/// The end of a command whose answer is printed.
pub fn ending(answer: &Answer) -> Result {
    match answer.failure() {
        Some(error) => Err(error.clone().into()),
        None => Ok(answer.conclusion()),
    }
}

impl<'a> Session<'a> {
    pub fn new(global: &'a Global, locale: Locale) -> Self {
        let bar = Arc::new(Bar::new(locale));
        let mut budget = global.budget();
        if io::stderr().is_terminal() {
            let bar = bar.clone();
            budget = budget.with_progress(move |progress| bar.show(progress));
        }
        let mut style = Style {
            locale,
            colour: has_colour(&io::stdout()),
            ..Style::default()
        };
        if let Some((width, _)) = terminal_size::terminal_size_of(io::stdout()) {
            style.width = width.0.into();
        }
        Self {
            global,
            budget,
            style,
            json: global.json,
            notes: Vec::new(),
            out: BufWriter::new(io::stdout()),
            printed: false,
            bar,
        }
    }

    /// Makes Ctrl-C stop the work, so that what is established can be printed or saved. A second one ends the program.
    pub fn stop_on_interrupt(&self) {
        let cancel = self.budget.canceller();
        let mut asked = false;
        // Without a handler Ctrl-C still ends the program.
        let _ = ctrlc::set_handler(move || {
            if asked {
                std::process::exit(130);
            }
            asked = true;
            cancel.cancel();
        });
    }

    /// Asks about the game of the command line, and shows the notices as they come.
    pub fn ask(&mut self, game: &GameArgs, question: Question) -> Result<Answer> {
        self.send(&game.request(self.global, question))
    }

    fn send(&mut self, request: &Request) -> Result<Answer> {
        let budget = self.budget.clone();
        let mut answer = api::ask(request, &budget, &mut |notice| self.notify(&notice))?;
        if self.global.verbose
            && let Some(engine) = answer.engine()
        {
            self.note(engine);
        }
        answer.limit_printing(&budget);
        Ok(answer)
    }

    /// The whole of a command that asks about its game, and prints the answer.
    pub fn answer(&mut self, game: &GameArgs, question: Question) -> Result {
        let answer = self.ask(game, question)?;
        self.conclude(&answer, Ok(()))
    }

    /// The same for a command that has no game.
    pub fn answer_without_game(&mut self, question: Question) -> Result {
        let answer = self.send(&Request::new(question))?;
        self.conclude(&answer, Ok(()))
    }

    /// The same for a command that saves its proof, if it is given a path.
    pub fn answer_and_certify(
        &mut self,
        game: &GameArgs,
        question: Question,
        path: Option<&Path>,
    ) -> Result {
        let answer = self.ask(game, question)?;
        let saved = match (path, answer.certificate()) {
            (None, _) => Ok(()),
            (Some(path), Ok(Some(certificate))) => save(path, certificate.to_json().as_bytes()),
            (Some(_), Ok(None)) => {
                self.note(&msg!("Nothing was proved, so no certificate is written."));
                Ok(())
            }
            (Some(_), Err(error)) => Err(error),
        };
        self.conclude(&answer, saved)
    }

    /// Prints an answer after its file was to be saved. A closed pipe thus does not cost the file or hide its failure,
    /// and that failure does not cost the answer.
    pub fn conclude(&mut self, answer: &Answer, saved: grundy::Result<()>) -> Result {
        self.note_in_json(saved.as_ref().err());
        self.note_in_json(answer.failure());
        let printed = self.report(answer, |style| text::answer(answer, style));
        saved?;
        printed?;
        ending(answer)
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
        if self.json {
            self.print_json(report)
        } else {
            self.print(&text(self.style))
        }
    }

    pub fn print_json(&mut self, report: &impl Serialize) -> Result<()> {
        let notes = self.notes.clone();
        crate::json::write(self.out(), report, &notes)?;
        Ok(self.out.flush()?)
    }

    /// Puts an error among the notes, since standard error will get it only after the JSON is written.
    pub fn note_in_json(&mut self, error: Option<&Error>) {
        if let Some(error) = error {
            self.notes.push(one_line(error));
        }
    }

    /// Says something on standard error, and in the JSON that follows.
    pub fn note(&mut self, message: &Message) {
        self.bar.clear();
        self.notes.push(message.english());
        let _ = writeln!(io::stderr(), "{}", self.style.say_line(message));
    }

    pub fn notify(&mut self, notice: &Notice) {
        match notice {
            Notice::Warning(warning) => self.complain(warning),
            Notice::Remark(remark) => self.note(remark),
        }
    }

    /// What has been said on standard error, in English.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    fn complain(&mut self, error: &Error) {
        self.bar.clear();
        self.notes.push(one_line(error));
        let text = text::error(error, self.style.locale, has_colour(&io::stderr()));
        let _ = writeln!(io::stderr(), "{text}");
    }

    /// Ends the command, and shows the error if that is how it ends.
    pub fn finish(mut self, result: Result) -> Conclusion {
        #[derive(Serialize)]
        struct Unanswered<'e> {
            status: grundy::Status,
            reason: &'e Message,
        }
        let error = match (result, self.out.flush()) {
            (Ok(conclusion), Ok(())) => return conclusion,
            (Err(Failure::Work(error)), _) => error,
            (Err(Failure::Output(cause)), _) | (Ok(_), Err(cause)) => {
                if cause.kind() == io::ErrorKind::BrokenPipe {
                    return Conclusion::Answered;
                }
                Error::input(msg!("cannot write {name}: {cause}", name = "stdout", cause))
            }
        };
        self.complain(&error);
        let conclusion = Conclusion::from(&error);
        let status = match conclusion {
            Conclusion::Refuted => grundy::Status::Refuted,
            Conclusion::Unknown => grundy::Status::Unknown,
            _ => return conclusion,
        };
        if self.json && !self.printed {
            let reason = error.message();
            let _ = self.print_json(&Unanswered { status, reason });
        }
        conclusion
    }
}
