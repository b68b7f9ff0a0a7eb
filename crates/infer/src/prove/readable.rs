//! Writes a learned period or automaton as a formula, where that is short enough to read.

use grundy_games::period::Period;
use grundy_lang::build::{Scope, binary, chain, choice, node, number};
use grundy_lang::tree::BinaryOp::{Add, Div, Eq, Mod, Mul};
use grundy_lang::tree::{Def, Expr, ExprKind};
use grundy_lang::{Formula, Type};
use grundy_verify::automata::{Machine, Numeration};
use grundy_verify::parts::Values;

use crate::prove::plan::{Invariant, Plan};
use crate::prove::terms::{Terms, look_up, periodic};
use crate::prove::{About, Prover};

/// How many numbers the table in a formula may have.
const MOST_VALUES: u64 = 128;
const MOST_TRANSITIONS: usize = 64;

impl Prover<'_> {
    /// What the invariant of a plan says of `about`, as a formula over the axes.
    pub(crate) fn readable(&self, about: About, plan: &Plan) -> Option<Formula> {
        if self.rules.program().start.is_some() {
            return None;
        }
        let terms = Terms::new(self.rules);
        let mut defs = Vec::new();
        let (mut value, tells) = match (plan.invariant.as_ref()?, plan.theory.numeration) {
            (Invariant::Period(found), _)
                if found.saltus == 0 && found.preperiod + found.period <= MOST_VALUES =>
            {
                let mut values = Values::new(&found.code, &self.budget).ok()?;
                let values = values
                    .first((found.preperiod + found.period) as usize)
                    .ok()?;
                let period = Period {
                    preperiod: found.preperiod,
                    period: found.period,
                    saltus: 0,
                };
                (periodic(values, period, &terms.inputs[0]), About::Sg)
            }
            (Invariant::Automaton(tells, machine), Numeration::Base(base))
                if !machine.reads_value && machine.next.concat().len() <= MOST_TRANSITIONS =>
            {
                let fields = self.rules.program().fields.iter().map(|field| &field.name);
                defs.push(state_after(machine, base, fields.chain(&self.any))?);
                let state = call_after([terms.inputs.clone(), terms.params(&self.any)].concat());
                let outputs = machine.output.iter().map(|output| output.unwrap_or(0));
                (look_up(outputs, state), *tells)
            }
            _ => return None,
        };
        if about == About::P {
            // An automaton for outcomes gives 1 where one for values gives 0.
            value = binary(value, Eq, number(i64::from(tells == About::P)));
        }
        terms.formula_calling(value, &defs).ok()
    }
}

/// A call of the formula's one def.
fn call_after(arguments: Vec<Expr>) -> Expr {
    node(ExprKind::Call(0, arguments), Type::Int)
}

/// The def that gives a machine's state after it has read some numbers, by recursion on their last digits.
fn state_after<'n>(
    machine: &Machine,
    base: u32,
    names: impl Iterator<Item = &'n String>,
) -> Option<Def> {
    let mut scope = Scope::default();
    let numbers: Vec<Expr> = names.map(|name| scope.declare(name, Type::Int)).collect();
    let shortened = numbers
        .iter()
        .map(|own| binary(own.clone(), Div, number(base)));
    let mut transition = binary(
        call_after(shortened.collect()),
        Mul,
        number(machine.next[0].len()),
    );
    for (own, place) in numbers.iter().zip(0..) {
        let mut digit = binary(own.clone(), Mod, number(base));
        if place > 0 {
            digit = binary(digit, Mul, number(base.pow(place)));
        }
        transition = binary(transition, Add, digit);
    }
    let is_empty = binary(chain(Add, numbers.clone())?, Eq, number(0));
    let state = choice(
        is_empty,
        number(0),
        look_up(machine.next.concat(), transition),
    );
    Some(scope.into_def("after", numbers.len(), state))
}
