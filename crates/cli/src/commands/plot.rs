//! `plot`.

use std::path::PathBuf;

use grundy::{Error, Game, Grace, Table, TableOptions};
use grundy_base::msg;
use grundy_render::draw::Screen;

use crate::args::GameArgs;
use crate::session::{Result, Session, save};

/// How many cells a picture has where no range is given, for one axis and for more.
const PICTURE_CELLS: [u64; 2] = [500, 64 * 64];
/// The same for a heat map in the terminal. A scatter plot there is as long as the terminal is wide.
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

impl Plot {
    fn format(&self) -> Result<Format> {
        let (None, Some(path)) = (self.format, &self.output) else {
            return Ok(self.format.unwrap_or(Format::Text));
        };
        let named = path
            .extension()
            .and_then(|extension| clap::ValueEnum::from_str(extension.to_str()?, true).ok());
        let unknown = || {
            Error::input(msg!(
                "the name {name} does not tell the format",
                name = path.display()
            ))
        };
        Ok(
            named
                .ok_or_else(|| unknown().help(msg!("end it in .svg or .png, or give --format")))?,
        )
    }

    fn table(&self, game: &Game, format: Format, session: &Session) -> Result<Table> {
        let cells = match (format, game.axes().len() > 1) {
            (Format::Text, false) => session.style.width.saturating_sub(10).clamp(20, 200) as u64,
            (Format::Text, true) => TERMINAL_CELLS,
            (_, several) => PICTURE_CELLS[usize::from(several)],
        };
        let options = TableOptions {
            outcomes: self.outcomes,
            cells: Some(cells),
            ..TableOptions::default()
        };
        Ok(game.table(&options, &session.budget)?)
    }

    pub fn run(&self, session: &mut Session) -> Result {
        let format = self.format()?;
        if format == Format::Png
            && self.output.is_none()
            && (session.json || std::io::IsTerminal::is_terminal(&std::io::stdout()))
        {
            return Err(Error::input(msg!("a PNG cannot be shown here"))
                .help(msg!("write `{form}`", form = "-o plot.png"))
                .into());
        }
        let game = session.example_game(&self.game)?;
        let mut table = self.table(&game, format, session)?;
        table.printing = Grace::new(&session.budget);
        session.engine(&table.engine);
        let plot = grundy_render::draw::Plot::new(&grundy_render::draw::title(&game), &table)?;
        let plot = if self.outcomes {
            plot.outcomes_only()
        } else {
            plot
        };
        let (style, on_screen) = (session.style, self.output.is_none() && !session.json);
        let screen = Screen {
            columns: style.width,
            colour: style.colour && on_screen,
            locale: style.locale,
        };
        let picture = match format {
            Format::Text => plot.terminal(&screen).into_bytes(),
            Format::Svg => plot.svg(style.locale).into_bytes(),
            Format::Png => plot.png(),
        };
        match &self.output {
            Some(path) => save(path, &picture)?,
            None if on_screen => session.out().write_all(&picture)?,
            None => {}
        }
        let mut object = serde_json::json!({ "file": null, "picture": null, "count": plot.count(), "complete": plot.limit().is_none() });
        match &self.output {
            Some(path) => object["file"] = path.to_string_lossy().into(),
            None => object["picture"] = String::from_utf8_lossy(&picture).into(),
        }
        session.conclude(&object, |_| String::new(), plot.limit())
    }
}
