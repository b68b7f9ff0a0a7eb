//! Paints a scene, and writes pixels as PNG.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::scene::{Area, Font, Label, Raster, Scene, Shape};
use crate::draw::colour::{PAPER, Rgb};

/// Pixels to one unit of the scene.
pub(super) const DENSITY: f64 = 2.0;

pub(super) fn encode(raster: &Raster) -> Vec<u8> {
    let channels = |pixel: &Option<Rgb>| {
        pixel.map_or([255, 255, 255, 0], |Rgb([red, green, blue])| {
            [red, green, blue, 255]
        })
    };
    let data: Vec<u8> = raster.pixels.iter().flat_map(channels).collect();
    let mut out = Vec::new();
    let mut encoder = png::Encoder::new(&mut out, raster.width as u32, raster.height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_filter(png::Filter::Up);
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&data).and(writer.finish()));
    written.expect("a raster has pixels, and memory takes any write");
    out
}

pub(super) fn paint(scene: &Scene) -> Raster {
    let (width, height) = (pixels(scene.width) as usize, pixels(scene.height) as usize);
    let mut canvas = Raster {
        width,
        height,
        pixels: vec![Some(PAPER); width * height],
    };
    for shape in &scene.shapes {
        match shape {
            Shape::Rect(area, colour) => canvas.cover(area, |_, _| Some((*colour, 1.0))),
            Shape::Disc(area, colour) => canvas.cover(area, |across, down| {
                let inside = (0.5 - (across - 0.5).hypot(down - 0.5)) * area.width * DENSITY;
                Some((*colour, (inside + 0.5).clamp(0.0, 1.0)))
            }),
            Shape::Image(area, image) => canvas.cover(area, |across, down| {
                let column = (across * image.width as f64) as usize;
                let row = (down * image.height as f64) as usize;
                Some((image.pixels[row * image.width + column]?, 1.0))
            }),
            Shape::Text(label) => canvas.write(label),
        }
    }
    canvas
}

fn pixels(units: f64) -> i64 {
    (units * DENSITY).round() as i64
}

/// The width of text in the PNG's font, in units of the scene.
pub(super) fn text_width(text: &str, font: Font) -> f64 {
    let (weight, height) = face(font);
    (text.chars().count() * get_raster_width(weight, height)) as f64 / DENSITY
}

fn face(font: Font) -> (FontWeight, RasterHeight) {
    match font {
        Font::Small => (FontWeight::Regular, RasterHeight::Size24),
        Font::Normal => (FontWeight::Regular, RasterHeight::Size32),
        Font::Title => (FontWeight::Bold, RasterHeight::Size32),
    }
}

impl Raster {
    fn blend(&mut self, x: i64, y: i64, colour: Rgb, opacity: f64) {
        if (0..self.width as i64).contains(&x) && (0..self.height as i64).contains(&y) {
            let pixel = &mut self.pixels[y as usize * self.width + x as usize];
            *pixel = Some(if opacity < 1.0 {
                pixel.unwrap_or(PAPER).towards(colour, opacity)
            } else {
                colour
            });
        }
    }

    /// `paint` gives a colour and its opacity, from how far across and down the area a pixel lies.
    fn cover(&mut self, area: &Area, paint: impl Fn(f64, f64) -> Option<(Rgb, f64)>) {
        let (left, top) = (pixels(area.x), pixels(area.y));
        let (width, height) = (pixels(area.right()) - left, pixels(area.bottom()) - top);
        for y in 0..height {
            let down = (y as f64 + 0.5) / height as f64;
            for x in 0..width {
                if let Some((colour, opacity)) = paint((x as f64 + 0.5) / width as f64, down) {
                    self.blend(left + x, top + y, colour, opacity);
                }
            }
        }
    }

    /// The font has Latin letters only, so the words are English.
    fn write(&mut self, label: &Label) {
        let text = label.text.english().replace('…', "~");
        let (weight, height) = face(label.font);
        let mut left = pixels(label.x - label.anchor.share() * text_width(&text, label.font));
        let top = pixels(label.y) - height.val() as i64 / 2;
        let glyph = |character| {
            get_raster(character, weight, height).or_else(|| get_raster('?', weight, height))
        };
        for glyph in text.chars().filter_map(glyph) {
            for (y, row) in (top..).zip(glyph.rows()) {
                for (x, &ink) in (left..).zip(row) {
                    self.blend(x, y, label.colour, (f64::from(ink) / 255.0).powf(0.7));
                }
            }
            left += glyph.width() as i64;
        }
    }
}
