//! Proves a short way to win. The moves are proposed by [`apply::strategy`](crate::apply::strategy).

use grundy_base::{Budget, Result, msg};
use grundy_lang::tree::ExprKind;
use grundy_lang::{Formula, Rules};
use grundy_verify::automata::Numeration;
use grundy_verify::parts::{Obligation, Session, Symbol, Topic};
use grundy_verify::{About, Proof};

use crate::apply::strategy::proposal::{Knowledge, Proposal, ProposedMove, propose};
use crate::prove::plan::{Plan, about};
use crate::prove::{Strategy, StrategyMove};

/// The most states of an automaton in the proof of a strategy, which is an extra and must come cheap.
const MOST_STATES: usize = 40_000;

/// A few moves of which one wins wherever the invariant of `plan` says that one can win, for every value of the params
/// in `any`. Its terms may be made of the formulas in the `known` proofs.
pub(crate) fn proved_strategy(
    rules: &Rules,
    any: &[String],
    plan: &Plan,
    known: &[Plan],
    budget: &Budget,
) -> Result<Option<Strategy>> {
    let (program, proof) = (rules.program(), &plan.hints());
    // Outcomes do not tell whether a sum is lost.
    let formula = plan
        .formula()
        .filter(|formula| about(formula) == About::Sg || !program.splits());
    let hints: Vec<Formula> = known
        .iter()
        .rev()
        .filter_map(Plan::formula)
        .cloned()
        .collect();
    let knowledge = Knowledge {
        rules,
        any,
        formula,
        hints: &hints,
        ostrowski: match proof.theory.numeration {
            Numeration::Ostrowski(a) => Some(a),
            _ => None,
        },
    };
    let mut is_proved = |proposal: &Proposal| {
        wins(rules, any, proof, &published(proposal), budget).unwrap_or(false)
    };
    let Some((unordered, ordered)) = propose(&knowledge, budget, &mut is_proved)? else {
        return Ok(None);
    };

    let mut strategy = published(ordered.as_ref().unwrap_or(&unordered));
    // The statements for every ordering give the same moves and more, and are the shorter.
    strategy.rules = unordered.rules;
    let mut words = strategy.advice;
    let fields: Vec<&str> = program.fields.iter().map(|field| &*field.name).collect();
    if ordered.is_some() {
        let condition = fields.join(" <= ");
        words = msg!("{words}, where {condition}", words, condition);
    } else if program.symmetric && fields.len() > 1 {
        words = msg!(
            "{words}, with {names} in some order, which need not be ascending",
            words,
            names = fields.join(", ")
        );
    }
    let namesakes = namesakes(rules);
    if !namesakes.is_empty() {
        words = msg!(
            "{words}, with {names} of the present state, and not of `start`",
            words,
            names = namesakes.join(", ")
        );
    }
    strategy.advice = words;
    Ok(Some(strategy))
}

fn published(proposal: &Proposal) -> Strategy {
    let published = |one: &ProposedMove| StrategyMove {
        rule: one.rule,
        values: one.values.clone(),
        ascending: one.ascending.clone(),
    };
    Strategy {
        advice: proposal.words.clone(),
        moves: proposal.moves.iter().map(published).collect(),
        rules: proposal.rules.clone(),
    }
}

/// Whether the narrowed rules have a winning move wherever the game's have.
fn wins(
    rules: &Rules,
    any: &[String],
    proof: &Proof,
    strategy: &Strategy,
    budget: &Budget,
) -> Result<bool> {
    let Some(invariant) = &proof.invariant else {
        return Ok(false);
    };
    let narrowed = strategy.narrowed(rules, budget)?;
    let mut session = Session::new(&narrowed, any, proof, false, budget, MOST_STATES)?;
    let Some(property) = session.invariant(invariant, budget)? else {
        return Ok(false);
    };
    // The terms may have no value at a lost position, so the moves are read at the won ones alone.
    let game = &mut session.game;
    let position = game.position.clone();
    let is_won = match game.ask(&property, &position, &game.fields.clone())? {
        Symbol::Bool(loses) => !loses,
        value => value.int()?.above(0),
    };
    game.position = &position & is_won;
    game.read_moves()?;
    let mut formula = game.playing() & !game.reaches(&property, &0.into())?;
    if rules.is_misere() {
        // The two games number their fields alike, but not the variables of their moves, which are bound.
        let mut whole = Session::new(rules, any, proof, false, budget, 1)?.game;
        whole.read_moves()?;
        formula = formula & whole.has_move();
    }
    let topic = Topic::ReachesLoss;
    Ok(session
        .first_open(&[Obligation { topic, formula }])?
        .is_none())
}

/// The fields that share their name with an argument of `start`, but do not open with its value.
fn namesakes(rules: &Rules) -> Vec<&str> {
    let program = rules.program();
    let Some(start) = &program.start else {
        return Vec::new();
    };
    let mut names = Vec::new();
    for (at, field) in program.fields.iter().enumerate() {
        let opening = match &start.state.expr.kind {
            ExprKind::Tuple(members) => &members[at].kind,
            whole => whole,
        };
        let mut arguments = start.arguments.iter();
        if let Some(slot) = arguments.position(|argument| argument.name == field.name)
            && *opening != ExprKind::Local(slot)
        {
            names.push(field.name.as_str());
        }
    }
    names
}
