//! `play`: a game against the solver, a line at a time.

use std::io::{self, BufRead, IsTerminal, Read};

use grundy::{Basis, Budget, Error, Game, Message, Outcome, Position, Solution};
use grundy_base::msg;
use grundy_show::printable;
use serde::Serialize;

use crate::args::GameArgs;
use crate::session::{Exit, Result, Session};

/// How many moves are listed at each turn, and by `moves`.
const LISTED: [usize; 2] = [20, 2000];
/// How many moves the computer compares when all of them lose.
const COMPARED: usize = 12;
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

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Player {
    Human,
    Computer,
}

impl Player {
    fn other(self) -> Self {
        if self == Self::Human { Self::Computer } else { Self::Human }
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
    if parts.is_empty() { "\u{2205}".into() } else { parts.join(" + ") }
}

/// Text as it is compared with what was typed.
fn folded(text: &str) -> String {
    text.to_lowercase().replace('\u{ff0c}', ",").replace([' ', '(', ')', '"'], "")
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
        if sum.len() > 1 { msg!("in part {number}, {change}", number = self.part + 1, change) } else { change }
    }
}

impl Play {
    pub fn run(&self, session: &mut Session) -> Result {
        let (game, words) = session.game_and_words(&self.game)?;
        let sum =
            if words.is_empty() { game.example(&session.budget)? } else { game.positions(&words, &session.budget)? };
        let player = if self.second { Player::Computer } else { Player::Human };
        let mut contest = Contest { game: &game, session, sum, player, turns: Vec::new() };
        // A game that cannot be solved should fail before anyone has moved.
        contest.solve(&contest.sum, 0)?;
        contest.say(&msg!("Type a move's number, or: hint, why, undo, swap, moves, help, quit."))?;
        contest.play()?;
        if contest.session.json {
            let record =
                serde_json::json!({ "winner": contest.winner()?, "position": contest.sum, "moves": contest.turns });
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

/// What follows a line of input.
enum Next {
    Ask,
    Show,
    Quit,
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
        self.write(&(self.session.style.say(message) + "\n"))
    }

    fn steps(&self, sum: &[Position]) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for (part, position) in sum.iter().enumerate() {
            let moves = self.game.moves(position, &self.budget())?;
            steps.extend(moves.into_iter().map(|option| Step { part, to: option.to, label: option.label }));
        }
        Ok(steps)
    }

    fn winner(&self) -> Result<Option<Player>> {
        let verdict = if let [only] = &self.sum[..] { self.game.verdict(only, &self.budget())? } else { None };
        let ended = match verdict {
            None if self.steps(&self.sum)?.is_empty() => Some(Outcome::losing_if(!self.game.is_misere())),
            verdict => verdict,
        };
        Ok(ended.map(|outcome| if outcome == Outcome::N { self.player } else { self.player.other() }))
    }

    fn make(&mut self, step: Step) {
        let after = step.after(&self.sum);
        self.turns.push(Turn { player: self.player, from: std::mem::replace(&mut self.sum, after), step });
        self.player = self.player.other();
    }

    fn play(&mut self) -> Result<()> {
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
                let Some(line) = self.read()? else { return Ok(()) };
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
        let read = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes);
        read.map_err(|cause| Error::input(msg!("cannot read {name}: {cause}", name = "stdin", cause)))?;
        let line = String::from_utf8_lossy(&bytes).trim().trim_start_matches('\u{feff}').to_owned();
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
        let (word, rest) = lowered.split_once(' ').map_or((&*lowered, ""), |(word, rest)| (word, rest.trim()));
        match (word, rest) {
            _ if !named.is_empty() => self.say(&msg!("That fits several moves. Type the number of one."))?,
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
            _ if steps.is_empty() => self.say(&msg!("The game is over. Type undo to go back, or quit."))?,
            _ => {
                self.say(&msg!("That is no move here. Type a number from 1 to {count}, or help.", count = steps.len()))?
            }
        }
        Ok(Next::Ask)
    }

