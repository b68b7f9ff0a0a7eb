//! `table`: values and outcomes over ranges.

use grundy::api::{Answer, Cells, Question};
use grundy::{Cell, Outcome};
use grundy_render::text::{TableFormat, TableView, write_table};

use crate::args::GameArgs;
use crate::session::{Result, Session, ending};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Csv,
    Json,
    Markdown,
    Bfile,
}

#[derive(clap::Args)]
pub struct Table {
    #[command(flatten)]
    game: GameArgs,
    /// The format
    #[arg(long, default_value = "text")]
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
        if self.summary {
            let outcomes = self.outcomes;
            return session.answer(&self.game, Question::Summary { outcomes });
        }
        let outcomes = self.outcomes || self.losing;
        let question = Question::Table {
            outcomes,
            genus: self.genus,
            canonical: self.canonical,
            cells: Cells::default(),
        };
        let answer = session.ask(&self.game, question)?;
        let Answer::Table(_, table) = &answer else {
            unreachable!("a table was asked for");
        };
        if session.json {
            let is_shown = |cell: Cell| !self.losing || cell.outcome() == Some(Outcome::P);
            session.print_json(&table.only(&is_shown))?;
        } else {
            let view = TableView {
                format: match self.format {
                    Format::Csv => TableFormat::Csv,
                    Format::Markdown => TableFormat::Markdown,
                    Format::Bfile => TableFormat::Bfile,
                    Format::Text | Format::Json => TableFormat::Text,
                },
                wrap: self.wrap.map(|wrap| wrap as usize),
                losing: self.losing,
                binary: self.binary,
                outcomes,
            };
            write_table(table, view, session.style, session.out())?;
        }
        ending(&answer)
    }
}
