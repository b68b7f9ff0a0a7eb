//! Self-similar sequences: for each residue of n, the answer follows from that at about n / base.

use grundy_base::Meter;
use grundy_lang::tree::Expr;

use super::Sequence;
use crate::find::expr::{Build, Inspect, linear, recursive_call, var};
use crate::find::rows::Target;
use crate::find::search::Best;

/// A rule is fitted on places below this, and then checked on all.
const FITTED: i64 = 5000;
/// Values below this may index a table.
const SMALL: usize = 12;

/// The smaller place, `(n + shift) / base`, and the modulus that chooses the rule.
#[derive(Clone, Copy)]
struct Scheme {
    base: i64,
    shift: i64,
    modulus: i64,
}

/// The answer at n, from the smaller place q and the answer there.
#[derive(Clone, PartialEq, Eq)]
enum Rule {
    Linear {
        of_answer: i64,
        of_place: i64,
        constant: i64,
    },
    Table(Vec<Option<i64>>),
}

/// A smaller place, the answer there, and the answer that follows.
type Step = (i64, i64, i64);

impl Rule {
    fn gives(&self, (place, before, answer): Step) -> bool {
        match self {
            Self::Linear {
                of_answer,
                of_place,
                constant,
            } => {
                of_answer
                    .wrapping_mul(before)
                    .wrapping_add(of_place.wrapping_mul(place))
                    .wrapping_add(*constant)
                    == answer
            }
            Self::Table(table) => table.get(before as usize) == Some(&Some(answer)),
        }
    }

    fn fit(steps: impl Iterator<Item = Step> + Clone, base: i64, target: Target) -> Option<Self> {
        let first = steps.clone().next()?;
        let other = steps.clone().find(|step| step.0 != first.0)?;
        let weights: &[i64] = if target == Target::Value {
            &[0, 1, -1, 2, base, 4]
        } else {
            &[0, 1, -1]
        };
        let linear_rule = |&of_answer: &i64| {
            let rest =
                |(_, before, answer): Step| answer.wrapping_sub(before.wrapping_mul(of_answer));
            let of_place = rest(other).wrapping_sub(rest(first)) / (other.0 - first.0);
            let rule = Self::Linear {
                of_answer,
                of_place,
                constant: rest(first).wrapping_sub(of_place.wrapping_mul(first.0)),
            };
            let suits = of_place == 0 || target == Target::Value;
            (suits && steps.clone().all(|step| rule.gives(step))).then_some(rule)
        };
        if let Some(rule) = weights.iter().find_map(linear_rule) {
            return Some(rule);
        }
        let mut table = vec![None; SMALL];
        for (_, before, answer) in steps {
            if *table.get_mut(before as usize)?.get_or_insert(answer) != answer {
                return None;
            }
        }
        // Beyond the answers that were seen, the rule has no value.
        table.truncate(table.iter().rposition(Option::is_some)? + 1);
        Some(Self::Table(table))
    }

    fn table(&self) -> &[Option<i64>] {
        match self {
            Self::Table(table) => table,
            Self::Linear { .. } => &[],
        }
    }

    fn expr(&self, place: &Expr, target: Target) -> Option<Expr> {
        let call = recursive_call(vec![place.clone()], target.ty());
        Some(match (self, target) {
            (Self::Linear { of_answer: 1, .. }, Target::Outcome) => call,
            (Self::Linear { of_answer: -1, .. }, Target::Outcome) => call.negated(),
            (Self::Linear { constant, .. }, Target::Outcome) => target.constant(*constant),
            (
                Self::Linear {
                    of_answer,
                    of_place,
                    constant,
                },
                _,
            ) => linear([(*of_answer, call), (*of_place, place.clone())], *constant),
            (Self::Table(table), Target::Value) => target.lookup(table, &call)?,
            (Self::Table(_), Target::Outcome) => return None,
        })
    }
}

impl Scheme {
    fn step(self, sequence: &Sequence, at: i64) -> Option<Step> {
        let place = (at + self.shift).div_euclid(self.base);
        // Only a smaller place ends the recursion.
        if place >= at {
            return None;
        }
        Some((place, sequence.get(place)?, sequence.get(at)?))
    }

