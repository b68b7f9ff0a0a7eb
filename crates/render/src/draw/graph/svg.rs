//! Writes a laid-out graph as SVG.
//!
//! It has no background, style sheet or ids, so any number of them can stand in a light or a dark page, whose own
//! style sheet may override the colours by class.

use grundy_base::{Locale, Message, Outcome, msg};

use super::layout::{LABEL_SIZE, Layout, Line, Rect};
use super::place::{ARROW, Point, point};
use super::{Move, NodeBox};
use crate::draw::colour::{BLUE, DARK_GREEN, DARK_RED, DRAWN, GREEN, GREY, INK, PAPER, RED};
use crate::draw::text::{self, FONTS, escape};

const MARGIN: f64 = 14.0;
const NAME_SIZE: f64 = 14.0;
const VERDICT_SIZE: f64 = 10.5;
const LEGEND_SIZE: f64 = 12.0;
const LEGEND_ROW: f64 = 22.0;
const SWATCH: f64 = 26.0;

pub(super) fn box_size(node: &NodeBox) -> Point {
    let widest =
        text::width(&node.name, NAME_SIZE * 1.08).max(text::width(&node.verdict, VERDICT_SIZE));
    point((widest + 20.0).max(48.0), 40.0)
}

/// P is square with a heavy border, N is round, and a draw is dashed.
fn shape(outcome: Outcome, rect: Rect) -> String {
    let (fill, stroke, radius, border) = match outcome {
        Outcome::P => (RED, DARK_RED, 0.0, r#"stroke-width="2.5""#),
        Outcome::N => (GREEN, DARK_GREEN, 0.42, r#"stroke-width="1""#),
        Outcome::D => (
            DRAWN,
            GREY,
            0.2,
            r#"stroke-width="2" stroke-dasharray="5 3""#,
        ),
    };
    rectangle(
        rect,
        radius,
        &format!(r#"fill="{fill}" stroke="{stroke}" {border}"#),
    )
}

fn rectangle(rect: Rect, roundness: f64, paint: &str) -> String {
    let Point { x, y } = rect.corner();
    let (width, height) = (rect.size.x, rect.size.y);
    let radius = roundness * height;
    format!(
        r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius:.1}" {paint}/>"#
    )
}

fn words(at: Point, size: f64, extra: &str, text: &str) -> String {
    format!(
        r#"<text x="{:.1}" y="{:.1}" font-size="{size}"{extra}>{}</text>"#,
        at.x,
        at.y + 0.35 * size,
        escape(text)
    )
}

fn node_element(node: &NodeBox, rect: Rect) -> String {
    let class = node.outcome;
    let id = escape(&node.id)
        .replace('\n', "&#10;")
        .replace('\t', "&#9;");
    let name = words(
        rect.centre - point(0.0, 7.0),
        NAME_SIZE,
        r#" font-weight="600""#,
        &node.name,
    );
    let verdict = words(
        rect.centre + point(0.0, 9.5),
        VERDICT_SIZE,
        "",
        &node.verdict,
    );
    let shape = shape(node.outcome, rect);
    format!(
        "<g class=\"node {class}\" data-id=\"{id}\"><title>{id}</title>{shape}{name}{verdict}</g>\n"
    )
}

fn pen(winning: bool) -> String {
    let (colour, width) = if winning { (BLUE, 2.6) } else { (GREY, 1.0) };
    format!(r#"fill="{colour}" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round""#)
}

fn arrow(base: Point, heading: Point) -> String {
    let side = point(-heading.y, heading.x) * 2.8;
    let [a, b, c] = [base + side, base - side, base + heading * (ARROW - 1.5)];
    format!(
        r#"<path d="M{:.1} {:.1}L{:.1} {:.1} {:.1} {:.1}Z"/>"#,
        a.x, a.y, b.x, b.y, c.x, c.y
    )
}

fn edge(line: &Line, option: &Move, boxes: &[NodeBox]) -> String {
    let (from, to) = (escape(&boxes[option.from].id), escape(&boxes[option.to].id));
    let class = if option.winning {
        "edge winning"
    } else {
        "edge"
    };
    let mut out = format!(r#"<g class="{class}" data-to="{to}""#);
    if line.first {
        let label = if option.label.is_empty() {
            String::new()
        } else {
            format!(": {}", escape(&option.label))
        };
        out += &format!(r#" data-from="{from}"><title>{from} → {to}{label}</title"#);
    }
    let [a, b, c, d] = line.curve.0.map(|at| format!("{:.1} {:.1}", at.x, at.y));
    out += &format!(r#"><path d="M{a}C{b} {c} {d}" fill="none"/>"#);
    if line.last {
        let [.., before, end] = line.curve.0;
        out += &arrow(end, (end - before).unit());
    }
    out + "</g>\n"
}

fn label(option: &Move, rect: Rect) -> String {
    let (border, class) = if option.winning {
        (BLUE, "label winning")
    } else {
        (DRAWN, "label")
    };
    let pill = rectangle(rect, 0.3, &format!(r#"fill="{PAPER}" stroke="{border}""#));
    let caption = words(
        rect.centre,
        LABEL_SIZE,
        "",
        option.caption.as_deref().unwrap_or_default(),
    );
    format!("<g class=\"{class}\">{pill}{caption}</g>\n")
}

/// The key to what the picture holds, in rows no wider than `room`, and the size that it takes.
fn legend(boxes: &[NodeBox], moves: &[Move], room: f64, locale: Locale) -> (String, Point) {
    let outcomes = [Outcome::N, Outcome::P, Outcome::D].into_iter();
    let shown = outcomes.filter(|&outcome| boxes.iter().any(|node| node.outcome == outcome));
    let mut keys: Vec<(Option<Outcome>, Message)> = shown
        .map(|shown| (Some(shown), crate::draw::meaning(shown)))
        .collect();
    if moves.iter().any(|option| option.winning) {
        keys.push((None, msg!("winning move")));
    }
    let mut out = String::new();
    let mut at = point(0.0, LEGEND_ROW / 2.0);
    let mut widest = 0.0_f64;
    for (outcome, meaning) in keys {
        let meaning = meaning.render(locale);
        let width = SWATCH + 7.0 + text::width(&meaning, LEGEND_SIZE);
        if at.x > 0.0 && at.x + width > room {
            at = point(0.0, at.y + LEGEND_ROW);
        }
        out += &match outcome {
            Some(outcome) => shape(
                outcome,
                Rect {
                    centre: at + point(SWATCH / 2.0, 0.0),
                    size: point(SWATCH - 3.0, 14.0),
                },
            ),
            None => {
                let head = arrow(at + point(SWATCH - ARROW, 0.0), point(1.0, 0.0));
                format!(
                    r#"<g {}><path d="M{:.1} {:.1}h{}"/>{head}</g>"#,
                    pen(true),
                    at.x,
                    at.y,
                    SWATCH - ARROW
                )
            }
        };
        out += &words(at + point(SWATCH + 7.0, 0.0), LEGEND_SIZE, "", &meaning);
        widest = widest.max(at.x + width);
        at.x += width + 14.0;
    }
    (out, point(widest, at.y + LEGEND_ROW / 2.0))
}

pub(super) fn write(boxes: &[NodeBox], moves: &[Move], layout: &Layout, locale: Locale) -> String {
    let bounds = layout.bounds();
    let (legend, legend_size) = legend(boxes, moves, bounds.size.x.max(240.0), locale);
    let width = (bounds.size.x.max(legend_size.x) + 2.0 * MARGIN).ceil();
    let height = (bounds.size.y + legend_size.y + 3.0 * MARGIN).ceil();
    let name = escape(&msg!("game graph").render(locale));
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"game-graph\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"{FONTS}\" role=\"group\" aria-label=\"{name}\">\n"
    );
    let shift = point((width - bounds.size.x) / 2.0, MARGIN) - bounds.corner();
    out += &format!(
        "<g transform=\"translate({:.1} {:.1})\" text-anchor=\"middle\" fill=\"{INK}\">\n",
        shift.x, shift.y
    );
    for winning in [false, true] {
        let lines = layout
            .lines
            .iter()
            .filter(|line| moves[line.edge].winning == winning);
        let lines: String = lines
            .map(|line| edge(line, &moves[line.edge], boxes))
            .collect();
        out += &format!("<g {}>\n{lines}</g>\n", pen(winning));
    }
    for &(edge, rect) in &layout.labels {
        out += &label(&moves[edge], rect);
    }
    for (node, &rect) in boxes.iter().zip(&layout.boxes) {
        out += &node_element(node, rect);
    }
    let (x, y) = ((width - legend_size.x) / 2.0, bounds.size.y + 2.0 * MARGIN);
    out + &format!(
        "</g>\n<g class=\"legend\" transform=\"translate({x:.1} {y:.1})\" fill=\"{GREY}\">{legend}</g>\n</svg>\n"
    )
}
