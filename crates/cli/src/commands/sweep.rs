//! `sweep`: one analysis over a family of games.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use grundy::Error;
use grundy::api::Conclusion;
use grundy::api::word::Word;
use grundy::sweep::{Analysis, Family, Request, Results, Subject};
use grundy_base::msg;

use crate::args::{GameArgs, word};
use crate::session::{Failure, Result, Session};

#[derive(clap::Args)]
#[command(
    after_help = "Each ? in a code is an octal digit, and a param with a range takes each value. --time and --memory are for each game."
)]
pub struct Sweep {
    #[command(flatten)]
    game: GameArgs,
    /// Give this list param every non-empty subset of these items, as in S=1..12
    #[arg(long, value_name = "NAME=ITEMS", value_parser = subsets)]
    subsets: Vec<(String, String)>,
    /// What to ask of each game
    #[arg(long, default_value = Analysis::default().word(), value_parser = word::<Analysis>())]
    analysis: Analysis,
    /// Append to this file, and skip the games that it has, unless other ranges or greater limits could change their rows
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Run again the games in the file that are not proved
    #[arg(long, requires = "output")]
    retry: bool,
}

fn subsets(word: &str) -> std::result::Result<(String, String), &'static str> {
    let (name, items) = word
        .split_once(['=', '\u{ff1d}'])
        .ok_or("expected a param and its items, such as S=1..12")?;
    Ok((name.trim().into(), items.into()))
}

impl Sweep {
    pub fn run(&self, session: &mut Session) -> Result {
        let family = Family::new(self.request(session)?)?;
        for notice in family.notices() {
            session.notify(notice);
        }
        let mut results = match &self.output {
            Some(path) => Results::in_file(&family, path, &session.budget, |_, _| {})?,
            None => Results::new(&family, &session.budget),
        };
        let indices = if self.retry {
            results.unproved()
        } else {
            results.pending()
        };
        // A file takes each row at once, so that a crash loses none. Standard output takes them in order.
        let mut waiting = BTreeMap::new();
        let mut next = 0;
        let outcome = family.run(
            &indices,
            &session.budget.clone(),
            |index, row| -> Result<()> {
                let row = results.add(index, row)?;
                if self.output.is_none() {
                    waiting.insert(index, row.line());
                }
                while let Some(line) = waiting.remove(&next) {
                    session.print(&line)?;
                    next += 1;
                }
                Ok(())
            },
        );
        waiting.values().try_for_each(|line| session.print(line))?;
        results.close()?;
        if let Err(Failure::Output(cause)) = outcome {
            return Err(cause.into());
        }
        let summary = results.summary(&family);
        if session.json {
            // Standard output has rows alone, even if an error follows.
            session.json = false;
            let _ = crate::json::write(&mut io::stderr(), &summary, session.notes());
        } else {
            for line in summary.lines(session.global.verbose) {
                session.note(&line);
            }
        }
        outcome?;
        if summary.errors == summary.games {
            return Err(Error::input(msg!("no game of this family could be analysed")).into());
        }
        Ok(Conclusion::Answered)
    }

    fn request(&self, session: &Session) -> Result<Request> {
        let (setup, words) = self.game.setup(session.global);
        if let Some(word) = words.first() {
            return Err(Error::input(msg!(
                "a sweep takes one family and its settings, but `{word}` is neither",
                word
            ))
            .help(msg!(
                "put a code in quotes, as in '0.???', so that the shell leaves it alone"
            ))
            .into());
        }
        let subject = match (&self.game.rules, self.game.words.first()) {
            (Some(rules), _) => Subject::Rules {
                name: "rules".into(),
                text: rules.clone(),
            },
            (None, Some(word)) => Subject::Word(word.clone()),
            (None, None) => {
                let help = msg!("give a code such as '0.???', or a game with ranges of its params");
                return Err(Error::input(msg!("which games?")).help(help).into());
            }
        };
        Ok(Request {
            subject,
            setup,
            subsets: self.subsets.clone(),
            analysis: self.analysis,
        })
    }
}
