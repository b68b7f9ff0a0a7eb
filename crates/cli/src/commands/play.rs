//! `play`: what is shown at each turn of a match, and what the typed lines mean.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use grundy::api::{Answer, Conclusion, Question};
use grundy::play::{Match, Player, Step, written};
use grundy::{Error, Message, Outcome};
use grundy_base::msg;
use grundy_render::text::printable;

use crate::args::GameArgs;
use crate::session::{Result, Session};

/// How many moves are listed at each turn, and by `moves`.
const FEW_MOVES: usize = 20;
const ALL_MOVES: usize = 2000;
const LONGEST_LINE: u64 = 1 << 20;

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

impl Play {
    pub fn run(&self, session: &mut Session) -> Result {
        let first = if self.second {
            Player::Computer
        } else {
            Player::Human
        };
        let Answer::Match(mut game) = session.ask(&self.game, Question::Play { first })? else {
            unreachable!("a match was asked for");
        };
        let mut dialogue = Dialogue {
            game: &mut game,
            session,
        };
        dialogue.run()?;
        if session.json {
            session.print_json(&game)?;
        }
        Ok(Conclusion::Answered)
    }
}

struct Dialogue<'a, 's> {
    game: &'a mut Match,
    session: &'a mut Session<'s>,
}

/// What follows a line of input.
enum Next {
    Ask,
    Show,
    Quit,
}

/// Text as it is compared with what was typed.
fn folded(text: &str) -> String {
    text.to_lowercase()
        .replace('\u{ff0c}', ",")
        .replace([' ', '(', ')', '"'], "")
}

fn game_over() -> Message {
    msg!("The game is over. Type undo to go back, or quit.")
}

fn no_move_yet() -> Message {
    msg!("You have made no move yet.")
}

impl Dialogue<'_, '_> {
    fn run(&mut self) -> Result<()> {
        self.say(&msg!(
            "Type a move's number, or: hint, why, undo, swap, moves, help, quit."
        ))?;
        loop {
            self.show_position()?;
            if let Some(winner) = self.game.winner() {
                self.announce(winner)?;
            } else if self.game.to_move() == Player::Computer {
                let from = self.game.position().to_vec();
                let step = self.game.reply()?.expect("the game is not over");
                self.say(&msg!("I play: {step}", step = step.describe(&from)))?;
                continue;
            }
            self.list_moves(FEW_MOVES)?;
            loop {
                let Some(line) = self.read()? else {
                    return Ok(());
                };
                match self.obey(&line)? {
                    Next::Ask => {}
                    Next::Show => break,
                    Next::Quit => return Ok(()),
                }
            }
        }
    }

    /// With `--json` the dialogue goes to standard error.
    fn write(&mut self, text: &str) -> Result<()> {
        if self.session.json {
            Ok(io::stderr().write_all(text.as_bytes())?)
        } else {
            self.session.print(text)
        }
    }

    fn say(&mut self, message: &Message) -> Result<()> {
        self.write(&(self.session.style.say_line(message) + "\n"))
    }

    fn say_all(&mut self, messages: &[Message]) -> Result<()> {
        messages.iter().try_for_each(|message| self.say(message))
    }

