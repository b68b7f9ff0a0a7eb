//! Misère sums of huge positions, in games that are played as misère Nim is.
//!
//! Suppose that no move splits, and that each position's misère value is its normal value with 0 and 1 swapped. Then a
//! position of value 0 that has a move has one to value 1. That is all that Bouton's proof for misère Nim needs: a sum
//! is lost exactly if its values xor to 0 and one is at least 2, or they xor to 1 and none is.

use grundy_base::{Basis, Budget, Outcome, Result, Status, msg, within_limits};
use grundy_infer::apply::{Claim, Claims};
use grundy_infer::prove::Prover;
use grundy_lang::build::{binary, choice, number};
use grundy_lang::tree::BinaryOp;
use grundy_lang::{Formula, Int, Interpreter, Rules, State};

use crate::analysis::{Wanted, for_a_search};
use crate::position::of_states;
use crate::{Game, Solution, WinningMove};

/// The misère value of a sum with these normal values.
fn misere_value<'v>(values: impl Iterator<Item = &'v Int>) -> Int {
    let (total, small) = values.fold((Int::ZERO, true), |(total, small), value| {
        (&total ^ value, small && *value <= Int::ONE)
    });
    if small { &total ^ &Int::ONE } else { total }
}

impl Game {
    /// The formula for the values under normal play, if it is proved and so is the swap.
    fn swapped_values(&self, rules: &Rules, budget: &Budget) -> Result<Option<Formula>> {
        let program = rules.program();
        if program.splits() || program.start.is_some() || !program.endings.is_empty() {
            return Ok(None);
        }
        let normal = rules.with_normal_play();
        let found = self
            .patterns(&normal, &[], Wanted::Values, budget)?
            .claims(&normal)?;
        let Some(Claim {
            formula,
            status: Status::Proved,
            ..
        }) = found.sg
        else {
            return Ok(None);
        };
        let value = || formula.body.expr.clone();
        let is_small = binary(value(), BinaryOp::Lt, number(2));
        let swapped = choice(is_small, binary(number(1), BinaryOp::Sub, value()), value());
        let swapped = formula.with_expr(rules, program.fields.len(), swapped)?;
        match within_limits(Prover::new(rules, &[], &for_a_search(budget))?.prove(&swapped))? {
            Some(proof) if proof.status == Status::Proved => Ok(Some(formula)),
            _ => Ok(None),
        }
    }

    /// Solves a misère sum, if the game is proved to be played as misère Nim is.
    pub(crate) fn solve_as_nim(
        &self,
        rules: &Rules,
        sum: &[State],
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Solution>> {
        let Some(formula) = self.swapped_values(rules, budget)? else {
            return Ok(None);
        };
        let normal = &rules.with_normal_play();
        let mut interpreter = Interpreter::new(normal, budget);
        let mut values = Vec::new();
        for state in sum {
            let value = interpreter.formula(&formula, &state.0)?;
            values.push(value.as_int().cloned().unwrap_or(Int::ZERO));
        }
        let total = misere_value(values.iter());
        let engine = msg!("engine: a formula, because the position is beyond a table");
        let mut solution = Solution::new(
            Outcome::losing_if(total.is_zero()),
            Some(total.clone()),
            Basis::Proved,
            engine,
        );
        solution.notes = vec![
            msg!("The formula is: {formula}", formula = formula.text()),
            msg!(
                "Play as in normal play, unless that would leave no part of value 2 or more: then leave an odd number of value 1."
            ),
        ];
        solution.winning_moves_complete |= most > 0;
        if total.is_zero() || most == 0 {
            return Ok(Some(solution));
        }
        for (part, state) in sum.iter().enumerate() {
            // A move wins if it leaves this part with the misère value of the others.
            let wanted = misere_value(values[..part].iter().chain(&values[part + 1..]));
            let has_value = binary(formula.body.expr.clone(), BinaryOp::Eq, number(wanted));
            let aim = Claims {
                p: Some(Claim {
                    formula: formula.with_expr(normal, state.0.len(), has_value)?,
                    status: Status::Proved,
                    checked: None,
                }),
                ..Claims::default()
            };
            let room = most - solution.winning_moves.len();
            let found = grundy_infer::apply::solve(
                normal,
                &aim,
                std::slice::from_ref(state),
                room,
                budget,
            )?;
            let moves = found
                .winning_moves
                .into_iter()
                .map(|won| WinningMove::new(part, of_states(won.to), won.label));
            solution.winning_moves.extend(moves);
            solution.winning_moves_complete &= found.winning_moves_complete;
        }
        Ok(Some(solution))
    }
}
