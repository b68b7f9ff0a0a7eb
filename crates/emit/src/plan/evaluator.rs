//! Chooses the def that decides positions, and refuses the requests that none could meet.

use grundy_base::{Error, Message, Result, Status, msg};
use grundy_infer::apply::game::Sum;
use grundy_infer::apply::{Claim, Claims};
use grundy_lang::build::{Scope, binary, number};
use grundy_lang::tree::{BinaryOp, Expr};
use grundy_lang::{Kind, Rules, Type};

use super::{Plan, Role};
use crate::{Method, Options, Print};

/// A program lists every ordering of the fields.
const MOST_SYMMETRIC: usize = 5;
/// The longest formula that the header quotes, in bytes.
const LONGEST_QUOTED: usize = 400;

/// A def that gives a value, or says whether the player to move loses.
#[derive(Clone, Copy)]
pub(super) struct Evaluator {
    pub def: usize,
    /// Whether it takes a whole sum, as a sorted list, rather than one position.
    pub takes_sums: bool,
}

fn refusal(rules: &Rules, method: Method, options: &Options) -> Option<Error> {
    let program = rules.program();
    let tries_moves = options.print == Print::Move || matches!(method, Method::Table(_));
    let message = if program.loopy {
        msg!("a program cannot be written for a `loopy` game, whose play may end in a draw")
    } else if options.sum && rules.axes().is_empty() {
        msg!("`--sum` needs positions, but this game has only one opening")
    } else if options.sum && rules.is_misere() && !program.endings.is_empty() {
        msg!("under misère play `win if` and `lose if` cannot be used in a sum")
    } else if matches!(method, Method::Misere(_)) && options.any.len() + options.read.len() > 0 {
        msg!("tables for misère sums hold for fixed params, so none can be read")
    } else if matches!(method, Method::Checked(..)) && options.any.len() + options.read.len() > 0 {
        msg!("a formula that was compared with a table holds for fixed params, so none can be read")
    } else if matches!(method, Method::Table(extents) | Method::Checked(_, extents) if extents.len() != rules.axes().len())
    {
        msg!("a table needs a range for each axis")
    } else if program.symmetric && program.fields.len() > MOST_SYMMETRIC && tries_moves {
        msg!(
            "a program can try the orderings of at most {limit} symmetric fields",
            limit = MOST_SYMMETRIC
        )
    } else {
        return None;
    };
    Some(Error::input(message))
}

fn give_ranges() -> Message {
    msg!("give ranges, such as n=0..1000, and the program builds the table itself")
}

/// The formula that can answer what is asked.
pub(super) fn claim_for<'c>(
    rules: &Rules,
    claims: &'c Claims,
    options: &Options,
) -> Result<&'c Claim> {
    let moves = options.print == Print::Move;
    let adds = options.sum || (moves && rules.program().splits());
    if adds && rules.is_misere() {
        let error = Error::input(msg!(
            "under misère play the values of a sum's parts do not add by xor"
        ));
        return Err(error
            .note(msg!(
                "a formula serves if the state is the whole list, as in `state h: heaps`"
            ))
            .help(give_ranges()));
    }
    let (claim, lack) = if adds || options.print == Print::Value {
        (claims.values(), msg!("no formula for the values is known"))
    } else {
        (claims.outcomes(), msg!("no formula for who wins is known"))
    };
    claim.ok_or_else(|| Error::unreached(lack).help(give_ranges()))
}

fn standing(claim: &Claim, method: Method) -> Message {
    match (claim.status, &claim.checked) {
        _ if matches!(method, Method::Checked(..)) => {
            msg!(
                "Status: not proved in general, but equal to the computed table at every position that it accepts."
            )
        }
        (Status::Proved, _) => msg!("Status: proved for all positions."),
        (_, Some(checked)) => msg!("Status: conjectured, not proved; {checked}.", checked),
        (_, None) => msg!("Status: neither proved nor checked."),
    }
}

