//! Facts about divisors and prime factors.

use super::{Lemma, Solver};
use crate::automata::logic::Atom;
use crate::automata::{Formula, Function, Numeration, Set, Term};

fn of(function: Function, x: &Term) -> Term {
    function.of(vec![x.clone()])
}

impl Solver {
    pub(super) fn divisor_auxiliary_terms(&self, atom: &Atom) -> Vec<Term> {
        match atom.applied() {
            Some((Function::Remainder, [n, _]))
                if self.theory.uses(Lemma::Divisors)
                    && let Some(prime) = self.prime_base() =>
            {
                vec![of(Function::Core(prime), n)]
            }
            Some((Function::Member(Set::Primes), [x])) if self.theory.uses(Lemma::Factors) => {
                vec![
                    of(Function::LeastFactor, x),
                    of(Function::GreatestDivisor, x),
                ]
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn divisor_facts(&self, atoms: &[Atom]) -> Vec<Formula> {
        if !self.theory.uses(Lemma::Divisors) {
            return Vec::new();
        }
        let mut facts = Vec::new();
        let applications = || {
            atoms
                .iter()
                .filter_map(|atom| Some((atom.term(), atom.applied()?)))
        };
        // The numbers that are tested for primality, each with that test.
        let candidates = || {
            applications().filter_map(|(member, application)| match application {
                (Function::Member(Set::Primes), [x]) => Some((x, member.at_least(1))),
                _ => None,
            })
        };
        for (value, application) in applications() {
            match application {
                (Function::Remainder, [n, d]) => {
                    let positive = n.at_least(1) & d.at_least(1);
                    let divides = value.equals(0);
                    let mut known = vec![
                        divides.implies(self.necessary(n, d)),
                        self.sufficient(n, d).implies(&divides),
                    ];
                    known.extend(
                        self.cofactor_facts(n, d)
                            .into_iter()
                            .map(|fact| divides.implies(fact)),
                    );
                    known.extend(
                        candidates().flat_map(|(x, prime)| factor_facts(n, d, &divides, x, &prime)),
                    );
                    facts.extend(known.into_iter().map(|fact| positive.implies(fact)));
                }
                // A positive n is its core times its lowest place, which is 1 or at least the prime.
                (Function::Core(prime), [n]) => {
                    let lowest = n.lowest(Numeration::Base(*prime));
                    let size = lowest
                        .equals(1)
                        .select(value.equals(n), (&value * *prime).at_most(n));
                    let one = value.equals(1).iff(lowest.equals(n));
                    facts.push(
                        n.at_least(1)
                            .select(!value.is_multiple_of(*prime) & size & one, value.equals(0)),
                    );
                }
                (Function::LeastFactor, [x]) => {
                    // From 2 on, x is its least prime factor times the rest.
                    let rest = of(Function::GreatestDivisor, x);
                    let mut known = vec![
                        value.at_least(2),
                        rest.at_least(1),
                        x.is_in(Set::Primes).iff(rest.equals(1)),
                        // An even number has the least factor 2, and an odd one has only odd factors.
                        value.is_multiple_of(2).iff(x.is_multiple_of(2)),
                        rest.is_multiple_of(2).iff(x.is_multiple_of(4)),
                    ];
                    // What equals the least prime factor is prime.
                    known.extend(
                        candidates().map(|(other, prime)| other.equals(&value).implies(prime)),
                    );
                    facts.extend(known.into_iter().map(|fact| x.at_least(2).implies(fact)));
                }
                _ => {}
            }
        }
        facts
    }

    /// What holds if the positive `d` divides the positive `n`.
    fn necessary(&self, n: &Term, d: &Term) -> Formula {
        // The cofactor is 1, 2 or at least 3.
        let mut facts = vec![d.equals(n) | (d * 2).equals(n) | (d * 3).at_most(n)];
        // What divides d divides n.
        facts.extend(
            self.small_moduli()
                .into_iter()
                .map(|c| d.is_multiple_of(c).implies(n.is_multiple_of(c))),
        );
        if let Some(base) = self.prime_base().map(Numeration::Base) {
            let power = |x: &Term| x.is_in(Set::Places(base));
            // The lowest place is the greatest power of the prime that divides a number.
            facts.push(d.lowest(base).at_most(n.lowest(base)));
            // d also divides n - d, and a power of a prime has only such powers as divisors.
            facts.push((power(n) | power(&(n - d))).implies(power(d)));
        }
        Formula::all(facts)
    }

    /// What makes the positive `d` a divisor of the positive `n`.
    fn sufficient(&self, n: &Term, d: &Term) -> Formula {
        let mut cases = vec![d.equals(n)];
        // n is c times d, or d is a constant that divides n.
        cases.extend(
            self.small_moduli()
                .into_iter()
                .map(|c| (d * c).equals(n) | (d.equals(c) & n.is_multiple_of(c))),
        );
        if let Some(prime) = self.prime_base() {
            let base = Numeration::Base(prime);
            // n is its lowest place times its core. Smaller powers of the prime divide that place.
            cases.push(d.is_in(Set::Places(base)) & d.at_most(n.lowest(base)));
            cases.push(d.equals(of(Function::Core(prime), n)));
        }
        Formula::any(cases)
    }

    /// What holds of `n / d` if the positive `d` divides the positive `n`.
    fn cofactor_facts(&self, n: &Term, d: &Term) -> Vec<Formula> {
        let q = Function::Quotient.of(vec![n.clone(), d.clone()]);
        // As n = d q, q is a divisor too, and one of the two is 1 just if the other is n.
        let mut facts = vec![
            q.at_least(1) & self.necessary(n, &q),
            q.equals(1).iff(d.equals(n)),
            q.equals(n).iff(d.equals(1)),
        ];
        // One of them is c just if c times the other is n.
        facts.extend(
            self.small_moduli()
                .into_iter()
                .map(|c| q.equals(c).iff((d * c).equals(n)) & d.equals(c).iff((&q * c).equals(n))),
        );
        if let Some(prime) = self.prime_base() {
            let lowest = |x: &Term| x.lowest(Numeration::Base(prime));
            let core = of(Function::Core(prime), n);
            // The lowest places of d and q multiply to that of n, and so do their cores.
            for (a, b) in [(d, &q), (&q, d)] {
                facts.push(lowest(a).equals(1).iff(lowest(b).equals(lowest(n))));
                facts.push(a.equals(&core).iff(b.equals(lowest(n))));
            }
        }
        facts
    }
}

/// How the divisors `d` of a positive `n` depend on whether `x` is `prime`, where `n` is `x` or twice `x`.
fn factor_facts(n: &Term, d: &Term, divides: &Formula, x: &Term, prime: &Formula) -> Vec<Formula> {
    let q = Function::Quotient.of(vec![n.clone(), d.clone()]);
    let least = of(Function::LeastFactor, x);
    let greatest = of(Function::GreatestDivisor, x);
    let mut facts = Vec::new();
    for c in [1, 2] {
        let applies = n.equals(x * c) & x.at_least(2);
        // For a prime x, the divisors of c x are 1, c, x and c x.
        let trivial = Formula::any(
            [1.into(), c.into(), x.clone(), x * c].map(|divisor: Term| d.equals(divisor)),
        );
        facts.push(applies.implies((prime & divides).implies(trivial)));
        // n is c times the least factor times the greatest divisor.
        for (a, b) in [(&least, &greatest), (&greatest, &least)] {
            facts.push(applies.implies(d.equals(a).implies(divides)));
            facts.push(applies.implies(d.equals(a).implies(q.equals(b * c))));
        }
    }
    facts
}
