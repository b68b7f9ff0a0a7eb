//! Enumerates terms bottom-up, cheapest first, and keeps one of each behaviour on the sample.

use std::hash::BuildHasher;

use grundy_base::Meter;
use grundy_lang::tree::{BinaryOp, Expr};
use grundy_lang::{Builtin, Type};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::grammar::Grammar;
use super::mask::{Column, Mask, ROWS, UNDEFINED, each_row, narrow};
use super::sample::Sample;
use crate::find::expr::{Binary, Build, Evaluator, FIRST_LOCAL, Inspect, Size};

const COSTLIEST: u32 = 16;
/// Slow joins take only operands up to this cost.
const SHALLOW: u32 = 3;

/// The searches refer to a term by its place in the bank, and copy its tree only into a proposal.
pub(super) struct Term {
    pub expr: Expr,
    pub cost: u32,
    pub size: u32,
    /// Its size as an operand of a comparison.
    pub size_compared: u32,
    pub column: Box<Column>,
    pub defined: Mask,
    /// Its least and greatest value.
    pub range: (i32, i32),
    /// Whether it depends on the params alone.
    pub is_fixed: bool,
    /// A bit for each input that it reads and that is a number.
    inputs: u32,
    pub is_residue: bool,
}

/// A function of one number, with its values at small arguments remembered.
pub(super) struct Mapping {
    pub template: Expr,
    pub cost: u32,
    known: Vec<i32>,
}

impl Mapping {
    const REMEMBERED: usize = 1 << 13;
    const OPEN: i32 = UNDEFINED + 1;

    pub fn new((template, cost): &(Expr, u32)) -> Self {
        Self {
            template: template.clone(),
            cost: *cost,
            known: vec![Self::OPEN; Self::REMEMBERED],
        }
    }

    #[inline]
    pub fn at(&mut self, x: i32, evaluator: &mut Evaluator) -> i32 {
        let mut evaluate = || {
            if x == UNDEFINED {
                x
            } else {
                narrow(evaluator.on(&self.template, &[x.into()]))
            }
        };
        match self.known.get_mut(x.wrapping_add(256) as usize) {
            Some(known) if *known != Self::OPEN => *known,
            Some(open) => {
                *open = evaluate();
                *open
            }
            None => evaluate(),
        }
    }

    pub fn column(&mut self, of: &Column, sample: &Sample, work: &Meter) -> Column {
        let mut evaluator = Evaluator::new(sample.rows);
        let column = each_row(|row| self.at(of[row], &mut evaluator));
        work.goes_on(evaluator.steps * 8 + 2 * ROWS as u64);
        column
    }
}

impl Term {
    pub fn uses(&self, input: usize) -> bool {
        self.inputs >> input & 1 == 1
    }
}

impl Binary {
    /// Its value at two cells of columns.
    #[inline(always)]
    pub(super) fn at(self, a: i32, b: i32) -> i32 {
        if a == UNDEFINED || b == UNDEFINED {
            UNDEFINED
        } else {
            narrow(self.apply(a.into(), b.into()))
        }
    }

    fn column(self, a: &Column, b: &Column) -> Column {
        use {BinaryOp::*, Builtin::*};
        // Naming the operator in each arm gives each a loop of its own.
        macro_rules! loops {
            ($($kind:ident($op:ident))*) => {
                match self {
                    $(Self::$kind($op) => each_row(|row| Self::$kind($op).at(a[row], b[row])),)*
                    _ => each_row(|row| self.at(a[row], b[row])),
                }
            };
}
        loops!(Op(Add) Op(Sub) Op(Mul) Op(Div) Op(Mod) Op(BitXor) Op(BitAnd) Op(BitOr) Function(Min) Function(Max))
    }

    /// Whether the result may be of use. Negative operands seldom are.
    fn suits(self, a: &Term, b: &Term) -> bool {
        match self {
            Self::Op(BinaryOp::Add | BinaryOp::Sub | BinaryOp::BitXor) => true,
            // Such a term tells cases apart, which a tree does more plainly.
            _ if a.is_residue || b.is_residue => false,
            Self::Op(BinaryOp::Div | BinaryOp::Mod) => {
                b.range.0 >= 0 && b.range.1 > 1 && (b.is_fixed || !a.is_fixed)
            }
            _ => a.range.0 >= -1 && b.range.0 >= -1,
        }
    }
}

pub(super) struct Bank {
    /// Ascending by cost.
    pub terms: Vec<Term>,
    pub mappings: Vec<Mapping>,
    seen: FxHashSet<u64>,
}

