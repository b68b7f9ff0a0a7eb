//! What the enumeration builds from. Costs set the order of the search; the choice among results goes by size.

use std::collections::BTreeSet;

use grundy_lang::Builtin;
use grundy_lang::tree::{BinaryOp, Expr};

use super::atom::Atom;
use super::sample::Sample;
use super::{lists, periods, relations, slopes};
use crate::find::expr::{Binary, Build, Inspect, Unary, var};
use crate::find::rows::Rows;
use crate::find::search::Best;

/// Each part comes with its cost. Functions of one number are written over the input 0.
#[derive(Clone)]
pub(super) struct Grammar {
    pub atoms: Vec<Atom>,
    pub mappings: Vec<(Expr, u32)>,
    pub joins: Vec<(Binary, u32)>,
    pub tests: Vec<(Expr, u32)>,
    /// Constants to compare with.
    pub numbers: Vec<(i32, u32)>,
    pub may_recurse: bool,
    /// Whether it has only what any reader expects.
    pub is_plain: bool,
}

impl Grammar {
    /// What every grammar has.
    fn plain(atoms: Vec<Atom>, constants: &[i64]) -> Self {
        let x = var(0);
        let mut numbers: Vec<(i32, u32)> = (0..).zip([1, 2, 3, 4, 4, 5, 5, 6, 6]).collect();
        let narrow = constants.iter().filter_map(|&c| i32::try_from(c).ok());
        numbers.extend(narrow.map(|constant| (constant, 3)));
        let mut tests = vec![(x.modulo(2).equals(0), 1), (x.modulo(3).equals(0), 2)];
        for (modulus, residue) in [(3, 1), (3, 2), (4, 0), (4, 1), (4, 2), (4, 3)] {
            tests.push((x.modulo(modulus).equals(residue), 3));
        }
        Self {
            atoms,
            mappings: vec![
                (x.plus(1), 1),
                (x.minus(1), 1),
                (x.modulo(2), 1),
                (x.times(2), 2),
                (x.over(2), 2),
            ],
            joins: vec![(BinaryOp::Add.into(), 1), (BinaryOp::Sub.into(), 1)],
            tests,
            numbers,
            may_recurse: false,
            is_plain: false,
        }
    }

    fn with_atoms(mut self, atoms: impl IntoIterator<Item = Atom>) -> Self {
        self.atoms.extend(atoms);
        self
    }

    fn with_mappings(mut self, mappings: impl IntoIterator<Item = (Expr, u32)>) -> Self {
        self.mappings.extend(mappings);
        self
    }

    fn with_functions(self, functions: &[(impl Into<Unary> + Copy, u32)]) -> Self {
        let applied = functions
            .iter()
            .map(|&(function, cost)| (var(0).unary(function), cost));
        let (tests, mappings): (Vec<_>, Vec<_>) =
            applied.partition(|(expr, _)| expr.is_condition());
        self.with_mappings(mappings).with_tests(tests)
    }

    fn with_tests(mut self, tests: impl IntoIterator<Item = (Expr, u32)>) -> Self {
        self.tests.extend(tests);
        self
    }

    fn with_joins(mut self, joins: &[(impl Into<Binary> + Copy, u32)]) -> Self {
        self.joins
            .extend(joins.iter().map(|&(op, cost)| (op.into(), cost)));
        self
    }

    fn arithmetic(mut self, constants: &[i64]) -> Self {
        use {BinaryOp::*, Builtin::*};
        let x = var(0);
        self.may_recurse = true;
        self.is_plain = true;
        let small = [
            (x.modulo(3), 2),
            (x.times(&x), 2),
            (x.over(3), 3),
            (x.modulo(4), 3),
            (x.times(3), 3),
            (x.over(4), 4),
        ];
        let own = constants.iter().flat_map(|&c| {
            [
                x.modulo(c),
                x.modulo(c.saturating_add(1)),
                x.over(c),
                x.minus(c),
                x.times(c),
            ]
        });
        self.with_joins(&[(Binary::Distance, 2)])
            .with_joins(&[(Mod, 1), (Div, 1), (Mul, 2)])
            .with_joins(&[(Min, 2), (Max, 2)])
            .with_mappings(small)
            .with_mappings(own.map(|mapping| (mapping, 3)))
    }

