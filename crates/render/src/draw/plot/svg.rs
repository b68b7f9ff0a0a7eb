//! Writes a scene as SVG. Its size does not grow with the table, since dense data is an embedded image.

use base64::prelude::{BASE64_STANDARD, Engine};
use grundy_base::Locale;

use super::scene::{Anchor, Area, Font, Label, Scene, Shape};
use crate::draw::text::{FONTS, escape};

fn placed(area: &Area) -> String {
    format!(
        r#"x="{:.1}" y="{:.1}" width="{:.1}" height="{:.1}""#,
        area.x, area.y, area.width, area.height
    )
}

fn text(label: &Label, locale: Locale) -> String {
    let anchor = match label.anchor {
        Anchor::Start => "",
        Anchor::Middle => r#" text-anchor="middle""#,
        Anchor::End => r#" text-anchor="end""#,
    };
    let weight = if label.font == Font::Title {
        r#" font-weight="600""#
    } else {
        ""
    };
    let size = label.font.size();
    let fill = label.colour;
    let words = escape(&label.text.render(locale));
    let (x, y) = (label.x, label.y + 0.35 * size);
    format!(
        r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" fill="{fill}"{anchor}{weight}>{words}</text>"#
    )
}

pub(super) fn write(scene: &Scene, title: &str, locale: Locale) -> String {
    let (width, height, title) = (scene.width, scene.height, escape(title));
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"plot\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"{FONTS}\" role=\"img\" aria-label=\"{title}\">\n"
    );
    for shape in &scene.shapes {
        out += &match shape {
            Shape::Rect(area, fill) => format!(r#"<rect {} fill="{fill}"/>"#, placed(area)),
            Shape::Disc(area, fill) => {
                let radius = area.width / 2.0;
                format!(
                    r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.1}" fill="{fill}"/>"#,
                    area.x + radius,
                    area.y + radius
                )
            }
            Shape::Image(area, raster) => format!(
                r#"<image {} preserveAspectRatio="none" href="data:image/png;base64,{}"/>"#,
                placed(area),
                BASE64_STANDARD.encode(super::png::encode(raster)),
            ),
            Shape::Text(label) => text(label, locale),
        };
        out.push('\n');
    }
    out + "</svg>\n"
}
