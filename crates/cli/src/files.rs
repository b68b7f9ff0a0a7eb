//! Writes output files, and refuses, before any work, a command line whose outputs would replace its inputs or each other.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::{ArgMatches, ValueEnum};
use grundy::{Error, Result, check_output, is_same_file};
use grundy_base::msg;

use crate::args::setting;

/// Writes a file in one step, so that a failure leaves the old one whole.
pub fn save_with(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let saved = grundy_base::replace_file(path, |file| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.flush()
    });
    saved.map_err(|cause| unwritable(path, &cause))
}

pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    save_with(path, |out| out.write_all(bytes))
}

fn unwritable(path: &Path, cause: &io::Error) -> Error {
    let name = path.display();
    Error::input(msg!("cannot write {name}: {cause}", name, cause))
}

/// The format that a file's extension names.
pub fn format_of<T: ValueEnum>(path: &Path) -> Option<T> {
    T::from_str(path.extension()?.to_str()?, true).ok()
}

pub fn unknown_format(path: &Path) -> Error {
    let name = path.display();
    Error::input(msg!("the name {name} does not tell the format", name))
}

/// What a command does with the file that one of its options names.
#[derive(PartialEq)]
enum Use {
    Reads,
    Replaces,
    /// It reads the file, and adds to it if there is more to do.
    Resumes,
}

/// An option that is not listed counts as an output, so that a new one is guarded from the start.
fn use_of(command: &str, option: &str) -> Use {
    match (command, option) {
        ("find", "data") | ("verify", "file") | ("emit", "certificate") => Use::Reads,
        ("period", "checkpoint") | ("sweep", "output") => Use::Resumes,
        _ => Use::Replaces,
    }
}

/// The files that the game's words may name: the game, and each `@FILE` in a setting or a position.
fn named_by_words(arguments: &ArgMatches) -> Vec<PathBuf> {
    let Ok(Some(words)) = arguments.try_get_many::<String>("words") else {
        return Vec::new();
    };
    let mut files = Vec::new();
    for (at, word) in words.enumerate() {
        if at == 0 && !arguments.contains_id("rules") {
            files.push(word.into());
        }
        let value = setting(word).map_or(word.clone(), |(_, value)| value);
        if let Some(path) = value.trim().strip_prefix('@') {
            files.push(path.into());
        }
    }
    files
}

/// Whether the shell has sent standard output or standard error to this file, under its own name.
fn is_redirection(path: &Path) -> bool {
    let names_a_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
        .iter()
        .any(|name| path.starts_with(name));
    !names_a_stream
        && ["/dev/stdout", "/dev/stderr"]
            .iter()
            .any(|stream| is_same_file(path, stream.as_ref()))
}

pub fn check(matches: &ArgMatches) -> Result<()> {
    let Some((command, arguments)) = matches.subcommand() else {
        return Ok(());
    };
    let mut inputs = named_by_words(arguments);
    let mut outputs = Vec::new();
    for option in arguments.ids() {
        let Ok(Some(path)) = arguments.try_get_one::<PathBuf>(option.as_str()) else {
            continue;
        };
        match use_of(command, option.as_str()) {
            Use::Reads => inputs.push(path.clone()),
            written => outputs.push((path, written)),
        }
    }
    for (at, (path, written)) in outputs.iter().enumerate() {
        check_output(path, &inputs)?;
        let name = path.display();
        if outputs[..at]
            .iter()
            .any(|(other, _)| is_same_file(path, other))
            || is_redirection(path)
        {
            let error = Error::input(msg!(
                "two outputs of this run would go to the file {name}",
                name
            ));
            return Err(error.help(msg!("give the output another name")));
        }
        if *written == Use::Replaces
            && path
                .metadata()
                .is_ok_and(|old| old.is_file() && old.permissions().readonly())
        {
            return Err(unwritable(path, &ErrorKind::PermissionDenied.into()));
        }
    }
    Ok(())
}
