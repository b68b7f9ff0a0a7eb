//! Writes a report as Markdown, with Mermaid for the graph and LaTeX for formulas.

use grundy::{Locale, Outcome};

use super::document::{Block, Entry, Grid, spans};
use crate::draw::text::printable;

/// Text that no Markdown reader takes for markup, and that is still easy to edit.
fn literal(text: &str) -> String {
    escaped(text, false)
}

/// Where text opens a line, it could also open a list or a quotation.
fn escaped(text: &str, opens_line: bool) -> String {
    let mut out = String::new();
    for character in text.chars().map(printable) {
        let marks = match character {
            '\\' | '`' | '*' | '_' | '$' | '|' | '~' | '#' | '<' | '&' | '@' => true,
            // Square brackets are common, and harmless unless a target follows.
            '(' | ':' if out.ends_with(']') => true,
            '/' => out.ends_with(':'),
            '.' if out.ends_with("www") => true,
            '.' | ')' => opens_line && out.bytes().all(|byte| byte.is_ascii_digit()),
            '>' | '-' | '+' | '=' => opens_line && out.is_empty(),
            _ => false,
        };
        if marks {
            out.push('\\');
        }
        out.push(character);
    }
    out
}

fn sentence(text: &str) -> String {
    let mut out = String::new();
    for (at, (text, is_code)) in spans(text.trim()).into_iter().enumerate() {
        if is_code {
            out += &format!("`{}`", text.chars().map(printable).collect::<String>());
        } else {
            out += &escaped(text, at == 0);
        }
    }
    out
}

/// A fence that is longer than any run of backticks inside it.
fn fenced(language: &str, text: &str) -> String {
    let longest = text
        .split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

fn table(Grid(rows): &Grid) -> String {
    let cell = |entry: &Entry| match entry.outcome {
        Some(Outcome::P) => format!(" **{}** |", literal(&entry.text)),
        _ => format!(" {} |", literal(&entry.text)),
    };
    let mut lines: Vec<String> = rows
        .iter()
        .map(|row| format!("|{}", row.iter().map(cell).collect::<String>()))
        .collect();
    lines.insert(1, format!("|{}", " :-: |".repeat(rows[0].len())));
    lines.join("\n")
}

fn block(block: &Block, locale: Locale) -> Option<String> {
    let lines = |lines: Vec<String>| lines.join("\n");
    Some(match block {
        Block::Heading(text) => format!("## {}", literal(text)),
        Block::Subheading(text) => format!("### {}", literal(text)),
        Block::Paragraph(text) => sentence(text),
        Block::Claim(_, word, text) => format!("**{word}** · {}", sentence(text)),
        Block::Bullets(items) => lines(
            items
                .iter()
                .map(|item| format!("- {}", sentence(item)))
                .collect(),
        ),
        Block::Steps(steps) => lines(
            (1..)
                .zip(steps)
                .map(|(at, step)| format!("{at}. {}", sentence(step)))
                .collect(),
        ),
        Block::Code(language, text) => fenced(language, text),
        Block::Formula { latex, .. } => latex
            .iter()
            .map(|line| format!("$$\n{line}\n$$"))
            .collect::<Vec<_>>()
            .join("\n\n"),
        Block::Table(grid) => table(grid),
        Block::Graph(graph) => fenced("mermaid", &crate::text::mermaid(graph, locale)),
        Block::Plot(_) => return None,
    })
}

pub(super) fn write(title: &str, blocks: &[Block], locale: Locale) -> String {
    let mut text = format!("# {}\n", literal(title));
    for block in blocks.iter().filter_map(|each| block(each, locale)) {
        text += &format!("\n{block}\n");
    }
    // Code and formulas stand as they were written.
    crate::text::printable_code(&text)
}
