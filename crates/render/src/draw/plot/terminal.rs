//! Plots in characters. Colour only adds to what the shapes already say.

use grundy_base::{Locale, Message, Outcome, msg};

use super::Plot;
use super::data::{Bins, Tally, colour_of};
use super::scale::Scale;
use crate::draw::colour::{DARK_RED, INK, RED, Rgb, ramp};
use crate::draw::text::{self, columns};

/// The terminal that a plot is drawn for.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    /// Its width in characters.
    pub columns: usize,
    /// Whether it shows colour.
    pub colour: bool,
    /// The language of the legend.
    pub locale: Locale,
}

/// The most lines that the positive values of a scatter plot take.
const SCATTER_ROWS: usize = 16;
/// The most lines that a heat map takes.
const HEAT_ROWS: usize = 48;
const MARKS: [char; 3] = ['■', '•', '○'];
/// The bit of each dot of a Braille character: by column, and then from the bottom up.
const BRAILLE: [[u8; 4]; 2] = [[0x40, 0x04, 0x02, 0x01], [0x80, 0x20, 0x10, 0x08]];
const SHADES: [&str; 3] = ["· ", "░░", "▒▒"];

/// The inside of a plot, before it has axes.
struct Body {
    /// From the bottom up.
    rows: Vec<String>,
    width: usize,
    /// Rows, with their labels.
    left: Vec<(usize, String)>,
    /// Columns, with their labels.
    bottom: Vec<(usize, String)>,
    legend: Vec<String>,
}

impl Screen {
    fn paint(&self, text: impl std::fmt::Display, ink: Option<Rgb>, ground: Option<Rgb>) -> String {
        let code = |layer: u8, colour: Option<Rgb>| {
            colour.map(|colour| format!("\x1b[{layer};5;{}m", colour.ansi()))
        };
        let codes: String = [code(38, ink), code(48, ground)]
            .into_iter()
            .flatten()
            .collect();
        if self.colour && !codes.is_empty() {
            format!("{codes}{text}\x1b[0m")
        } else {
            text.to_string()
        }
    }

    fn key(&self, sample: String, meaning: &Message) -> String {
        format!("{sample} {}", meaning.render(self.locale))
    }
}

/// How many columns the widest label takes.
fn widest(ticks: &[(usize, String)]) -> usize {
    let widths = ticks.iter().map(|(_, label)| columns(label));
    widths.max().unwrap_or(0)
}

pub(super) fn write(plot: &Plot, screen: &Screen) -> String {
    let labels = match &plot.up {
        Some(up) => up.ticks(HEAT_ROWS),
        None => plot.level_ticks(SCATTER_ROWS),
    };
    let gutter = widest(&labels);
    let room = screen.columns.saturating_sub(gutter + 4).clamp(16, 240);
    let (mut body, name) = match &plot.up {
        None => (
            scatter(plot, screen, room),
            plot.quantity().render(screen.locale),
        ),
        Some(up) => (heat_map(plot, up, screen, room), text::shorten(up.name, 40)),
    };
    if plot.census.unknown > 0 {
        body.legend
            .push(msg!("{count} not computed", count = plot.census.unknown).render(screen.locale));
    }
    let gutter = widest(&body.left);
    let mut lines = vec![
        plot.heading(screen.columns.max(20)).render(screen.locale),
        String::new(),
        name,
    ];
    for (row, marks) in body.rows.iter().enumerate().rev() {
        let label = body
            .left
            .iter()
            .find(|(at, _)| *at == row)
            .map_or("", |(_, label)| label);
        let rule = if label.is_empty() { '│' } else { '┤' };
        lines.push(format!(
            "{}{label} {rule}{marks}",
            " ".repeat(gutter - columns(label))
        ));
    }
    lines.extend(bottom_axis(
        &body,
        gutter + 2,
        &text::shorten(plot.across.name, 40),
        screen.columns,
    ));
    lines.push(String::new());
    lines.extend(body.legend);
    lines
        .iter()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect()
}

