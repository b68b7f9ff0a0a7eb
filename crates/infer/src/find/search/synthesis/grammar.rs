//! What the enumeration builds from. Costs set the order of the search; the choice among results goes by size.

use super::sample::Sample;
use super::{lists, periods, relations, slopes};
use crate::find::expr::{Binary, Expr, Unary};
use crate::find::rows::Rows;
use crate::find::search::Best;

/// A term or a condition to start from.
#[derive(Clone)]
pub(super) struct Atom {
    pub expr: Expr,
    pub cost: u32,
    /// What a condition counts as in a tree. One that was fitted by other means counts for less than its length.
    pub size: u32,
}

impl Atom {
    pub fn new(expr: Expr, cost: u32) -> Self {
        Self {
            size: expr.size().min(12),
            expr,
            cost,
        }
    }
}

/// A way to make a term of two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Join {
    Op(Binary),
    Distance,
}

impl Join {
    pub fn expr(self, a: &Expr, b: &Expr) -> Expr {
        match self {
            Self::Op(op) => a.binary(op, b),
            Self::Distance => a.minus(b).unary(Unary::Abs),
        }
    }

    pub fn commutes(self) -> bool {
        if let Self::Op(op) = self {
            op.commutes()
        } else {
            true
        }
    }

    pub fn is_slow(self) -> bool {
        matches!(
            self,
            Self::Op(Binary::Gcd | Binary::NimMul | Binary::DigitSum | Binary::Digits)
        )
    }
}

