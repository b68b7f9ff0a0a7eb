//! The heat map of a table with two axes: tiles where they have room, and otherwise an image.

use grundy_base::{Message, Outcome};

use super::{Chart, MARGIN, MOST_MARKS};
use crate::draw::colour::{DARK_RED, FAINT_INK, INK, RED, ramp};
use crate::draw::plot::Plot;
use crate::draw::plot::data::{Bins, colour_of};
use crate::draw::plot::png::{DENSITY, text_width};
use crate::draw::plot::scale::{Scale, round_ticks};
use crate::draw::plot::scene::{Anchor, Area, Font, Raster, Shape};
use crate::draw::text;

const HEAT_SIDE: usize = 640;
/// The least side of a heat map's cell that has room for a mark.
const MARKED_CELL: f64 = 5.0;

/// The side of a bin: a whole number of pixels, so that no false pattern appears.
fn bin_side(bins: usize, length: usize) -> f64 {
    ((length as f64 * DENSITY / bins as f64).floor() / DENSITY).clamp(1.0 / DENSITY, 36.0)
}

pub(super) fn chart(plot: &Plot, up: &Scale) -> Chart {
    let most = HEAT_SIDE * DENSITY as usize;
    let bins = plot.bins(up.len(), most, most);
    let side = bin_side(bins.columns.max(bins.rows), HEAT_SIDE);
    let width = side.max(bin_side(bins.columns, 180));
    let height = side.max(bin_side(bins.rows, 180));
    let most_ticks = if up.len() <= 41 { 40 } else { 14 };
    let ticks = up.ticks(((height * bins.rows as f64 / 17.0) as usize).min(most_ticks));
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
        Outcome::P if marked => chart.lost_tile(area),
        Outcome::P => chart.shapes.push(Shape::Rect(area, DARK_RED)),
        _ => chart.shapes.push(Shape::Rect(area, colour_of(outcome))),
    });
    if plot.census.has_values() && plot.census.greatest > 1 {
        chart.colour_bar(plot);
    }
    if let Some(caveat) = bins.caveat() {
        chart.note((MARGIN, frame.bottom() + 56.0), caveat, Anchor::Start);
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
    fn lost_tile(&mut self, area: Area) {
        self.shapes.push(Shape::Rect(area, RED));
        let (x, y) = (area.x + area.width / 2.0, area.y + area.height / 2.0);
        let radius = area.width.min(area.height) * 0.26;
        self.shapes
            .push(Shape::Rect(Area::square(x, y, radius), DARK_RED));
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
                self.lost_tile(area);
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
            let beside = (bar.right() + 8.0, y);
            self.note(beside, Message::verbatim(label), Anchor::Start);
        }
        self.axis_name((bar.x, bar.y - 14.0), plot.quantity(), Anchor::Start);
    }
}
