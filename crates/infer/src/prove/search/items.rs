//! An xor over a list, in the claim or as the claim, may be the value. Then one item at a time will do.

use grundy_lang::tree::{BinaryOp, Expr, ExprKind};
use grundy_lang::{Builtin, Type};
use grundy_verify::automata::Lemma;

use super::{Attempt, Declined, Goal, Tactic};
use crate::prove::Prover;
use crate::prove::plan::Invariant;
use crate::prove::terms::{pieces, result};

pub(super) struct ItemByItem;

impl Tactic for ItemByItem {
    fn apply(&self, prover: &mut Prover, goal: &mut Goal) -> Attempt {
        let claim = goal.claim()?;
        if prover.rules.program().start.is_some() {
            return Err(Declined::NotApplicable);
        }
        let mut invariant = None;
        if !is_xor(result(claim)) {
            let axes = prover.rules.axes().len();
            let xor = pieces(claim, axes, &Type::Int).into_iter().find(is_xor);
            let xor = claim.with_expr(prover.rules, axes, xor.ok_or(Declined::NotApplicable)?)?;
            if !prover.fits_small_cases(&xor)? {
                return Err(Declined::NotApplicable);
            }
            invariant = Some(Invariant::Formula(xor));
        }
        prover.require_rank(goal)?;
        // Most of these need nothing to be known of folds, and without that a theory that fails does so sooner.
        let mut outlines = goal.outlines.clone();
        for outline in &mut outlines {
            outline.theory.lemmas.retain(|lemma| *lemma != Lemma::Folds);
        }
        outlines.extend_from_slice(&goal.outlines);
        for outline in &mut outlines {
            outline.by_item = true;
        }
        let share = prover.budget.share(0.5);
        prover.under(share, |prover| {
            prover.try_invariant(goal, outlines, invariant)
        })
    }

    fn is_speculative(&self) -> bool {
        true
    }
}

fn is_xor(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Builtin(Builtin::Xor, _) => true,
        ExprKind::Binary(BinaryOp::BitXor, left, right) => is_xor(left) || is_xor(right),
        _ => false,
    }
}
