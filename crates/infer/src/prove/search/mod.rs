//! The search for a proof: which strategies are tried, and in which order.
//!
//! A proof strategy is a [`Tactic`] here, since a strategy is also a way to win. Each has a file of its own. It settles
//! the [`Goal`], or it says why it is [`Declined`].

mod attempt;
mod descent;
mod flags;
mod general;
mod guess;
mod induction;
mod items;
mod known;
mod learning;
mod lift;
mod more_states;
mod part;
mod period;

use grundy_base::{Error, ErrorKind, Message, Result, Status, msg};
use grundy_lang::Formula;
use grundy_verify::automata::Machine;
use grundy_verify::parts::Property;

use crate::prove::plan::Plan;
use crate::prove::report::sentences;
use crate::prove::theories::Needs;
use crate::prove::{About, Counterexample, HeapCode, Prover, Report};

/// The limit on states at a first attempt. A wrong guess should fail early.
pub const FEW_STATES: usize = 40_000;

/// The cheap ones come first, and of two that cost the same, the one with the plainer proof.
const TACTICS: &[&dyn Tactic] = &[
    &known::Known,
    &general::General,
    &items::ItemByItem,
    &period::Periodicity::FiniteWithSplits,
    &induction::Induction,
    &lift::Lift,
    &period::Periodicity::FiniteWithoutSplits,
    &descent::Descent,
    &part::Part,
    &learning::Learning::SmallTables,
    &flags::Flags,
    &guess::Guess,
    &period::Periodicity::Repeating,
    &more_states::MoreStates,
    &learning::Learning::LargeTables,
    &more_states::MoreStates,
];

/// One way to prove or refute a claim.
trait Tactic {
    /// Settles the goal, or declines. One that has no natural end must keep to a share of the work.
    fn apply(&self, prover: &mut Prover, goal: &mut Goal) -> Attempt;

    /// Whether it is a long shot, whose failure says nothing about the claim and is not reported.
    fn is_speculative(&self) -> bool {
        false
    }
}

/// The report of a claim that is proved or refuted, or why there is none.
type Attempt = Result<Report, Declined>;

/// Why a tactic leaves a goal as it is.
enum Declined {
    /// It is not for this game or claim, or it found nothing to put to the checker.
    NotApplicable,
    /// An obligation could not be shown.
    Open(Error),
    /// An automaton grew too large.
    TooManyStates(Error),
    /// Its share of the work is spent, or the whole budget.
    OutOfWork,
}

impl Declined {
    fn open(reason: Message) -> Self {
        Self::Open(Error::unreached(reason))
    }

    /// What stood in the way, if that is worth telling.
    fn obstacle(&self) -> Option<&Error> {
        match self {
            Self::Open(obstacle) | Self::TooManyStates(obstacle) => Some(obstacle),
            Self::NotApplicable | Self::OutOfWork => None,
        }
    }

    /// The more telling of two reasons. The first attempt is the likeliest, so its obstacle is the one to name.
    fn or(self, later: Self) -> Self {
        if self.obstacle().is_some() || matches!(later, Self::NotApplicable) {
            self
        } else {
            later
        }
    }
}

/// A step that fails while a tactic prepares its hints leaves it with none to offer.
impl From<Error> for Declined {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Time | ErrorKind::Interrupted => Self::OutOfWork,
            _ => Self::NotApplicable,
        }
    }
}

/// The claim being worked on, with what the tactics share.
struct Goal<'g> {
    about: About,
    /// `None` when any automaton will do.
    claim: Option<&'g Formula>,
    needs: Needs,
    /// One for each theory to try, with the automata of the recursive defs.
    outlines: Vec<Plan>,
    /// Attempts that failed only for the limit on states.
    postponed: Vec<Plan>,
    /// The automata that have been tried.
    learned: Vec<Machine>,
    /// The take-and-break code of the rules, once it has been looked for.
    code: Option<Result<Option<HeapCode>>>,
    /// The report before any tactic has settled the claim.
    unsettled: Report,
}

impl<'g> Goal<'g> {
    /// The claim, for a tactic that needs one.
    fn claim(&self) -> Result<&'g Formula, Declined> {
        self.claim.ok_or(Declined::NotApplicable)
    }

    fn refuted_by(&self, counterexample: Counterexample) -> Report {
        let mut report = self.unsettled.clone();
        report.refute(counterexample);
        report
    }
}

impl Prover<'_> {
    /// Tries the tactics until the report is settled. If none succeeds, the report names the first obstacle.
    pub(crate) fn search(&mut self, claim: Option<&Formula>, report: &mut Report) -> Result<()> {
        if report.status != Status::Unknown {
            return Ok(());
        }
        let (needs, outlines) = self.outlines(claim, None)?;
        if let Err(mut obstacle) =
            self.translate(claim, outlines.last().unwrap_or(&Plan::default()))
        {
            self.budget.check()?;
            if obstacle.place().is_some() {
                obstacle = obstacle.note(msg!(
                    "proofs can use sums, remainders, bits, digits, and a list's `xor`, `sum`, `len`, `count`, `min`, `max`, `any` and `all`; it may help to write it with those"
                ));
            }
            report.open = sentences(&obstacle);
            return Ok(());
        }
        let mut goal = Goal {
            about: report.about,
            claim,
            needs,
            outlines,
            postponed: Vec::new(),
            learned: Vec::new(),
            code: None,
            unsettled: report.clone(),
        };
        for tactic in TACTICS {
            let declined = match tactic.apply(self, &mut goal) {
                Ok(settled) => {
                    *report = settled;
                    return Ok(());
                }
                Err(declined) => declined,
            };
            if report.open.is_empty()
                && !tactic.is_speculative()
                && let Some(obstacle) = declined.obstacle()
            {
                report.open = sentences(obstacle);
            }
            self.budget.check()?;
        }
        Ok(())
    }

    /// Fails unless the rules and the claim have a translation. Without one no tactic can succeed.
    fn translate(&self, claim: Option<&Formula>, outline: &Plan) -> Result<()> {
        let mut game = self.session(outline, FEW_STATES)?.game;
        game.read_moves()?;
        let (axes, opens, _) = game.opening()?;
        if let Some(claim) = claim {
            game.ask(&Property::from(claim), &opens, &axes)?;
        }
        Ok(())
    }
}
