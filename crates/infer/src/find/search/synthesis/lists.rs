//! The numbers and conditions that describe a list: folds over its mapped, filtered, alternate or differenced items.

use std::collections::BTreeSet;

use grundy_lang::build::{literal, truth};
use grundy_lang::tree::{BinaryOp, Expr};
use grundy_lang::{Builtin, Kind, Type, Value};

use super::atom::Atom;
use super::sample::Sample;
use crate::find::expr::{Build, FIRST_LOCAL, Fold, Inspect, Size, Unary, indices, var};

const OUTER: usize = FIRST_LOCAL;
const INNER: usize = FIRST_LOCAL + 1;
/// A word of the rules with more characters than this makes too long a test.
const LARGEST_CLASS: usize = 10;

/// The features of one list.
struct Features<'a> {
    list: Expr,
    /// The moduli that are worth trying, beyond 2.
    moduli: &'a [Expr],
    /// Where a strip may end that the items are places on.
    ceilings: &'a [Expr],
    may_be_empty: bool,
    is_sorted: bool,
}

/// The item or the index that a fold is at.
fn here() -> Expr {
    var(OUTER)
}

fn character(letter: char) -> Expr {
    literal(Value::string([letter]), Type::Str)
}

impl Features<'_> {
    fn of_items(&self, fold: Fold, item: impl Into<Expr>) -> Expr {
        fold.over(&self.list, OUTER, item)
    }

    fn of_indices(&self, fold: Fold, item: impl Into<Expr>, filter: impl Into<Expr>) -> Expr {
        fold.over_if(&indices(&self.list), OUTER, item, filter)
    }

    fn count_of(&self, wanted: impl Into<Expr>) -> Expr {
        Fold::Count.over(&self.list, INNER, var(INNER).equals(wanted))
    }

    /// A fold of the items as they are.
    fn whole(&self, fold: Fold) -> Expr {
        let fold = if fold == Fold::Max && self.may_be_empty {
            Fold::MaxOrZero
        } else {
            fold
        };
        fold.of_list(self.list.clone())
    }

    fn counted_from_the_end(&self, places: i64) -> Expr {
        self.list.at(self.list.length().minus(places))
    }

    fn main(&self) -> Vec<(Expr, u32)> {
        let mut main = vec![(self.list.length(), 1)];
        main.extend([Fold::Sum, Fold::Xor, Fold::Max, Fold::Min].map(|fold| (self.whole(fold), 1)));
        main.extend([
            (self.count_of(1), 2),
            (self.count_of(self.whole(Fold::Min)), 2),
            (self.count_of(self.whole(Fold::Max)), 3),
        ]);
        main.extend(
            [here().equals(1), here().at_most(1)].map(|test| (self.of_items(Fold::All, test), 1)),
        );
        main.extend([(self.list.at(0), 2), (self.counted_from_the_end(1), 2)]);
        main.push((self.whole(Fold::Gcd), 2));
        let by_params = self
            .moduli
            .iter()
            .filter(|modulus| modulus.as_number().is_none());
        main.extend(by_params.flat_map(|modulus| {
            [self.list.length(), self.whole(Fold::Sum)].map(|total| (total.modulo(modulus), 2))
        }));
        main
    }

    fn mapped(&self, x: &Expr) -> Vec<Expr> {
        let residues = self.moduli.iter().map(|modulus| x.modulo(modulus));
        [x.clone(), x.modulo(2), x.over(2)]
            .into_iter()
            .chain(residues)
            .collect()
    }

    /// Folds that do not look at the order.
    fn of_the_multiset(&self) -> Vec<Expr> {
        let x = here();
        let mut features: Vec<Expr> = [Fold::Distinct, Fold::Mex]
            .map(|fold| self.whole(fold))
            .into();
        features.extend([
            self.of_items(Fold::Mex, x.minus(1)),
            self.list.at(1),
            self.counted_from_the_end(2),
        ]);
        features.push(self.count_of(self.whole(Fold::Xor)));
        let functions = [
            Builtin::Popcount,
            Builtin::BitLength,
            Builtin::TrailingZeros,
            Builtin::Lowbit,
        ];
        let shifted = [
            x.minus(1),
            x.plus(1),
            x.minus(self.whole(Fold::Min)),
            x.minus(1).over(2),
        ];
        let quotients = self
            .moduli
            .iter()
            .flat_map(|modulus| [x.over(modulus), x.minus(1).modulo(modulus)]);
        for item in self
            .mapped(&x)
            .into_iter()
            .chain(functions.map(|function| x.unary(function)))
            .chain([x.unary(Unary::CountOf(Builtin::PrimeFactors))])
            .chain(shifted)
            .chain(quotients)
        {
            features.extend(
                [Fold::Xor, Fold::Sum, Fold::MaxOrZero].map(|fold| self.of_items(fold, &item)),
            );
        }
        let (copies, odd) = (self.count_of(&x), x.modulo(2).equals(1));
        let mut tests = vec![
            x.equals(0),
            x.equals(2),
            x.at_most(1).negated(),
            x.at_most(2),
            odd.clone(),
            odd.negated(),
        ];
        tests.extend([
            copies.modulo(2).equals(0),
            copies.equals(1),
            x.equals(self.whole(Fold::Min)),
        ]);
        tests.extend(self.moduli.iter().flat_map(|modulus| {
            [
                x.modulo(modulus).equals(0),
                x.below(modulus),
                x.modulo(modulus).at_most(1),
            ]
        }));
        for test in &tests {
            features
                .extend([Fold::All, Fold::Any, Fold::Count].map(|fold| self.of_items(fold, test)));
        }
        for filter in [
            x.at_most(1).negated(),
            odd.negated(),
            odd,
            copies.modulo(2).equals(1),
        ] {
            features.extend(
                [Fold::Xor, Fold::Sum, Fold::MaxOrZero]
                    .map(|fold| fold.over_if(&self.list, OUTER, &x, &filter)),
            );
        }
        features
    }

    /// Whether each column of the items' digits has a sum that a modulus divides.
    fn of_digit_columns(&self) -> Vec<Expr> {
        let (place, x) = (here(), var(INNER));
        let last = self.whole(Fold::Sum).unary(Builtin::BitLength);
        let places = Expr::from(0).binary(BinaryOp::Range, last);
        let bit = x.binary(BinaryOp::Shr, &place).binary(BinaryOp::BitAnd, 1);
        let columns = |digit: &Expr, modulus: &Expr| {
            let column = Fold::Sum.over(&self.list, INNER, digit);
            Fold::All.over(&places, OUTER, column.modulo(modulus).equals(0))
        };
        let ternary = columns(
            &x.over(Expr::from(3).binary(BinaryOp::Pow, &place)),
            &3.into(),
        );
        self.moduli
            .iter()
            .map(|modulus| columns(&bit, modulus))
            .chain([ternary])
            .collect()
    }

    /// Folds over every second or third item, or over the gaps between neighbours.
    fn of_places(&self) -> Vec<Expr> {
        let (i, mut features) = (here(), Vec::new());
        let (item, before) = (self.list.at(&i), self.list.at(i.minus(1)));
        let from_end = self.list.length().minus(&i);
        let is_first = i.equals(0);
        let gap = |floor: i64, width: i64| {
            item.minus(is_first.choose(floor - width, &before))
                .minus(width)
        };
        let parities = [&i, &from_end]
            .into_iter()
            .flat_map(|place| [0, 1].map(|parity| place.modulo(2).equals(parity)));
        for chosen in parities.chain([truth(true)]) {
            for (ceiling, width) in self
                .ceilings
                .iter()
                .flat_map(|ceiling| [(ceiling, 1), (ceiling, 0)])
            {
                let next = i
                    .plus(1)
                    .equals(self.list.length())
                    .choose(ceiling, self.list.at(i.plus(1)));
                features.push(self.of_indices(Fold::Xor, next.minus(&item).minus(width), &chosen));
            }
            let later = is_first.negated().and(&chosen);
            let whole = [item.clone(), gap(0, 0), gap(1, 1), gap(0, 1), gap(1, 0)]
                .map(|value| (value, &chosen));
            let between = [
                item.clone(),
                item.minus(&before),
                item.minus(&before).minus(1),
            ]
            .map(|value| (value, &later));
            for (value, filter) in whole.into_iter().chain(between) {
                features.extend(
                    self.mapped(&value)
                        .into_iter()
                        .map(|mapped| self.of_indices(Fold::Xor, mapped, filter)),
                );
                features.push(self.of_indices(Fold::Sum, value, filter));
            }
        }
        for third in [&i, &from_end]
            .into_iter()
            .flat_map(|place| [0, 1, 2].map(|residue| place.modulo(3).equals(residue)))
        {
            features.extend(
                [third.negated(), third].map(|filter| self.of_indices(Fold::Xor, &item, filter)),
            );
        }
        features
    }

    /// Where something first happens, sums weighted by the place, and folds over pairs.
    fn of_order(&self) -> Vec<Expr> {
        let (i, j) = (here(), var(INNER));
        let (item, other) = (self.list.at(&i), self.list.at(&j));
        let always = truth(true);
        let over_pairs = |outer, inner: Fold, of: Expr| {
            let earlier = inner.over_if(&indices(&self.list), INNER, of, j.below(&i));
            self.of_indices(outer, earlier, &always)
        };
        let differing = item.binary(BinaryOp::BitXor, &other);
        let mut features = vec![
            over_pairs(
                Fold::Xor,
                Fold::Xor,
                differing.binary(BinaryOp::BitXor, differing.minus(1)),
            ),
            self.of_indices(
                Fold::Count,
                self.list.length().minus(&i).at_most(&item),
                &always,
            ),
            self.of_indices(Fold::Sum, item.minus(&i), &always),
            self.of_indices(Fold::Min, &i, item.equals(i.plus(1)).negated()),
        ];
        if !self.is_sorted {
            let marks = [
                item.at_most(1).negated(),
                item.equals(0).negated(),
                item.equals(0),
                item.modulo(2).equals(1),
            ];
            for mark in marks
                .into_iter()
                .chain([Fold::Min, Fold::Max].map(|end| item.equals(self.whole(end))))
            {
                features.extend(
                    [Fold::Min, Fold::Max, Fold::Xor].map(|fold| self.of_indices(fold, &i, &mark)),
                );
            }
            features.extend([
                self.of_indices(Fold::Sum, i.times(&item), &always),
                over_pairs(Fold::Sum, Fold::Count, item.below(&other)),
            ]);
        }
        features.extend(self.of_neighbours());
        features
    }

    /// Whether items equal their mirror image or their neighbour, and how many do.
    fn of_neighbours(&self) -> Vec<Expr> {
        let (i, item) = (here(), self.list.at(here()));
        let mirrored = self.list.at(self.list.length().minus(1).minus(&i));
        let pairs = [
            (item.equals(mirrored), truth(true)),
            (item.equals(self.list.at(i.minus(1))), i.equals(0).negated()),
        ];
        let folds = |(same, filter): (Expr, Expr)| {
            [
                (Fold::All, same.clone()),
                (Fold::Count, same.negated()),
                (Fold::Count, same),
            ]
            .map(|(fold, test)| self.of_indices(fold, test, &filter))
        };
        pairs.into_iter().flat_map(folds).collect()
    }

    fn of_string(&self, alphabet: &BTreeSet<char>) -> Vec<(Expr, u32)> {
        let (first, last) = (self.list.at(0), self.counted_from_the_end(1));
        let mut features = vec![
            (self.list.length(), 1),
            (first.equals(&last), 1),
            (self.whole(Fold::Distinct), 3),
        ];
        for letter in alphabet.iter().map(|&letter| character(letter)) {
            features.push((self.count_of(&letter), 1));
            features.extend(
                [&first, &last, &self.list.at(self.list.length().over(2))]
                    .map(|place| (place.equals(&letter), 1)),
            );
            let marked = self.list.at(here()).equals(&letter);
            let places = [Fold::Min, Fold::Max, Fold::Sum, Fold::Xor]
                .map(|fold| self.of_indices(fold, here(), &marked));
            features.extend(
                places
                    .into_iter()
                    .chain([self.of_indices(Fold::Xor, here().plus(1), &marked)])
                    .map(|place| (place, 3)),
            );
        }
        features.push((
            self.of_items(Fold::All, self.count_of(here()).modulo(2).equals(0)),
            1,
        ));
        features.extend(self.of_neighbours().into_iter().map(|feature| (feature, 3)));
        features
    }

    /// Features that treat the characters of a word alike, as `c in "aeiou"` does.
    fn of_class(&self, class: &BTreeSet<char>) -> [(Expr, u32); 3] {
        let is_in = |place: Expr| {
            class.iter().fold(truth(false), |test, &letter| {
                test.or(place.equals(character(letter)))
            })
        };
        let count = self.of_items(Fold::Count, is_in(here()));
        [
            (count, 1),
            (is_in(self.list.at(0)), 2),
            (is_in(self.counted_from_the_end(1)), 2),
        ]
    }

    /// Folds over the differences between the items of two lists.
    fn against(&self, other: &Expr) -> Vec<Expr> {
        let distance = self
            .list
            .at(here())
            .minus(other.at(here()))
            .unary(Builtin::Abs);
        let items = [distance.minus(1), distance]
            .into_iter()
            .flat_map(|distance| self.mapped(&distance));
        items
            .flat_map(|item| {
                [Fold::Xor, Fold::Sum].map(|fold| self.of_indices(fold, &item, truth(true)))
            })
            .collect()
    }
}

