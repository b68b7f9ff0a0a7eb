//! Composes a plot's scene: title, legend, axes and marks.

use grundy_base::{Message, Outcome, msg};

use super::Plot;
use super::data::{Bins, colour_of};
use super::png::{DENSITY, text_width};
use super::scale::{Scale, round_ticks};
use super::scene::{Anchor, Area, Font, Label, Raster, Scene, Shape};
use crate::draw::colour::{
    DARK_GREEN, DARK_RED, FAINT_INK, GREEN, GRID, INK, PAPER, RED, Rgb, UNKNOWN, ramp,
};
use crate::draw::text;

const MARGIN: f64 = 20.0;
const TOP: f64 = 92.0;
/// More points than this become an image.
const MOST_MARKS: usize = 3000;
const HEAT_SIDE: usize = 640;
/// The least side of a heat map's cell that has room for a mark.
const MARKED_CELL: f64 = 5.0;

type Ticks = Vec<(usize, String)>;

struct Chart {
    shapes: Vec<Shape>,
    /// Where the data goes.
    frame: Area,
    /// How far to the right, and down, anything reaches.
    reach: (f64, f64),
}

pub(super) fn scene(plot: &Plot) -> Scene {
    let mut chart = match &plot.up {
        None => scatter(plot),
        Some(up) => heat_map(plot, up),
    };
    let title = plot.heading(72);
    chart.text((MARGIN, 26.0), title, Anchor::Start, Font::Title, INK);
    let (width, height) = (
        (chart.reach.0 + MARGIN).ceil(),
        (chart.reach.1 + MARGIN).ceil(),
    );
    chart
        .shapes
        .insert(0, Shape::Rect(Area::new(0.0, 0.0, width, height), PAPER));
    Scene {
        width,
        height,
        shapes: chart.shapes,
    }
}

/// Room for text in either format.
fn room(text: &Message, font: Font) -> f64 {
    let english = text.english();
    text_width(&english, font).max(text::width(&english, font.size()))
}

impl Chart {
    fn new(width: f64, height: f64, left_ticks: &Ticks) -> Self {
        let labels = left_ticks
            .iter()
            .map(|(_, label)| room(&Message::verbatim(label), Font::Normal));
        let frame = Area::new(
            (MARGIN + labels.fold(0.0, f64::max) + 9.0).ceil(),
            TOP,
            width,
            height,
        );
        Self {
            shapes: Vec::new(),
            frame,
            reach: (frame.right(), frame.bottom()),
        }
    }

    fn rect(&mut self, x: f64, y: f64, width: f64, height: f64, colour: Rgb) {
        self.shapes
            .push(Shape::Rect(Area::new(x, y, width, height), colour));
    }

    /// Returns where the text ends.
    fn text(
        &mut self,
        (x, y): (f64, f64),
        text: Message,
        anchor: Anchor,
        font: Font,
        colour: Rgb,
    ) -> f64 {
        let end = x + room(&text, font) * (1.0 - anchor.share());
        self.reach = (self.reach.0.max(end), self.reach.1.max(y));
        self.shapes.push(Shape::Text(Label {
            x,
            y,
            text,
            anchor,
            font,
            colour,
        }));
        end
    }

    fn note(&mut self, at: (f64, f64), text: impl ToString, anchor: Anchor) {
        self.text(
            at,
            Message::verbatim(text.to_string()),
            anchor,
            Font::Normal,
            FAINT_INK,
        );
    }

    fn bottom_axis(&mut self, scale: &Scale, x_of: impl Fn(usize) -> f64) {
        let frame = self.frame;
        self.rect(
            frame.x - 1.0,
            frame.bottom(),
            frame.width + 1.0,
            1.0,
            FAINT_INK,
        );
        for (at, label) in scale.ticks_within((frame.width / 6.5) as usize) {
            self.rect(x_of(at) - 0.5, frame.bottom(), 1.0, 5.0, FAINT_INK);
            self.note((x_of(at), frame.bottom() + 15.0), label, Anchor::Middle);
        }
        let name = Message::verbatim(text::shorten(scale.name, 40));
        self.text(
            (frame.x + frame.width / 2.0, frame.bottom() + 35.0),
            name,
            Anchor::Middle,
            Font::Normal,
            INK,
        );
    }

