//! Writes a report as one HTML file, which runs no script and loads nothing.

use grundy::Locale;

use super::document::{Block, Entry, Grid, spans};
use crate::draw::text::escape;

const STYLE: &str = include_str!("style.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

fn sentence(text: &str) -> String {
    let span = |(text, is_code)| {
        if is_code {
            format!("<code>{}</code>", escape(text))
        } else {
            escape(text)
        }
    };
    spans(text).into_iter().map(span).collect()
}

fn list(tag: &str, items: &[String]) -> String {
    format!(
        "<{tag}>\n{}</{tag}>",
        items
            .iter()
            .map(|item| format!("<li>{}</li>\n", sentence(item)))
            .collect::<String>()
    )
}

pub(super) fn table(Grid(rows): &Grid) -> String {
    let mut out = String::from("<div class=\"wide\"><table>\n");
    for (down, row) in rows.iter().enumerate() {
        let cell =
            |(across, Entry { text, outcome }): (usize, &Entry)| match (down, across, outcome) {
                (0, ..) => format!("<th scope=\"col\">{}</th>", escape(text)),
                (_, 0, _) => format!("<th scope=\"row\">{}</th>", escape(text)),
                (.., Some(outcome)) => format!("<td class=\"{outcome}\">{}</td>", escape(text)),
                _ => format!("<td>{}</td>", escape(text)),
            };
        out += &format!(
            "<tr>{}</tr>\n",
            row.iter().enumerate().map(cell).collect::<String>()
        );
    }
    out + "</table></div>"
}

fn block(block: &Block, locale: Locale) -> String {
    match block {
        Block::Heading(text) => format!("<h2>{}</h2>", escape(text)),
        Block::Subheading(text) => format!("<h3>{}</h3>", escape(text)),
        Block::Paragraph(text) => format!("<p>{}</p>", sentence(text)),
        Block::Claim(status, word, text) => {
            let class = format!("{status:?}").to_lowercase();
            format!(
                "<p><strong class=\"status {class}\">{}</strong> {}</p>",
                escape(word),
                sentence(text)
            )
        }
        Block::Bullets(items) => list("ul", items),
        Block::Steps(steps) => list("ol", steps),
        Block::Code(language, text) => {
            format!(
                "<pre><code class=\"language-{language}\">{}</code></pre>",
                escape(text.trim_end())
            )
        }
        Block::Formula { mathml, .. } => {
            format!("<div class=\"formula wide\">{}</div>", mathml.concat())
        }
        Block::Table(grid) => table(grid),
        Block::Graph(graph) => match crate::draw::graph_svg(graph, locale) {
            Ok(svg) => format!("<figure>{svg}</figure>"),
            Err(error) => format!("<p>{}</p>", sentence(&error.message().render(locale))),
        },
        Block::Plot(svg) => format!("<figure>{svg}</figure>"),
    }
}

pub(super) fn write(title: &str, blocks: &[Block], locale: Locale) -> String {
    let title = escape(title);
    let language = if locale == Locale::Zh { "zh-CN" } else { "en" };
    let body: String = blocks
        .iter()
        .map(|each| block(each, locale) + "\n")
        .collect();
    format!(
        r#"<!DOCTYPE html>
<html lang="{language}">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta http-equiv="Content-Security-Policy" content="{POLICY}"/>
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<main>
<h1>{title}</h1>
{body}</main>
</body>
</html>
"#
    )
}
