//! Play against the solver. An [`Opponent`] judges and chooses moves, and a [`Match`] keeps the record.

mod coach;
mod opponent;
mod rated;

use grundy_base::msg;
use serde::{Deserialize, Serialize};

pub(crate) use coach::rests_on_conjecture;
pub use opponent::{Opponent, Step, written};
pub use rated::{MOST_MOVES, RatedMove, RatedMoves};

use crate::{Error, Game, Outcome, Position, Result};

/// One side of a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    /// The user.
    #[default]
    Human,
    /// The solver.
    Computer,
}

impl Player {
    fn other(self) -> Self {
        match self {
            Self::Human => Self::Computer,
            Self::Computer => Self::Human,
        }
    }
}

/// A move that was made.
#[derive(Clone, Debug, Serialize)]
struct Turn {
    player: Player,
    /// The whole sum before the move.
    from: Vec<Position>,
    #[serde(flatten)]
    step: Step,
}

/// A game in progress. It serialises as its record.
#[derive(Serialize)]
pub struct Match {
    winner: Option<Player>,
    position: Vec<Position>,
    #[serde(rename = "moves")]
    turns: Vec<Turn>,
    #[serde(skip)]
    to_move: Player,
    /// The moves from the position, of which there are none once the game is over.
    #[serde(skip)]
    steps: Vec<Step>,
    #[serde(skip)]
    opponent: Opponent,
}

impl Match {
    /// Starts from a sum of positions.
    pub fn new(opponent: Opponent, sum: Vec<Position>, first: Player) -> Result<Self> {
        let mut new = Self {
            winner: None,
            position: Vec::new(),
            turns: Vec::new(),
            to_move: first,
            steps: Vec::new(),
            opponent,
        };
        new.go_to(sum, first)?;
        Ok(new)
    }

    /// On an error nothing changes.
    fn go_to(&mut self, sum: Vec<Position>, to_move: Player) -> Result<()> {
        let verdict = self.opponent.verdict(&sum)?;
        self.steps = match verdict {
            Some(_) => Vec::new(),
            None => self.opponent.steps(&sum)?,
        };
        let when_stuck = Outcome::losing_if(!self.game().is_misere());
        self.winner = if !self.steps.is_empty() {
            None
        } else if verdict.unwrap_or(when_stuck) == Outcome::N {
            Some(to_move)
        } else {
            Some(to_move.other())
        };
        self.position = sum;
        self.to_move = to_move;
        Ok(())
    }

    /// The game that is played.
    pub fn game(&self) -> &Game {
        &self.opponent.game
    }

    /// The present sum.
    pub fn position(&self) -> &[Position] {
        &self.position
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Player {
        self.to_move
    }

    /// Who has won, once the game is over.
    pub fn winner(&self) -> Option<Player> {
        self.winner
    }

    /// The moves that can be made now.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Makes one of the [`steps`](Self::steps) for the player to move.
    pub fn make(&mut self, index: usize) -> Result<()> {
        self.play(self.step(index)?.clone())
    }

    fn step(&self, index: usize) -> Result<&Step> {
        self.steps
            .get(index)
            .ok_or_else(|| Error::input(msg!("there is no such move")))
    }

    /// The solver's move for the player to move, which is then made. There is none if the game is over.
    pub fn reply(&mut self) -> Result<Option<Step>> {
        if self.winner.is_some() {
            return Ok(None);
        }
        let solution = self.opponent.solve(&self.position, 1)?;
        let choice = self.opponent.choose(&self.position, &solution)?;
        if let Some(step) = &choice {
            self.play(step.clone())?;
        }
        Ok(choice)
    }

    fn play(&mut self, step: Step) -> Result<()> {
        let turn = Turn {
            player: self.to_move,
            from: self.position.clone(),
            step,
        };
        self.go_to(turn.step.after(&turn.from), turn.player.other())?;
        self.turns.push(turn);
        Ok(())
    }

    /// Takes back the user's last move and the answer to it, and says whether there was one.
    pub fn undo(&mut self) -> Result<bool> {
        let is_own = |turn: &Turn| turn.player == Player::Human;
        let Some(last) = self.turns.iter().rposition(is_own) else {
            return Ok(false);
        };
        self.go_to(self.turns[last].from.clone(), Player::Human)?;
        self.turns.truncate(last);
        Ok(true)
    }

    /// Changes sides, unless the game is over. Earlier moves stay with whoever made them, so that
    /// [`undo`](Self::undo) and [`review`](Self::review) go on meaning the user's own.
    pub fn swap(&mut self) {
        if self.winner.is_none() {
            self.to_move = self.to_move.other();
        }
    }
}