/// The rule, the labels that find room beneath it, and the name.
fn bottom_axis(body: &Body, indent: usize, name: &str, limit: usize) -> [String; 3] {
    let (mut rule, mut labels) = (vec!['─'; body.width], String::new());
    for (column, label) in &body.bottom {
        let start = (indent + column).saturating_sub((columns(label).max(1) - 1) / 2);
        let start = start.min(limit.saturating_sub(columns(label)));
        if start > columns(&labels) {
            labels = format!("{labels}{}{label}", " ".repeat(start - columns(&labels)));
            rule[*column] = '┬';
        }
    }
    let rule = format!("{}└{}", " ".repeat(indent - 1), String::from_iter(rule));
    [
        rule,
        labels,
        " ".repeat(indent + body.width.saturating_sub(columns(name)) / 2) + name,
    ]
}

/// One character a point where there is room, and otherwise Braille dots, eight to a character.
fn scatter(plot: &Plot, screen: &Screen, room: usize) -> Body {
    let (count, levels) = (plot.across.len(), plot.levels());
    let stride = (room / count).min(3);
    let width = if stride > 0 {
        count * stride
    } else {
        room.min(count.div_ceil(2))
    };
    let dot_x = |at: usize| {
        if stride > 0 {
            2 * (at * stride + stride / 2)
        } else {
            at * 2 * width / count
        }
    };
    let squeezed = levels > SCATTER_ROWS + 1;
    // Lost positions have the bottom line to themselves.
    let dot_y = |level: usize| match level {
        1.. if squeezed => 4 + (level - 1) * (4 * SCATTER_ROWS - 1) / (levels - 2),
        _ => 4 * level + 1,
    };
    let mut grid = vec![vec![(0_u8, Outcome::N); width]; levels.min(SCATTER_ROWS + 1)];
    for (at, level, outcome) in plot.points() {
        let (x, y) = (dot_x(at), dot_y(level));
        let place = &mut grid[y / 4][x / 2];
        *place = (place.0 | BRAILLE[x % 2][y % 4], outcome);
    }
    let glyph = |dots: u8, outcome: Outcome| match outcome {
        _ if dots == 0 => " ".into(),
        Outcome::N if squeezed || stride == 0 => screen.paint(
            char::from_u32(0x2800 + u32::from(dots)).unwrap_or('•'),
            Some(colour_of(outcome)),
            None,
        ),
        _ => screen.paint(MARKS[outcome as usize], Some(colour_of(outcome)), None),
    };
    let ticks = plot.level_ticks(if squeezed { SCATTER_ROWS / 2 } else { levels });
    Body {
        rows: grid
            .iter()
            .map(|row| {
                row.iter()
                    .map(|&(dots, outcome)| glyph(dots, outcome))
                    .collect()
            })
            .collect(),
        width,
        left: ticks
            .into_iter()
            .map(|(level, label)| (dot_y(level) / 4, label))
            .collect(),
        bottom: plot
            .across
            .ticks_within(width)
            .into_iter()
            .map(|(at, label)| (dot_x(at) / 2, label))
            .collect(),
        legend: plot
            .census
            .present()
            .map(|shown| screen.key(glyph(0x36, shown), &crate::draw::meaning(shown)))
            .collect(),
    }
}

