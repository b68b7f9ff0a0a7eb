//! Puts an accepted proof into words, one step a sentence.

mod reasons;

use grundy_base::{Message, Outcome, msg};
use grundy_lang::{Formula, Rules};
use grundy_verify::Period;
use grundy_verify::automata::Numeration;
use grundy_verify::parts::{Theorem, Values, theorem_for};

use crate::prove::plan::{self, Invariant, Plan};
use crate::prove::rank::Rank;
use crate::prove::report::abridged;
use crate::prove::{About, Prover};

/// The work that the reasons and the winning move may take, in about nanoseconds. A proof stands without them.
const POLISH: u64 = 1_500_000_000;

impl Prover<'_> {
    /// The steps of an accepted plan, whose invariant is spelt out. It also looks for a way to win, unless one is known.
    pub(crate) fn explain(&mut self, mut plan: Plan, claim: Option<&Formula>) -> Vec<Message> {
        plan.theory = self.with_folds(plan.theory);
        self.under(
            self.budget.clone().with_work(POLISH),
            |prover| match &plan.invariant {
                Some(Invariant::Formula(formula)) => {
                    prover.induction_steps(&plan, plan::about(formula), claim)
                }
                Some(Invariant::Automaton(about, _)) => {
                    prover.induction_steps(&plan, *about, claim)
                }
                Some(Invariant::Period(period)) => prover.period_steps(&plan, period, claim),
                None => Vec::new(),
            },
        )
    }

    fn winning_move(&mut self, plan: &Plan) -> Option<Message> {
        if self.strategy.is_none() {
            self.strategy = crate::prove::strategy::proved_strategy(
                self.rules,
                &self.any,
                plan,
                &self.accepted,
                &self.budget,
            )
            .ok()?;
        }
        Some(self.strategy.as_ref()?.advice.clone())
    }

    fn induction_steps(
        &mut self,
        plan: &Plan,
        about: About,
        claim: Option<&Formula>,
    ) -> Vec<Message> {
        // An invariant that reads as the claim does needs no sentence of its own.
        let is_claim = match (&plan.invariant, claim) {
            (Some(Invariant::Formula(invariant)), Some(claim)) => invariant.text() == claim.text(),
            _ => false,
        };
        let mut steps = self.scope_steps(plan);
        if !is_claim && let Some(lemma) = lemma(self.rules, plan) {
            steps.push(lemma);
        }
        let rank = Rank {
            measures: plan.rank.clone(),
            within: plan.within.clone(),
        };
        steps.push(msg!(
            "Play ends: {reason}.",
            reason = rank.described().reason
        ));
        if let Ok(Some(step)) = self.terminal_step(plan, about) {
            steps.push(step);
        }
        steps.push(self.no_move_keeps(plan, about));
        let mut endings = self.rules.program().endings.iter();
        let wins_without_a_move =
            self.rules.is_misere() || endings.any(|ending| ending.outcome == Outcome::N);
        steps.push(reaching(
            about,
            self.winning_move(plan),
            wins_without_a_move,
        ));
        if !is_claim && claim.is_some() {
            steps.push(msg!(
                "The claim says the same of every position that it is about."
            ));
        }
        steps.push(msg!(
            "Each step was decided for all sizes, by automata in {numeration}.",
            numeration = reading(plan.theory.numeration)
        ));
        steps
    }

    fn no_move_keeps(&self, plan: &Plan, about: About) -> Message {
        match (about, self.why_no_move_keeps(plan)) {
            (About::P, Some(reason)) => msg!(
                "No move leads from a losing position to another: {reason}.",
                reason
            ),
            (About::P, None) => msg!("No move leads from a losing position to another."),
            (About::Sg, Some(reason)) => msg!("No move keeps the value: {reason}.", reason),
            (About::Sg, None) if plan.by_item => {
                msg!(
                    "No move keeps the xor, and each item's share of it can be lowered to any smaller number."
                )
            }
            (About::Sg, None) if self.rules.program().splits() => {
                msg!("No move keeps the value; the value of a sum is the xor of its parts' values.")
            }
            (About::Sg, None) => msg!("No move keeps the value."),
        }
    }

    /// Which states the steps of a proof speak of, and how their formulas read them.
    fn scope_steps(&self, plan: &Plan) -> Vec<Message> {
        let program = self.rules.program();
        let names: Vec<&str> = program
            .fields
            .iter()
            .map(|field| field.name.as_str())
            .collect();
        let mut steps = Vec::new();
        if program.start.is_some() {
            let mut scope = msg!(
                "The steps are about the state ({fields}), and not the arguments of `start`",
                fields = names.join(", ")
            );
            if program.symmetric {
                scope = msg!(
                    "{words}, where {condition}",
                    words = scope,
                    condition = names.join(" <= ")
                );
            }
            if let Some(condition) = &plan.within {
                scope = msg!(
                    "{words}, where {condition}",
                    words = scope,
                    condition = condition.text()
                );
            }
            steps.push(msg!("{phrase}.", phrase = scope));
        } else if program.symmetric && matches!(plan.invariant, Some(Invariant::Formula(_))) {
            let order = names.join(" <= ");
            steps.push(msg!(
                "The fields are unordered, so the formula is read with {order}.",
                order
            ));
        }
        steps
    }

    fn period_steps(
        &mut self,
        plan: &Plan,
        period: &Period,
        claim: Option<&Formula>,
    ) -> Vec<Message> {
        let mut steps = vec![
            msg!("The rules are those of a take-and-break game, so play ends."),
            repeats(period),
        ];
        if let Some(step) = self.theorem_step(period) {
            steps.push(step);
        }
        if claim.is_some() && self.rules.program().start.is_some() {
            steps.push(msg!(
                "The claim says the same of every position that it is about."
            ));
        } else if claim.is_some() {
            steps.push(msg!("The claim agrees with these values at every heap."));
        }
        if let Some(how) = self.winning_move(plan) {
            steps.push(msg!(
                "Every winning position has a move to a losing one: {how}.",
                how
            ));
        }
        steps
    }

    /// Why a period goes on for ever.
    fn theorem_step(&self, found: &Period) -> Option<Message> {
        let mut values = Values::new(&found.code, &self.budget).ok()?;
        let (theorem, heaps) =
            theorem_for(found.preperiod, found.period, found.saltus, &mut values).ok()??;
        Some(match theorem {
            Theorem::GuySmith if found.code.most_heaps() <= 1 => msg!(
                "That was computed for the first {heaps} heaps. A value depends only on the last few before it, and those have come round again.",
                heaps
            ),
            Theorem::GuySmith => msg!(
                "That was computed for the first {heaps} heaps, and by the theorem of Guy and Smith it goes on: any later move leaves a heap so large that a period more or less does not change its value.",
                heaps
            ),
            Theorem::RepeatedState => msg!(
                "That was computed for the first {heaps} heaps, where all that the next value depends on has come round again.",
                heaps
            ),
            Theorem::Saltus => msg!(
                "That was computed for the first {heaps} heaps, which is as many as Austin's theorem on arithmetic periodicity asks.",
                heaps
            ),
        })
    }
}