impl Plan {
    pub(super) fn add_evaluator(
        &mut self,
        rules: &Rules,
        method: Method,
        options: &Options,
    ) -> Result<Evaluator> {
        if let Some(error) = refusal(rules, method, options) {
            return Err(error);
        }
        let program = rules.program();
        let (def, takes_sums) = match method {
            Method::Formulas(_) | Method::Checked(..)
                if options.print == Print::Move && program.start.is_some() =>
            {
                let message = msg!(
                    "a formula for the openings does not judge the positions that moves lead to"
                );
                return Err(Error::unreached(message).help(give_ranges()));
            }
            Method::Formulas(claims) | Method::States(claims) | Method::Checked(claims, _) => {
                let (inputs, condition) = match (method, &program.start) {
                    (Method::Formulas(_) | Method::Checked(..), Some(start)) => {
                        (&start.arguments, &start.condition)
                    }
                    _ => (&program.fields, &program.condition),
                };
                let claim = claim_for(rules, claims, options)?;
                let def = self.add_claim(claim, method, inputs.len());
                if claim.status != Status::Proved && !matches!(method, Method::Checked(..)) {
                    self.grounds.push(msg!(
                        "Wherever this conjecture was not checked, an answer may be wrong."
                    ));
                    self.refuse_negative_params(rules);
                }
                let is_sorted =
                    |at: &usize| matches!(inputs[*at].kind, Kind::Heaps | Kind::Bag | Kind::Set);
                self.sorted
                    .extend((0..inputs.len()).filter(is_sorted).map(|at| (def, at)));
                if let Some(condition) = condition {
                    self.assumed.insert(def, condition.expr.clone());
                }
                (def, false)
            }
            Method::Misere(_) if options.print == Print::Value || program.start.is_some() => {
                return Err(Error::unreached(msg!(
                    "tables for misère sums tell only who wins a sum of heaps"
                )));
            }
            Method::Misere(strategy) => {
                let def = self
                    .defs
                    .link("loses", &crate::misere::formula(rules, strategy)?, 1);
                self.roles.insert(def, Role::Function);
                self.grounds
                    .extend([strategy.explanation.clone(), msg!("Status: proved.")]);
                (def, true)
            }
            Method::Table(_) => {
                self.grounds.push(msg!(
                    "It solves the game from its rules, so every answer is exact."
                ));
                let has_sums = program.splits() || options.sum;
                if rules.is_misere() && has_sums {
                    (self.add_misere_value(program), true)
                } else if rules.is_misere() || has_sums || options.print == Print::Value {
                    (self.add_value(rules), false)
                } else {
                    (self.add_loses(program), false)
                }
            }
        };
        Ok(Evaluator { def, takes_sums })
    }

    fn add_claim(&mut self, claim: &Claim, method: Method, arity: usize) -> usize {
        let is_value = *claim.formula.ty() == Type::Int;
        let formula = claim.formula.text().trim();
        if formula.len() <= LONGEST_QUOTED {
            self.grounds.push(if is_value {
                msg!("The value is: {formula}", formula)
            } else {
                msg!("The player to move loses exactly when: {formula}", formula)
            });
        }
        self.grounds.push(standing(claim, method));
        let def = self.defs.link(
            if is_value { "value" } else { "loses" },
            &claim.formula,
            arity,
        );
        self.roles.insert(def, Role::Function);
        super::hoist::hoist(&mut self.defs.0[def].body);
        def
    }

    /// What the evaluator says of a sum: its value, or whether it is lost.
    pub(super) fn evaluate(
        &self,
        rules: &Rules,
        evaluator: Evaluator,
        scope: &mut Scope,
        sum: &Sum,
    ) -> Expr {
        let program = rules.program();
        match sum {
            _ if evaluator.takes_sums => self.defs.call(evaluator.def, vec![sum.list(program)]),
            Sum::Parts(parts) if parts.len() == 1 => {
                self.defs.call(evaluator.def, parts[0].clone())
            }
            _ => {
                let def = &self.defs.0[evaluator.def];
                sum.nim_sum(&def.body.locals[..def.arity], scope, |part| {
                    self.defs.call(evaluator.def, part)
                })
            }
        }
    }
}

/// Whether the evaluator's result says that the player to move loses.
pub(super) fn is_lost(result: Expr) -> Expr {
    if result.ty == Type::Int {
        binary(result, BinaryOp::Eq, number(0))
    } else {
        result
    }
}