/// Two characters a position where there is room, and otherwise half a character a bin.
fn heat_map(plot: &Plot, up: &Scale, screen: &Screen, room: usize) -> Body {
    let roomy = 2 * plot.across.len() <= room && up.len() <= HEAT_ROWS;
    let bins = plot.bins(up.len(), room, 2 * HEAT_ROWS);
    let (wide, stacked) = if roomy { (2, 1) } else { (1, 2) };
    let draw = |column, row| {
        if roomy {
            tile(plot, screen, bins.at(column, row))
        } else {
            half_tiles(plot, screen, &bins, column, row)
        }
    };
    let rows: Vec<String> = (0..bins.rows)
        .step_by(stacked)
        .map(|row| (0..bins.columns).map(|column| draw(column, row)).collect())
        .collect();
    let left = up.ticks(if rows.len() <= 24 && roomy {
        rows.len()
    } else {
        rows.len() / 3
    });
    let bottom = plot.across.ticks_within(wide * bins.columns);
    let mut legend = heat_legend(plot, screen, roomy);
    if let Some(caveat) = bins.caveat() {
        legend.push(caveat.render(screen.locale));
    }
    Body {
        rows,
        width: wide * bins.columns,
        left: left
            .into_iter()
            .map(|(at, label)| (at / bins.block.1 / stacked, label))
            .collect(),
        bottom: bottom
            .into_iter()
            .map(|(at, label)| (at / bins.block.0 * wide, label))
            .collect(),
        legend,
    }
}

/// Which third of the positive values a share of their range lies in.
fn third(value_share: f64) -> usize {
    ((value_share * 3.0) as usize).min(2)
}

fn graded(plot: &Plot) -> bool {
    plot.census.has_values() && plot.census.greatest > 1
}

fn outcome_tile(screen: &Screen, outcome: Outcome) -> String {
    let faces = if screen.colour {
        ["P ", "  ", "D "]
    } else {
        ["██", SHADES[0], "○ "]
    };
    screen.paint(faces[outcome as usize], Some(INK), Some(colour_of(outcome)))
}

fn tile(plot: &Plot, screen: &Screen, bin: &Tally) -> String {
    match bin.present().next() {
        None => if bin.unknown > 0 { "? " } else { "  " }.into(),
        Some(Outcome::N) if screen.colour => screen.paint("  ", None, plot.shade(bin, RED)),
        Some(Outcome::N) if graded(plot) => SHADES[third(plot.value_share(bin))].into(),
        Some(outcome) => outcome_tile(screen, outcome),
    }
}

fn half_tiles(plot: &Plot, screen: &Screen, bins: &Bins, column: usize, row: usize) -> String {
    let lower = *bins.at(column, row);
    let upper = if row + 1 < bins.rows {
        *bins.at(column, row + 1)
    } else {
        Tally::default()
    };
    if screen.colour {
        return match [upper, lower].map(|bin| plot.shade(&bin, DARK_RED)) {
            [None, None] => " ".into(),
            [None, below] => screen.paint('▄', below, None),
            [above, below] => screen.paint('▀', above, below),
        };
    }
    let has = |outcome| [upper, lower].map(|bin| bin.count(outcome) > 0);
    String::from(match has(Outcome::P) {
        [true, true] => '█',
        [true, false] => '▀',
        [false, true] => '▄',
        _ if has(Outcome::D).contains(&true) => '○',
        _ if has(Outcome::N).contains(&true) => '·',
        _ if upper.unknown + lower.unknown > 0 => '?',
        _ => ' ',
    })
}

fn heat_legend(plot: &Plot, screen: &Screen, roomy: bool) -> Vec<String> {
    let key = |outcome| {
        let meaning = crate::draw::meaning(outcome);
        if outcome != Outcome::N || !graded(plot) || !(roomy || screen.colour) {
            let sample = if !screen.colour || roomy {
                outcome_tile(screen, outcome)
            } else if outcome == Outcome::P {
                screen.paint("  ", None, Some(DARK_RED))
            } else {
                screen.paint("  ", None, Some(colour_of(outcome)))
            };
            return screen.key(sample, &meaning);
        }
        let sample = if screen.colour {
            let shade = |step| screen.paint(' ', None, Some(ramp(f64::from(step) / 5.0)));
            (0..6).map(shade).collect()
        } else {
            SHADES.concat()
        };
        let (quantity, greatest) = (plot.quantity(), plot.census.greatest);
        screen.key(
            sample,
            &msg!(
                "{meaning} ({quantity} from 1 to {greatest})",
                meaning,
                quantity,
                greatest
            ),
        )
    };
    plot.census.present().map(key).collect()
}