    fn bits(self) -> Self {
        use {BinaryOp::*, Builtin::*};
        let x = var(0);
        self.with_joins(&[(BitXor, 1), (BitOr, 1), (BitAnd, 1)])
            .with_joins(&[(NimMul, 2), (Min, 3), (Max, 3)])
            .with_joins(&[(Mul, 3)])
            .with_functions(&[
                (TrailingZeros, 1),
                (Lowbit, 1),
                (Popcount, 1),
                (BitLength, 1),
            ])
            .with_mappings([
                (Expr::from(2).binary(Pow, &x), 2),
                (x.over(x.unary(Lowbit)), 2),
            ])
            .with_tests([(x.binary(IsPower, 2), 1)])
    }

    fn factors(self) -> Self {
        use {BinaryOp::*, Builtin::*, Unary::*};
        let x = var(0);
        self.with_joins(&[(Gcd, 1)])
            .with_joins(&[(Div, 2), (Mod, 2)])
            .with_joins(&[(Min, 3)])
            .with_functions(&[
                (FirstOf(PrimeFactors), 1),
                (CountOf(PrimeFactors), 1),
                (Plain(TrailingZeros), 1),
                (DistinctFactors, 2),
                (GreatestFactor, 2),
                (XorOfExponents, 2),
                (GreatestExponent, 3),
                (CountOf(Divisors), 2),
                (CountOf(Primes), 2),
            ])
            .with_functions(&[(IsPrime, 1), (IsSquare, 2), (IsPrimePower, 2)])
            .with_mappings([
                (x.over(x.unary(Lowbit)), 1),
                (x.over(x.unary(FirstOf(PrimeFactors))), 2),
            ])
            .with_tests([(x.binary(IsPower, 2), 1)])
    }

    fn roots(mut self) -> Self {
        use {Builtin::*, Unary::*};
        let x = var(0);
        let triangular_root = x.times(8).plus(1).unary(Isqrt).minus(1).over(2);
        let oblong_root = x.times(4).plus(1).unary(Isqrt).minus(1).over(2);
        self.may_recurse = true;
        self.with_joins(&[(BinaryOp::Mul, 2), (BinaryOp::Div, 2)])
            .with_functions(&[
                (Plain(Isqrt), 1),
                (FirstOf(Zeckendorf), 1),
                (CountOf(Zeckendorf), 2),
                (CountOf(Fibs), 2),
                (Plain(IsFib), 1),
                (Plain(IsSquare), 1),
            ])
            .with_mappings([(x.times(&x), 1), (triangular_root, 2), (oblong_root, 2)])
    }

    /// Digits in the bases 3 and 10, in those that the rules name, and in a param.
    fn digits(self, constants: &[i64], best: &Best) -> Self {
        use {Binary::OfDigits, Builtin::*};
        let (x, rows) = (var(0), best.rows);
        let mut bases = BTreeSet::from([3, 10]);
        bases.extend(constants.iter().filter(|&&base| base <= 16));
        let mappings = |&base: &i64| {
            [
                (x.binary(OfDigits(Sum), base), 1),
                (x.binary(OfDigits(Xor), base), 2),
                (x.binary(OfDigits(Len), base), 2),
                (x.modulo(base), 1),
                (x.over(base), 2),
            ]
        };
        let params = (0..rows.params).map(var);
        let powers = params.flat_map(|base| {
            rows.axes()
                .into_iter()
                .map(move |axis| var(axis).binary(IsPower, &base))
        });
        self.with_mappings(bases.iter().flat_map(mappings))
            .with_tests(bases.iter().map(|&base| (x.binary(IsPower, base), 1)))
            .with_atoms(powers.map(|power| Atom::new(power, 1)))
            .with_joins(&[
                (OfDigits(Sum), 2),
                (OfDigits(Len), 2),
                (BinaryOp::Mod.into(), 2),
            ])
    }
}

