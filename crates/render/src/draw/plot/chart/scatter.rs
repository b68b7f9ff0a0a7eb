//! The scatter plot of a table with one axis: marks where they are few, and otherwise an image.

use grundy_base::Outcome;

use super::{Chart, MOST_MARKS};
use crate::draw::colour::{DARK_GREEN, DARK_RED, FAINT_INK, GREEN, GRID, PAPER, RED, Rgb};
use crate::draw::plot::Plot;
use crate::draw::plot::png::DENSITY;
use crate::draw::plot::scene::{Area, Raster, Shape};

/// The place of the `at`th of `count` things, spread evenly over `length` with `pad` free at each end.
fn along(at: usize, count: usize, length: f64, pad: f64) -> f64 {
    if count > 1 {
        pad + (length - 2.0 * pad) * at as f64 / (count - 1) as f64
    } else {
        length / 2.0
    }
}

pub(super) fn chart(plot: &Plot) -> Chart {
    let (count, levels) = (plot.across.len(), plot.levels());
    let ticks = plot.level_ticks(10);
    let mut chart = Chart::new(780.0, (levels as f64 * 36.0).clamp(96.0, 360.0), &ticks);
    let frame = chart.frame;
    let x_of = |at| frame.x + along(at, count, frame.width, 12.0);
    let y_of = |level| frame.bottom() - along(level, levels, frame.height, 14.0);
    for &(level, _) in &ticks {
        chart.rect(frame.x, y_of(level) - 0.5, frame.width, 1.0, GRID);
    }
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
    // The lost positions come last, so that nothing covers them.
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
    let width = (frame.width * DENSITY) as usize;
    let height = (frame.height * DENSITY) as usize;
    let mut counts = vec![0_u32; width * height];
    let mut lost = vec![false; width];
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
    let has_draws = plot.census.count(Outcome::D) > 0;
    let mut filled: Vec<usize> = (0..counts.len()).filter(|&at| counts[at] > 0).collect();
    filled.sort_by_key(|&at| counts[at]);
    let mut pixels = vec![None; width * height];
    let mut stamp = |x: usize, y: usize, reach: usize, colour: Rgb| {
        for y in y - reach..=y + reach {
            pixels[y * width + x - 1..=y * width + x + radius.min(1)].fill(Some(colour));
        }
    };
    for at in filled {
        let colour = if has_draws && at / width == row_of(Outcome::D as usize) {
            FAINT_INK
        } else {
            GREEN.towards(DARK_GREEN, f64::from(counts[at]).ln() / densest)
        };
        stamp(at % width, at / width, radius, colour);
    }
    for x in (0..width).filter(|&x| lost[x]) {
        stamp(x, row_of(0), 8, RED.towards(DARK_RED, 0.5));
    }
    Raster {
        width,
        height,
        pixels,
    }
}

impl Chart {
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
