//! Scatter plots and heat maps of a table.

mod chart;
mod data;
mod png;
mod scale;
mod scene;
mod svg;
mod terminal;

use grundy::Table;
use grundy_base::{Error, Locale, Message, Result, msg};

use data::Tally;
use scale::Scale;
pub use terminal::Screen;

use crate::draw::text;

/// A table as a picture: a scatter plot if one axis varies, and a heat map if two do.
///
/// It shows values where every cell has one, and otherwise who wins. The time to draw it is linear in the table, and
/// the size of the result is bounded. When the table's [`printing`](Table::printing) ends, so does the drawing, and
/// the title says that it is incomplete.
pub struct Plot<'a> {
    title: String,
    table: &'a Table,
    across: Scale<'a>,
    up: Option<Scale<'a>>,
    census: Tally,
    /// How many cells the census covers. Only those are drawn, since it sets the scales.
    counted: usize,
    /// The limit that cut the census short.
    cut: Option<Error>,
}

impl<'a> Plot<'a> {
    /// Axes that have a single value join the title. It is an error if none varies, or more than two.
    pub fn new(title: &str, table: &'a Table) -> Result<Self> {
        let scales = table.axes.iter().map(|(name, axis)| Scale { name, axis });
        let (mut varying, mut fixed): (Vec<_>, Vec<_>) = scales.partition(|scale| scale.len() > 1);
        if varying.is_empty()
            && let Some(last) = fixed.pop()
        {
            varying.push(last);
        }
        let mut census = Tally::default();
        let measuring = table.printing.for_measuring();
        let mut counted = 0;
        for index in measuring.limit(0..table.len()) {
            census.add(table.cell(index));
            counted += 1;
        }
        census.unknown += (table.len() - counted) as u64;
        let cut = measuring.cut().cloned();
        if census.known() == 0 {
            let empty = || Error::input(msg!("no position of the game lies in these ranges"));
            return Err(table.stopped.clone().or(cut).unwrap_or_else(empty));
        }
        let (across, up) = match &varying[..] {
            [] => {
                let error = Error::input(msg!("this game has no axis to plot"));
                return Err(error.help(msg!(
                    "give a param a range, as in `m=1..20`, or draw the game with `graph`"
                )));
            }
            [across] => (across.clone(), None),
            [across, up] => (across.clone(), Some(up.clone())),
            [_, _, rest @ ..] => {
                let settings: Vec<_> = rest
                    .iter()
                    .map(|scale| scale.setting(scale.len() / 2).replace(' ', ""))
                    .collect();
                let error = Error::input(msg!(
                    "a plot shows one axis or two, but {count} vary here",
                    count = varying.len()
                ));
                return Err(error.help(msg!(
                    "fix the others, as in `{settings}`",
                    settings = settings.join(" ")
                )));
            }
        };
        let mut title = title.to_string();
        for scale in &fixed {
            title += &format!(", {}", scale.setting(0));
        }
        Ok(Self {
            title,
            table,
            across,
            up,
            census,
            counted,
            cut,
        })
    }

    /// How many positions it shows, unless the drawing is cut short.
    pub fn count(&self) -> u64 {
        self.census.known()
    }

    /// The limit for which positions are missing from what has been drawn.
    pub fn limit(&self) -> Option<&Error> {
        self.table.limit().or(self.cut.as_ref())
    }

    /// The title within `most` columns. Only after the drawing is it known whether that is complete.
    fn heading(&self, most: usize) -> Message {
        match self.limit() {
            Some(_) => msg!(
                "{title} (incomplete)",
                title = text::shorten(&self.title, most.saturating_sub(13))
            ),
            None => Message::verbatim(text::shorten(&self.title, most)),
        }
    }

    /// Shows who wins, even where the table has values.
    #[must_use]
    pub fn outcomes_only(mut self) -> Self {
        self.census.forget_values();
        self
    }

    /// One `<svg>` element, on a white ground.
    pub fn svg(&self, locale: Locale) -> String {
        svg::write(&chart::scene(self), &self.title, locale)
    }

    /// A PNG file at twice the size of the SVG. Its words are English, since its font has only Latin letters.
    pub fn png(&self) -> Vec<u8> {
        png::encode(&png::paint(&chart::scene(self)))
    }

    /// Lines of text for a terminal.
    pub fn terminal(&self, screen: &Screen) -> String {
        terminal::write(self, screen)
    }

    /// What the heights or the colours stand for.
    fn quantity(&self) -> Message {
        if self.census.has_values() {
            msg!("value")
        } else {
            msg!("outcome")
        }
    }
}
