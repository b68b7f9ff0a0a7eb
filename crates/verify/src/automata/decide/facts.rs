//! The stock of facts about opaque functions. Each must hold for all values of its variables,
//! which `tests/facts.rs` tries on small ones.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::relax::{Scope, mention};
use super::{Lemma, Solver};
use crate::automata::logic::{Atom, prime_divisors};
use crate::automata::{Bitwise, Formula, Function, Numeration, Set, Term};

/// A number that the modulus divides, with the quotient if that is at hand.
struct Multiple {
    value: Term,
    count: Option<Term>,
}

impl Solver {
    /// Terms that are worth having beside `atom`, because facts tie them to it.
    pub(super) fn auxiliary_terms(&self, atom: &Atom, scope: &Scope) -> Vec<Term> {
        let mut terms = self.divisor_auxiliary_terms(atom);
        // These are costly, so they are had only for numbers that no quantifier binds.
        terms.retain(|term| {
            term.variables()
                .iter()
                .all(|variable| scope.variables[..scope.free].contains(variable))
        });
        terms.extend(self.count_auxiliary_terms(atom));
        match atom.applied() {
            Some((Function::Total(fold), _)) => terms.push(fold.share.clone()),
            Some((Function::Others(fold), _)) => {
                for index in fold.omitted_by(atom).unwrap_or_default() {
                    terms.push(fold.list.item(index));
                }
            }
            Some((Function::Quotient, [x, divisor])) => terms.push(x.clip().remainder(divisor)),
            Some((Function::Item(list), [index])) => {
                for folds in scope.lists.iter().filter(|folds| folds.list == *list) {
                    terms.extend(folds.terms_of_item(index));
                }
            }
            _ => {}
        }
        terms
    }

    /// All that is known of the atoms in scope.
    pub(super) fn facts(&self, scope: &Scope) -> Vec<Formula> {
        let mut facts = self.multiples(&scope.atoms);
        for (at, atom) in scope.atoms.iter().enumerate() {
            let Some((function, arguments)) = atom.applied() else {
                continue;
            };
            facts.extend(self.own_facts(function, arguments, &atom.term()));
            for other in &scope.atoms[..at] {
                if let Some(fact) = self.congruence(atom, other) {
                    facts.push(fact);
                }
            }
            for folds in &scope.lists {
                facts.extend(folds.item_facts(atom, &scope.atoms));
            }
        }
        for folds in &scope.lists {
            facts.extend(folds.possible(folds.totals()));
        }
        facts.extend(self.divisor_facts(&scope.atoms));
        facts.extend(self.count_facts(&scope.atoms));
        facts.extend(power_facts(&scope.atoms));
        facts
    }

    /// The prime powers that divide the theory's modulus.
    pub(super) fn small_moduli(&self) -> Vec<u64> {
        let modulus = u64::from(self.theory.modulus);
        let powers = |p: u64| {
            (1..)
                .map(move |exponent| p.pow(exponent))
                .take_while(|&power| modulus.is_multiple_of(power))
        };
        prime_divisors(modulus)
            .into_iter()
            .flat_map(powers)
            .collect()
    }