/// The few features that most formulas use, and then the many others.
pub(super) fn atoms(
    sample: &Sample,
    constants: &[i64],
    words: &[Vec<char>],
) -> (Vec<Atom>, Vec<Atom>) {
    let rows = sample.rows;
    let mut moduli: Vec<Expr> = rows
        .numbers()
        .into_iter()
        .take(2)
        .flat_map(|input| [var(input).plus(1), var(input)])
        .collect();
    let own = constants
        .iter()
        .take(2)
        .flat_map(|&constant| [constant, constant.saturating_add(1)]);
    let ceilings: Vec<Expr> = moduli
        .iter()
        .cloned()
        .chain(own.clone().map(Expr::from))
        .collect();
    moduli.extend(
        own.chain([3, 4])
            .collect::<BTreeSet<i64>>()
            .into_iter()
            .map(Expr::from),
    );
    let (mut main, mut others) = (Vec::new(), Vec::new());
    let mut earlier = None;
    for input in (0..rows.width()).filter(|&input| rows.schema[input].kind != Kind::Natural) {
        let kind = rows.schema[input].kind;
        let lists = sample.chosen.map(|row| rows.items(rows.inputs(row)[input]));
        let may_be_empty = lists.iter().any(|list| list.is_empty());
        let features = Features {
            list: rows.input(input),
            moduli: &moduli,
            ceilings: &ceilings,
            may_be_empty,
            is_sorted: kind != Kind::List,
        };
        if kind == Kind::String {
            let seen: BTreeSet<i64> = lists.concat().into_iter().collect();
            let named = words
                .iter()
                .flatten()
                .copied()
                .filter(|&letter| seen.contains(&(letter as i64)));
            main.extend(features.of_string(&named.collect()));
            let classes: BTreeSet<BTreeSet<char>> = words
                .iter()
                .map(|word| word.iter().copied().collect())
                .collect();
            for class in classes
                .iter()
                .filter(|class| (2..=LARGEST_CLASS).contains(&class.len()))
                .take(8)
            {
                main.extend(features.of_class(class));
            }
            continue;
        }
        main.extend(features.main());
        others.extend(features.of_the_multiset());
        others.extend(features.of_digit_columns());
        others.extend(features.of_places());
        others.extend(features.of_order());
        if let Some(other) = earlier.replace(features.list.clone()) {
            others.extend(features.against(&other));
        }
    }
    others.sort_by_cached_key(Expr::size);
    (
        main.into_iter()
            .map(|(expr, cost)| Atom::new(expr, cost))
            .collect(),
        others.into_iter().map(|expr| Atom::new(expr, 3)).collect(),
    )
}
