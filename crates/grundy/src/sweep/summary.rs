//! A whole sweep on one screen.

use grundy_base::msg;
use serde::Serialize;

use super::row::Standing;
use crate::Message;

/// How much the brief summary shows: lines of groups or errors, the games of a group, and unsolved games.
const LINES: usize = 20;
const MEMBERS: usize = 8;
const UNSOLVED: usize = 200;

/// What a sweep has found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// How many games the family has.
    pub games: usize,
    /// How many are proved.
    pub proved: usize,
    /// How many have a conjecture.
    pub conjectured: usize,
    /// How many have no pattern.
    pub unknown: usize,
    /// How many could not be analysed.
    pub errors: usize,
    /// How many have not been run.
    pub pending: usize,
    /// How many rows came from the file.
    pub resumed: usize,
    /// How many groups there are, those of one game included.
    pub sequences: usize,
    /// The groups of two or more games whose sequences agree, largest first.
    pub groups: Vec<Group>,
    /// The games that were run and are not proved.
    pub unsolved: Vec<Unsolved>,
}

/// Games whose sequences agree.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// Their ids.
    pub games: Vec<String>,
    /// On how many values they agree, or `None` if they are proved to agree on all.
    pub compared: Option<usize>,
    /// Their preperiod, if they agree on all values.
    pub preperiod: Option<u64>,
    /// Their period, likewise.
    pub period: Option<u64>,
    /// Their saltus, likewise.
    pub saltus: Option<u64>,
}

/// A game that is not proved.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Unsolved {
    /// Its id.
    pub id: String,
    /// How far it was solved.
    pub status: Standing,
    /// Why it could not be analysed.
    pub error: Option<String>,
}

fn listed(ids: &[String], most: usize) -> String {
    let shown = ids[..ids.len().min(most)].join("; ");
    if ids.len() > most {
        shown + "; ..."
    } else {
        shown
    }
}

impl Group {
    fn line(&self, most: usize) -> Message {
        let count = self.games.len();
        let games = listed(&self.games, most);
        let [preperiod, period, saltus] =
            [self.preperiod, self.period, self.saltus].map(Option::unwrap_or_default);
        match self.compared {
            Some(compared) => msg!(
                "{count} agree on the first {compared} values: {games}",
                count,
                compared,
                games
            ),
            None if saltus > 0 => msg!(
                "{count} are equal, with period {period} and saltus {saltus} from heap {preperiod}: {games}",
                count,
                period,
                saltus,
                preperiod,
                games
            ),
            None => {
                msg!(
                    "{count} are equal, with period {period} from heap {preperiod}: {games}",
                    count,
                    period,
                    preperiod,
                    games
                )
            }
        }
    }
}

impl Summary {
    /// The summary as lines. Unless it is to be `whole`, long lists are cut.
    pub fn lines(&self, whole: bool) -> Vec<Message> {
        let most = |brief: usize| if whole { usize::MAX } else { brief };
        let Self {
            games,
            proved,
            conjectured,
            unknown,
            errors,
            pending,
            resumed,
            sequences,
            ..
        } = *self;
        let mut lines = vec![msg!(
            "Games: {games}. Proved: {proved}. Conjectured: {conjectured}. Unknown: {unknown}. Errors: {errors}.",
            games,
            proved,
            conjectured,
            unknown,
            errors
        )];
        if resumed > 0 {
            lines.push(msg!("Already in the file: {resumed}.", resumed));
        }
        if pending > 0 {
            lines.push(msg!("Not run: {pending}.", pending));
        }
        let heading = msg!(
            "Sequences: {sequences}. The games that share one:",
            sequences
        );
        let groups = self.groups.iter().map(|group| group.line(most(MEMBERS)));
        lines.extend(section(heading, groups, most(LINES)));
        if conjectured > 0 {
            let games = listed(&self.ids(Standing::Conjectured), most(UNSOLVED));
            lines.push(msg!("Unsolved, with a conjecture: {games}", games));
        }
        if unknown > 0 {
            let games = listed(&self.ids(Standing::Unknown), most(UNSOLVED));
            lines.push(msg!("Unsolved: {games}", games));
        }
        let failures = self.with_status(Standing::Error).map(|game| {
            let error = game.error.as_deref().unwrap_or_default();
            Message::verbatim(format!("{}: {error}", game.id))
        });
        lines.extend(section(msg!("Errors:"), failures, most(LINES)));
        lines
    }

    fn with_status(&self, status: Standing) -> impl Iterator<Item = &Unsolved> {
        self.unsolved
            .iter()
            .filter(move |game| game.status == status)
    }

    fn ids(&self, status: Standing) -> Vec<String> {
        self.with_status(status)
            .map(|game| game.id.clone())
            .collect()
    }
}

/// A heading over at most so many items, or nothing if there are none.
fn section(
    heading: Message,
    mut items: impl Iterator<Item = Message>,
    most: usize,
) -> Vec<Message> {
    let indented = |line: Message| msg!("  {line}", line);
    let mut lines: Vec<_> = items.by_ref().take(most).map(indented).collect();
    let count = items.count();
    if count > 0 {
        lines.push(indented(msg!("and {count} more", count)));
    }
    if !lines.is_empty() {
        lines.insert(0, heading);
    }
    lines
}
