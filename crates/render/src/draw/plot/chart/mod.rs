//! Composes a plot's scene. The title, the legend and the axes are here, and the marks in a module for each kind.

mod heat_map;
mod scatter;

use grundy_base::{Message, Outcome, msg};

use super::Plot;
use super::png::text_width;
use super::scale::Scale;
use super::scene::{Anchor, Area, Font, Label, Scene, Shape};
use crate::draw::colour::{FAINT_INK, INK, PAPER, Rgb, UNKNOWN};
use crate::draw::text;

const MARGIN: f64 = 20.0;
const TOP: f64 = 92.0;
/// More points than this become an image.
const MOST_MARKS: usize = 3000;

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
        None => scatter::chart(plot),
        Some(up) => heat_map::chart(plot, up),
    };
    let title = plot.heading(72);
    chart.text((MARGIN, 26.0), title, Anchor::Start, Font::Title, INK);
    let width = (chart.reach.0 + MARGIN).ceil();
    let height = (chart.reach.1 + MARGIN).ceil();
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

    /// Faint text, as in a legend. Returns where it ends.
    fn note(&mut self, at: (f64, f64), text: Message, anchor: Anchor) -> f64 {
        self.text(at, text, anchor, Font::Normal, FAINT_INK)
    }

    fn axis_name(&mut self, at: (f64, f64), name: Message, anchor: Anchor) {
        self.text(at, name, anchor, Font::Normal, INK);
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
            let below = (x_of(at), frame.bottom() + 15.0);
            self.note(below, Message::verbatim(label), Anchor::Middle);
        }
        let name = Message::verbatim(text::shorten(scale.name, 40));
        let below = (frame.x + frame.width / 2.0, frame.bottom() + 35.0);
        self.axis_name(below, name, Anchor::Middle);
    }

    fn left_axis(&mut self, name: Message, ticks: &Ticks, y_of: impl Fn(usize) -> f64) {
        let frame = self.frame;
        self.rect(frame.x - 1.0, frame.y, 1.0, frame.height, FAINT_INK);
        for (at, label) in ticks {
            self.rect(frame.x - 5.0, y_of(*at) - 0.5, 5.0, 1.0, FAINT_INK);
            let beside = (frame.x - 9.0, y_of(*at));
            self.note(beside, Message::verbatim(label), Anchor::End);
        }
        self.axis_name((MARGIN, frame.y - 14.0), name, Anchor::Start);
    }

    /// `key` draws the sample of an outcome in a square.
    fn legend(&mut self, plot: &Plot, key: impl Fn(&mut Self, Outcome, Area)) {
        let mut x = MARGIN;
        for outcome in plot.census.present() {
            key(self, outcome, Area::square(x + 6.0, 52.0, 6.0));
            let meaning = crate::draw::meaning(outcome);
            x = 16.0 + self.note((x + 18.0, 52.0), meaning, Anchor::Start);
        }
        if plot.census.unknown > 0 {
            if plot.up.is_some() {
                self.rect(x, 46.0, 12.0, 12.0, UNKNOWN);
            }
            let text = msg!("{count} not computed", count = plot.census.unknown);
            self.note((x + 18.0, 52.0), text, Anchor::Start);
        }
    }
}