/// The squares of the inputs and, of two axes, the product, the smaller and the larger: each as cheap as one step.
fn quadratic_and_sorted(rows: &Rows) -> Vec<Atom> {
    let inputs = rows.numbers().into_iter().map(var);
    let mut terms: Vec<Expr> = inputs.map(|input| input.times(&input)).collect();
    if let [a, b] = rows.axes()[..] {
        let (a, b) = (var(a), var(b));
        terms.extend([
            a.times(&b),
            a.binary(Builtin::Min, &b),
            a.binary(Builtin::Max, &b),
        ]);
    }
    terms.into_iter().map(|term| Atom::new(term, 2)).collect()
}

/// The fold of a function of each axis, which the enumeration would reach too late. One axis needs none.
fn over_all_axes(rows: &Rows, fold: Binary, function: impl Fn(Expr) -> Expr) -> Option<Expr> {
    let items: Vec<Expr> = rows.axes().into_iter().map(var).map(function).collect();
    if items.len() < 2 {
        return None;
    }
    items.into_iter().reduce(|all, item| all.binary(fold, item))
}

/// Bitwise folds of the axes, as they are and after one plain step each.
fn bitwise_folds(rows: &Rows) -> Vec<Atom> {
    use BinaryOp::*;
    let mut steps = vec![(Add, Expr::from(0), 3)];
    steps.extend([(Add, 1), (Sub, 1), (Div, 2), (Div, 3)].map(|(op, by)| (op, by.into(), 4)));
    for by in (0..rows.params).flat_map(|param| [var(param).plus(1), var(param)]) {
        steps.extend([(Div, by.clone(), 4), (Mod, by, 4)]);
    }
    let mut atoms = Vec::new();
    for fold in [BitXor, BitOr, BitAnd] {
        for (op, by, cost) in &steps {
            if let Some(term) = over_all_axes(rows, fold.into(), |axis| axis.binary(*op, by)) {
                atoms.push(Atom::new(term, *cost));
            }
        }
    }
    atoms
}

/// The grammars that suit a table, likeliest first.
pub(super) fn all(best: &Best, sample: &Sample) -> Vec<Grammar> {
    let rows = best.rows;
    let constants = best.search.constants.iter().copied();
    let constants: Vec<i64> = constants.filter(|&number| number > 2).take(4).collect();
    let inputs = rows.numbers().into_iter().map(var);
    let plain = Grammar::plain(
        inputs.map(|input| Atom::new(input, 1)).collect(),
        &constants,
    );
    if rows.has_lists() {
        let (main, others) = lists::atoms(sample, &constants, best.search.words);
        let main = Grammar {
            is_plain: true,
            ..plain.with_atoms(main)
        };
        let sizes = main
            .clone()
            .with_mappings([(var(0).times(2), 1)])
            .arithmetic(&constants);
        return vec![
            main.with_atoms(others).with_joins(&[(BinaryOp::BitXor, 2)]),
            sizes,
        ];
    }
    let mut fitted = periods::atoms(best);
    if let Some(equation) = relations::equations(sample) {
        fitted.push(equation);
    }
    fitted.extend(quadratic_and_sorted(rows));
    let [min, max] = [Builtin::Min, Builtin::Max].map(Binary::from);
    for fold in [BinaryOp::Add.into(), min, max] {
        if let Some(total) = over_all_axes(rows, fold, |axis| axis) {
            fitted.push(Atom::new(total, 3));
        }
    }
    let mut grammars = vec![
        plain.clone().with_atoms(fitted).arithmetic(&constants),
        plain.clone().with_atoms(bitwise_folds(rows)).bits(),
    ];
    // A table this small is a side question, such as which params give which sequence.
    if best.depth == 0 || rows.len() > 60 {
        grammars.push(plain.clone().with_atoms(slopes::atoms(best)).roots());
        grammars.push(plain.clone().factors());
        grammars.push(plain.digits(&constants, best));
    }
    grammars
}
