//! Refuses, before any work, a command line whose outputs would replace its inputs or each other.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use grundy::{Error, check_output, is_same_file};
use grundy_base::msg;

use crate::session::{Result, setting};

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
    let (mut inputs, mut outputs) = (named_by_words(arguments), Vec::new());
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
            return Err(error.help(msg!("give the output another name")).into());
        }
        if *written == Use::Replaces
            && path
                .metadata()
                .is_ok_and(|old| old.is_file() && old.permissions().readonly())
        {
            let cause = io::Error::from(ErrorKind::PermissionDenied);
            return Err(Error::input(msg!("cannot write {name}: {cause}", name, cause)).into());
        }
    }
    Ok(())
}
