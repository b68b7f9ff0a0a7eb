//! The `grundy` command, as a function. It only translates between words and the library.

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

use clap::{CommandFactory, FromArgMatches};

use args::Cli;
use session::Session;

/// Rules nest, and every stage recurses over them.
const STACK: usize = 64 << 20;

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
    let (cli, matches) =
        match matches.and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches))) {
            Ok(parsed) => parsed,
            Err(error) => {
                let _ = match language::translated_error(&error, locale) {
                    Some(text) => writeln!(
                        std::io::stderr(),
                        "{}",
                        grundy_render::text::printable(&text)
                    ),
                    None => error.print(),
                };
                return if error.use_stderr() { 2 } else { 0 };
            }
        };
    let work = || {
        let mut session = Session::new(&cli.global, locale);
        let result =
            files::check(&matches).and_then(|()| commands::run(&cli.command, &mut session));
        session.finish(result)
    };
    std::thread::scope(|scope| {
        match std::thread::Builder::new()
            .stack_size(STACK)
            .spawn_scoped(scope, work)
        {
            Ok(thread) => thread.join().unwrap_or(101),
            Err(_) => work(),
        }
    })
}
