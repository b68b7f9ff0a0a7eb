//! The comment at the top of a program: what it rests on, what it reads, and how far it holds.

use grundy_base::{Message, msg};
use grundy_lang::tree::Field;
use grundy_lang::{Kind, Rules, Type};

use crate::code::WIDTH;
use crate::dialect::Dialect;
use crate::plan::{Origin, Plan};
use crate::{Extent, Input, Method, Options, Print};

/// Text that cannot end a comment, continue it on the next line, or mean something to a compiler.
fn harmless(text: &str) -> String {
    let visible = text.chars().map(|c| {
        if "'\"\\".contains(c) || c.escape_debug().len() == 1 {
            c
        } else {
            ' '
        }
    });
    // Python would take `coding:` for the encoding of the file, and C++ `??` for a trigraph.
    let text = String::from_iter(visible)
        .replace("coding:", "coding :")
        .replace("coding=", "coding =")
        .replace("??", "? ?");
    // Three question marks leave a pair after one pass.
    let text = text.trim_end().replace("??", "? ?");
    if text.ends_with('\\') {
        text + "."
    } else {
        text
    }
}

/// The lines of a paragraph, broken between words.
fn lines(paragraph: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for (at, given) in paragraph.lines().enumerate() {
        let mut line = String::from(if at == 0 { "" } else { "  " });
        for word in given.split_whitespace() {
            if line.chars().count() + word.chars().count() > WIDTH - 4 {
                lines.push(std::mem::replace(&mut line, "  ".into()));
            }
            line += &format!(" {word}");
        }
        lines.push(line);
    }
    lines
}

fn input(rules: &Rules, plan: &Plan, options: &Options) -> Vec<Message> {
    let params = |origin| {
        plan.params
            .iter()
            .filter(move |param| param.origin == origin && param.derived.is_none())
    };
    let names = |origin| {
        params(origin)
            .map(|param| param.name.clone())
            .collect::<Vec<_>>()
    };
    let axes: Vec<_> = rules.axes().iter().map(|axis| axis.name.clone()).collect();
    let case = match (names(Origin::EachCase).join(" "), axes.join(" ")) {
        (any, axes) if options.sum && any.is_empty() => {
            msg!("a count, and that many times {axes}", axes)
        }
        (any, axes) if options.sum => msg!("{any}, a count, and that many times {axes}", any, axes),
        _ if !options.order.is_empty() => Message::verbatim(options.order.join(" ")),
        _ if !plan.case_reads() => msg!("nothing"),
        (any, axes) => Message::verbatim(format!("{any} {axes}").trim()),
    };
    let once = names(Origin::Once).join(" ");
    let has_lists = rules
        .axes()
        .iter()
        .any(|axis| matches!(axis.kind.ty(), Type::List(_)))
        || params(Origin::Once).any(|param| matches!(param.ty, Type::List(_)));
    let cases = match options.input {
        Input::Count => msg!("the number of cases, then for each: {case}", case),
        Input::Single => case,
        Input::Zero => msg!("cases up to one of zeros, each: {case}", case),
        Input::Eof => msg!("cases up to the end of the input, each: {case}", case),
    };
    let all = if once.is_empty() {
        msg!("Input: {cases}.", cases)
    } else {
        msg!("Input: {once}; then {cases}.", once, cases)
    };
    let mut sentences = vec![all];
    if has_lists {
        sentences.push(msg!("A list is its length, then its items."));
    }
    sentences
}

/// The range of an axis, as conditions.
fn range(axis: &Field, extent: &Extent) -> String {
    let between = |least: u64, what: &str, most: u64| {
        if least == 0 {
            format!("{what} <= {most}")
        } else {
            format!("{least} <= {what} <= {most}")
        }
    };
    let name = &axis.name;
    let lengths = between(extent.least_len, &format!("len({name})"), extent.len);
    match (axis.kind, &extent.chars) {
        (Kind::Natural, _) => between(extent.least, name, extent.most),
        (Kind::String, None) => lengths,
        (Kind::String, Some(alphabet)) => format!("{lengths}, {name}[i] in {alphabet:?}"),
        _ => format!("{lengths}, max({name}) <= {}", extent.most),
    }
}