/// Each part comes with its cost. Functions of one number are written over the input 0.
#[derive(Clone)]
pub(super) struct Grammar {
    pub atoms: Vec<Atom>,
    pub mappings: Vec<(Expr, u32)>,
    pub joins: Vec<(Join, u32)>,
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
        let x = Expr::var(0);
        let mut numbers = vec![
            (0, 1),
            (1, 2),
            (2, 3),
            (3, 4),
            (4, 4),
            (5, 5),
            (6, 5),
            (7, 6),
            (8, 6),
        ];
        numbers.extend(
            constants
                .iter()
                .filter_map(|&constant| Some((i32::try_from(constant).ok()?, 3))),
        );
        let residues = [
            (2, 0, 1),
            (3, 0, 2),
            (3, 1, 3),
            (3, 2, 3),
            (4, 0, 3),
            (4, 1, 3),
            (4, 2, 3),
            (4, 3, 3),
        ];
        Self {
            atoms,
            mappings: vec![
                (x.plus(1), 1),
                (x.minus(1), 1),
                (x.modulo(2), 1),
                (x.times(2), 2),
                (x.over(2), 2),
            ],
            joins: vec![(Join::Op(Binary::Add), 1), (Join::Op(Binary::Sub), 1)],
            tests: residues
                .map(|(modulus, residue, cost)| (x.modulo(modulus).equals(residue), cost))
                .into(),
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

    fn with_functions(self, functions: &[(Unary, u32)]) -> Self {
        let applied = functions
            .iter()
            .map(|&(function, cost)| (Expr::var(0).unary(function), cost));
        let (tests, mappings): (Vec<_>, Vec<_>) =
            applied.partition(|(expr, _)| expr.is_condition());
        self.with_mappings(mappings).with_tests(tests)
    }

    fn with_tests(mut self, tests: impl IntoIterator<Item = (Expr, u32)>) -> Self {
        self.tests.extend(tests);
        self
    }

    fn with_joins(mut self, joins: &[(Binary, u32)]) -> Self {
        self.joins
            .extend(joins.iter().map(|&(op, cost)| (Join::Op(op), cost)));
        self
    }

    fn arithmetic(mut self, constants: &[i64]) -> Self {
        use Binary::*;
        let x = Expr::var(0);
        self.joins.push((Join::Distance, 2));
        (self.may_recurse, self.is_plain) = (true, true);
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
        self.with_joins(&[(Mod, 1), (Div, 1), (Mul, 2), (Min, 2), (Max, 2)])
            .with_mappings(small)
            .with_mappings(own.map(|mapping| (mapping, 3)))
    }

    fn bits(self) -> Self {
        use {Binary::*, Unary::*};
        let x = Expr::var(0);
        self.with_joins(&[
            (Xor, 1),
            (BitOr, 1),
            (BitAnd, 1),
            (NimMul, 2),
            (Min, 3),
            (Max, 3),
            (Mul, 3),
        ])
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
        use {Binary::*, Unary::*};
        let x = Expr::var(0);
        self.with_joins(&[(Gcd, 1), (Div, 2), (Mod, 2), (Min, 3)])
            .with_functions(&[
                (LeastFactor, 1),
                (Factors, 1),
                (TrailingZeros, 1),
                (DistinctFactors, 2),
                (GreatestFactor, 2),
            ])
            .with_functions(&[
                (XorOfExponents, 2),
                (GreatestExponent, 3),
                (Divisors, 2),
                (PrimesUpTo, 2),
                (IsPrime, 1),
                (IsSquare, 2),
                (IsPrimePower, 2),
            ])
            .with_mappings([
                (x.over(x.unary(Lowbit)), 1),
                (x.over(x.unary(LeastFactor)), 2),
            ])
            .with_tests([(x.binary(IsPower, 2), 1)])
    }

    fn roots(self) -> Self {
        use Unary::*;
        let x = Expr::var(0);
        let triangular_root = x.times(8).plus(1).unary(Isqrt).minus(1).over(2);
        let oblong_root = x.times(4).plus(1).unary(Isqrt).minus(1).over(2);
        Self {
            may_recurse: true,
            ..self
        }
        .with_joins(&[(Binary::Mul, 2), (Binary::Div, 2)])
        .with_functions(&[
            (Isqrt, 1),
            (LeastFib, 1),
            (FibTerms, 2),
            (FibsUpTo, 2),
            (IsFib, 1),
            (IsSquare, 1),
        ])
        .with_mappings([(x.times(&x), 1), (triangular_root, 2), (oblong_root, 2)])
    }

    /// Digits in the bases 3 and 10, in those that the rules name, and in a param.
    fn digits(self, constants: &[i64], best: &Best) -> Self {
        use Binary::*;
        let (x, rows) = (Expr::var(0), best.rows);
        let mut bases: Vec<i64> = constants
            .iter()
            .copied()
            .filter(|&base| base <= 16)
            .chain([3, 10])
            .collect();
        bases.sort_unstable();
        bases.dedup();
        let mappings = |&base: &i64| {
            [
                (x.binary(DigitSum, base), 1),
                (x.binary(DigitXor, base), 2),
                (x.binary(Digits, base), 2),
                (x.modulo(base), 1),
                (x.over(base), 2),
            ]
        };
        let params = (0..rows.width())
            .filter(|&input| rows.schema[input].is_param)
            .map(Expr::var);
        let powers = params.flat_map(|base| {
            rows.axes()
                .into_iter()
                .map(move |axis| Expr::var(axis).binary(IsPower, &base))
        });
        self.with_mappings(bases.iter().flat_map(mappings))
            .with_tests(bases.iter().map(|&base| (x.binary(IsPower, base), 1)))
            .with_atoms(powers.map(|power| Atom::new(power, 1)))
            .with_joins(&[(DigitSum, 2), (Digits, 2), (Mod, 2)])
    }
}

/// The squares of the inputs and, of two axes, the product, the smaller and the larger: each as cheap as one step.
fn quadratic_and_sorted(rows: &Rows) -> Vec<Atom> {
    let mut terms: Vec<Expr> = rows
        .numbers()
        .into_iter()
        .map(Expr::var)
        .map(|input| input.times(&input))
        .collect();
    if let [a, b] = rows.axes()[..] {
        terms.extend(
            [Binary::Mul, Binary::Min, Binary::Max].map(|op| Expr::var(a).binary(op, Expr::var(b))),
        );
    }
    terms.into_iter().map(|term| Atom::new(term, 2)).collect()
}

/// Folds of one plain function over all of several axes, which the enumeration would reach too late.
fn over_all_axes(rows: &Rows, folds: &[Binary]) -> Vec<Atom> {
    let (x, axes) = (Expr::var(0), rows.axes());
    let params = (0..rows.width())
        .filter(|&input| rows.schema[input].is_param)
        .map(Expr::var);
    let fold = |op: Binary, function: &dyn Fn(Expr) -> Expr| {
        axes.iter()
            .map(|&axis| function(Expr::var(axis)))
            .reduce(|all, item| all.binary(op, item))
    };
    let mut terms = Vec::new();
    for &op in folds.iter().filter(|_| axes.len() > 1) {
        terms.extend(fold(op, &|axis| axis).map(|term| Atom::new(term, 3)));
        for function in [x.plus(1), x.minus(1), x.over(2), x.over(3)] {
            terms.extend(fold(op, &|axis| function.apply(&[axis])).map(|term| Atom::new(term, 4)));
        }
        for by in params.clone().flat_map(|param| [param.plus(1), param]) {
            terms.extend(
                [Binary::Div, Binary::Mod]
                    .map(|cut| fold(op, &|axis| axis.binary(cut, &by)))
                    .into_iter()
                    .flatten()
                    .map(|term| Atom::new(term, 4)),
            );
        }
    }
    terms
}

/// The grammars that suit a table, likeliest first.
pub(super) fn all(best: &Best, sample: &Sample) -> Vec<Grammar> {
    let rows = best.rows;
    let constants: Vec<i64> = best
        .search
        .constants
        .iter()
        .copied()
        .filter(|&constant| constant > 2)
        .take(4)
        .collect();
    let inputs = rows
        .numbers()
        .into_iter()
        .map(|input| Atom::new(Expr::var(input), 1));
    let plain = Grammar::plain(inputs.collect(), &constants);
    if rows.has_lists() {
        let (main, others) = lists::atoms(sample, &constants, best.search.words);
        let main = Grammar {
            is_plain: true,
            ..plain.with_atoms(main)
        };
        let sizes = main
            .clone()
            .with_mappings([(Expr::var(0).times(2), 1)])
            .arithmetic(&constants);
        return vec![
            main.with_atoms(others).with_joins(&[(Binary::Xor, 2)]),
            sizes,
        ];
    }
    let fitted = periods::atoms(best)
        .into_iter()
        .chain(relations::equations(sample))
        .chain(quadratic_and_sorted(rows));
    let totals = over_all_axes(rows, &[Binary::Add, Binary::Min, Binary::Max]);
    let totals = totals.into_iter().filter(|atom| atom.cost == 3);
    let bitwise = over_all_axes(rows, &[Binary::Xor, Binary::BitOr, Binary::BitAnd]);
    let mut grammars = vec![
        plain
            .clone()
            .with_atoms(fitted.chain(totals))
            .arithmetic(&constants),
        plain.clone().with_atoms(bitwise).bits(),
    ];
    // A table this small is a side question, such as which params give which sequence.
    if best.depth == 0 || rows.len() > 60 {
        let roots = plain.clone().with_atoms(slopes::atoms(best)).roots();
        grammars.extend([
            roots,
            plain.clone().factors(),
            plain.digits(&constants, best),
        ]);
    }
    grammars
}
