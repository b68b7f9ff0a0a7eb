//! `plot`: a table as a picture.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use grundy::Error;
use grundy::api::{Answer, Cells, Conclusion, Question};
use grundy_base::msg;
use grundy_render::draw::{self, Screen};
use serde::Serialize;

use crate::args::GameArgs;
use crate::files::{format_of, save, unknown_format};
use crate::session::{Result, Session};

/// How many cells a heat map has in the terminal, where no range is given.
const TERMINAL_CELLS: u64 = 24 * 24;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    #[value(alias = "txt")]
    Text,
    Svg,
    Png,
}

#[derive(clap::Args)]
pub struct Plot {
    #[command(flatten)]
    game: GameArgs,
    /// Write to this file, whose name ends in .svg or .png
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format; by default that of the output file's name, else text
    #[arg(long)]
    format: Option<Format>,
    /// Show only who wins, which may be much faster
    #[arg(long, alias = "losing")]
    outcomes: bool,
}

/// The JSON of a plot: the name of its file, or else the picture itself.
#[derive(Serialize)]
struct Plotted {
    file: Option<String>,
    picture: Option<String>,
    count: u64,
    complete: bool,
}

impl Plot {
    fn format(&self, json: bool) -> grundy::Result<Format> {
        match (self.format, &self.output) {
            (Some(Format::Png), None) if json || io::stdout().is_terminal() => {
                Err(Error::input(msg!("a PNG cannot be shown here"))
                    .help(msg!("write `{form}`", form = "-o plot.png")))
            }
            (Some(format), _) => Ok(format),
            (None, None) => Ok(Format::Text),
            (None, Some(path)) => format_of(path).ok_or_else(|| {
                unknown_format(path).help(msg!("end it in .svg or .png, or give --format"))
            }),
        }
    }

    pub fn run(&self, session: &mut Session) -> Result {
        let format = self.format(session.json)?;
        let style = session.style;
        let cells = match format {
            // A scatter plot is as long as the terminal is wide.
            Format::Text => Cells {
                sequence: Some(style.width.saturating_sub(10).clamp(20, 200) as u64),
                grid: Some(TERMINAL_CELLS),
            },
            Format::Svg | Format::Png => Cells::PICTURE,
        };
        let question = Question::Table {
            outcomes: self.outcomes,
            genus: false,
            canonical: false,
            cells,
        };
        let Answer::Table(game, table) = session.ask(&self.game, question)? else {
            unreachable!("a table was asked for");
        };
        let mut plot = draw::Plot::new(&draw::title(&game), &table)?;
        if self.outcomes {
            plot = plot.outcomes_only();
        }
        let screen = Screen {
            columns: style.width,
            colour: style.colour && self.output.is_none() && !session.json,
            locale: style.locale,
        };
        let picture = match format {
            Format::Text => plot.terminal(&screen).into_bytes(),
            Format::Svg => plot.svg(style.locale).into_bytes(),
            Format::Png => plot.png(),
        };
        let mut plotted = Plotted {
            file: None,
            picture: None,
            count: plot.count(),
            complete: plot.limit().is_none(),
        };
        if let Some(path) = &self.output {
            save(path, &picture)?;
            plotted.file = Some(path.to_string_lossy().into());
        } else if session.json {
            plotted.picture = Some(String::from_utf8_lossy(&picture).into());
        } else {
            session.out().write_all(&picture)?;
        }
        session.note_in_json(plot.limit());
        session.report(&plotted, |_| String::new())?;
        match plot.limit() {
            Some(limit) => Err(limit.clone().into()),
            None => Ok(Conclusion::Answered),
        }
    }
}
