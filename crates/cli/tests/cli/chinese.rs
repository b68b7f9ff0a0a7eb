//! The Chinese translation: complete, current, and kept out of JSON.

use std::collections::BTreeSet;
use std::path::Path;

use grundy::Locale;
use grundy_base::translate;

use crate::{command, run};

/// The text of the string literal that `source` starts with.
fn literal(source: &str) -> Option<String> {
    let (mut rest, mut text) = (
        source.trim_start().strip_prefix('"')?.chars(),
        String::new(),
    );
    loop {
        match rest.next()? {
            '"' => return Some(text),
            '\\' => match rest.next()? {
                'n' => text.push('\n'),
                '\n' => rest = rest.as_str().trim_start().chars(),
                'u' => {
                    let digits: String = rest
                        .by_ref()
                        .skip(1)
                        .take_while(|digit| *digit != '}')
                        .collect();
                    text.push(char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?);
                }
                escaped => text.push(escaped),
            },
            plain => text.push(plain),
        }
    }
}

fn templates_in(path: &Path, found: &mut BTreeSet<String>) {
    if path.is_dir() {
        path.read_dir()
            .unwrap()
            .for_each(|entry| templates_in(&entry.unwrap().path(), found));
    } else if path.extension().is_some_and(|extension| extension == "rs")
        && !path.ends_with("message.rs")
    {
        found.extend(
            std::fs::read_to_string(path)
                .unwrap()
                .split("msg!(")
                .skip(1)
                .filter_map(literal),
        );
    }
}

fn help_in(command: &clap::Command, found: &mut BTreeSet<String>) {
    found.extend(
        [command.get_about(), command.get_after_help()]
            .into_iter()
            .flatten()
            .map(ToString::to_string),
    );
    for argument in command
        .get_arguments()
        .filter(|argument| !argument.is_hide_set())
    {
        found.extend(argument.get_help().map(ToString::to_string));
        found.extend(argument.get_help_heading().map(Into::into));
    }
    command
        .get_subcommands()
        .filter(|inner| !inner.is_hide_set())
        .for_each(|inner| help_in(inner, found));
}

fn placeholders(template: &str) -> BTreeSet<&str> {
    let braced = template
        .split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0));
    braced
        .filter(|name| {
            !name.is_empty()
                && name
                    .chars()
                    .all(|letter| letter.is_ascii_alphabetic() || letter == '_')
        })
        .collect()
}

#[test]
fn the_catalogue_has_exactly_the_messages_and_the_help() {
    let (mut used, mut grammar) = (BTreeSet::new(), grundy_cli::command());
    Path::new("..")
        .read_dir()
        .unwrap()
        .for_each(|entry| templates_in(&entry.unwrap().path().join("src"), &mut used));
    grammar.build();
    help_in(&grammar, &mut used);
    let catalogue = std::fs::read_to_string("../base/locales/zh.po").unwrap();
    let listed: Vec<_> = catalogue
        .lines()
        .filter_map(|line| literal(line.strip_prefix("msgid ")?))
        .skip(1)
        .collect();
    let mut translated = BTreeSet::new();
    let repeated: Vec<_> = listed
        .iter()
        .filter(|template| !translated.insert(template.to_string()))
        .collect();
    let (missing, unused): (Vec<_>, Vec<_>) = (
        used.difference(&translated).collect(),
        translated.difference(&used).collect(),
    );
    assert!(
        missing.is_empty() && unused.is_empty() && repeated.is_empty(),
        "zh.po\nlacks {missing:#?}\ndoes not need {unused:#?}\nrepeats {repeated:#?}"
    );
    for template in &used {
        assert_eq!(
            placeholders(template),
            placeholders(translate(template, Locale::Zh)),
            "{template}"
        );
    }
}

#[test]
fn the_environment_chooses_the_language_and_the_flag_overrides_it() {
    let says = |words: &[&str]| {
        let output = command(Path::new("."))
            .env("LC_ALL", "zh_CN.UTF-8")
            .args(words)
            .output()
            .unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert!(says(&["analyze", "bash"]).contains("必败"));
    for words in [
        &["--help"][..],
        &["table", "--help"],
        &["tabel"],
        &["solve", "wythof"],
    ] {
        assert!(!says(words).is_ascii(), "{words:?}");
    }
    assert_eq!(
        says(&["solve", "nim", "3", "--locale", "en"]),
        run("solve nim 3").out
    );
}

#[test]
fn json_is_never_translated() {
    for line in [
        "analyze bash",
        "solve cram 2,3",
        "prove bash --p 'n == 0'",
        "list",
        "quotient 0.123",
    ] {
        assert_eq!(
            run(&format!("{line} --json --locale zh")).out,
            run(&format!("{line} --json")).out,
            "{line}"
        );
    }
}