    fn left_axis(&mut self, name: Message, ticks: &Ticks, y_of: impl Fn(usize) -> f64) {
        let frame = self.frame;
        self.rect(frame.x - 1.0, frame.y, 1.0, frame.height, FAINT_INK);
        for (at, label) in ticks {
            self.rect(frame.x - 5.0, y_of(*at) - 0.5, 5.0, 1.0, FAINT_INK);
            self.note((frame.x - 9.0, y_of(*at)), label, Anchor::End);
        }
        self.text(
            (MARGIN, frame.y - 14.0),
            name,
            Anchor::Start,
            Font::Normal,
            INK,
        );
    }

    /// `key` draws the sample of an outcome in a square.
    fn legend(&mut self, plot: &Plot, key: impl Fn(&mut Self, Outcome, Area)) {
        let mut x = MARGIN;
        for outcome in plot.census.present() {
            key(self, outcome, Area::square(x + 6.0, 52.0, 6.0));
            x = 16.0
                + self.text(
                    (x + 18.0, 52.0),
                    crate::draw::meaning(outcome),
                    Anchor::Start,
                    Font::Normal,
                    FAINT_INK,
                );
        }
        if plot.census.unknown > 0 {
            if plot.up.is_some() {
                self.rect(x, 46.0, 12.0, 12.0, UNKNOWN);
            }
            let text = msg!("{count} not computed", count = plot.census.unknown);
            self.text(
                (x + 18.0, 52.0),
                text,
                Anchor::Start,
                Font::Normal,
                FAINT_INK,
            );
        }
    }

    /// P is a square, N a disc and a draw a ring.
    fn mark(&mut self, outcome: Outcome, area: Area) {
        let inner = |by: f64| {
            Area::new(
                area.x + by,
                area.y + by,
                area.width - 2.0 * by,
                area.height - 2.0 * by,
            )
        };
        let roomy = area.width >= 6.0;
        match outcome {
            Outcome::P if roomy => self
                .shapes
                .extend([Shape::Rect(area, DARK_RED), Shape::Rect(inner(1.0), RED)]),
            Outcome::P => self
                .shapes
                .push(Shape::Rect(area, RED.towards(DARK_RED, 0.5))),
            Outcome::N if roomy => self.shapes.extend([
                Shape::Disc(area, DARK_GREEN),
                Shape::Disc(inner(0.7), GREEN),
            ]),
            Outcome::N => self
                .shapes
                .push(Shape::Disc(area, GREEN.towards(DARK_GREEN, 0.3))),
            Outcome::D => self
                .shapes
                .extend([Shape::Disc(area, FAINT_INK), Shape::Disc(inner(0.9), PAPER)]),
        }
    }
}

/// The place of the `at`th of `count` things, spread evenly over `length` with `pad` free at each end.
fn along(at: usize, count: usize, length: f64, pad: f64) -> f64 {
    if count > 1 {
        pad + (length - 2.0 * pad) * at as f64 / (count - 1) as f64
    } else {
        length / 2.0
    }
}

fn scatter(plot: &Plot) -> Chart {
    let (count, levels) = (plot.across.len(), plot.levels());
    let ticks = plot.level_ticks(10);
    let mut chart = Chart::new(780.0, (levels as f64 * 36.0).clamp(96.0, 360.0), &ticks);
    let frame = chart.frame;
    let x_of = |at| frame.x + along(at, count, frame.width, 12.0);
    let y_of = |level| frame.bottom() - along(level, levels, frame.height, 14.0);
    ticks
        .iter()
        .for_each(|&(level, _)| chart.rect(frame.x, y_of(level) - 0.5, frame.width, 1.0, GRID));
    chart.bottom_axis(&plot.across, x_of);
    chart.left_axis(plot.quantity(), &ticks, y_of);
    chart.legend(plot, Chart::mark);
    if count > MOST_MARKS {
        chart
            .shapes
            .push(Shape::Image(frame, cloud(plot, frame, x_of, y_of)));
        return chart;
    }
    let radius = (44.0 / (count as f64).sqrt()).clamp(1.6, 5.0);
    for lost in [false, true] {
        for (at, level, outcome) in plot
            .points()
            .filter(|point| (point.2 == Outcome::P) == lost)
        {
            chart.mark(outcome, Area::square(x_of(at), y_of(level), radius));
        }
    }
    chart
}