    /// What holds of one application, whose result is `value`. A function reads a negative argument as 0.
    fn own_facts(&self, function: &Function, arguments: &[Term], value: &Term) -> Vec<Formula> {
        let natural: Vec<Term> = arguments.iter().map(Term::clip).collect();
        let both_zero = |x: &Term| value.equals(0).iff(x.equals(0));
        match (function, &natural[..]) {
            (Function::Remainder, _) => {
                let modulus = &arguments[1];
                // x - x % m is a multiple of m, also for a negative x, and so of whatever divides m.
                let multiple = &arguments[0] - value;
                let inherited = |c| {
                    (modulus.at_least(1) & modulus.is_multiple_of(c))
                        .implies(multiple.is_multiple_of(c))
                };
                let mut facts: Vec<_> = self.small_moduli().into_iter().map(inherited).collect();
                // A remainder is below its modulus, and 0 by definition if that is not positive.
                facts.push(
                    modulus
                        .at_least(1)
                        .select(value.below(modulus), value.equals(0)),
                );
                facts
            }
            // Division by a natural makes nothing larger, and by 0 it gives 0 by definition.
            (Function::Quotient, [x, divisor]) => {
                vec![value.at_most(x), divisor.equals(0).implies(value.equals(0))]
            }
            (Function::Product, factors) => {
                let zero = Formula::any(factors.iter().map(|factor| factor.equals(0)));
                // If no factor is 0, the others together are 1 or at least 2.
                let grows = |factor: &Term| factor.equals(value) | (factor * 2).at_most(value);
                let mut facts =
                    vec![zero.select(value.equals(0), Formula::all(factors.iter().map(grows)))];
                // A positive x can be cancelled from x y = x.
                if let [x, y] = factors {
                    facts.extend(
                        [(x, y), (y, x)]
                            .map(|(x, y)| x.above(0).implies(value.equals(x).iff(y.equals(1)))),
                    );
                }
                facts
            }
            // An `and` has only bits of each, and an `or` has all the bits of both, without carries.
            (Function::Bits(Bitwise::And), [a, b]) => vec![value.at_most(a), value.at_most(b)],
            (Function::Bits(Bitwise::Or), [a, b]) => {
                vec![value.at_least(a), value.at_least(b), value.at_most(a + b)]
            }
            // Each of a, b and a ^ b is the xor of the other two, and an xor is a sum without carries.
            (Function::Bits(Bitwise::Xor), [a, b]) => vec![
                value.equals(0).iff(a.equals(b)),
                value.at_most(a + b) & a.at_most(value + b) & b.at_most(value + a),
            ],
            // Of a positive x, each of these is from 1 to x.
            (Function::Highest(_) | Function::Lowest(_) | Function::SquareRoot, [x]) => {
                vec![value.at_most(x), both_zero(x)]
            }
            // With k the logarithm of a positive x, 2 k <= 2^k <= x.
            (Function::Log(base), [x]) => {
                vec![value.equals(0).iff(x.below(*base)), (value * 2).at_most(x)]
            }
            // No numeration writes x with more than 2 x digits, and reducing a count only lowers it.
            (Function::Digits(_, weights, _), [x]) => {
                vec![value.at_most(x * weights.iter().copied().max().unwrap_or(0) * 2)]
            }
            // The root lies between its floor and the next integer.
            (Function::TimesRoot(factor), [x]) => {
                vec![
                    value.at_least(x * factor.sqrt()),
                    value.at_most(x * (factor.sqrt() + 1)),
                ]
            }
            // Every number from 2 on has a prime factor.
            (Function::FactorCount, [x]) => vec![value.equals(0).iff(x.at_most(1))],
            (Function::IsPower, [x, base]) => {
                let is_power = value.equals(1);
                // The powers of b are 1, b, and for b >= 2 further multiples of b, all as even or odd as b.
                let first = x.equals(1) | x.equals(base);
                let parity = x.equals(1) | x.is_multiple_of(2).iff(base.is_multiple_of(2));
                vec![
                    value.at_most(1),
                    (base.at_least(1) & &first).implies(&is_power),
                    is_power.implies((first | (base.at_least(2) & x.at_least(base * 2))) & parity),
                ]
            }
            (Function::Gcd, [a, b]) => self.gcd_facts(a, b, value),
            (Function::Member(set), [x]) => self.member_facts(*set, x, value),
            // Past the end an item is 1 by definition, so this needs no bound on the index.
            (Function::Item(list), _) if list.positive => vec![value.at_least(1)],
            _ => Vec::new(),
        }
    }

    fn gcd_facts(&self, a: &Term, b: &Term, gcd: &Term) -> Vec<Formula> {
        // The divisors of the gcd are the common divisors.
        let common = |c| {
            gcd.is_multiple_of(c)
                .iff(a.is_multiple_of(c) & b.is_multiple_of(c))
        };
        let mut facts: Vec<_> = self.small_moduli().into_iter().map(common).collect();
        // Only 0 and 0 have the gcd 0.
        facts.push(gcd.equals(0).iff((a + b).equals(0)));
        // It divides both numbers and their difference, so it exceeds none of them that is positive.
        facts.extend(
            [a, b, &(a - b).abs()].map(|multiple| multiple.equals(0) | gcd.at_most(multiple)),
        );
        // gcd(x, 0) = gcd(x, x) = x.
        facts.extend(
            [(a, b), (b, a)].map(|(x, y)| (y.equals(0) | y.equals(x)).implies(gcd.equals(x))),
        );
        facts
    }

