//! A workbench for impartial games: from a game's rules to its table, its pattern, a proof and a program.
//!
//! ```
//! use grundy::{Budget, Game, Setup, Status};
//!
//! let budget = Budget::default();
//! let game = Game::from_text("state n  move n - q for q in [1] + prime_powers(n)", &Setup::default(), &budget)?;
//!
//! let losing = game.analyze(&budget)?.p.expect("there is a pattern");
//! assert_eq!((losing.formula.as_str(), losing.status), ("n % 6 == 0", Status::Proved));
//! assert_eq!(game.solve(&game.positions(&["20"], &budget)?, 1, &budget)?.value, Some(2.into()));
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! Work runs under a [`Budget`]. Where a limit stops it after something was established, the report has that much and
//! a `stopped` error. For a game that the rule language does not suit, see [`search`].

mod analysis;
mod catalogue;
mod check;
mod count;
mod files;
mod game;
mod given;
mod grace;
mod graph;
mod misere;
mod nimlike;
mod params;
mod period;
mod position;
mod program;
mod settings;
mod solve;
mod sums;
pub mod sweep;
mod table;

pub use analysis::{Analysis, Finding, Patterns, find_in};
pub use catalogue::{Entry, catalogue};
pub use check::{Check, Terminal};
pub use count::{Count, Summary};
pub use files::{check_output, is_same_file};
pub use game::{Game, Setup};
pub use grace::Grace;
pub use graph::{Edge, Graph, GraphOptions, Node};
pub use grundy_base::{
    Basis, Budget, Cancel, Error, ErrorKind, Locale, Message, Outcome, Progress, Result, Source,
    Span, Status,
};
pub use grundy_games::heaps::Statistics;
pub use grundy_games::misere::Quotient;
pub use grundy_infer::find::{Clues, Data, Layout};
pub use grundy_infer::prove::{
    About, Certificate, Counterexample, MOST_BYTES as CERTIFICATE_BYTES, PeriodCheck,
    Report as Proof, Strategy, Verdict, verify,
};
pub use grundy_lang::{Builtin, Int, Value};
pub use grundy_read::Header;
pub use grundy_solve::{Axis, AxisValues, Cell, Engine};
pub use params::ParamInfo;
pub use period::Period;
pub use position::{Move, Position};
pub use program::{Formulas, Program};
pub use solve::{Solution, WinningMove};
pub use sums::summands;
pub use table::{Column, Table, TableOptions};

/// How an emitted program reads and writes.
pub mod emit {
    pub use grundy_emit::{Input, Language, Options, Print};
}

/// Nimber search for a game that is written in Rust.
pub mod search {
    pub use grundy_games::search::{Game, Move, Options, Solver, WinningMoves};
}
