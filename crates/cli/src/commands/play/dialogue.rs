//! What is shown at each turn, and what the typed lines mean.

use std::io::{self, BufRead, IsTerminal, Read};

use grundy::Error;
use grundy_base::msg;
use grundy_render::text::printable;

use super::{Contest, Player, Step, written};
use crate::session::Result;

/// How many moves are listed at each turn, and by `moves`.
const LISTED: [usize; 2] = [20, 2000];
const LONGEST_LINE: u64 = 1 << 20;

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

impl Contest<'_, '_> {
    pub(super) fn play(&mut self) -> Result<()> {
        loop {
            self.show_position()?;
            let steps = match self.winner()? {
                Some(winner) => self.announce(winner).map(|()| Vec::new())?,
                None if self.player == Player::Computer => {
                    self.reply()?;
                    continue;
                }
                None => self.steps(&self.sum)?,
            };
            self.list(&steps, LISTED[0])?;
            loop {
                let Some(line) = self.read()? else {
                    return Ok(());
                };
                match self.obey(&line, &steps)? {
                    Next::Ask => {}
                    Next::Show => break,
                    Next::Quit => return Ok(()),
                }
            }
        }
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
        Ok((!bytes.is_empty()).then_some(line))
    }

    fn obey(&mut self, line: &str, steps: &[Step]) -> Result<Next> {
        let named = self.named(line, steps);
        if let [step] = named[..] {
            self.make(step.clone());
            return Ok(Next::Show);
        }
        let lowered = line.to_lowercase();
        let (word, rest) = lowered
            .split_once(' ')
            .map_or((&*lowered, ""), |(word, rest)| (word, rest.trim()));
        match (word, rest) {
            _ if !named.is_empty() => {
                self.say(&msg!("That fits several moves. Type the number of one."))?
            }
            ("", _) => {}
            ("q" | "quit" | "exit", "") => return Ok(Next::Quit),
            ("u" | "undo", "") => return self.undo(),
            ("s" | "swap", "") if !steps.is_empty() => return Ok(self.swap()),
            ("h" | "hint", "") if !steps.is_empty() => self.hint()?,
            ("m" | "moves", "") => self.list(steps, LISTED[1])?,
            ("w" | "why", "") => self.review()?,
            ("w" | "why", asked) if self.named(asked, steps).len() == 1 => {
                self.judge(&self.sum.clone(), self.named(asked, steps)[0])?;
            }
            ("?" | "help", _) => self.help()?,
            _ if steps.is_empty() => {
                self.say(&msg!("The game is over. Type undo to go back, or quit."))?
            }
            _ => self.say(&msg!(
                "That is no move here. Type a number from 1 to {count}, or help.",
                count = steps.len()
            ))?,
        }
        Ok(Next::Ask)
    }

    /// The moves that some words stand for: a number in the list, a label, or what is left of a part or of the sum.
    fn named<'m>(&self, words: &str, steps: &'m [Step]) -> Vec<&'m Step> {
        if let Ok(number) = words.parse::<usize>() {
            return steps.get(number.wrapping_sub(1)).into_iter().collect();
        }
        let typed = folded(words);
        let target = ["to", "->"]
            .into_iter()
            .find_map(|lead| typed.strip_prefix(lead))
            .unwrap_or(&typed);
        let matching = |test: &dyn Fn(&Step) -> bool| {
            steps
                .iter()
                .filter(|step| !typed.is_empty() && test(step))
                .collect::<Vec<_>>()
        };
        let ways: [&dyn Fn(&Step) -> bool; 4] = [
            &|step| {
                [step.label.english(), self.session.style.say(&step.label)]
                    .iter()
                    .any(|label| folded(label) == typed)
            },
            &|step| folded(&written(&step.after(&self.sum))) == target,
            &|step| folded(&format!("{}->{}", self.sum[step.part], written(&step.to))) == typed,
            &|step| folded(&written(&step.to)) == target,
        ];
        ways.into_iter()
            .map(matching)
            .find(|found| !found.is_empty())
            .unwrap_or_default()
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
        lines.iter().try_for_each(|(command, use_)| {
            self.write(&format!("  {command:8}{}\n", self.session.style.say(use_)))
        })
    }

    fn show_position(&mut self) -> Result<()> {
        let style = self.session.style;
        let mut text = format!(
            "\n{}\n",
            style.bold(
                &style.say_line(&msg!("Position: {position}", position = written(&self.sum)))
            )
        );
        for part in &self.sum {
            if let Some(picture) = self.game.picture(part)? {
                text.extend(
                    printable(&picture)
                        .lines()
                        .map(|line| format!("    {line}\n"))
                        .chain(["\n".into()]),
                );
            }
        }
        self.write(&text)
    }

    fn list(&mut self, steps: &[Step], most: usize) -> Result<()> {
        let line = |(number, step): (usize, &Step)| {
            format!(
                "{number:4}. {}\n",
                self.session.style.say_line(&step.describe(&self.sum))
            )
        };
        self.write(&(1..).zip(steps).take(most).map(line).collect::<String>())?;
        match steps.len().saturating_sub(most) {
            0 => Ok(()),
            count => self.say(&msg!(
                "There are {count} more. Type moves to list them, or `to POSITION` to make one.",
                count
            )),
        }
    }

    fn undo(&mut self) -> Result<Next> {
        let Some(last) = self
            .turns
            .iter()
            .rposition(|turn| turn.player == Player::Human)
        else {
            return self
                .say(&msg!("You have made no move yet."))
                .map(|()| Next::Ask);
        };
        (self.sum, self.player) = (self.turns[last].from.clone(), Player::Human);
        self.turns.truncate(last);
        Ok(Next::Show)
    }

    /// Earlier moves stay with whoever made them, so `undo` and `why` go on meaning the person's own.
    fn swap(&mut self) -> Next {
        self.player = Player::Computer;
        Next::Show
    }
}
