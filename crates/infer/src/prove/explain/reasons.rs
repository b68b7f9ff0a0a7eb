//! The parts of a proof's words that the checker has not shown. Each is decided here for all sizes before it is said.

use grundy_base::{Message, Result, msg, unless_failed};
use grundy_lang::tree::{BinaryOp, Expr, ExprKind};
use grundy_lang::{Formula, Interpreter, State};
use grundy_verify::automata::{self, Term};
use grundy_verify::parts::{Property, Session, Symbol};

use crate::prove::plan::{Invariant, Plan, about};
use crate::prove::report::abridged;
use crate::prove::search::FEW_STATES;
use crate::prove::{About, Prover};

impl Prover<'_> {
    fn session_with_moves(&self, plan: &Plan) -> Result<Session> {
        let mut session = self.session(plan, FEW_STATES / 8)?;
        session.game.read_moves()?;
        Ok(session)
    }

    /// Where play ends, and what the claim says there.
    pub(super) fn terminal_step(&self, plan: &Plan, about: About) -> Result<Option<Message>> {
        let Some(positions) = self.terminal_positions(plan)? else {
            if self.rules.program().endings.is_empty() {
                return Ok(None);
            }
            return Ok(Some(msg!(
                "Where a `win if` or a `lose if` ends play, the claim agrees with it."
            )));
        };
        Ok(Some(match (about, self.rules.is_misere()) {
            (About::P, false) => msg!(
                "{positions}, where the player to move loses, as claimed.",
                positions
            ),
            (About::P, true) => {
                msg!(
                    "{positions}, where under misère play the player to move wins, as claimed.",
                    positions
                )
            }
            (About::Sg, misere) => {
                msg!(
                    "{positions}, where the value is {value}, as claimed.",
                    positions,
                    value = u8::from(misere)
                )
            }
        }))
    }

    /// A few small positions without a move, in words that say whether they are all.
    fn terminal_positions(&self, plan: &Plan) -> Result<Option<Message>> {
        let mut interpreter = Interpreter::new(self.rules, &self.budget);
        let mut terminal: Vec<State> = Vec::new();
        for (state, _) in self.neighbourhood(self.rules, 64)? {
            if interpreter.verdict(&state)?.is_none() && interpreter.options(&state)?.is_empty() {
                terminal.push(state);
            }
        }
        if terminal.is_empty() {
            return Ok(None);
        }
        let Session {
            mut game,
            mut solver,
        } = self.session_with_moves(plan)?;
        let fields = Symbol::Tuple(game.fields.clone());
        let stops = game.playing() & !game.has_move();
        let (mut shown, mut listed) = (Vec::new(), Vec::new());
        for state in terminal.iter().take(4) {
            let values = Symbol::Tuple(state.0.iter().map(Into::into).collect());
            let here = unless_failed(game.evaluator.equal(&fields, &values))?;
            // These were found at one value of the params, and the sentence is about all.
            let goes_on = here
                .as_ref()
                .map_or(true.into(), |here| &game.allowed & here & !&stops);
            if self.any.is_empty() || unless_failed(solver.is_impossible(&goes_on))? == Some(true) {
                shown.push(state.to_string());
                listed.push(here.unwrap_or(false.into()));
            }
        }
        if shown.is_empty() {
            return Ok(None);
        }
        let others = stops & !automata::Formula::any(listed);
        let list = shown.join(", ");
        if self.rules.program().endings.is_empty()
            && unless_failed(solver.is_impossible(&others))? == Some(true)
        {
            Ok(Some(msg!("Play stops only at {list}", list)))
        } else {
            Ok(Some(msg!("Play stops at positions such as {list}", list)))
        }
    }

    /// A short reason why no move keeps what the invariant says, if there is one.
    pub(super) fn why_no_move_keeps(&self, plan: &Plan) -> Option<Message> {
        let Some(Invariant::Formula(invariant)) = &plan.invariant else {
            return None;
        };
        if self.rules.program().splits() {
            return None;
        }
        if let Ok(Some(reason)) = self.by_remainders(plan, invariant) {
            return Some(reason);
        }
        self.by_a_change(plan, invariant).ok()?
    }

    /// Where the invariant says that some number other than a field has one value, that every move changes that number.
    fn by_a_change(&self, plan: &Plan, invariant: &Formula) -> Result<Option<Message>> {
        let ExprKind::Binary(BinaryOp::Eq, number, value) = &invariant.body.expr.kind else {
            return Ok(None);
        };
        // A piece of the formula cannot be read without the formula's own defs.
        let has_defs = invariant.defs.iter().any(|def| !def.in_rules);
        if has_defs
            || !value.free_variables().is_empty()
            || matches!(number.kind, ExprKind::Local(_))
        {
            return Ok(None);
        }
        let Session {
            mut game,
            mut solver,
        } = self.session_with_moves(plan)?;
        let fields = game.fields.clone();
        let quantity =
            Property::from(&invariant.with_expr(self.rules, fields.len(), (**number).clone())?);
        let before = game
            .ask(&quantity, &game.position.clone(), &fields)?
            .int()?;
        for (occurs, fields) in game.steps() {
            let after = game.ask(&quantity, &occurs, &fields)?.int()?;
            if !solver.is_impossible(&(occurs & before.equals(after)))? {
                return Ok(None);
            }
        }
        Ok(Some(msg!(
            "every move changes {quantity}",
            quantity = abridged(invariant.source.slice(number.span))
        )))
    }

    /// In a game of one heap, that no move takes a multiple of the invariant's modulus, if that is why none keeps its answer.
    fn by_remainders(&self, plan: &Plan, invariant: &Formula) -> Result<Option<Message>> {
        let [field] = &self.rules.program().fields[..] else {
            return Ok(None);
        };
        let Some(modulus) = only_modulus(invariant) else {
            return Ok(None);
        };
        let modulus = invariant.with_expr(self.rules, 1, modulus.clone())?;
        if modulus.defs.iter().any(|def| !def.in_rules) {
            return Ok(None);
        }
        let Session {
            mut game,
            mut solver,
        } = self.session_with_moves(plan)?;
        let n = game.fields[0].int()?;
        let other = Term::variable(game.evaluator.fresh());
        let mut at = |formula: &Formula, heap: &Term| {
            game.ask(&formula.into(), &true.into(), &[heap.clone().into()])
        };
        let divisor = at(&modulus, &n)?.int()?;
        let (here, there) = (at(invariant, &n)?, at(invariant, &other)?);
        let alike = match about(invariant) {
            About::P => here.truth()? & there.truth()?,
            About::Sg => here.int()?.equals(there.int()?),
        };
        let apart = !n.remainder(&divisor).equals(other.remainder(&divisor));
        if !solver.is_impossible(&(&game.allowed & alike & apart))? {
            return Ok(None);
        }
        for (occurs, after) in game.steps() {
            let takes_a_multiple = (&n - after[0].int()?).remainder(&divisor).equals(0);
            if !solver.is_impossible(&(occurs & (divisor.at_most(0) | takes_a_multiple)))? {
                return Ok(None);
            }
        }
        let modulus = modulus.text();
        // Where the heap itself is the rank, every move takes from it.
        if matches!(&plan.rank[..], [rank] if rank.body.expr.kind == ExprKind::Local(0)) {
            return Ok(Some(msg!("none takes a multiple of {modulus}", modulus)));
        }
        Ok(Some(msg!(
            "none changes {name} by a multiple of {modulus}",
            name = field.name,
            modulus
        )))
    }
}

/// What a formula takes a remainder by, if it takes just one and that by a constant.
fn only_modulus(formula: &Formula) -> Option<&Expr> {
    let mut moduli = formula
        .body
        .expr
        .parts()
        .filter_map(|part| match &part.kind {
            ExprKind::Binary(BinaryOp::Mod, _, modulus) => Some(&**modulus),
            _ => None,
        });
    match (moduli.next(), moduli.next()) {
        (Some(only), None) if only.free_variables().is_empty() => Some(only),
        _ => None,
    }
}
