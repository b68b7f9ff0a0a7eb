//! Pictures and reports, with nothing else to install.
//!
//! ```
//! use grundy::{Budget, Game, GraphOptions, Locale, Setup, TableOptions};
//! use grundy_render::draw::{Plot, graph_svg, title};
//!
//! let budget = Budget::default();
//! let game = Game::from_text("wythoff", &Setup::default(), &budget)?;
//! let graph = game.graph(&game.positions(&["2,3"], &budget)?, &GraphOptions::default(), &budget)?;
//! assert!(graph_svg(&graph, Locale::En)?.starts_with("<svg"));
//!
//! let table = game.table(&TableOptions::default(), &budget)?;
//! assert!(Plot::new(&title(&game), &table)?.png().starts_with(b"\x89PNG"));
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! Names and labels from users stay text in every format.

mod colour;
mod graph;
mod math;
mod plot;
mod report;
mod text;

pub use graph::{MOST_NODES, graph_svg};
use grundy::{Game, Message, Outcome};
use grundy_base::msg;
pub use math::{latex, mathml};
pub use plot::{Plot, Screen};
pub use report::{Report, ReportOptions, table_html};

/// A heading for pictures of a game: its name without any folder, its params, and whether play is misère.
pub fn title(game: &Game) -> String {
    let name = game.name().rsplit(['/', '\\']).next().unwrap_or_default();
    let equations = game.equations();
    let mut details: Vec<_> = equations
        .iter()
        .map(|equation| text::shorten(equation, 28))
        .collect();
    if game.is_misere() {
        details.push("misere".into());
    }
    if details.is_empty() {
        name.into()
    } else {
        format!("{name} ({})", details.join(", "))
    }
}

/// What a legend says of an outcome.
fn meaning(outcome: Outcome) -> Message {
    match outcome {
        Outcome::P => msg!("P: the player to move loses"),
        Outcome::N => msg!("N: the player to move wins"),
        Outcome::D => msg!("D: a draw"),
    }
}
