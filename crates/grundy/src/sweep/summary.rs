//! A whole sweep on one screen.

use grundy_base::msg;
use serde::Serialize;

use crate::Message;
use crate::sweep::Standing;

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
        let (count, games) = (self.games.len(), listed(&self.games, most));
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
        lines.extend((resumed > 0).then(|| msg!("Already in the file: {resumed}.", resumed)));
        lines.extend((pending > 0).then(|| msg!("Not run: {pending}.", pending)));
        let block = |lines: &mut Vec<Message>,
                     heading: Message,
                     items: &mut dyn ExactSizeIterator<Item = Message>| {
            let count = items.len().saturating_sub(most(LINES));
            lines.extend((items.len() > 0).then_some(heading));
            let more = (count > 0).then(|| msg!("and {count} more", count));
            lines.extend(items.take(most(LINES)).chain(more).map(indented));
        };
        let heading = msg!(
            "Sequences: {sequences}. The games that share one:",
            sequences
        );
        block(
            &mut lines,
            heading,
            &mut self.groups.iter().map(|group| group.line(most(MEMBERS))),
        );
        let with = |status| {
            self.unsolved
                .iter()
                .filter(move |game| game.status == status)
        };
        let ids = |status| {
            listed(
                &with(status).map(|game| game.id.clone()).collect::<Vec<_>>(),
                most(UNSOLVED),
            )
        };
        lines.extend((conjectured > 0).then(|| {
            msg!(
                "Unsolved, with a conjecture: {games}",
                games = ids(Standing::Conjectured)
            )
        }));
        lines.extend(
            (unknown > 0).then(|| msg!("Unsolved: {games}", games = ids(Standing::Unknown))),
        );
        let failure = |game: &Unsolved| {
            Message::verbatim(format!(
                "{}: {}",
                game.id,
                game.error.as_deref().unwrap_or_default()
            ))
        };
        block(
            &mut lines,
            msg!("Errors:"),
            &mut with(Standing::Error)
                .map(failure)
                .collect::<Vec<_>>()
                .into_iter(),
        );
        lines
    }
}

fn indented(line: Message) -> Message {
    msg!("  {line}", line)
}