    /// The moves that some words stand for: a number in the list, a label, or what is left of a part or of the sum.
    fn named<'m>(&self, words: &str, steps: &'m [Step]) -> Vec<&'m Step> {
        if let Ok(number) = words.parse::<usize>() {
            return steps.get(number.wrapping_sub(1)).into_iter().collect();
        }
        let typed = folded(words);
        let target = ["to", "->"].into_iter().find_map(|lead| typed.strip_prefix(lead)).unwrap_or(&typed);
        let matching = |test: &dyn Fn(&Step) -> bool| {
            steps.iter().filter(|step| !typed.is_empty() && test(step)).collect::<Vec<_>>()
        };
        let ways: [&dyn Fn(&Step) -> bool; 4] = [
            &|step| {
                [step.label.english(), self.session.style.say(&step.label)].iter().any(|label| folded(label) == typed)
            },
            &|step| folded(&written(&step.after(&self.sum))) == target,
            &|step| folded(&format!("{}->{}", self.sum[step.part], written(&step.to))) == typed,
            &|step| folded(&written(&step.to)) == target,
        ];
        ways.into_iter().map(matching).find(|found| !found.is_empty()).unwrap_or_default()
    }

    fn help(&mut self) -> Result<()> {
        let lines = [
            ("3", msg!("make move 3 of the list; a move's label works too")),
            ("to 2,5", msg!("move to this position")),
            ("hint", msg!("show a best move")),
            ("why", msg!("explain your last mistake, or else your last move")),
            ("why 3", msg!("explain move 3 without making it")),
            ("undo", msg!("take back your last move")),
            ("swap", msg!("change sides, so that the computer moves now")),
            ("moves", msg!("list all moves")),
            ("quit", msg!("stop playing")),
        ];
        lines
            .iter()
            .try_for_each(|(command, use_)| self.write(&format!("  {command:8}{}\n", self.session.style.say(use_))))
    }

    fn show_position(&mut self) -> Result<()> {
        let style = self.session.style;
        let mut text =
            format!("\n{}\n", style.bold(&style.say(&msg!("Position: {position}", position = written(&self.sum)))));
        for part in &self.sum {
            if let Some(picture) = self.game.picture(part)? {
                text.extend(printable(&picture).lines().map(|line| format!("    {line}\n")).chain(["\n".into()]));
            }
        }
        self.write(&text)
    }

    fn list(&mut self, steps: &[Step], most: usize) -> Result<()> {
        let line = |(number, step): (usize, &Step)| {
            format!("{number:4}. {}\n", self.session.style.say(&step.describe(&self.sum)))
        };
        self.write(&(1..).zip(steps).take(most).map(line).collect::<String>())?;
        match steps.len().saturating_sub(most) {
            0 => Ok(()),
            count => {
                self.say(&msg!("There are {count} more. Type moves to list them, or `to POSITION` to make one.", count))
            }
        }
    }

    /// A best move, if the solver names or finds one: one that wins, or else one that keeps a draw.
    fn best(&self, sum: &[Position], solution: &Solution) -> Result<Option<Step>> {
        if let Some(won) = solution.winning_moves.first() {
            return Ok(Some(Step { part: won.part, to: won.to.clone(), label: won.label.clone() }));
        }
        let aim = match solution.outcome {
            Outcome::P => return Ok(None),
            Outcome::N => Outcome::P,
            Outcome::D => Outcome::D,
        };
        for step in self.steps(sum)? {
            if self.solve(&step.after(sum), 0)?.outcome == aim {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    /// Of some losing moves, the one that leaves the most choice, and so the most room for a mistake.
    fn stubborn(&self) -> Result<Option<Step>> {
        let steps = self.steps(&self.sum)?;
        let spread = steps.iter().step_by(steps.len().div_ceil(COMPARED).max(1)).chain(steps.last());
        let choice = |step: &&Step| self.steps(&step.after(&self.sum)).map_or(0, |replies| replies.len());
        Ok(spread.max_by_key(choice).cloned())
    }

    fn reply(&mut self) -> Result<()> {
        let step = match self.best(&self.sum, &self.solve(&self.sum, 1)?)? {
            Some(step) => step,
            None => self.stubborn()?.expect("a game that is not over has a move"),
        };
        self.say(&msg!("I play: {step}", step = step.describe(&self.sum)))?;
        self.make(step);
        Ok(())
    }

    fn undo(&mut self) -> Result<Next> {
        let Some(last) = self.turns.iter().rposition(|turn| turn.player == Player::Human) else {
            return self.say(&msg!("You have made no move yet.")).map(|()| Next::Ask);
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

    fn announce(&mut self, winner: Player) -> Result<()> {
        let (tint, result) = match winner {
            Player::Human => (Outcome::N, msg!("You win!")),
            Player::Computer => (Outcome::P, msg!("I win.")),
        };
        let style = self.session.style;
        self.write(&(style.tinted(tint, &style.say(&result)) + "\n"))?;
        if winner == Player::Computer && self.turns.iter().any(|turn| turn.player == Player::Human) {
            match self.last_mistake()? {
                Some(turn) => self.recall(&turn)?,
                None => self.say(&msg!("You made no mistake: every position that you moved from was lost."))?,
            }
        }
        self.say(&msg!("The game is over. Type undo to go back, or quit."))
    }

    /// The value of a sum, and how it comes from those of its parts.
    fn explain_value(&mut self, sum: &[Position], solution: &Solution) -> Result<()> {
        if solution.basis == Basis::Conjectured {
            self.say(&msg!("This rests on a formula that is only conjectured."))?;
        }
        let Some(value) = solution.value.as_ref().filter(|_| !self.game.is_misere()) else { return Ok(()) };
        let of_part = |part: &Position| Some(self.solve(std::slice::from_ref(part), 0).ok()?.value?.to_string());
        let parts = if sum.len() > 1 { sum.iter().map(of_part).collect::<Option<Vec<_>>>() } else { None };
        let value = parts.map_or(value.to_string(), |parts| format!("{} = {value}", parts.join(" xor ")));
        self.say(&msg!("The value of {position} is {value}.", position = written(sum), value))
    }

    fn hint(&mut self) -> Result<()> {
        let (sum, solution) = (self.sum.clone(), self.solve(&self.sum, 1)?);
        self.say(&match self.best(&sum, &solution)?.map(|step| step.describe(&sum)) {
            Some(step) if solution.outcome == Outcome::N => msg!("You can win: {step}", step),
            Some(step) => msg!("You cannot force a win, but this keeps the draw: {step}", step),
            None => msg!("This is a P-position: every move leaves me a win. Type swap to change sides."),
        })?;
        self.explain_value(&sum, &solution)
    }

    /// The person's latest move that gave up a win or a draw.
    fn last_mistake(&self) -> Result<Option<Turn>> {
        for turn in self.turns.iter().rev().filter(|turn| turn.player == Player::Human) {
            let outcomes = (self.solve(&turn.from, 0)?.outcome, self.solve(&turn.step.after(&turn.from), 0)?.outcome);
            if matches!(outcomes, (Outcome::N, Outcome::N | Outcome::D) | (Outcome::D, Outcome::N)) {
                return Ok(Some(turn.clone()));
            }
        }
        Ok(None)
    }

    fn review(&mut self) -> Result<()> {
        let last = self.turns.iter().rfind(|turn| turn.player == Player::Human).cloned();
        match self.last_mistake()?.or(last) {
            Some(turn) => self.recall(&turn),
            None => self.say(&msg!("You have made no move yet.")),
        }
    }

    fn recall(&mut self, turn: &Turn) -> Result<()> {
        self.say(&msg!(
            "At {position} you played: {step}",
            position = written(&turn.from),
            step = turn.step.describe(&turn.from)
        ))?;
        self.judge(&turn.from, &turn.step)
    }

    /// Says whether a move wins; if not, how it is answered and what is better.
    fn judge(&mut self, from: &[Position], step: &Step) -> Result<()> {
        let after = step.after(from);
        let (before, left, position) = (self.solve(from, 1)?, self.solve(&after, 1)?, written(&after));
        self.say(&match left.outcome {
            Outcome::P => msg!("That move wins: it leaves me {position}, a P-position.", position),
            Outcome::N => msg!("That move loses: it leaves me {position}, an N-position.", position),
            Outcome::D => msg!("That move draws: from {position} neither side can force a win.", position),
        })?;
        self.explain_value(&after, &left)?;
        let stops = matches!(&after[..], [only] if self.game.verdict(only, &self.budget())?.is_some());
        if left.outcome == Outcome::N
            && !stops
            && let Some(answer) = self.best(&after, &left)?
        {
            self.say(&msg!("My answer leaves you a P-position: {step}", step = answer.describe(&after)))?;
        }
        if left.outcome == Outcome::P || (left.outcome, before.outcome) == (Outcome::D, Outcome::D) {
            return Ok(());
        }
        self.say(&match self.best(from, &before)?.map(|better| better.describe(from)) {
            Some(step) if before.outcome == Outcome::N => msg!("This move wins instead: {step}", step),
            Some(step) => msg!("This move draws instead: {step}", step),
            None => msg!("No move does better, since {position} is a P-position.", position = written(from)),
        })
    }
}
