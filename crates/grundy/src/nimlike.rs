//! Misère sums of huge positions, in games that are played as misère Nim is.
//!
//! Suppose that no move splits, and that each position's misère value is its normal value with 0 and 1 swapped. Then a
//! position of value 0 that has a move has one to value 1. That is all that Bouton's proof for misère Nim needs: a sum
//! is lost exactly if its values xor to 0 and one is at least 2, or they xor to 1 and none is.

use grundy_base::{Basis, Budget, Outcome, Result, Status, msg, within_limits};
use grundy_infer::apply::{Claim, Claims};
use grundy_infer::prove::{About, Prover};
use grundy_lang::{Formula, Int, Interpreter, Rules, State, Type};

use crate::analysis::{Wanted, timed};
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
    /// Solves a misère sum, if a formula for normal play is proved, and so is the swap.
    pub(crate) fn solve_as_nim(
        &self,
        rules: &Rules,
        sum: &[State],
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Solution>> {
        let (program, normal) = (rules.program(), &rules.with_normal_play());
        if program.splits() || program.start.is_some() || !program.endings.is_empty() {
            return Ok(None);
        }
        let found = self.patterns(normal, &[], Wanted::Values, budget)?;
        let Some(sg) = found
            .sg
            .filter(|sg| sg.status == Status::Proved)
            .map(|sg| sg.formula)
        else {
            return Ok(None);
        };
        let (defs, value) = sg.rsplit_once('\n').unwrap_or(("", &sg));
        let swapped = format!("{defs}\n; if ({value}) < 2 then 1 - ({value}) else ({value})");
        let proof = within_limits(
            Prover::new(rules, &[], &timed(budget).0)
                .and_then(|mut prover| prover.prove(About::Sg, &swapped)),
        )?;
        if proof.is_none_or(|proof| proof.status != Status::Proved) {
            return Ok(None);
        }
        let (formula, interpreter) = (
            Formula::from_text(normal, &sg, Type::Int)?,
            &mut Interpreter::new(normal, budget),
        );
        let values = sum.iter().map(|state| {
            Ok(interpreter
                .formula(&formula, &state.0)?
                .as_int()
                .cloned()
                .unwrap_or(Int::ZERO))
        });
        let values: Vec<Int> = values.collect::<Result<_>>()?;
        let total = misere_value(values.iter());
        let engine = msg!("engine: a formula, because the position is beyond a table");
        let mut solution = Solution::new(
            Outcome::losing_if(total.is_zero()),
            Some(total.clone()),
            Basis::Proved,
            engine,
        );
        solution.notes = vec![
            msg!("The formula is: {formula}", formula = sg),
            msg!(
                "Play as in normal play, unless that would leave no part of value 2 or more: then leave an odd number of value 1."
            ),
        ];
        solution.winning_moves_complete |= most > 0;
        for (part, state) in sum
            .iter()
            .enumerate()
            .filter(|_| !total.is_zero() && most > 0)
        {
            let wanted = misere_value(values[..part].iter().chain(&values[part + 1..]));
            let formula = Formula::from_text(
                normal,
                &format!("{defs}\n; ({value}) == {wanted}"),
                Type::Bool,
            )?;
            let aim = Claims {
                p: Some(Claim {
                    formula,
                    status: Status::Proved,
                    checked: None,
                }),
                sg: None,
                winning: None,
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
