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
        terms.retain(|term| {
            term.variables()
                .iter()
                .all(|variable| scope.variables[..scope.free].contains(variable))
        });
        terms.extend(self.count_auxiliary_terms(atom));
        match atom.applied() {
            Some((Function::Total(fold), _)) => terms.push(fold.share.clone()),
            Some((Function::Others(fold), _)) => {
                terms.extend(
                    fold.omitted_by(atom)
                        .into_iter()
                        .flatten()
                        .map(|index| fold.list.item(index)),
                );
            }
            Some((Function::Quotient, [x, divisor])) => terms.push(x.clip().remainder(divisor)),
            Some((Function::Item(list), [index])) => {
                terms.extend(
                    scope
                        .lists
                        .iter()
                        .filter(|folds| folds.list == *list)
                        .flat_map(|folds| folds.terms_of_item(index)),
                );
            }
            _ => {}
        }
        terms
    }

    pub(super) fn facts(&self, scope: &Scope) -> Vec<Formula> {
        let mut facts = self.multiples(&scope.atoms);
        for (at, atom) in scope.atoms.iter().enumerate() {
            let Some((function, arguments)) = atom.applied() else {
                continue;
            };
            facts.extend(self.own_facts(function, arguments, &atom.term()));
            facts.extend(
                scope.atoms[..at]
                    .iter()
                    .filter_map(|other| self.congruence(atom, other)),
            );
            facts.extend(
                scope
                    .lists
                    .iter()
                    .flat_map(|folds| folds.item_facts(atom, &scope.atoms)),
            );
        }
        facts.extend(
            scope
                .lists
                .iter()
                .flat_map(|folds| folds.possible(folds.totals())),
        );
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

    fn own_facts(&self, function: &Function, arguments: &[Term], value: &Term) -> Vec<Formula> {
        let natural: Vec<Term> = arguments.iter().map(Term::clip).collect();
        let both_zero = |x: &Term| value.equals(0).iff(x.equals(0));
        match (function, &natural[..]) {
            (Function::Remainder, _) => {
                let (multiple, modulus) = (&arguments[0] - value, &arguments[1]);
                let inherited = |c| {
                    (modulus.at_least(1) & modulus.is_multiple_of(c))
                        .implies(multiple.is_multiple_of(c))
                };
                let mut facts: Vec<_> = self.small_moduli().into_iter().map(inherited).collect();
                facts.push(
                    modulus
                        .at_least(1)
                        .select(value.below(modulus), value.equals(0)),
                );
                facts
            }
            (Function::Quotient, [x, divisor]) => {
                vec![value.at_most(x), divisor.equals(0).implies(value.equals(0))]
            }
            (Function::Product, factors) => {
                let zero = Formula::any(factors.iter().map(|factor| factor.equals(0)));
                let grows = |factor: &Term| factor.equals(value) | (factor * 2).at_most(value);
                let mut facts =
                    vec![zero.select(value.equals(0), Formula::all(factors.iter().map(grows)))];
                if let [x, y] = factors {
                    facts.extend(
                        [(x, y), (y, x)]
                            .map(|(x, y)| x.above(0).implies(value.equals(x).iff(y.equals(1)))),
                    );
                }
                facts
            }
            (Function::Bits(Bitwise::And), [a, b]) => vec![value.at_most(a), value.at_most(b)],
            (Function::Bits(Bitwise::Or), [a, b]) => {
                vec![value.at_least(a), value.at_least(b), value.at_most(a + b)]
            }
            (Function::Bits(Bitwise::Xor), [a, b]) => vec![
                value.equals(0).iff(a.equals(b)),
                value.at_most(a + b) & a.at_most(value + b) & b.at_most(value + a),
            ],
            (Function::Highest(_) | Function::Lowest(_) | Function::SquareRoot, [x]) => {
                vec![value.at_most(x), both_zero(x)]
            }
            (Function::Log(base), [x]) => {
                vec![value.equals(0).iff(x.below(*base)), (value * 2).at_most(x)]
            }
            (Function::Digits(_, weights, _), [x]) => {
                vec![value.at_most(x * weights.iter().copied().max().unwrap_or(0) * 2)]
            }
            (Function::TimesRoot(factor), [x]) => {
                vec![
                    value.at_least(x * factor.sqrt()),
                    value.at_most(x * (factor.sqrt() + 1)),
                ]
            }
            (Function::FactorCount, [x]) => vec![value.equals(0).iff(x.at_most(1))],
            (Function::IsPower, [x, base]) => {
                let (is_power, first) = (value.equals(1), x.equals(1) | x.equals(base));
                let parity = x.equals(1) | x.is_multiple_of(2).iff(base.is_multiple_of(2));
                vec![
                    value.at_most(1),
                    (base.at_least(1) & &first).implies(&is_power),
                    is_power.implies((first | (base.at_least(2) & x.at_least(base * 2))) & parity),
                ]
            }
            (Function::Gcd, [a, b]) => self.gcd_facts(a, b, value),
            (Function::Member(set), [x]) => self.member_facts(*set, x, value),
            (Function::Item(list), _) if list.positive => vec![value.at_least(1)],
            _ => Vec::new(),
        }
    }

    fn gcd_facts(&self, a: &Term, b: &Term, gcd: &Term) -> Vec<Formula> {
        let common = |c| {
            gcd.is_multiple_of(c)
                .iff(a.is_multiple_of(c) & b.is_multiple_of(c))
        };
        let mut facts: Vec<_> = self.small_moduli().into_iter().map(common).collect();
        facts.push(gcd.equals(0).iff((a + b).equals(0)));
        facts.extend(
            [a, b, &(a - b).abs()].map(|multiple| multiple.equals(0) | gcd.at_most(multiple)),
        );
        facts.extend(
            [(a, b), (b, a)].map(|(x, y)| (y.equals(0) | y.equals(x)).implies(gcd.equals(x))),
        );
        facts
    }

    fn member_facts(&self, set: Set, x: &Term, member: &Term) -> Vec<Formula> {
        let (modulus, listed) = (
            self.theory.modulus,
            self.theory.listed.max(self.theory.modulus),
        );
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
        if let Some(prime) = self.prime_base().filter(|_| set == Set::PrimePowers) {
            let power = x.is_in(Set::Places(Numeration::Base(prime)));
            facts.push(
                (x.at_least(2) & x.is_multiple_of(prime)).implies(member.equals(1).iff(power)),
            );
        }
        facts
    }

    pub(super) fn prime_base(&self) -> Option<u32> {
        let Numeration::Base(base) = self.theory.numeration else {
            return None;
        };
        Set::Primes.contains(base).then_some(base)
    }

    /// Equal arguments give equal values, and some functions keep their order.
    fn congruence(&self, first: &Atom, second: &Atom) -> Option<Formula> {
        let ((function, left), (other, right)) = first.applied().zip(second.applied())?;
        let (a, b) = (first.term(), second.term());
        match function {
            // A fold without one item and the same fold without two are different functions.
            _ if function != other || left.len() != right.len() => None,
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
            Function::Product | Function::Remainder | Function::Quotient => None,
            Function::Log(base) => {
                let (x, y) = (left[0].highest_power(*base), right[0].highest_power(*base));
                Some(a.below(&b).iff(x.below(&y)) & a.equals(&b).iff(x.equals(&y)))
            }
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
        if products().count() > 1 && moduli.is_empty() {
            moduli.extend(factors.iter().copied().cloned());
        }
        let at_hand = |term: &Term| {
            self.opaque_atoms(&mention(vec![term.clone()]))
                .iter()
                .all(|atom| atoms.contains(atom))
        };
        let mut facts = Vec::new();
        for modulus in &moduli {
            let counts = self.theory.uses(Lemma::Quotients);
            let mut multiples = vec![Multiple {
                value: 0.into(),
                count: Some(0.into()),
            }];
            for (atom, (_, arguments)) in
                remainders().filter(|(_, (_, arguments))| arguments[1] == *modulus)
            {
                let x = &arguments[0];
                let dividend = match x.as_atom().and_then(|atom| atom.applied()) {
                    Some((Function::Clip, [inner])) => inner,
                    _ => x,
                };
                let count = Some(Function::Quotient.of(vec![dividend.clone(), modulus.clone()]));
                multiples.push(Multiple {
                    value: x - atom.term(),
                    count: count.filter(|q| counts && x.is_natural() && at_hand(q)),
                });
            }
            let counted = factors.iter().map(|&count| Multiple {
                value: count * modulus,
                count: Some(count.clone()),
            });
            multiples.extend(counted.filter(|multiple| at_hand(&multiple.value)));
            for (at, first) in multiples.iter().enumerate() {
                // A later remainder is tied to the first, which spares the automata its dividend.
                let earlier = &multiples[usize::from(at > 1 && first.count.is_none())..at];
                facts.extend(
                    earlier
                        .iter()
                        .map(|second| modulus.at_least(1).implies(apart(first, second, modulus))),
                );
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
    let (remainders, mut facts) = (of(Function::Remainder), Vec::new());
    for (is_power, x, base) in of(Function::IsPower) {
        for ((r, a, m), (s, b, other)) in remainders
            .iter()
            .flat_map(|a| remainders.iter().map(move |b| (a, b)))
        {
            if m == other && *a - *b == *x {
                let steps = |by: i32| (r - s).equals(by) | (r - s).equals(*m * -by + by);
                facts.push((is_power.above(0) & m.equals(base + 1)).implies(steps(1) | steps(-1)));
                facts.push((is_power.above(0) & m.equals(base - 1) & m.above(0)).implies(steps(1)));
            }
        }
    }
    facts
}

fn apart(first: &Multiple, second: &Multiple, modulus: &Term) -> Formula {
    let gap = &first.value - &second.value;
    let steps = first
        .count
        .as_ref()
        .zip(second.count.as_ref())
        .map(|(a, b)| a - b);
    let case = |count: i32| {
        let compare = |x: &Term, unit: &Term| match count {
            -2 => x.at_most(unit * count),
            2 => x.at_least(unit * count),
            _ => x.equals(unit * count),
        };
        compare(&gap, modulus)
            & steps
                .as_ref()
                .map_or(true.into(), |steps| compare(steps, &1.into()))
    };
    Formula::any((-2..=2).map(case))
}