/// Many points: darker where they are denser. Lost positions are upright strokes, so that none is hidden.
fn cloud(
    plot: &Plot,
    frame: Area,
    x_of: impl Fn(usize) -> f64,
    y_of: impl Fn(usize) -> f64,
) -> Raster {
    let (width, height) = (
        (frame.width * DENSITY) as usize,
        (frame.height * DENSITY) as usize,
    );
    let (mut counts, mut lost) = (vec![0_u32; width * height], vec![false; width]);
    let row_of = |level| ((y_of(level) - frame.y) * DENSITY) as usize;
    for (at, level, outcome) in plot.points() {
        let x = ((x_of(at) - frame.x) * DENSITY) as usize;
        match outcome {
            Outcome::P => lost[x] = true,
            _ => counts[row_of(level) * width + x] += 1,
        }
    }
    let densest = f64::from(counts.iter().copied().max().unwrap_or(0).max(8)).ln();
    let radius = if plot.levels() <= 32 {
        3
    } else {
        usize::from(plot.across.len() < 200_000 || plot.levels() < 200)
    };
    let drawn_row = (plot.census.count(Outcome::D) > 0).then(|| row_of(Outcome::D as usize));
    let mut filled: Vec<usize> = (0..counts.len()).filter(|&at| counts[at] > 0).collect();
    filled.sort_by_key(|&at| counts[at]);
    let mut pixels = vec![None; width * height];
    let mut stamp = |x: usize, y: usize, reach: usize, colour: Rgb| {
        (y - reach..=y + reach).for_each(|y| {
            pixels[y * width + x - 1..=y * width + x + radius.min(1)].fill(Some(colour))
        });
    };
    for at in filled {
        let green = GREEN.towards(DARK_GREEN, f64::from(counts[at]).ln() / densest);
        stamp(
            at % width,
            at / width,
            radius,
            if drawn_row == Some(at / width) {
                FAINT_INK
            } else {
                green
            },
        );
    }
    (0..width)
        .filter(|&x| lost[x])
        .for_each(|x| stamp(x, row_of(0), 8, RED.towards(DARK_RED, 0.5)));
    Raster {
        width,
        height,
        pixels,
    }
}

/// The side of a bin: a whole number of pixels, so that no false pattern appears.
fn bin_side(bins: usize, length: usize) -> f64 {
    ((length as f64 * DENSITY / bins as f64).floor() / DENSITY).clamp(1.0 / DENSITY, 36.0)
}

fn heat_map(plot: &Plot, up: &Scale) -> Chart {
    let most = HEAT_SIDE * DENSITY as usize;
    let bins = plot.bins(up.len(), most, most);
    let side = bin_side(bins.columns.max(bins.rows), HEAT_SIDE);
    let (width, height) = (
        side.max(bin_side(bins.columns, 180)),
        side.max(bin_side(bins.rows, 180)),
    );
    let ticks = up.ticks(
        ((height * bins.rows as f64 / 17.0) as usize).min(if up.len() <= 41 { 40 } else { 14 }),
    );
    let mut chart = Chart::new(
        width * bins.columns as f64,
        height * bins.rows as f64,
        &ticks,
    );
    let frame = chart.frame;
    let marked = side >= MARKED_CELL;
    if marked && bins.tallies.len() <= MOST_MARKS {
        chart.tiles(plot, &bins, (width, height));
    } else {
        chart.shapes.push(Shape::Image(
            frame,
            mosaic(plot, &bins, (width, height), marked),
        ));
    }
    chart.bottom_axis(&plot.across, |at| {
        frame.x + (at as f64 + 0.5) / bins.block.0 as f64 * width
    });
    let name = Message::verbatim(text::shorten(up.name, 40));
    chart.left_axis(name, &ticks, |at| {
        frame.bottom() - (at as f64 + 0.5) / bins.block.1 as f64 * height
    });
    chart.legend(plot, |chart, outcome, area| match outcome {
        Outcome::P if marked => chart.lost_tile(area, true),
        Outcome::P => chart.shapes.push(Shape::Rect(area, DARK_RED)),
        _ => chart.shapes.push(Shape::Rect(area, colour_of(outcome))),
    });
    if plot.census.has_values() && plot.census.greatest > 1 {
        chart.colour_bar(plot);
    }
    if let Some(caveat) = bins.caveat() {
        chart.text(
            (MARGIN, frame.bottom() + 56.0),
            caveat,
            Anchor::Start,
            Font::Normal,
            FAINT_INK,
        );
    }
    chart
}

