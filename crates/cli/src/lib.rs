//! The `grundy` command, as a function. It only translates between words and [`grundy::api`].

mod args;
mod commands;
mod files;
mod json;
mod language;
mod progress;
pub mod serve;
mod session;

use std::ffi::OsString;
use std::io::Write;
use std::panic::resume_unwind;
use std::thread;

use clap::{CommandFactory, FromArgMatches};
use grundy::api::Conclusion;
use grundy_render::text::printable;

use commands::Cli;
use session::Session;

/// The grammar of the command line, in English.
pub fn command() -> clap::Command {
    Cli::command()
}

/// The language that the environment asks for.
pub fn locale() -> grundy::Locale {
    language::chosen(&[])
}

/// Runs a command line, whose first word is the program's name, and gives the exit code.
pub fn run(words: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let words: Vec<OsString> = words.into_iter().map(Into::into).collect();
    let locale = language::chosen(&words);
    let matches = language::translated(command(), locale).try_get_matches_from(words);
    let parsed = matches.and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    let conclusion = match parsed {
        Ok((cli, matches)) => on_large_stack(|| {
            let mut session = Session::new(&cli.global, locale);
            let result = match files::check(&matches) {
                Ok(()) => cli.command.run(&mut session),
                Err(error) => Err(error.into()),
            };
            session.finish(result)
        }),
        Err(error) => {
            let _ = match language::translated_error(&error, locale) {
                Some(text) => writeln!(std::io::stderr(), "{}", printable(&text)),
                None => error.print(),
            };
            // To clap, `--help` and `--version` are errors too.
            if error.use_stderr() {
                Conclusion::Invalid
            } else {
                Conclusion::Answered
            }
        }
    };
    conclusion as u8
}

/// Where a limit on memory allows no such stack, the present one must do. Most rules need little.
fn on_large_stack<T: Send>(work: impl Fn() -> T + Sync) -> T {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(grundy::STACK_BYTES);
        match builder.spawn_scoped(scope, &work) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
            Err(_) => work(),
        }
    })
}