    /// What holds of `member`, which is 1 if `x` is in the set and else 0.
    fn member_facts(&self, set: Set, x: &Term, member: &Term) -> Vec<Formula> {
        let modulus = self.theory.modulus;
        // The remainders are right only for members above the modulus, so all up to it are listed.
        let listed = self.theory.listed.max(modulus);
        let lookup = |items: Rc<[u64]>, index: Term| Function::Table(items).of(vec![index]);
        let exact = lookup(
            (0..=listed)
                .map(|number| set.contains(number).into())
                .collect(),
            x.clone(),
        );
        let possible = lookup(
            set.residues(modulus).into_iter().map(u64::from).collect(),
            x.remainder(&modulus.into()),
        );
        let mut facts = vec![
            x.at_most(listed)
                .select(member.equals(exact), member.at_most(possible)),
        ];
        // A prime power that a prime divides is a power of that prime.
        if set == Set::PrimePowers
            && let Some(prime) = self.prime_base()
        {
            let power = x.is_in(Set::Places(Numeration::Base(prime)));
            facts.push(
                (x.at_least(2) & x.is_multiple_of(prime)).implies(member.equals(1).iff(power)),
            );
        }
        facts
    }

    /// The base of the numeration, if it is a prime.
    pub(super) fn prime_base(&self) -> Option<u32> {
        match self.theory.numeration {
            Numeration::Base(base) if Set::Primes.contains(base) => Some(base),
            _ => None,
        }
    }

    /// Equal arguments give equal values, and some functions keep their order.
    fn congruence(&self, first: &Atom, second: &Atom) -> Option<Formula> {
        let ((function, left), (other, right)) = first.applied().zip(second.applied())?;
        let (a, b) = (first.term(), second.term());
        match function {
            // A fold without one item and the same fold without two are different functions.
            _ if function != other || left.len() != right.len() => None,
            // Squares of naturals are ordered as their roots are.
            Function::Product
                if [left, right]
                    .iter()
                    .all(|factors| matches!(factors, [x, y] if x == y)) =>
            {
                Some(
                    a.below(&b).iff(left[0].below(&right[0]))
                        & a.above(&b).iff(left[0].above(&right[0])),
                )
            }
            // `multiples` ties these together.
            Function::Product | Function::Remainder | Function::Quotient => None,
            // Logarithms are ordered as the powers of the base that they give.
            Function::Log(base) => {
                let (x, y) = (left[0].highest_power(*base), right[0].highest_power(*base));
                Some(a.below(&b).iff(x.below(&y)) & a.equals(&b).iff(x.equals(&y)))
            }
            // These never fall as their argument grows.
            Function::SquareRoot | Function::TimesRoot(_) | Function::Highest(_) => Some(
                left[0].at_most(&right[0]).implies(a.at_most(&b))
                    & left[0].at_least(&right[0]).implies(a.at_least(&b)),
            ),
            _ => Some(
                Formula::all(left.iter().zip(right).map(|(x, y)| x.equals(y))).implies(a.equals(b)),
            ),
        }
    }