fn limits(rules: &Rules, method: Method, plan: &Plan, dialect: &Dialect) -> Vec<Message> {
    let ranges: Vec<_> = rules
        .axes()
        .iter()
        .zip(method.extents())
        .map(|(axis, extent)| range(axis, &extent))
        .collect();
    let uses = |helpers: &[&str]| helpers.iter().any(|helper| dialect.uses(helper));
    let has_lists = plan.inputs.iter().any(|input| input.len > 0)
        || plan.params.iter().any(|param| param.origin == Origin::Once);
    let accepted = match (ranges.is_empty(), has_lists) {
        (false, _) => msg!(
            "Valid for {ranges}; it stops with an error elsewhere.",
            ranges = ranges.join(", ")
        ),
        (true, true) => msg!(
            "It accepts legal positions with numbers up to 10^18, and up to 10^7 items in a list; it stops with an error elsewhere."
        ),
        (true, false) => msg!(
            "It accepts legal positions with numbers up to 10^18; it stops with an error elsewhere."
        ),
    };
    let may_overflow = dialect.variant.wide
        && uses(&[
            "checked_add",
            "checked_sub",
            "checked_mul",
            "power",
            "shift_left",
            "common_multiple",
            "lcm",
        ]);
    let mut sentences = vec![accepted];
    if may_overflow {
        sentences.push(msg!(
            "It stops with an error, rather than go wrong, if a number outgrows 128 bits."
        ));
    }
    if dialect.uses("sieve") {
        sentences.push(msg!(
            "It sieves primes up to 2 * 10^8, and stops with an error beyond."
        ));
    }
    if dialect.uses("prime_factors") {
        sentences.push(msg!(
            "It factors by Pollard's rho, in up to some milliseconds for a number near 10^18."
        ));
    }
    if dialect.uses("word_sized") {
        sentences.push(msg!(
            "It stops with an error if a number to be factored or nim-multiplied is above 2^64."
        ));
    }
    if dialect.uses("read_word") && !dialect.variant.unicode {
        sentences.push(msg!("A string is one word of ASCII characters."));
    }
    sentences
}

/// The header. The dialect must know by now which helpers the program has.
pub fn header(
    rules: &Rules,
    method: Method,
    plan: &Plan,
    dialect: &Dialect,
    options: &Options,
) -> String {
    let game = &rules.source().name;
    let mut all = vec![if rules.is_misere() {
        msg!("Solves {game} under misère play. Written by Grundy.", game)
    } else {
        msg!("Solves {game}. Written by Grundy.", game)
    }];
    let mut settings = Vec::new();
    for param in &plan.params {
        if let Origin::Fixed(value) = &param.origin {
            let setting = format!("{} = {value}", param.name);
            settings.push(if setting.len() > 60 {
                format!("{} = ...", param.name)
            } else {
                setting
            });
        }
    }
    if !settings.is_empty() {
        all.push(msg!("Assumes {settings}.", settings = settings.join(", ")));
    }
    all.extend(plan.grounds.iter().cloned());
    all.extend(input(rules, plan, options));
    if options.print == Print::Move && options.sum {
        all.push(msg!("A winning move is the number of its part, from 1, then its label or else what it leaves."));
    } else if options.print == Print::Move {
        all.push(msg!("A winning move is its label, or else what it leaves."));
    }
    all.extend(limits(rules, method, plan, dialect));
    let comment = dialect.text("comment", &[]);
    let lines = all
        .iter()
        .flat_map(|message| lines(&message.render(options.locale)));
    lines
        .map(|line| format!("{comment}{}", harmless(&line)))
        .collect::<Vec<_>>()
        .join("\n")
}
