//! The colours that all pictures share.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rgb(pub [u8; 3]);

const fn rgb(code: u32) -> Rgb {
    Rgb([(code >> 16) as u8, (code >> 8) as u8, code as u8])
}

pub(crate) const GREEN: Rgb = rgb(0x67C23A);
pub(crate) const DARK_GREEN: Rgb = rgb(0x2F7A12);
pub(crate) const RED: Rgb = rgb(0xF56C6C);
/// Darker than any N colour, for P-positions that are too small to carry a mark.
pub(crate) const DARK_RED: Rgb = rgb(0xA11C1C);
pub(crate) const DRAWN: Rgb = rgb(0xC8CCD4);
pub(crate) const UNKNOWN: Rgb = rgb(0xECE6F5);
pub(crate) const BLUE: Rgb = rgb(0x2F80ED);
/// Legible on a light page and on a dark one.
pub(crate) const GREY: Rgb = rgb(0x7B8491);
pub(crate) const INK: Rgb = rgb(0x1B2028);
pub(crate) const FAINT_INK: Rgb = rgb(0x59626F);
pub(crate) const GRID: Rgb = rgb(0xE7EAEE);
pub(crate) const PAPER: Rgb = rgb(0xFFFFFF);

impl Rgb {
    /// This colour, moved `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        let mix = |from: u8, to: u8| {
            (f64::from(from) + (f64::from(to) - f64::from(from)) * share).round() as u8
        };
        Self(std::array::from_fn(|channel| {
            mix(self.0[channel], other.0[channel])
        }))
    }

    /// The nearest colour in the 6×6×6 cube of a 256-colour terminal.
    pub fn ansi(self) -> u8 {
        let level = |channel: u8| {
            if channel < 48 {
                0
            } else {
                (channel.max(75) - 35) / 40
            }
        };
        16 + 36 * level(self.0[0]) + 6 * level(self.0[1]) + level(self.0[2])
    }
}

/// The colour of a positive value, from the least (0) to the greatest (1). It darkens steadily, so it prints in grey.
pub(crate) fn ramp(share: f64) -> Rgb {
    match share.clamp(0.0, 1.0) {
        low @ ..0.6 => rgb(0xF2FAD5).towards(GREEN, low / 0.6),
        high => GREEN.towards(rgb(0x1E9A8A), (high - 0.6) / 0.4),
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{:02X}{:02X}{:02X}", self.0[0], self.0[1], self.0[2])
    }
}