impl Bank {
    pub fn new(grammar: &Grammar, sample: &Sample, most: usize, work: &Meter) -> Self {
        let mappings = grammar.mappings.iter().map(Mapping::new).collect();
        let mut bank = Self {
            terms: Vec::new(),
            mappings,
            seen: FxHashSet::default(),
        };
        let axes = sample.rows.params()..sample.rows.width();
        for cost in 1..=COSTLIEST {
            for atom in grammar
                .atoms
                .iter()
                .filter(|atom| atom.cost == cost && !atom.expr.is_condition())
            {
                let is_fixed = axes.clone().all(|axis| !atom.expr.uses(axis));
                bank.add(
                    sample,
                    &sample.column(&atom.expr, work),
                    cost,
                    is_fixed,
                    |_| atom.expr.clone(),
                );
            }
            bank.apply_mappings(sample, cost, most, work);
            for &(join, own) in &grammar.joins {
                bank.apply_join(sample, (join, own), cost, most, work);
            }
        }
        bank
    }

    /// The places of the terms of one cost.
    pub fn of_cost(&self, cost: u32) -> std::ops::Range<usize> {
        self.terms.partition_point(|term| term.cost < cost)
            ..self.terms.partition_point(|term| term.cost <= cost)
    }

    fn apply_mappings(&mut self, sample: &Sample, cost: u32, most: usize, work: &Meter) {
        for mapping in 0..self.mappings.len() {
            for place in self.of_cost(cost.saturating_sub(self.mappings[mapping].cost)) {
                if self.terms.len() >= most || !work.goes_on(ROWS as u64) {
                    return;
                }
                let column = self.mappings[mapping].column(&self.terms[place].column, sample, work);
                let expr = |bank: &Self| {
                    bank.mappings[mapping]
                        .template
                        .apply(std::slice::from_ref(&bank.terms[place].expr))
                };
                self.add(sample, &column, cost, self.terms[place].is_fixed, expr);
            }
        }
    }

    fn apply_join(
        &mut self,
        sample: &Sample,
        (join, own): (Binary, u32),
        cost: u32,
        most: usize,
        work: &Meter,
    ) {
        let costs = (1..cost.saturating_sub(own)).rev();
        for left_cost in
            costs.filter(|&left| !join.is_slow() || left.max(cost - own - left) <= SHALLOW)
        {
            let rights = self.of_cost(cost - own - left_cost);
            for (left, right) in self
                .of_cost(left_cost)
                .flat_map(|left| rights.clone().map(move |right| (left, right)))
            {
                let (a, b) = (&self.terms[left], &self.terms[right]);
                if self.terms.len() >= most || !work.goes_on(8) {
                    return;
                }
                let mirrored = a.cost < b.cost || (a.cost == b.cost && left > right);
                if left == right || (join.commutes() && mirrored) || !join.suits(a, b) {
                    continue;
                }
                work.goes_on(ROWS as u64 * if join.is_slow() { 25 } else { 4 });
                let expr =
                    |bank: &Self| bank.terms[left].expr.binary(join, &bank.terms[right].expr);
                self.add(
                    sample,
                    &join.column(&a.column, &b.column),
                    cost,
                    a.is_fixed && b.is_fixed,
                    expr,
                );
            }
        }
    }

    fn add(
        &mut self,
        sample: &Sample,
        column: &Column,
        cost: u32,
        is_fixed: bool,
        expr: impl FnOnce(&Self) -> Expr,
    ) {
        if !self.seen.insert(FxBuildHasher.hash_one(column)) {
            return;
        }
        let defined = Mask::of(|row| column[row] != UNDEFINED) & sample.all;
        let least = column
            .iter()
            .map(|&value| if value == UNDEFINED { i32::MAX } else { value })
            .fold(i32::MAX, i32::min);
        let range = (least, column.iter().copied().fold(UNDEFINED, i32::max));
        if range.0 >= range.1 || range.1 <= 0 || 3 * defined.count() <= sample.all.count() {
            return;
        }
        let expr = expr(self);
        // A term that names a number again and again, or adds residues to tell cases apart, is seldom what a person
        // would write.
        let (mut size, mut inputs) = (expr.size(), 0);
        for input in expr
            .parts()
            .filter(|part| part.ty == Type::Int)
            .filter_map(Inspect::as_variable)
        {
            if input < FIRST_LOCAL {
                size += 2 * (inputs >> input & 1);
                inputs |= 1 << input;
            }
        }
        if Binary::of(&expr).is_some_and(|(_, a, b)| a.is_residue() && b.is_residue()) {
            size += 3;
        }
        self.terms.push(Term {
            size,
            size_compared: size + expr.residue_penalty(),
            is_residue: expr.is_residue(),
            expr,
            cost,
            column: Box::new(*column),
            defined,
            range,
            is_fixed,
            inputs,
        });
    }
}