    /// The next line, or `None` at the end of the input. A script's lines are echoed, so that the output reads as a dialogue.
    fn read(&mut self) -> Result<Option<String>> {
        self.write("> ")?;
        let mut bytes = Vec::new();
        let read = io::stdin()
            .lock()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut bytes);
        read.map_err(|cause| {
            Error::input(msg!("cannot read {name}: {cause}", name = "stdin", cause))
        })?;
        let line = String::from_utf8_lossy(&bytes)
            .trim()
            .trim_start_matches('\u{feff}')
            .to_owned();
        if bytes.is_empty() || !io::stdin().is_terminal() {
            self.write(&(printable(&line) + "\n"))?;
        }
        if bytes.is_empty() {
            return Ok(None);
        }
        Ok(Some(line))
    }

    fn obey(&mut self, line: &str) -> Result<Next> {
        match self.moves_named(line)[..] {
            [] => self.command(&line.to_lowercase()),
            [index] => {
                self.game.make(index)?;
                Ok(Next::Show)
            }
            _ => {
                self.say(&msg!("That fits several moves. Type the number of one."))?;
                Ok(Next::Ask)
            }
        }
    }

    fn command(&mut self, line: &str) -> Result<Next> {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        let is_over = self.game.winner().is_some();
        match (word, rest.trim()) {
            ("", _) => {}
            ("q" | "quit" | "exit", "") => return Ok(Next::Quit),
            ("u" | "undo", "") => {
                if self.game.undo()? {
                    return Ok(Next::Show);
                }
                self.say(&no_move_yet())?;
            }
            ("s" | "swap", "") if !is_over => {
                self.game.swap();
                return Ok(Next::Show);
            }
            ("h" | "hint", "") if !is_over => self.say_all(&self.game.hint()?)?,
            ("m" | "moves", "") => self.list_moves(ALL_MOVES)?,
            ("w" | "why", "") => match &self.game.review()?[..] {
                [] => self.say(&no_move_yet())?,
                lines => self.say_all(lines)?,
            },
            ("w" | "why", asked) if self.moves_named(asked).len() == 1 => {
                self.say_all(&self.game.judge(self.moves_named(asked)[0])?)?;
            }
            ("?" | "help", _) => self.help()?,
            _ if is_over => self.say(&game_over())?,
            _ => self.say(&msg!(
                "That is no move here. Type a number from 1 to {count}, or help.",
                count = self.game.steps().len()
            ))?,
        }
        Ok(Next::Ask)
    }

    /// The moves that some words stand for: a number in the list, a label, or what is left of a part or of the sum.
    fn moves_named(&self, words: &str) -> Vec<usize> {
        let sum = self.game.position();
        let steps = self.game.steps();
        let typed = folded(words);
        match words.parse::<usize>() {
            Ok(number) if (1..=steps.len()).contains(&number) => return vec![number - 1],
            Err(_) if !typed.is_empty() => {}
            _ => return Vec::new(),
        }
        let target = ["to", "->"]
            .into_iter()
            .find_map(|lead| typed.strip_prefix(lead))
            .unwrap_or(&typed);
        // The first reading that fits any move is the one that is meant.
        let readings: [&dyn Fn(&Step) -> bool; 4] = [
            &|step| {
                folded(&step.label.english()) == typed
                    || folded(&self.session.style.say(&step.label)) == typed
            },
            &|step| folded(&written(&step.after(sum))) == target,
            &|step| folded(&format!("{}->{}", sum[step.part], written(&step.to))) == typed,
            &|step| folded(&written(&step.to)) == target,
        ];
        for fits in readings {
            let found: Vec<_> = (0..steps.len()).filter(|&at| fits(&steps[at])).collect();
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    fn help(&mut self) -> Result<()> {
        let lines = [
            (
                "3",
                msg!("make move 3 of the list; a move's label works too"),
            ),
            ("to 2,5", msg!("move to this position")),
            ("hint", msg!("show a best move")),
            (
                "why",
                msg!("explain your last mistake, or else your last move"),
            ),
            ("why 3", msg!("explain move 3 without making it")),
            ("undo", msg!("take back your last move")),
            ("swap", msg!("change sides, so that the computer moves now")),
            ("moves", msg!("list all moves")),
            ("quit", msg!("stop playing")),
        ];
        for (command, meaning) in lines {
            let meaning = self.session.style.say(&meaning);
            self.write(&format!("  {command:8}{meaning}\n"))?;
        }
        Ok(())
    }

    fn show_position(&mut self) -> Result<()> {
        let style = self.session.style;
        let sum = self.game.position();
        let heading = msg!("Position: {position}", position = written(sum));
        let mut text = format!("\n{}\n", style.bold(&style.say_line(&heading)));
        for part in sum {
            if let Some(picture) = self.game.game().picture(part)? {
                for line in printable(&picture).lines() {
                    text += &format!("    {line}\n");
                }
                text.push('\n');
            }
        }
        self.write(&text)
    }

    fn list_moves(&mut self, most: usize) -> Result<()> {
        let mut text = String::new();
        for (number, step) in (1..=most).zip(self.game.steps()) {
            let step = step.describe(self.game.position());
            text += &format!("{number:4}. {}\n", self.session.style.say_line(&step));
        }
        self.write(&text)?;
        let count = self.game.steps().len().saturating_sub(most);
        if count > 0 {
            self.say(&msg!(
                "There are {count} more. Type moves to list them, or `to POSITION` to make one.",
                count
            ))?;
        }
        Ok(())
    }

    fn announce(&mut self, winner: Player) -> Result<()> {
        let (tint, result) = match winner {
            Player::Human => (Outcome::N, msg!("You win!")),
            Player::Computer => (Outcome::P, msg!("I win.")),
        };
        let style = self.session.style;
        self.write(&(style.tinted(tint, &style.say(&result)) + "\n"))?;
        self.say_all(&self.game.explain_loss()?)?;
        self.say(&game_over())
    }
}
