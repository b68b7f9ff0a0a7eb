//! The language of the output and of the help.

use std::ffi::OsString;

use clap::Command;
use clap::builder::{Resettable, StyledStr};
use clap::error::{ContextKind, ErrorKind};
use grundy::{Error, Locale, Message};
use grundy_base::{msg, translate};

/// From `--locale`, else from the environment. It is needed before parsing, which may print the help.
pub fn chosen(words: &[OsString]) -> Locale {
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    let flag = words.iter().enumerate().rev().find_map(|(at, word)| {
        match word.strip_prefix("--locale")? {
            "" => words.get(at + 1).map(|value| value.to_string()),
            joined => joined.strip_prefix('=').map(str::to_owned),
        }
    });
    let environment = || {
        ["LC_ALL", "LC_MESSAGES", "LANG"]
            .into_iter()
            .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()))
    };
    if flag
        .or_else(environment)
        .is_some_and(|name| name.starts_with("zh"))
    {
        Locale::Zh
    } else {
        Locale::En
    }
}

/// The command with its help in `locale`.
pub fn translated(mut command: Command, locale: Locale) -> Command {
    if locale == Locale::En {
        return command;
    }
    command.build();
    translate_built(command, locale)
}

fn translate_built(mut command: Command, locale: Locale) -> Command {
    let text = |text: Option<&StyledStr>| {
        Resettable::from(
            text.map(|text| StyledStr::from(translate(&text.to_string(), locale).to_owned())),
        )
    };
    let about = text(command.get_about());
    let after = text(command.get_after_help());
    let template = format!(
        "{{about-with-newline}}\n{} {{usage}}\n\n{{all-args}}{{after-help}}",
        msg!("Usage:").render(locale)
    );
    command = command
        .about(about)
        .after_help(after)
        .help_template(template)
        .subcommand_help_heading(msg!("Commands").render(locale));
    command = command.mut_args(|argument| {
        let heading = match argument.get_help_heading() {
            Some(heading) => translate(heading, locale).to_owned(),
            None if argument.is_positional() => msg!("Arguments").render(locale),
            None => msg!("Options").render(locale),
        };
        let english = argument.get_help().map(ToString::to_string);
        let mut help = translate(&english.unwrap_or_default(), locale).to_owned();
        // Clap would add these two notes in English.
        let takes_values = argument.get_action().takes_values();
        if takes_values && let Some(value) = argument.get_default_values().first() {
            let note = msg!("[default: {value}]", value = value.display());
            help += &format!(" {}", note.render(locale));
        }
        let choices = argument.get_possible_values();
        if takes_values && !choices.is_empty() {
            let names: Vec<_> = choices.iter().map(|value| value.get_name()).collect();
            let note = msg!("[possible values: {values}]", values = names.join(", "));
            help += &format!(" {}", note.render(locale));
        }
        argument
            .hide_default_value(takes_values)
            .hide_possible_values(takes_values)
            .help(help)
            .long_help(None)
            .help_heading(heading)
    });
    command.mut_subcommands(|inner| translate_built(inner, locale))
}

/// What an option's value should have been.
#[derive(Debug)]
pub struct Expected(pub Message);

impl std::fmt::Display for Expected {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0.english())
    }
}

impl std::error::Error for Expected {}

/// A fault in the command line, in a language that clap does not speak.
pub fn translated_error(fault: &clap::Error, locale: Locale) -> Option<String> {
    if locale == Locale::En {
        return None;
    }
    let about = |kind| {
        fault
            .get(kind)
            .map(ToString::to_string)
            .filter(|text| !text.is_empty())
    };
    let argument = about(ContextKind::InvalidArg).unwrap_or_default();
    let headline = match (fault.kind(), about(ContextKind::InvalidValue)) {
        (ErrorKind::InvalidSubcommand, _) => {
            msg!(
                "there is no command `{name}`",
                name = about(ContextKind::InvalidSubcommand)?
            )
        }
        (ErrorKind::MissingSubcommand, _) => msg!("a command is needed"),
        (ErrorKind::UnknownArgument, _) => msg!("unexpected argument `{argument}`", argument),
        (ErrorKind::MissingRequiredArgument, _) => msg!("`{argument}` is needed", argument),
        (ErrorKind::ArgumentConflict, _) => match about(ContextKind::PriorArg)? {
            other if other == argument => msg!("`{argument}` may be given only once", argument),
            other => msg!(
                "`{argument}` cannot be used with `{other}`",
                argument,
                other
            ),
        },
        (ErrorKind::InvalidValue, None) => msg!("`{argument}` needs a value", argument),
        (_, Some(value)) => msg!("`{value}` is not a value for `{argument}`", value, argument),
        _ => return None,
    };
    let meant = [
        ContextKind::SuggestedArg,
        ContextKind::SuggestedSubcommand,
        ContextKind::SuggestedValue,
    ];
    let help = meant
        .into_iter()
        .find_map(about)
        .map(|meant| msg!("did you mean `{meant}`?", meant));
    let mut error = Error::input(headline)
        .help(help.unwrap_or_else(|| msg!("--help lists the commands and options")));
    let cause = std::error::Error::source(fault);
    if let Some(Expected(expected)) = cause.and_then(|cause| cause.downcast_ref()) {
        error = error.note(expected.clone());
    }
    if let Some(values) = about(ContextKind::ValidValue) {
        error = error.note(msg!("[possible values: {values}]", values));
    }
    Some(error.render(locale, false))
}
