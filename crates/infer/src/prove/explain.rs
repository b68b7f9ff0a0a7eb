//! Proofs and counterexamples in words.

use grundy_base::{Message, Outcome, Result, Source, msg, unless_failed};
use grundy_lang::tree::{BinaryOp, ExprKind};
use grundy_lang::{Interpreter, Rules, State, Type, Value};
use grundy_verify::automata::{Formula, Numeration, Term};
use grundy_verify::parts::{Session, Symbol, Theorem, Values, theorem_for};
use grundy_verify::{Invariant, Period, Proof};

use crate::prove::search::FEW_STATES;
use crate::prove::{About, Answer, Counterexample, Prover, Report, rank, syntax};

/// The longest that the embellishments of a proof may take.
const POLISH: std::time::Duration = std::time::Duration::from_millis(1500);

fn sum(states: &[State]) -> String {
    states
        .iter()
        .map(State::to_string)
        .collect::<Vec<_>>()
        .join(" + ")
}

/// `searched` says whether it is known if some option has what was claimed.
pub(crate) fn counterexample(
    rules: &Rules,
    found: &Counterexample,
    searched: bool,
) -> Vec<Message> {
    let axes = rules
        .axes()
        .iter()
        .map(|axis| &axis.name)
        .zip(&found.position);
    let place = found
        .params
        .iter()
        .chain(axes)
        .map(|(name, value)| format!("{name} = {value}"))
        .collect::<Vec<_>>()
        .join(", ");
    let headline = match (&found.claimed, &found.actual) {
        (Answer::Outcome(Outcome::P), _) => {
            msg!(
                "At {place} the claim says that the player to move loses, but that player wins.",
                place
            )
        }
        (Answer::Outcome(_), _) => {
            msg!(
                "At {place} the claim says that the player to move wins, but that player loses.",
                place
            )
        }
        (claimed, actual) => {
            msg!(
                "At {place} the claim gives the value {claimed}, but the value is {actual}.",
                place,
                claimed,
                actual
            )
        }
    };
    let reason = match (&found.option, &found.actual) {
        (Some(parts), _) if parts.is_empty() => Some(msg!("There is a move that leaves nothing.")),
        (Some(parts), Answer::Outcome(_)) => {
            Some(msg!("The move to {option} wins.", option = sum(parts)))
        }
        (Some(parts), _) => Some(msg!(
            "There is a move to {option}, whose value is {value}.",
            option = sum(parts),
            value = found.claimed
        )),
        (None, Answer::Outcome(Outcome::P)) => {
            Some(msg!("No move from there leads to a losing position."))
        }
        (None, Answer::Value(value)) => Some(msg!(
            "No move from there leads to the value {value}.",
            value
        )),
        (None, _) => searched.then(|| msg!("Play ends there, with a win for the player to move.")),
    };
    [headline].into_iter().chain(reason).collect()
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

impl Prover<'_> {
    /// Writes the proof of an accepted invariant into the report, with a strategy if one is found in time.
    pub(crate) fn explain(&mut self, proof: &Proof, report: &mut Report) -> Result<()> {
        let budget = self.budget.clone().with_time(POLISH);
        let proof = &Proof {
            theory: self.with_folds(proof.theory.clone()),
            ..proof.clone()
        };
        let quick = Prover {
            proved: self.proved.clone(),
            ..Prover::new(self.rules, &self.any, &budget)?
        };
        let mut find_strategy = |report: &mut Report| {
            self.strategy = self
                .strategy
                .take()
                .or_else(|| quick.strategy(proof).ok().flatten());
            report.strategy.clone_from(&self.strategy);
            self.strategy
                .as_ref()
                .map(|strategy| strategy.advice.clone())
        };
        let (about, text) = match &proof.invariant {
            Some(Invariant::Formula { about, text }) => (*about, Some(text.as_str())),
            Some(Invariant::Automaton { about, .. }) => (*about, None),
            Some(Invariant::Period(period)) => {
                report.proof = quick
                    .period_steps(period)
                    .unwrap_or_else(|_| vec![repeats(period)]);
                if report.formula.is_some() && self.rules.program().start.is_some() {
                    report.proof.push(msg!(
                        "The claim says the same of every position that it is about."
                    ));
                } else if report.formula.is_some() {
                    report
                        .proof
                        .push(msg!("The claim agrees with these values at every heap."));
                }
                let how = find_strategy(report);
                report.proof.extend(how.map(|how| {
                    msg!(
                        "Every winning position has a move to a losing one: {how}.",
                        how
                    )
                }));
                return Ok(());
            }
            None => return Ok(()),
        };
        let strengthened = text != report.formula.as_deref() || about != report.about;
        let (program, mut steps) = (self.rules.program(), quick.scope_steps(proof));
        if strengthened || text.is_none() {
            steps.extend(lemma(proof));
        }
        steps.push(msg!(
            "Play ends: {reason}.",
            reason = rank::described(self.rules, proof.rank.clone(), proof.within.clone()).reason
        ));
        steps.extend(quick.terminal_step(proof, about).ok().flatten());
        let residue = text.and_then(|text| quick.residue_step(proof, about, text).ok().flatten());
        let reason = residue.or_else(|| {
            quick
                .changing(proof, text.filter(|_| about == About::P)?)
                .ok()
                .flatten()
        });
        steps.push(match (about, reason) {
            (About::P, Some(reason)) => msg!("No move leads from a losing position to another: {reason}.", reason),
            (About::P, None) => msg!("No move leads from a losing position to another."),
            (About::Sg, Some(reason)) => msg!("No move keeps the value: {reason}.", reason),
            (About::Sg, None) if proof.by_item => {
                msg!("No move keeps the xor, and each item's share of it can be lowered to any smaller number.")
            }
            (About::Sg, None) if quick.rules.program().splits() => {
                msg!("No move keeps the value; the value of a sum is the xor of its parts' values.")
            }
            (About::Sg, None) => msg!("No move keeps the value."),
        });
        let wins_without_a_move = self.rules.is_misere()
            || program
                .endings
                .iter()
                .any(|ending| ending.outcome == Outcome::N);
        steps.push(reaching(about, find_strategy(report), wins_without_a_move));
        steps.extend(
            (strengthened && report.formula.is_some())
                .then(|| msg!("The claim says the same of every position that it is about.")),
        );
        steps.push(msg!(
            "Each step was decided for all sizes, by automata in {numeration}.",
            numeration = reading(proof.theory.numeration)
        ));
        report.proof = steps;
        Ok(())
    }

    /// Which states the steps of a proof speak of, and how their formulas read them.
    fn scope_steps(&self, proof: &Proof) -> Vec<Message> {
        let (program, mut steps) = (self.rules.program(), Vec::new());
        let names: Vec<&str> = program.fields.iter().map(|field| &*field.name).collect();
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
            if let Some(condition) = &proof.within {
                scope = msg!("{words}, where {condition}", words = scope, condition);
            }
            steps.push(msg!("{phrase}.", phrase = scope));
        } else if program.symmetric && matches!(proof.invariant, Some(Invariant::Formula { .. })) {
            let order = names.join(" <= ");
            steps.push(msg!(
                "The fields are unordered, so the formula is read with {order}.",
                order
            ));
        }
        steps
    }

    fn period_steps(&self, found: &Period) -> Result<Vec<Message>> {
        let mut values = Values::new(&found.code, &self.budget)?;
        let proved = theorem_for(found.preperiod, found.period, found.saltus, &mut values)?;
        let reason = proved.map(|(theorem, heaps)| match theorem {
            Theorem::GuySmith if found.code.most_heaps() <= 1 => msg!("That was computed for the first {heaps} heaps. A value depends only on the last few before it, and those have come round again.", heaps),
            Theorem::GuySmith => msg!("That was computed for the first {heaps} heaps, and by the theorem of Guy and Smith it goes on: any later move leaves a heap so large that a period more or less does not change its value.", heaps),
            Theorem::RepeatedState => msg!("That was computed for the first {heaps} heaps, where all that the next value depends on has come round again.", heaps),
            Theorem::Saltus => msg!("That was computed for the first {heaps} heaps, which is as many as Austin's theorem on arithmetic periodicity asks.", heaps),
        });
        Ok([
            msg!("The rules are those of a take-and-break game, so play ends."),
            repeats(found),
        ]
        .into_iter()
        .chain(reason)
        .collect())
    }

    fn session(&self, proof: &Proof) -> Result<Session> {
        let mut session = Session::new(
            self.rules,
            &self.any,
            proof,
            false,
            &self.budget,
            FEW_STATES / 8,
        )?;
        session.game.read_moves()?;
        Ok(session)
    }

    /// Where play ends, and what the claim says there.
    fn terminal_step(&self, proof: &Proof, about: About) -> Result<Option<Message>> {
        let (mut interpreter, mut stuck) = (Interpreter::new(self.rules, &self.budget), Vec::new());
        for (state, _) in self.neighbourhood(self.rules, 64)? {
            if interpreter.verdict(&state)?.is_none() && interpreter.options(&state)?.is_empty() {
                stuck.push(state);
            }
        }
        let endings = (!self.rules.program().endings.is_empty())
            .then(|| msg!("Where a `win if` or a `lose if` ends play, the claim agrees with it."));
        if stuck.is_empty() {
            return Ok(endings);
        }
        let Session {
            mut game,
            mut solver,
        } = self.session(proof)?;
        let (fields, stops) = (
            Symbol::Tuple(game.fields.clone()),
            game.playing() & !game.has_move(),
        );
        let (mut shown, mut listed) = (Vec::new(), Vec::new());
        for state in stuck.iter().take(4) {
            let here = unless_failed(game.evaluator.equal(
                &fields,
                &Symbol::Tuple(state.0.iter().map(Into::into).collect()),
            ))?;
            // These were found at one value of the params, and the sentence is about all.
            let elsewhere = here
                .as_ref()
                .map_or(true.into(), |here| &game.allowed & here & !&stops);
            if self.any.is_empty() || unless_failed(solver.is_impossible(&elsewhere))? == Some(true)
            {
                shown.push(state.to_string());
                listed.extend(here);
            }
        }
        if shown.is_empty() {
            return Ok(endings);
        }
        let complete =
            unless_failed(solver.is_impossible(&(stops & !Formula::any(listed))))? == Some(true);
        let list = shown.join(", ");
        let positions = if complete && self.rules.program().endings.is_empty() {
            msg!("Play stops only at {list}", list)
        } else {
            msg!("Play stops at positions such as {list}", list)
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

    /// Where the formula says that some number other than a field has one value, that every move changes that number.
    fn changing(&self, proof: &Proof, text: &str) -> Result<Option<Message>> {
        let fields = &self.rules.program().fields;
        let formula =
            grundy_lang::Formula::over(self.rules, fields, Source::new("formula", text), None)?;
        let ExprKind::Binary(BinaryOp::Eq, number, value) = &formula.body.expr.kind else {
            return Ok(None);
        };
        let varies = (0..fields.len()).any(|slot| value.uses(slot));
        // A piece of the formula means something else without the formula's own defs.
        let has_defs = !syntax::defs(&formula).is_empty();
        if varies
            || has_defs
            || matches!(number.kind, ExprKind::Local(_))
            || self.rules.program().splits()
        {
            return Ok(None);
        }
        let (mut session, piece) = (self.session(proof)?, formula.source.slice(number.span));
        let (quantity, game) = (
            [session.game.property(piece, fields, Type::Int)?],
            &mut session.game,
        );
        let before = game.ranks(&quantity, &game.position.clone(), &game.fields.clone())?;
        for (occurs, fields) in game.steps() {
            let after = session.game.ranks(&quantity, &occurs, &fields)?;
            if !session
                .solver
                .is_impossible(&(occurs & before[0].equals(&after[0])))?
            {
                return Ok(None);
            }
        }
        Ok(Some(msg!(
            "every move changes {quantity}",
            quantity = syntax::abridged(piece)
        )))
    }

    /// In a game of one heap, that no move takes a multiple of the formula's modulus, if that is why none keeps its answer.
    fn residue_step(&self, proof: &Proof, about: About, text: &str) -> Result<Option<Message>> {
        let fields = &self.rules.program().fields;
        let moduli = syntax::moduli(&grundy_lang::Formula::over(
            self.rules,
            fields,
            Source::new("formula", text),
            None,
        )?);
        let ([modulus], [_], false) = (&moduli[..], &fields[..], self.rules.program().splits())
        else {
            return Ok(None);
        };
        let mut session = self.session(proof)?;
        let (property, n) = (
            session.game.property(modulus, &[], Type::Int)?,
            session.game.fields[0].int()?,
        );
        let divisor: Term = session.game.ask(&property, &true.into(), &[])?.int()?;
        let (claim, other) = (
            session.game.property(text, fields, about.ty())?,
            Term::variable(session.game.evaluator.fresh()),
        );
        let (here, there) = (
            session
                .game
                .ask(&claim, &true.into(), &[n.clone().into()])?,
            session
                .game
                .ask(&claim, &true.into(), &[other.clone().into()])?,
        );
        let alike = if about == About::P {
            here.truth()? & there.truth()?
        } else {
            here.int()?.equals(there.int()?)
        };
        let apart = !n.remainder(&divisor).equals(other.remainder(&divisor));
        if !session
            .solver
            .is_impossible(&(&session.game.allowed & alike & apart))?
        {
            return Ok(None);
        }
        for (occurs, after) in session.game.steps() {
            if !session.solver.is_impossible(
                &(occurs
                    & (divisor.at_most(0) | (&n - after[0].int()?).remainder(&divisor).equals(0))),
            )? {
                return Ok(None);
            }
        }
        Ok(Some(match proof.rank == [fields[0].name.clone()] {
            true => msg!("none takes a multiple of {modulus}", modulus),
            false => msg!(
                "none changes {name} by a multiple of {modulus}",
                name = fields[0].name,
                modulus
            ),
        }))
    }

    /// A learned invariant as a formula over the axes, where that is short.
    pub(crate) fn spelt_out(&self, about: About, proof: &Proof) -> Option<String> {
        let names: Vec<&str> = self
            .rules
            .program()
            .fields
            .iter()
            .map(|field| field.name.as_str())
            .chain(self.any.iter().map(String::as_str))
            .collect();
        let list = |items: Vec<u64>| Value::list(items).to_string();
        let (defs, value, of) = match (
            proof
                .invariant
                .as_ref()
                .filter(|_| self.rules.program().start.is_none())?,
            proof.theory.numeration,
        ) {
            (
                Invariant::Period(Period {
                    preperiod,
                    period,
                    saltus: 0,
                    code,
                }),
                _,
            ) if preperiod + period <= 128 => {
                let mut values = Values::new(code, &self.budget).ok()?;
                let (start, values) = (
                    *preperiod as usize,
                    values.first((preperiod + period) as usize).ok()?,
                );
                let (n, mut cycle) = (
                    names[0],
                    values[start..]
                        .iter()
                        .map(|&value| value.into())
                        .collect::<Vec<u64>>(),
                );
                cycle.rotate_right(start % *period as usize);
                let head = format!(
                    "if {n} < {start} then {}[{n}] else ",
                    list(values[..start].iter().map(|&value| value.into()).collect())
                );
                (
                    String::new(),
                    format!(
                        "{}{}[{n} % {period}]",
                        if start > 0 { &head } else { "" },
                        list(cycle)
                    ),
                    About::Sg,
                )
            }
            (Invariant::Automaton { about, machine }, Numeration::Base(base))
                if !machine.reads_value && machine.next.concat().len() <= 64 =>
            {
                let letter: String = names
                    .iter()
                    .zip(0..)
                    .map(|(name, at)| {
                        format!(
                            " + {name} % {base}{}",
                            if at > 0 {
                                format!(" * {}", base.pow(at))
                            } else {
                                String::new()
                            }
                        )
                    })
                    .collect();
                let (all, shorter) = (
                    names.join(", "),
                    names
                        .iter()
                        .map(|name| format!("{name} / {base}"))
                        .collect::<Vec<_>>()
                        .join(", "),
                );
                let next = list(machine.next.concat().into_iter().map(u64::from).collect());
                let def = format!(
                    "def after({all}) = if {} == 0 then 0 else {next}[after({shorter}) * {}{letter}];\n",
                    names.join(" + "),
                    machine.next[0].len()
                );
                (
                    def,
                    format!(
                        "{}[after({all})]",
                        list(
                            machine
                                .output
                                .iter()
                                .map(|output| output.unwrap_or(0))
                                .collect()
                        )
                    ),
                    *about,
                )
            }
            _ => return None,
        };
        Some(match (about, of) {
            (About::Sg, _) => defs + &value,
            (About::P, of) => format!(
                "{defs}{} == {}",
                syntax::bracketed(&value),
                u8::from(of == About::P)
            ),
        })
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
fn lemma(proof: &Proof) -> Option<Message> {
    Some(match proof.invariant.as_ref()? {
        Invariant::Formula {
            about: About::P,
            text,
        } => msg!(
            "It is shown first that the player to move loses exactly when {formula}.",
            formula = syntax::abridged(text)
        ),
        Invariant::Formula { text, .. } => {
            msg!(
                "It is shown first that the value is {formula}.",
                formula = syntax::abridged(text)
            )
        }
        Invariant::Automaton {
            about: About::P,
            machine,
        } => msg!(
            "An automaton of {states} states, learned from the table, tells which states are losing.",
            states = machine.next.len()
        ),
        Invariant::Automaton { machine, .. } => msg!(
            "An automaton of {states} states, learned from the table, gives the value of every state.",
            states = machine.next.len()
        ),
        Invariant::Period(_) => return None,
    })
}