    /// Two multiples of a positive modulus are equal, or one modulus apart, or at least two.
    fn multiples(&self, atoms: &[Atom]) -> Vec<Formula> {
        let applications = || {
            atoms
                .iter()
                .filter_map(|atom| Some((atom, atom.applied()?)))
        };
        let products =
            || applications().filter(|(_, (function, _))| **function == Function::Product);
        let remainders =
            || applications().filter(|(_, (function, _))| **function == Function::Remainder);
        let mut moduli: BTreeSet<Term> = remainders()
            .map(|(_, (_, arguments))| arguments[1].clone())
            .collect();
        let factors: BTreeSet<&Term> = products().flat_map(|(_, (_, factors))| factors).collect();
        // Products with a common factor are multiples of that.
        if products().count() > 1 && moduli.is_empty() {
            moduli.extend(factors.iter().copied().cloned());
        }
        // A term is of use only if it brings no new atom.
        let at_hand = |term: &Term| {
            self.opaque_atoms(&mention(vec![term.clone()]))
                .iter()
                .all(|atom| atoms.contains(atom))
        };
        let mut facts = Vec::new();
        for modulus in &moduli {
            let mut multiples = vec![Multiple {
                value: 0.into(),
                count: Some(0.into()),
            }];
            for (atom, (_, arguments)) in
                remainders().filter(|(_, (_, arguments))| arguments[1] == *modulus)
            {
                let x = &arguments[0];
                // A quotient clips its dividend by itself, and stands in the formula without that.
                let dividend = match x.as_atom().and_then(|atom| atom.applied()) {
                    Some((Function::Clip, [inner])) => inner,
                    _ => x,
                };
                // x - x % m is m times x / m, if x is not negative.
                let quotient = Function::Quotient.of(vec![dividend.clone(), modulus.clone()]);
                let mut count = None;
                if self.theory.uses(Lemma::Quotients) && x.is_natural() && at_hand(&quotient) {
                    count = Some(quotient);
                }
                multiples.push(Multiple {
                    value: x - atom.term(),
                    count,
                });
            }
            let counted = factors.iter().map(|&count| Multiple {
                value: count * modulus,
                count: Some(count.clone()),
            });
            multiples.extend(counted.filter(|multiple| at_hand(&multiple.value)));
            for (at, first) in multiples.iter().enumerate() {
                // A later remainder is tied to the first, which spares the automata its dividend.
                let from = if at > 1 && first.count.is_none() {
                    1
                } else {
                    0
                };
                for second in &multiples[from..at] {
                    facts.push(modulus.at_least(1).implies(apart(first, second, modulus)));
                }
            }
        }
        facts
    }
}

/// A power of b is 1 modulo b - 1, and 1 or -1 modulo b + 1. So are the remainders of two numbers that it separates.
fn power_facts(atoms: &[Atom]) -> Vec<Formula> {
    let of = |wanted: Function| -> Vec<(Term, &Term, &Term)> {
        let binary = atoms.iter().filter_map(|atom| match atom.applied()? {
            (function, [a, b]) if *function == wanted => Some((atom.term(), a, b)),
            _ => None,
        });
        binary.collect()
    };
    let remainders = of(Function::Remainder);
    let mut facts = Vec::new();
    for (is_power, x, base) in of(Function::IsPower) {
        for ((r, a, m), (s, b, other)) in remainders
            .iter()
            .flat_map(|a| remainders.iter().map(move |b| (a, b)))
        {
            if m == other && *a - *b == *x {
                // r - s is `by` modulo m and lies strictly between -m and m, which leaves two values.
                let steps = |by: i32| (r - s).equals(by) | (r - s).equals(*m * -by + by);
                facts.push((is_power.above(0) & m.equals(base + 1)).implies(steps(1) | steps(-1)));
                facts.push((is_power.above(0) & m.equals(base - 1) & m.above(0)).implies(steps(1)));
            }
        }
    }
    facts
}

/// Two multiples differ by -1, 0 or 1 times the modulus, or by at least twice that either way. Their counts differ alike.
fn apart(first: &Multiple, second: &Multiple, modulus: &Term) -> Formula {
    let gap = &first.value - &second.value;

    let case = |count: i32| {
        let compare = |x: &Term, unit: &Term| match count {
            -2 => x.at_most(unit * count),
            2 => x.at_least(unit * count),
            _ => x.equals(unit * count),
        };
        match (&first.count, &second.count) {
            (Some(a), Some(b)) => compare(&gap, modulus) & compare(&(a - b), &1.into()),
            _ => compare(&gap, modulus),
        }
    };
    Formula::any((-2..=2).map(case))
}
