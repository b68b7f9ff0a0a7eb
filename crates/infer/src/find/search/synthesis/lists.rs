//! The numbers and conditions that describe a list: folds over its mapped, filtered, alternate or differenced items.

use std::collections::BTreeSet;

use Fold::*;
use grundy_lang::build::{literal, truth};
use grundy_lang::tree::{BinaryOp, Expr};
use grundy_lang::{Builtin, Kind, Type, Value};

use super::atom::Atom;
use super::sample::Sample;
use crate::find::expr::{Binary, Build, FIRST_LOCAL, Fold, Inspect, Size, Unary, indices, var};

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
        Count.over(&self.list, INNER, var(INNER).equals(wanted))
    }

    /// A fold of the items as they are.
    fn whole(&self, fold: Fold) -> Expr {
        let fold = if fold == Max && self.may_be_empty {
            MaxOrZero
        } else {
            fold
        };
        fold.of_list(self.list.clone())
    }

    fn counted_from_the_end(&self, places: i64) -> Expr {
        self.list.at(self.list.length().minus(places))
    }

    fn main(&self) -> Vec<(Expr, u32)> {
        let mut main = vec![
            (self.list.length(), 1),
            (self.whole(Sum), 1),
            (self.whole(Xor), 1),
            (self.whole(Max), 1),
            (self.whole(Min), 1),
            (self.count_of(1), 2),
            (self.count_of(self.whole(Min)), 2),
            (self.count_of(self.whole(Max)), 3),
            (self.of_items(All, here().equals(1)), 1),
            (self.of_items(All, here().at_most(1)), 1),
            (self.list.at(0), 2),
            (self.counted_from_the_end(1), 2),
            (self.whole(Gcd), 2),
        ];
        for modulus in self.moduli.iter().filter(|by| by.as_number().is_none()) {
            main.push((self.list.length().modulo(modulus), 2));
            main.push((self.whole(Sum).modulo(modulus), 2));
        }
        main
    }

    fn mapped(&self, x: &Expr) -> Vec<Expr> {
        let mut mapped = vec![x.clone(), x.modulo(2), x.over(2)];
        mapped.extend(self.moduli.iter().map(|modulus| x.modulo(modulus)));
        mapped
    }

    /// Folds that do not look at the order.
    fn of_the_multiset(&self) -> Vec<Expr> {
        use Builtin::{BitLength, Lowbit, Popcount, PrimeFactors, TrailingZeros};
        let (x, least) = (here(), self.whole(Min));
        let mut features = vec![
            self.whole(Distinct),
            self.whole(Mex),
            self.of_items(Mex, x.minus(1)),
            self.list.at(1),
            self.counted_from_the_end(2),
            self.count_of(self.whole(Xor)),
        ];
        let mut items = self.mapped(&x);
        items.extend([Popcount, BitLength, TrailingZeros, Lowbit].map(|of| x.unary(of)));
        items.push(x.unary(Unary::CountOf(PrimeFactors)));
        items.extend([x.minus(1), x.plus(1), x.minus(&least), x.minus(1).over(2)]);
        let (copies, odd) = (self.count_of(&x), x.modulo(2).equals(1));
        let large = x.at_most(1).negated();
        let mut tests = vec![x.equals(0), x.equals(2), large.clone(), x.at_most(2)];
        tests.extend([odd.clone(), odd.negated(), copies.modulo(2).equals(0)]);
        tests.extend([copies.equals(1), x.equals(least)]);
        for modulus in self.moduli {
            let residue = x.modulo(modulus);
            items.extend([x.over(modulus), x.minus(1).modulo(modulus)]);
            tests.extend([residue.equals(0), x.below(modulus), residue.at_most(1)]);
        }
        for item in &items {
            features.extend([Xor, Sum, MaxOrZero].map(|fold| self.of_items(fold, item)));
        }
        for test in &tests {
            features.extend([All, Any, Count].map(|fold| self.of_items(fold, test)));
        }
        for filter in [large, odd.negated(), odd, copies.modulo(2).equals(1)] {
            for fold in [Xor, Sum, MaxOrZero] {
                features.push(fold.over_if(&self.list, OUTER, &x, &filter));
            }
        }
        features
    }

    /// Whether each column of the items' digits has a sum that a modulus divides.
    fn of_digit_columns(&self) -> Vec<Expr> {
        let (place, x) = (here(), var(INNER));
        let last = self.whole(Sum).unary(Builtin::BitLength);
        let places = Expr::from(0).binary(BinaryOp::Range, last);
        let bit = x.binary(BinaryOp::Shr, &place).binary(BinaryOp::BitAnd, 1);
        let columns = |digit: &Expr, modulus: &Expr| {
            let column = Sum.over(&self.list, INNER, digit);
            All.over(&places, OUTER, column.modulo(modulus).equals(0))
        };
        let mut features: Vec<Expr> = self.moduli.iter().map(|by| columns(&bit, by)).collect();
        let three = Expr::from(3);
        features.push(columns(
            &x.over(three.binary(BinaryOp::Pow, &place)),
            &three,
        ));
        features
    }

    /// Folds over every second or third item, or over the gaps between neighbours.
    fn of_places(&self) -> Vec<Expr> {
        let (i, mut features) = (here(), Vec::new());
        let (item, before) = (self.list.at(&i), self.list.at(i.minus(1)));
        let (is_first, is_last) = (i.equals(0), i.plus(1).equals(self.list.length()));
        // The first gap reaches down to the floor, and an item may take up a place itself.
        let mut values = vec![item.clone()];
        for (floor, width) in [(0, 0), (1, 1), (0, 1), (1, 0)] {
            let gap = item.minus(is_first.choose(floor - width, &before));
            values.push(gap.minus(width));
        }
        let step = item.minus(&before);
        let between = [item.clone(), step.clone(), step.minus(1)];
        let places = [i.clone(), self.list.length().minus(&i)];
        let every = |step: i64| {
            let residues = move |place: &Expr| {
                Vec::from_iter((0..step).map(|residue| place.modulo(step).equals(residue)))
            };
            places.iter().flat_map(residues)
        };
        for chosen in every(2).chain([truth(true)]) {
            for ceiling in self.ceilings {
                let gap = is_last
                    .choose(ceiling, self.list.at(i.plus(1)))
                    .minus(&item);
                features.extend([gap.minus(1), gap].map(|gap| self.of_indices(Xor, gap, &chosen)));
            }
            let later = is_first.negated().and(&chosen);
            for (values, filter) in [(&values[..], &chosen), (&between[..], &later)] {
                for value in values {
                    for mapped in self.mapped(value) {
                        features.push(self.of_indices(Xor, mapped, filter));
                    }
                    features.push(self.of_indices(Sum, value, filter));
                }
            }
        }
        for third in every(3) {
            features.push(self.of_indices(Xor, &item, third.negated()));
            features.push(self.of_indices(Xor, &item, third));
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
        let low_bits = differing.binary(BinaryOp::BitXor, differing.minus(1));
        let mut features = vec![
            over_pairs(Xor, Xor, low_bits),
            self.of_indices(Count, self.list.length().minus(&i).at_most(&item), &always),
            self.of_indices(Sum, item.minus(&i), &always),
            self.of_indices(Min, &i, item.equals(i.plus(1)).negated()),
        ];
        if !self.is_sorted {
            let tests = [
                item.at_most(1).negated(),
                item.equals(0).negated(),
                item.equals(0),
                item.modulo(2).equals(1),
                item.equals(self.whole(Min)),
                item.equals(self.whole(Max)),
            ];
            for test in &tests {
                features.extend([Min, Max, Xor].map(|fold| self.of_indices(fold, &i, test)));
            }
            features.push(self.of_indices(Sum, i.times(&item), &always));
            features.push(over_pairs(Sum, Count, item.below(&other)));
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
        let mut features = Vec::new();
        for (same, filter) in &pairs {
            features.push(self.of_indices(All, same, filter));
            features.push(self.of_indices(Count, same.negated(), filter));
            features.push(self.of_indices(Count, same, filter));
        }
        features
    }

    fn of_string(&self, alphabet: &BTreeSet<char>) -> Vec<(Expr, u32)> {
        let (first, last) = (self.list.at(0), self.counted_from_the_end(1));
        let middle = self.list.at(self.list.length().over(2));
        let mut features = vec![
            (self.list.length(), 1),
            (first.equals(&last), 1),
            (self.whole(Distinct), 3),
        ];
        for letter in alphabet.iter().map(|&letter| character(letter)) {
            features.push((self.count_of(&letter), 1));
            features.extend([&first, &last, &middle].map(|place| (place.equals(&letter), 1)));
            let is_letter = self.list.at(here()).equals(&letter);
            for fold in [Min, Max, Sum, Xor] {
                features.push((self.of_indices(fold, here(), &is_letter), 3));
            }
            features.push((self.of_indices(Xor, here().plus(1), &is_letter), 3));
        }
        let is_paired = self.count_of(here()).modulo(2).equals(0);
        features.push((self.of_items(All, is_paired), 1));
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
        let count = self.of_items(Count, is_in(here()));
        [
            (count, 1),
            (is_in(self.list.at(0)), 2),
            (is_in(self.counted_from_the_end(1)), 2),
        ]
    }

    /// Folds over the differences between the items of two lists.
    fn against(&self, other: &Expr) -> Vec<Expr> {
        let (own, other) = (self.list.at(here()), other.at(here()));
        let distance = own.binary(Binary::Distance, other);
        let mut features = Vec::new();
        for item in [self.mapped(&distance.minus(1)), self.mapped(&distance)].concat() {
            features.extend([Xor, Sum].map(|fold| self.of_indices(fold, &item, truth(true))));
        }
        features
    }
}

/// The few features that most formulas use, and then the many others.
pub(super) fn atoms(
    sample: &Sample,
    constants: &[i64],
    words: &[Vec<char>],
) -> (Vec<Atom>, Vec<Atom>) {
    let rows = sample.rows;
    let mut moduli = Vec::new();
    for input in rows.numbers().into_iter().take(2).map(var) {
        moduli.extend([input.plus(1), input]);
    }
    let (mut ceilings, mut numbers) = (moduli.clone(), BTreeSet::from([3, 4]));
    for &constant in constants.iter().take(2) {
        let both = [constant, constant.saturating_add(1)];
        ceilings.extend(both.map(Expr::from));
        numbers.extend(both);
    }
    moduli.extend(numbers.into_iter().map(Expr::from));
    let (mut main, mut others) = (Vec::new(), Vec::new());
    let mut earlier = None;
    for input in (0..rows.width()).filter(|&input| rows.kinds[input] != Kind::Natural) {
        let kind = rows.kinds[input];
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
            let mut named: BTreeSet<char> = words.iter().flatten().copied().collect();
            named.retain(|&letter| lists.iter().any(|list| list.contains(&(letter as i64))));
            main.extend(features.of_string(&named));
            let classes = words.iter().map(|word| BTreeSet::from_iter(word.clone()));
            let mut classes: BTreeSet<_> = classes.collect();
            classes.retain(|class| (2..=LARGEST_CLASS).contains(&class.len()));
            for class in classes.iter().take(8) {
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
    let main = main.into_iter().map(|(expr, cost)| Atom::new(expr, cost));
    let others = others.into_iter().map(|expr| Atom::new(expr, 3));
    (main.collect(), others.collect())
}
