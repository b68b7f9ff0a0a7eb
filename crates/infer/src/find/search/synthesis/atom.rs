//! The terms and conditions that an enumeration starts from.

use grundy_lang::tree::Expr;

use crate::find::expr::Size;

#[derive(Clone)]
pub(super) struct Atom {
    pub expr: Expr,
    pub cost: u32,
    /// What a condition counts as in a tree. One that was fitted by other means counts for less than its length.
    pub size: u32,
}

impl Atom {
    pub fn new(expr: Expr, cost: u32) -> Self {
        Self {
            size: expr.size().min(12),
            expr,
            cost,
        }
    }
}
