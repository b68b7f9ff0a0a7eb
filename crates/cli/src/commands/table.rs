//! `table` and `count`.

use grundy::{Cell, Grace, Outcome, TableOptions};
use grundy_render::text::{TableFormat, TableView};

use crate::args::{GameArgs, choice};
use crate::session::{Exit, Result, Session, unless_stopped};

#[derive(Clone, Copy)]
enum Format {
    Json,
    Text(TableFormat),
}

#[derive(clap::Args)]
pub struct Table {
    #[command(flatten)]
    game: GameArgs,
    /// The format
    #[arg(long, default_value = "text", value_parser = choice([
        ("text", Format::Text(TableFormat::Text)),
        ("csv", Format::Text(TableFormat::Csv)),
        ("json", Format::Json),
        ("markdown", Format::Text(TableFormat::Markdown)),
        ("bfile", Format::Text(TableFormat::Bfile)),
    ]))]
    format: Format,
    /// Put this many values in a row, so that a period shows as columns
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    wrap: Option<u32>,
    /// List the losing positions alone
    #[arg(long)]
    losing: bool,
    /// Write numbers in binary
    #[arg(long)]
    binary: bool,
    /// Skip the values, which may be much faster
    #[arg(long)]
    outcomes: bool,
    /// Print statistics alone
    #[arg(long)]
    summary: bool,
    /// Give misère values and genus symbols
    #[arg(long, conflicts_with = "summary")]
    genus: bool,
    /// Give misère canonical forms
    #[arg(long, conflicts_with = "summary")]
    canonical: bool,
}

impl Table {
    pub fn run(&self, session: &mut Session) -> Result {
        session.json |= matches!(self.format, Format::Json);
        let game = session.example_game(&self.game)?;
        let outcomes = self.outcomes || (self.losing && !self.summary);
        let options = TableOptions {
            outcomes,
            genus: self.genus,
            canonical: self.canonical,
            cells: None,
        };
        if self.summary {
            let summary = game.summary(&options, &session.budget)?;
            session.engine(&summary.engine);
            return session.conclude(
                &summary,
                |style| grundy_render::text::summary(&summary, style),
                summary.stopped.as_ref(),
            );
        }
        let mut table = game.table(&options, &session.budget)?;
        table.printing = Grace::new(&session.budget);
        session.engine(&table.engine);
        match self.format {
            Format::Text(format) if !session.json => {
                let view = TableView {
                    format,
                    wrap: self.wrap.map(|wrap| wrap as usize),
                    losing: self.losing,
                    binary: self.binary,
                    outcomes,
                };
                grundy_render::text::write_table(&table, view, session.style, session.out())?;
            }
            _ => session.report(
                &table.only(&|cell: Cell| !self.losing || cell.outcome() == Some(Outcome::P)),
                |_| String::new(),
            )?,
        }
        unless_stopped(table.limit())
    }
}

pub fn count(args: &GameArgs, session: &mut Session) -> Result {
    let count = session.example_game(args)?.count(&session.budget)?;
    session
        .report(&count, |style| grundy_render::text::count(&count, style))
        .map(|()| Exit::Done)
}
