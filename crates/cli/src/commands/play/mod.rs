//! `play`: a game against the solver, a line at a time.

mod coach;
mod dialogue;
mod opponent;

use std::io;

use grundy::{Basis, Budget, Game, Message, Outcome, Position, Solution};
use grundy_base::msg;
use serde::Serialize;

use crate::args::GameArgs;
use crate::session::{Exit, Result, Session};

#[derive(clap::Args)]
pub struct Play {
    #[command(flatten)]
    game: GameArgs,
    /// Move first, which is the default
    #[arg(long)]
    first: bool,
    /// Let the computer move first
    #[arg(long, conflicts_with = "first")]
    second: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Player {
    Human,
    Computer,
}

impl Player {
    fn other(self) -> Self {
        if self == Self::Human {
            Self::Computer
        } else {
            Self::Human
        }
    }
}

/// A move in one part of a sum.
#[derive(Clone, Serialize)]
struct Step {
    part: usize,
    to: Vec<Position>,
    label: Message,
}

#[derive(Clone, Serialize)]
struct Turn {
    player: Player,
    /// The whole sum before the move.
    from: Vec<Position>,
    #[serde(flatten)]
    step: Step,
}

fn written(sum: &[Position]) -> String {
    let parts: Vec<_> = sum.iter().map(Position::to_string).collect();
    if parts.is_empty() {
        "\u{2205}".into()
    } else {
        parts.join(" + ")
    }
}

impl Step {
    fn after(&self, sum: &[Position]) -> Vec<Position> {
        [&sum[..self.part], &self.to, &sum[self.part + 1..]].concat()
    }

    fn describe(&self, sum: &[Position]) -> Message {
        let (from, to, label) = (&sum[self.part], written(&self.to), self.label.clone());
        let change = match label.english().is_empty() {
            true => Message::verbatim(format!("{from} -> {to}")),
            false => msg!("{label} ({from} -> {to})", label, from, to),
        };
        if sum.len() > 1 {
            msg!("in part {number}, {change}", number = self.part + 1, change)
        } else {
            change
        }
    }
}

impl Play {
    pub fn run(&self, session: &mut Session) -> Result {
        let (game, words) = session.game_and_words(&self.game)?;
        session.note_example(&game);
        let sum = if words.is_empty() {
            game.example(&session.budget)?
        } else {
            session.sum(&game, &words)?
        };
        let player = if self.second {
            Player::Computer
        } else {
            Player::Human
        };
        let mut contest = Contest {
            game: &game,
            session,
            sum,
            player,
            turns: Vec::new(),
        };
        // A game that cannot be solved should fail before anyone has moved.
        if contest.solve(&contest.sum, 0)?.basis == Basis::Conjectured {
            contest
                .session
                .note(&msg!("This rests on a formula that is only conjectured."));
        }
        contest.say(&msg!(
            "Type a move's number, or: hint, why, undo, swap, moves, help, quit."
        ))?;
        contest.play()?;
        if contest.session.json {
            let record = serde_json::json!({ "winner": contest.winner()?, "position": contest.sum, "moves": contest.turns });
            contest.session.report(&record, |_| String::new())?;
        }
        Ok(Exit::Done)
    }
}

struct Contest<'a, 's> {
    game: &'a Game,
    session: &'a mut Session<'s>,
    sum: Vec<Position>,
    /// Who is to move.
    player: Player,
    turns: Vec<Turn>,
}

impl Contest<'_, '_> {
    /// `--time` limits each question to the solver, not the person's thinking.
    fn budget(&self) -> Budget {
        self.session.budget.renewed()
    }

    fn solve(&self, sum: &[Position], max_moves: usize) -> Result<Solution> {
        Ok(self.game.solve(sum, max_moves, &self.budget())?)
    }

    /// With `--json` the dialogue goes to standard error.
    fn write(&mut self, text: &str) -> Result<()> {
        if self.session.json {
            Ok(io::Write::write_all(&mut io::stderr(), text.as_bytes())?)
        } else {
            self.session.print(text)
        }
    }

    fn say(&mut self, message: &Message) -> Result<()> {
        self.write(&(self.session.style.say_line(message) + "\n"))
    }

    fn steps(&self, sum: &[Position]) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for (part, position) in sum.iter().enumerate() {
            let moves = self.game.moves(position, &self.budget())?;
            steps.extend(moves.into_iter().map(|option| Step {
                part,
                to: option.to,
                label: option.label,
            }));
        }
        Ok(steps)
    }

    fn winner(&self) -> Result<Option<Player>> {
        let verdict = if let [only] = &self.sum[..] {
            self.game.verdict(only, &self.budget())?
        } else {
            None
        };
        let ended = match verdict {
            None if self.steps(&self.sum)?.is_empty() => {
                Some(Outcome::losing_if(!self.game.is_misere()))
            }
            verdict => verdict,
        };
        Ok(ended.map(|outcome| {
            if outcome == Outcome::N {
                self.player
            } else {
                self.player.other()
            }
        }))
    }

    fn make(&mut self, step: Step) {
        let after = step.after(&self.sum);
        self.turns.push(Turn {
            player: self.player,
            from: std::mem::replace(&mut self.sum, after),
            step,
        });
        self.player = self.player.other();
    }
}
