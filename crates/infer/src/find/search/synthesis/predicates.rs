//! The plain conditions that the terms of a bank give: comparisons with constants and with each other.

use grundy_base::Meter;
use grundy_lang::interval::mirrored;
use grundy_lang::tree::{BinaryOp, Expr, ExprKind};
use rustc_hash::FxHashMap;

use super::bank::{Bank, Mapping, Term};
use super::grammar::Grammar;
use super::mask::{Column, Mask, ROWS, UNDEFINED};
use super::sample::Sample;
use crate::find::expr::{Binary, Build, Inspect, Size, number_size};

const COSTLIEST: u32 = 18;

/// How to write a test, once it is wanted.
#[derive(Clone, Copy)]
enum Form {
    Atom(u32),
    Mapped(u32, u32),
    WithNumber(BinaryOp, u32, i32),
    WithTerm(BinaryOp, u32, u32),
}

#[derive(Clone, Copy)]
pub(super) struct Predicate {
    pub holds: Mask,
    pub defined: Mask,
    pub size: u32,
    pub is_fixed: bool,
    form: Form,
}

/// A term with few values, and the rows that have each. Any set of its values makes a test, and any table a formula.
pub(super) struct Key {
    pub expr: Expr,
    pub size: u32,
    pub rows: Vec<Mask>,
    /// Whether it has no other value, at any position.
    pub is_bounded: bool,
}

pub(super) struct Predicates<'a> {
    bank: &'a Bank<'a>,
    grammar: &'a Grammar,
    all: Mask,
    /// Ascending by size.
    pub list: Vec<Predicate>,
    /// Where each holds, packed for the scans.
    pub holds: Vec<Mask>,
    pub keys: Vec<Key>,
    places: FxHashMap<(Mask, Mask), usize>,
}

impl<'a> Predicates<'a> {
    pub fn new(
        grammar: &'a Grammar,
        bank: &'a Bank<'a>,
        sample: &Sample,
        most: usize,
        work: &Meter,
    ) -> Self {
        let mut tests = Self {
            bank,
            grammar,
            all: sample.all,
            list: Vec::new(),
            holds: Vec::new(),
            keys: Vec::new(),
            places: FxHashMap::default(),
        };
        for (place, atom) in (0..).zip(&grammar.atoms) {
            if atom.expr.is_condition() {
                let column = sample.column(&atom.expr, work);
                tests.add_column(&column, atom.size, false, Form::Atom(place));
            }
        }
        let mut mappings: Vec<Mapping> = grammar.tests.iter().map(Mapping::new).collect();
        for cost in 2..=COSTLIEST {
            for (number, mapping) in (0..).zip(&mut mappings) {
                let (own, room) = (
                    mapping.template.size() - 1,
                    most.saturating_sub(tests.list.len()),
                );
                for place in bank
                    .of_cost(cost.saturating_sub(mapping.cost))
                    .take(room / 4)
                {
                    let term = &bank.terms[place];
                    let column = mapping.column(&term.column, sample, work);
                    let form = Form::Mapped(number, place as u32);
                    tests.add_column(&column, term.size_compared + own, term.is_fixed, form);
                }
            }
            tests.compare_with_numbers(cost, most, work);
            tests.compare_terms(cost, most, work);
        }
        tests.list.sort_by_key(|test| test.size);
        tests.holds = tests.list.iter().map(|test| test.holds).collect();
        work.goes_on(250 * tests.list.len() as u64);
        tests.find_keys(sample, work);
        tests
    }

    fn add_column(&mut self, column: &Column, size: u32, is_fixed: bool, form: Form) {
        let defined = Mask::of(|row| column[row] != UNDEFINED) & self.all;
        self.add(
            Mask::of(|row| column[row] == 1),
            defined,
            size,
            is_fixed,
            form,
        );
    }

    /// Keeps a test, unless it is constant or a smaller one does the same.
    fn add(&mut self, holds: Mask, defined: Mask, size: u32, is_fixed: bool, form: Form) {
        let holds = holds & defined;
        if holds.is_empty() || holds == defined {
            return;
        }
        let test = Predicate {
            holds,
            defined,
            size,
            is_fixed,
            form,
        };
        // A test and its opposite count as one.
        let has_first = holds.has(defined.rows().next().unwrap_or(0));
        let key = (if has_first { holds } else { defined - holds }, defined);
        let place = *self.places.entry(key).or_insert(self.list.len());
        match self.list.get_mut(place) {
            Some(known) if known.size > test.size => *known = test,
            Some(_) => {}
            None => self.list.push(test),
        }
    }

