//! Tables in which the other inputs only choose among a few sequences in one axis, as the parity of a param may.

use grundy_lang::tree::Expr;

use super::Best;
use crate::find::expr::{Build, var};
use crate::find::rows::{Line, Rows, Target};

const MOST_CLASSES: usize = 6;
/// Shorter lines fit too many classes.
const SHORTEST: usize = 16;

fn agree(long: &Line, short: &Line) -> bool {
    short
        .points
        .iter()
        .all(|&(at, answer)| long.get(at).is_none_or(|other| other == answer))
}

/// The lines in groups that agree, each with its longest line first.
fn grouped(mut lines: Vec<Line>) -> Option<Vec<Vec<Line>>> {
    lines.retain(|line| line.points.len() >= SHORTEST);
    lines.sort_by_key(|line| std::cmp::Reverse(line.points.len()));
    let mut groups: Vec<Vec<Line>> = Vec::new();
    for line in lines {
        match groups.iter().position(|group| agree(&group[0], &line)) {
            Some(group) => groups[group].push(line),
            None if groups.len() < MOST_CLASSES => groups.push(vec![line]),
            None => return None,
        }
    }
    groups.sort_by_key(Vec::len);
    Some(groups)
}

fn along(best: &Best, axis: usize) -> Option<Expr> {
    let (rows, work) = (best.rows, best.work());
    work.goes_on(rows.len() as u64 * 60);
    let groups = grouped(rows.lines(axis))?;
    let mut formula = None;
    for (place, group) in groups.iter().enumerate().rev() {
        let sequence = Rows::of_pairs(rows.target, group[0].points.iter().copied());
        let branch = work.share(2, || best.reduced(&sequence))?;
        let branch = branch.apply(&[var(axis)]);
        // Earlier groups are tested first, so this test need only tell its own group from the later ones.
        let mut members = rows.over_numbers(rows.axes().len(), Target::Outcome);
        for (later, group) in groups[place..].iter().enumerate() {
            for line in group {
                members.push(&line.inputs, (later == 0).into());
            }
        }
        formula = Some(match formula {
            None => branch,
            Some(rest) => work
                .share(2, || best.reduced(&members))?
                .choose(branch, rest),
        });
    }
    formula
}

pub(super) fn search(best: &mut Best) {
    for axis in best.rows.axes() {
        if let Some(formula) = along(best, axis) {
            best.offer(formula);
        }
    }
}
