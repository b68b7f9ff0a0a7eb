//! The period of any other game of one heap: it is read off the table, and handed to the prover as a formula.

use grundy_base::{Budget, Result, Status, msg, within_limits};
use grundy_games::period::Period as Pattern;
use grundy_infer::establish::prover;
use grundy_infer::prove::PeriodCheck;
use grundy_lang::build::{Scope, binary, choice, index, list, number};
use grundy_lang::tree::{BinaryOp, Body};
use grundy_lang::{Formula, Rules, Type};
use grundy_solve::{Cell, Domain, Range, Want};

use super::Period;
use crate::Game;
use crate::analysis::for_a_search;

/// How far a game without a heap code is computed, and with how much work, unless a range is set.
const HEAPS: u64 = 20_000;
const WORK: u64 = 3_000_000_000;

impl Game {
    pub(super) fn period_of_rules(
        &self,
        rules: &Rules,
        last_heap: Option<u64>,
        budget: &Budget,
    ) -> Result<Period> {
        let mut solver = self.solver(rules, budget);
        solver.limit_work(if last_heap.is_some() { u64::MAX } else { WORK });
        let domain = Domain(vec![Range::Numbers(0..=last_heap.unwrap_or(HEAPS))]);
        let table = solver.partial_table(&domain, Want::Values)?;
        let outside = table
            .cells()
            .take_while(|&cell| cell == Cell::Outside)
            .count();
        let values: Vec<u32> = table
            .cells()
            .skip(outside)
            .map_while(|cell| cell.value())
            .collect();
        let (outside, heaps) = (outside as u64, (outside + values.len()) as u64);

        let mut report = Period::unknown(heaps, solver.engine().explanation());
        // To fall short of a range that nobody chose is no failure.
        if last_heap.is_some() || budget.check().is_err() {
            report.stopped = table.stopped().cloned();
        }
        let pattern = convincing_pattern(&values)?;
        if let Some(pattern) = pattern {
            report.status = Status::Conjectured;
            report.preperiod = Some(outside + pattern.preperiod);
            report.period = Some(pattern.period);
            report.saltus = Some(pattern.saltus);
        }
        if outside == 0 {
            report.show(values.iter().copied());
        }
        let Some(pattern) = pattern else {
            report.notes = vec![msg!("No period shows in the first {heaps} heaps.", heaps)];
            return Ok(report);
        };

        let formula = formula(rules, &values, outside, pattern)?;
        let prove = || prover(rules, &[], &for_a_search(budget))?.prove(&formula);
        report.notes = vec![msg!(
            "The period holds on the first {heaps} heaps, and no proof was found.",
            heaps
        )];
        let Some(proof) = within_limits(prove())? else {
            return Ok(report);
        };
        if proof.status == Status::Proved {
            report.status = Status::Proved;
            report.checker = Some(PeriodCheck::Whole);
            report.notes = proof.proof;
            report.certificate = proof.certificate;
        } else if let Some(wrong) = proof.counterexample {
            report.status = Status::Unknown;
            (report.preperiod, report.period, report.saltus) = (None, None, None);
            report.notes = vec![msg!(
                "The first {heaps} heaps look periodic, but the period breaks.",
                heaps
            )];
            report.notes.extend(wrong.explanation);
        }
        Ok(report)
    }
}

/// The pattern of the values, if it holds on their last half at least, and three times over.
fn convincing_pattern(values: &[u32]) -> Result<Option<Pattern>> {
    let count = values.len() as u64;
    // This is quick beside computing the values, and is still wanted after a limit.
    let found = Pattern::apparent_with_saltus(values.iter().copied(), &Budget::unlimited())?;
    Ok(found.filter(|found| 6 * found.period <= count && 2 * found.preperiod < count))
}

/// The formula that continues `values`, which are those of the heaps from `least` on, by their pattern.
fn formula(rules: &Rules, values: &[u32], least: u64, pattern: Pattern) -> Result<Formula> {
    let mut scope = Scope::default();
    let heap = scope.declare(&rules.axes()[0].name, Type::Int);
    let listed = |values: &[u32]| {
        list(
            values.iter().map(|&value| number(value)).collect(),
            Type::Int,
        )
    };
    let past = |first: u64| binary(heap.clone(), BinaryOp::Sub, number(first));
    let (before, repeating) = values.split_at(pattern.preperiod as usize);
    let first = least + pattern.preperiod;
    let place = binary(past(first), BinaryOp::Mod, number(pattern.period));
    let rounds = binary(past(first), BinaryOp::Div, number(pattern.period));
    let base = index(listed(&repeating[..pattern.period as usize]), place);
    let rise = binary(number(pattern.saltus), BinaryOp::Mul, rounds);
    let mut expr = binary(base, BinaryOp::Add, rise);
    if !before.is_empty() {
        let is_early = binary(heap.clone(), BinaryOp::Lt, number(first));
        expr = choice(is_early, index(listed(before), past(least)), expr);
    }
    Formula::from_tree(
        rules,
        1,
        Body {
            expr,
            locals: scope.locals,
        },
        &[],
    )
}