    fn compare_with_numbers(&mut self, cost: u32, most: usize, work: &Meter) {
        for &(number, own) in &self.grammar.numbers {
            for place in self.bank.of_cost(cost.saturating_sub(own)) {
                let term = &self.bank.terms[place];
                if self.list.len() >= most || !work.goes_on(10) {
                    return;
                }
                if (term.range.0..=term.range.1).contains(&number) {
                    work.goes_on(2 * ROWS as u64);
                    let size = term.size_compared + 1 + number_size(number.into());
                    let equal = Mask::of(|row| term.column[row] == number);
                    let at_most = Mask::of(|row| term.column[row] <= number);
                    for (op, holds) in [(BinaryOp::Eq, equal), (BinaryOp::Le, at_most)] {
                        let form = Form::WithNumber(op, place as u32, number);
                        self.add(holds, term.defined, size, term.is_fixed, form);
                    }
                }
            }
        }
    }

    fn compare_terms(&mut self, cost: u32, most: usize, work: &Meter) {
        let bank = self.bank;
        for right_cost in 1..=(cost - 1) / 2 {
            for left in bank.of_cost(cost - 1 - right_cost) {
                for right in bank.of_cost(right_cost) {
                    let (a, b) = (&bank.terms[left], &bank.terms[right]);
                    if self.list.len() >= most || !work.goes_on(5) {
                        return;
                    }
                    let are_alike = a.is_residue == b.is_residue
                        && a.range.1 >= b.range.0
                        && b.range.1 >= a.range.0;
                    if (a.cost == b.cost && left >= right) || !are_alike {
                        continue;
                    }
                    work.goes_on(2 * ROWS as u64);
                    let equal = Mask::of(|row| a.column[row] == b.column[row]);
                    let below = Mask::of(|row| a.column[row] < b.column[row]);
                    let mut size = a.size_compared + b.size_compared + 1;
                    // To compare a number with a term in itself, as in `n / k == n`, is seldom the plain way.
                    let occurs_in = |name: &Term, term: &Term| {
                        !name.is_fixed
                            && name
                                .expr
                                .as_variable()
                                .is_some_and(|input| term.uses(input))
                    };
                    if occurs_in(a, b) || occurs_in(b, a) {
                        size += 4;
                    }
                    for (op, holds) in [
                        (BinaryOp::Eq, equal),
                        (BinaryOp::Lt, below),
                        (BinaryOp::Le, below | equal),
                    ] {
                        // To order residues is to tell cases apart by a trick.
                        let size = size + 4 * u32::from(a.is_residue && op != BinaryOp::Eq);
                        let form = Form::WithTerm(op, left as u32, right as u32);
                        let is_fixed = a.is_fixed && b.is_fixed;
                        self.add(holds, a.defined & b.defined, size, is_fixed, form);
                    }
                }
            }
        }
    }

    fn find_keys(&mut self, sample: &Sample, work: &Meter) {
        // A term that is a constant away from another, or its multiple or residue, has much the same residues.
        let is_plain = |term: &&Term| {
            let has_constant = match Binary::of(&term.expr) {
                Some((_, a, b)) => a.as_number().or(b.as_number()).is_some(),
                None => {
                    matches!(&term.expr.kind, ExprKind::Index(list, at) if list.as_variable().is_some() && at.as_number().is_some())
                }
            };
            term.defined == sample.all && !has_constant
        };
        for term in self.bank.terms.iter().filter(is_plain).take(20) {
            let key = |expr: Expr, count: i32, value: &dyn Fn(i32) -> i32, is_bounded| {
                work.goes_on(count as u64 * ROWS as u64);
                let values = term.column.map(value);
                let rows = (0..count)
                    .map(|wanted| Mask::of(|row| values[row] == wanted) & sample.all)
                    .collect();
                Key {
                    size: expr.size(),
                    expr,
                    rows,
                    is_bounded,
                }
            };
            if term.expr.as_variable().is_some() {
                self.keys.push(key(term.expr.clone(), 13, &|x| x, false));
            }
            let span = term.range.1.saturating_sub(term.range.0);
            for modulus in 3..=12.min(span / 2) {
                let residue = term.expr.modulo(i64::from(modulus));
                self.keys
                    .push(key(residue, modulus, &|x| x.rem_euclid(modulus), true));
            }
        }
    }

    pub fn expr(&self, test: &Predicate) -> Expr {
        let term = |place: u32| &self.bank.terms[place as usize].expr;
        match test.form {
            Form::Atom(atom) => self.grammar.atoms[atom as usize].expr.clone(),
            Form::Mapped(mapping, place) => self.grammar.tests[mapping as usize]
                .0
                .apply(std::slice::from_ref(term(place))),
            Form::WithNumber(op, place, number) => term(place).binary(op, i64::from(number)),
            Form::WithTerm(op, left, right) => {
                // The position stands on the left, and the params on the right.
                let swap = self.bank.terms[left as usize].is_fixed
                    && !self.bank.terms[right as usize].is_fixed;
                if swap {
                    term(right).binary(mirrored(op), term(left))
                } else {
                    term(left).binary(op, term(right))
                }
            }
        }
    }
}
