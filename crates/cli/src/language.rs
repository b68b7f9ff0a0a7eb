//! The language of the output and of the help.

use std::ffi::OsString;

use clap::Command;
use clap::builder::{Resettable, StyledStr};
use grundy::Locale;
use grundy_base::{msg, translate};

/// From `--locale`, else from the environment. It is needed before parsing, which may print the help.
pub fn chosen(words: &[OsString]) -> Locale {
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    let flag = words.iter().enumerate().rev().find_map(|(at, word)| match word.strip_prefix("--locale")? {
        "" => words.get(at + 1).map(|value| value.to_string()),
        joined => joined.strip_prefix('=').map(str::to_owned),
    });
    let environment = || {
        ["LC_ALL", "LC_MESSAGES", "LANG"]
            .into_iter()
            .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()))
    };
    if flag.or_else(environment).is_some_and(|name| name.starts_with("zh")) { Locale::Zh } else { Locale::En }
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
        Resettable::from(text.map(|text| StyledStr::from(translate(&text.to_string(), locale).to_owned())))
    };
    let (about, after) = (text(command.get_about()), text(command.get_after_help()));
    let template =
        format!("{{about-with-newline}}\n{} {{usage}}\n\n{{all-args}}{{after-help}}", msg!("Usage:").render(locale));
    command = command
        .about(about)
        .after_help(after)
        .help_template(template)
        .subcommand_help_heading(msg!("Commands").render(locale));
    command = command.mut_args(|argument| {
        let usual = if argument.is_positional() { msg!("Arguments") } else { msg!("Options") };
        let heading = argument
            .get_help_heading()
            .map_or_else(|| usual.render(locale), |heading| translate(heading, locale).to_owned());
        let help = text(argument.get_help());
        argument.help(help).long_help(None).help_heading(heading)
    });
    command.mut_subcommands(|inner| translate_built(inner, locale))
}