    /// The rule of each residue, and the place from which all hold.
    fn fit(self, sequence: &Sequence, target: Target, work: &Meter) -> Option<(Vec<Rule>, i64)> {
        let end = sequence.len().min(FITTED.max(self.base * self.base));
        let sure = (end / 4).min(48.max(3 * self.base)) / self.modulus * self.modulus;
        let rule = |residue: i64| {
            let steps = (sure + residue..end)
                .step_by(self.modulus as usize)
                .filter_map(|at| self.step(sequence, at));
            Rule::fit(steps.inspect(|_| _ = work.goes_on(8)), self.base, target)
        };
        let rules: Vec<Rule> = (0..self.modulus).map(rule).collect::<Option<_>>()?;
        // A table that gives a value for which none has an entry is the start of an endless one.
        let has_entry = |value: &i64| {
            rules
                .iter()
                .any(|rule| matches!(rule.table().get(*value as usize), Some(Some(_))))
        };
        if !rules.iter().flat_map(Rule::table).flatten().all(has_entry) {
            return None;
        }
        let breaks = |&(at, answer): &(i64, i64)| match &rules[(at % self.modulus) as usize] {
            // A rule that makes no call needs no answer at the smaller place.
            rule @ Rule::Linear { of_answer: 0, .. } => {
                !rule.gives(((at + self.shift).div_euclid(self.base), 0, answer))
            }
            rule => self.step(sequence, at).is_none_or(|step| !rule.gives(step)),
        };
        let start = sequence
            .known((0..sure).rev())
            .find(breaks)
            .map_or(0, |(at, _)| at + 1);
        Some((rules, start))
    }

    fn formula(self, sequence: &Sequence, target: Target, work: &Meter) -> Option<Expr> {
        let (rules, start) = self.fit(sequence, target, work)?;
        let n = var(0);
        let place = n.plus(self.shift).over(self.base);
        let mut cases: Vec<(&Rule, Vec<i64>)> = Vec::new();
        for (residue, rule) in (0..).zip(&rules) {
            match cases.iter_mut().find(|(known, _)| *known == rule) {
                Some((_, residues)) => residues.push(residue),
                None => cases.push((rule, vec![residue])),
            }
        }
        // The commonest rule needs no test, and a call reads best at the end.
        cases.sort_by_key(|(rule, residues)| {
            (
                residues.len(),
                !matches!(rule, Rule::Linear { of_answer: 0, .. }),
            )
        });
        let mut body = cases.pop()?.0.expr(&place, target)?;
        for (rule, residues) in cases.iter().rev() {
            let applies = n.modulo(self.modulus).among(residues);
            body = applies.choose(rule.expr(&place, target)?, body);
        }
        if start > 0 {
            let is_base = if start == 1 {
                n.equals(0)
            } else {
                n.below(start)
            };
            body = is_base.choose(sequence.prefix(start, target)?, body);
        }
        if !body.has_call() {
            return None;
        }
        Some(body.recursive_in(&[0], vec![n]))
    }
}

pub(super) fn search(best: &mut Best, sequence: &Sequence) {
    for base in (2..=200).take_while(|base| 6 * base <= sequence.len()) {
        let mut shifts: Vec<i64> = if base <= 20 {
            (-2..=base).collect()
        } else {
            vec![0, -1, 1, base - 2, base - 1]
        };
        shifts.sort_by_key(|shift| shift.abs());
        let mut moduli = vec![1, 2];
        if base <= 10 {
            moduli.extend([3, 4, base, 2 * base, 6, 8]);
        }
        for shift in shifts {
            for &modulus in &moduli {
                // No recurrence is as small as this.
                if best.bound <= 14 || !best.work().goes_on(300) {
                    return;
                }
                let scheme = Scheme {
                    base,
                    shift,
                    modulus,
                };
                if let Some(formula) = scheme.formula(sequence, best.rows.target, best.work()) {
                    best.offer(formula);
                }
            }
        }
    }
}
