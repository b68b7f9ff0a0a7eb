//! Finds a short way to win.
use crate::{Prover, Strategy};
use grundy_base::{Message, Result};
use grundy_lang::Rules;
use grundy_verify::Proof;
impl Strategy {
    pub(crate) fn describe(&self, _: &Rules) -> Message {
        Message::verbatim("")
    }
}
impl Prover<'_> {
    pub(crate) fn strategy(&self, _: &Proof) -> Result<Option<Strategy>> {
        Ok(None)
    }
}
