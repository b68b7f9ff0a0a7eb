//! Enumerates terms bottom-up, cheapest first, and keeps one of each behaviour on the sample.

use std::hash::BuildHasher;

use grundy_base::Meter;
use grundy_lang::tree::{BinaryOp, Expr, ExprKind};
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

    #[inline(always)]
    pub fn at(&mut self, x: i32, evaluator: &mut Evaluator) -> i32 {
        match self.known.get(Self::place(x)) {
            Some(&known) if known != Self::OPEN => known,
            _ if x == UNDEFINED => x,
            _ => self.evaluate(x, evaluator),
        }
    }

    /// A few negative arguments are remembered too.
    fn place(x: i32) -> usize {
        x.wrapping_add(256) as usize
    }

    #[inline(never)]
    fn evaluate(&mut self, x: i32, evaluator: &mut Evaluator) -> i32 {
        let value = narrow(evaluator.on(&self.template, &[x.into()]));
        if let Some(known) = self.known.get_mut(Self::place(x)) {
            *known = value;
        }
        value
    }

    pub fn column(&mut self, of: &Column, sample: &Sample, work: &Meter) -> Column {
        let mut evaluator = Evaluator::new(sample.rows);
        let column = each_row(|row| self.at(of[row], &mut evaluator));
        work.goes_on(evaluator.steps * 8 + 2 * ROWS as u64);
        column
    }
}

/// Notes the `inputs` that an expression reads, and adds to its `size` for each that it reads again.
fn count_inputs(expr: &Expr, inputs: &mut u32, size: &mut u32) {
    match &expr.kind {
        ExprKind::Local(input) if *input < FIRST_LOCAL && expr.ty == Type::Int => {
            *size += 2 * (*inputs >> input & 1);
            *inputs |= 1 << input;
        }
        // Most nodes are these, and `children` would allocate for each.
        ExprKind::Binary(_, a, b) => {
            count_inputs(a, inputs, size);
            count_inputs(b, inputs, size);
        }
        _ => {
            for child in expr.children() {
                count_inputs(child, inputs, size);
            }
        }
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

pub(super) struct Bank<'a> {
    /// Ascending by cost.
    pub terms: Vec<Term>,
    pub mappings: Vec<Mapping>,
    seen: FxHashSet<u64>,
    sample: &'a Sample<'a>,
}

impl<'a> Bank<'a> {
    /// Enumerates until it has `most` terms, or the work is done.
    pub fn new(grammar: &Grammar, sample: &'a Sample, most: usize, work: &Meter) -> Self {
        let mut bank = Self {
            terms: Vec::new(),
            mappings: grammar.mappings.iter().map(Mapping::new).collect(),
            seen: FxHashSet::default(),
            sample,
        };
        let axes = sample.rows.params..sample.rows.width();
        for cost in 1..=COSTLIEST {
            for atom in &grammar.atoms {
                if atom.cost == cost && !atom.expr.is_condition() {
                    let is_fixed = axes.clone().all(|axis| !atom.expr.uses(axis));
                    let column = sample.column(&atom.expr, work);
                    bank.add(&column, cost, is_fixed, |_| atom.expr.clone());
                }
            }
            bank.apply_mappings(cost, most, work);
            for &(join, own) in &grammar.joins {
                bank.apply_join(join, own, cost, most, work);
            }
        }
        bank
    }

    /// The places of the terms of one cost.
    pub fn of_cost(&self, cost: u32) -> std::ops::Range<usize> {
        self.terms.partition_point(|term| term.cost < cost)
            ..self.terms.partition_point(|term| term.cost <= cost)
    }

    fn apply_mappings(&mut self, cost: u32, most: usize, work: &Meter) {
        for mapping in 0..self.mappings.len() {
            for place in self.of_cost(cost.saturating_sub(self.mappings[mapping].cost)) {
                if self.terms.len() >= most || !work.goes_on(ROWS as u64) {
                    return;
                }
                let term = &self.terms[place];
                let column = self.mappings[mapping].column(&term.column, self.sample, work);
                self.add(&column, cost, term.is_fixed, |bank| {
                    let argument = std::slice::from_ref(&bank.terms[place].expr);
                    bank.mappings[mapping].template.apply(argument)
                });
            }
        }
    }

    fn apply_join(&mut self, join: Binary, own: u32, cost: u32, most: usize, work: &Meter) {
        for left_cost in (1..cost.saturating_sub(own)).rev() {
            let right_cost = cost - own - left_cost;
            if join.is_slow() && left_cost.max(right_cost) > SHALLOW {
                continue;
            }
            let rights = self.of_cost(right_cost);
            for left in self.of_cost(left_cost) {
                for right in rights.clone() {
                    let (a, b) = (&self.terms[left], &self.terms[right]);
                    if self.terms.len() >= most || !work.goes_on(8) {
                        return;
                    }
                    let mirrored = a.cost < b.cost || (a.cost == b.cost && left > right);
                    if left == right || (join.commutes() && mirrored) || !join.suits(a, b) {
                        continue;
                    }
                    work.goes_on(ROWS as u64 * if join.is_slow() { 25 } else { 4 });
                    let column = join.column(&a.column, &b.column);
                    self.add(&column, cost, a.is_fixed && b.is_fixed, |bank| {
                        bank.terms[left].expr.binary(join, &bank.terms[right].expr)
                    });
                }
            }
        }
    }

    /// Keeps a term if its column is new and of use. Only then is its tree built.
    fn add(
        &mut self,
        column: &Column,
        cost: u32,
        is_fixed: bool,
        expr: impl FnOnce(&Self) -> Expr,
    ) {
        if !self.seen.insert(FxBuildHasher.hash_one(column)) {
            return;
        }
        let defined = Mask::of(|row| column[row] != UNDEFINED) & self.sample.all;
        let least = column
            .iter()
            .map(|&value| if value == UNDEFINED { i32::MAX } else { value })
            .fold(i32::MAX, i32::min);
        let range = (least, column.iter().copied().fold(UNDEFINED, i32::max));
        if range.0 >= range.1 || range.1 <= 0 || 3 * defined.count() <= self.sample.all.count() {
            return;
        }
        let expr = expr(self);
        // A term that names a number again and again, or adds residues to tell cases apart, is seldom what a person
        // would write.
        let (mut size, mut inputs) = (expr.size(), 0);
        count_inputs(&expr, &mut inputs, &mut size);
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
