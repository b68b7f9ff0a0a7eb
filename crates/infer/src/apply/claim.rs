//! Formulas, with how far they are established.

use grundy_base::{Basis, Message, Status};
use grundy_lang::{Formula, Rules};

/// A formula and its standing.
#[derive(Clone, Debug)]
pub struct Claim {
    /// A condition that holds of the losing positions, or a number that is the value.
    pub formula: Formula,
    /// Whether it is proved.
    pub status: Status,
    /// The positions on which it was tested, as a phrase: "checked on n=0..1000".
    pub checked: Option<Message>,
}

impl Claim {
    /// What an answer that is read off it rests on.
    pub fn basis(&self) -> Basis {
        if self.status == Status::Proved {
            Basis::Proved
        } else {
            Basis::Conjectured
        }
    }
}

/// What is known of a game.
#[derive(Clone, Debug, Default)]
pub struct Claims {
    /// Where the player to move loses.
    pub p: Option<Claim>,
    /// The value.
    pub sg: Option<Claim>,
    /// The rules with just a few of their moves, of which one is proved to win wherever a position is won.
    pub winning: Option<Rules>,
}

impl Claims {
    /// The formula for values, unless it is refuted.
    pub fn values(&self) -> Option<&Claim> {
        self.sg
            .as_ref()
            .filter(|claim| claim.status != Status::Refuted)
    }

    /// The firmest formula that tells who wins; of two equally firm, the one for outcomes.
    pub fn outcomes(&self) -> Option<&Claim> {
        let standing = self
            .p
            .iter()
            .filter(|claim| claim.status != Status::Refuted);
        standing
            .chain(self.values())
            .min_by_key(|claim| claim.basis())
    }
}
