//! Puts a position at which a claim is false into words.

use grundy_base::{Message, Outcome, msg};
use grundy_lang::{Rules, State, Value};

use crate::prove::{Answer, Counterexample, Prover};

/// A position at which a claim says one thing, and another is true.
pub(crate) struct Difference {
    pub position: Vec<Value>,
    pub claimed: Answer,
    pub actual: Answer,
}

impl Prover<'_> {
    /// `option` is `None` if the options were not looked at, and `Some(None)` if none has what was claimed.
    pub(crate) fn counterexample(
        &self,
        rules: &Rules,
        difference: Difference,
        option: Option<Option<Vec<State>>>,
    ) -> Counterexample {
        let searched = option.is_some();
        let mut found = Counterexample {
            params: self.open_values(rules),
            position: difference.position,
            claimed: difference.claimed,
            actual: difference.actual,
            option: option.flatten(),
            explanation: Vec::new(),
        };
        found.explanation = explanation(rules, &found, searched);
        found
    }
}

fn sum(states: &[State]) -> String {
    states
        .iter()
        .map(State::to_string)
        .collect::<Vec<_>>()
        .join(" + ")
}

/// `searched` says whether it is known if some option has what was claimed.
fn explanation(rules: &Rules, found: &Counterexample, searched: bool) -> Vec<Message> {
    let axes = rules
        .axes()
        .iter()
        .map(|axis| &axis.name)
        .zip(&found.position);
    let place = found
        .params
        .iter()
        .chain(axes)
        .map(|(name, value)| format!("{name} = {value}"))
        .collect::<Vec<_>>()
        .join(", ");
    let headline = match (&found.claimed, &found.actual) {
        (Answer::Outcome(Outcome::P), _) => {
            msg!(
                "At {place} the claim says that the player to move loses, but that player wins.",
                place
            )
        }
        (Answer::Outcome(_), _) => {
            msg!(
                "At {place} the claim says that the player to move wins, but that player loses.",
                place
            )
        }
        (claimed, actual) => {
            msg!(
                "At {place} the claim gives the value {claimed}, but the value is {actual}.",
                place,
                claimed,
                actual
            )
        }
    };
    let reason = match (&found.option, &found.actual) {
        (Some(parts), _) if parts.is_empty() => msg!("There is a move that leaves nothing."),
        (Some(parts), Answer::Outcome(_)) => {
            msg!("The move to {option} wins.", option = sum(parts))
        }
        (Some(parts), _) => msg!(
            "There is a move to {option}, whose value is {value}.",
            option = sum(parts),
            value = found.claimed
        ),
        (None, Answer::Outcome(Outcome::P)) => {
            msg!("No move from there leads to a losing position.")
        }
        (None, Answer::Value(value)) => {
            msg!("No move from there leads to the value {value}.", value)
        }
        (None, _) if searched => msg!("Play ends there, with a win for the player to move."),
        (None, _) => return vec![headline],
    };
    vec![headline, reason]
}
