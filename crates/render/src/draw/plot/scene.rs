//! A plot as a list of shapes, which SVG and PNG both draw.

use grundy_base::Message;

use crate::draw::colour::Rgb;

/// A rectangle, in the units of the SVG.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }

    pub fn square(x: f64, y: f64, radius: f64) -> Self {
        Self::new(x - radius, y - radius, 2.0 * radius, 2.0 * radius)
    }

    pub fn right(&self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(&self) -> f64 {
        self.y + self.height
    }
}

/// Pixels, row by row from the top. Those without a colour are clear.
pub(super) struct Raster {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Option<Rgb>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

impl Anchor {
    /// How much of the text lies before its place.
    pub fn share(self) -> f64 {
        match self {
            Self::Start => 0.0,
            Self::Middle => 0.5,
            Self::End => 1.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Font {
    Small,
    Normal,
    Title,
}

impl Font {
    pub fn size(self) -> f64 {
        match self {
            Self::Small => 10.0,
            Self::Normal => 12.0,
            Self::Title => 16.0,
        }
    }
}

/// One line of text. `y` is its middle.
pub(super) struct Label {
    pub x: f64,
    pub y: f64,
    pub text: Message,
    pub anchor: Anchor,
    pub font: Font,
    pub colour: Rgb,
}

pub(super) enum Shape {
    Rect(Area, Rgb),
    /// The disc inside a square.
    Disc(Area, Rgb),
    Image(Area, Raster),
    Text(Label),
}

pub(super) struct Scene {
    pub width: f64,
    pub height: f64,
    /// From back to front.
    pub shapes: Vec<Shape>,
}