/// The bins as pixels. Where they are `marked`, a lost one has a dark centre; otherwise it is all dark.
fn mosaic(plot: &Plot, bins: &Bins, size: (f64, f64), marked: bool) -> Raster {
    let (wide, tall) = ((size.0 * DENSITY) as usize, (size.1 * DENSITY) as usize);
    let (width, height) = (wide * bins.columns, tall * bins.rows);
    let central = |at: usize, side: usize| (side / 4..side - side / 4).contains(&(at % side));
    let pixel = |at: usize| {
        let (x, y) = (at % width, height - 1 - at / width);
        let rim = marked && !(central(x, wide) && central(y, tall));
        plot.shade(
            bins.at(x / wide, y / tall),
            if rim { RED } else { DARK_RED },
        )
    };
    Raster {
        width,
        height,
        pixels: (0..width * height).map(pixel).collect(),
    }
}

impl Chart {
    fn lost_tile(&mut self, area: Area, dotted: bool) {
        self.shapes.push(Shape::Rect(area, RED));
        let (x, y) = (area.x + area.width / 2.0, area.y + area.height / 2.0);
        let radius = area.width.min(area.height) * 0.26;
        self.shapes
            .extend(dotted.then(|| Shape::Rect(Area::square(x, y, radius), DARK_RED)));
    }

    /// Cells drawn one by one, with their values where all of those fit.
    fn tiles(&mut self, plot: &Plot, bins: &Bins, (width, height): (f64, f64)) {
        let widest = text_width(&plot.census.greatest.to_string(), Font::Small);
        let numbered = plot.census.has_values() && width >= widest + 3.0 && height >= 14.0;
        for (at, bin) in bins.tallies.iter().enumerate() {
            let Some(colour) = plot.shade(bin, RED) else {
                continue;
            };
            let (column, row) = ((at % bins.columns) as f64, (at / bins.columns + 1) as f64);
            let area = Area::new(
                self.frame.x + column * width,
                self.frame.bottom() - row * height,
                width - 1.0,
                height - 1.0,
            );
            if bin.count(Outcome::P) > 0 {
                self.lost_tile(area, true);
                continue;
            }
            self.shapes.push(Shape::Rect(area, colour));
            if numbered && bin.known() > 0 {
                let centre = (area.x + area.width / 2.0, area.y + area.height / 2.0);
                let font = if width >= 24.0 {
                    Font::Normal
                } else {
                    Font::Small
                };
                self.text(
                    centre,
                    Message::verbatim(bin.greatest),
                    Anchor::Middle,
                    font,
                    INK,
                );
            }
        }
    }

    fn colour_bar(&mut self, plot: &Plot) {
        let values = plot.census.greatest as usize;
        let bar = Area::new(
            self.frame.right() + 22.0,
            self.frame.y,
            14.0,
            self.frame.height.clamp(72.0, 260.0),
        );
        let height = (bar.height * DENSITY) as usize;
        let value_at = |row: usize| (height - 1 - row) * values / height;
        let pixels = (0..height)
            .map(|row| Some(ramp(value_at(row) as f64 / (values - 1) as f64)))
            .collect();
        self.shapes.push(Shape::Image(
            bar,
            Raster {
                width: 1,
                height,
                pixels,
            },
        ));
        for (at, label) in round_ticks(1, values, (bar.height / 30.0) as usize) {
            let y = bar.bottom() - (at as f64 + 0.5) / values as f64 * bar.height;
            self.rect(bar.right(), y - 0.5, 4.0, 1.0, FAINT_INK);
            self.note((bar.right() + 8.0, y), label, Anchor::Start);
        }
        self.text(
            (bar.x, bar.y - 14.0),
            plot.quantity(),
            Anchor::Start,
            Font::Normal,
            INK,
        );
    }
}