fn reading(numeration: Numeration) -> Message {
    match numeration {
        Numeration::Base(base) => msg!("base {base}", base),
        Numeration::Ostrowski(1) => msg!("Zeckendorf numeration"),
        Numeration::Ostrowski(a) => msg!(
            "Ostrowski numeration with the constant partial quotient {a}",
            a
        ),
    }
}

/// The step that finds a good move, with the words for `how` to win if there are any.
fn reaching(about: About, how: Option<Message>, wins_without_a_move: bool) -> Message {
    let step = match (about, wins_without_a_move) {
        (About::P, false) => msg!("Every other position has a move to a losing one"),
        (About::P, true) => {
            msg!("Where play goes on, every other position has a move to a losing one")
        }
        (About::Sg, false) => msg!("Every smaller value is reached by some move"),
        (About::Sg, true) => {
            msg!("Where play goes on, every smaller value is reached by some move")
        }
    };
    match (about, how) {
        (_, None) => msg!("{phrase}.", phrase = step),
        (About::P, Some(how)) => msg!("{step}: {how}.", step, how),
        (About::Sg, Some(how)) => msg!("{step}. To reach 0, and win: {how}.", step, how),
    }
}

fn repeats(found: &Period) -> Message {
    let Period {
        preperiod,
        period,
        saltus,
        ..
    } = found;
    match saltus {
        0 => msg!(
            "From heap {preperiod} on, the values repeat with period {period}.",
            preperiod,
            period
        ),
        _ => msg!(
            "From heap {preperiod} on, the values grow by {saltus} every {period} heaps.",
            preperiod,
            period,
            saltus
        ),
    }
}

/// What is proved of all states, when that is not the claim itself.
fn lemma(rules: &Rules, plan: &Plan) -> Option<Message> {
    Some(match plan.invariant.as_ref()? {
        Invariant::Formula(formula) if plan::about(formula) == About::P => msg!(
            "It is shown first that the player to move loses exactly when {formula}.",
            formula = one_line(rules, formula)
        ),
        Invariant::Formula(formula) => msg!(
            "It is shown first that the value is {formula}.",
            formula = one_line(rules, formula)
        ),
        Invariant::Automaton(About::P, machine) => msg!(
            "An automaton of {states} states, learned from the table, tells which states are losing.",
            states = machine.next.len()
        ),
        Invariant::Automaton(About::Sg, machine) => msg!(
            "An automaton of {states} states, learned from the table, gives the value of every state.",
            states = machine.next.len()
        ),
        Invariant::Period(_) => return None,
    })
}

/// A formula over the fields for use in a sentence. Where a line break ended a def, a `;` does.
fn one_line(rules: &Rules, formula: &Formula) -> String {
    let fields = rules.program().fields.len();
    match formula.with_expr(rules, fields, formula.body.expr.clone()) {
        Ok(printed) if printed.defs.iter().any(|def| !def.in_rules) => {
            let lines = printed
                .text()
                .lines()
                .map(|line| line.trim_end_matches(';'));
            abridged(&lines.collect::<Vec<_>>().join("; "))
        }
        _ => abridged(formula.text()),
    }
}
