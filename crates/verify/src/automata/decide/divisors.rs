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
            Some((Function::Remainder, [n, _])) if self.theory.uses(Lemma::Divisors) => self
                .prime_base()
                .map(|prime| of(Function::Core(prime), n))
                .into_iter()
                .collect(),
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
        let mut facts = Vec::new();
        let applications = || {
            atoms
                .iter()
                .filter_map(|atom| Some((atom.term(), atom.applied()?)))
        };
        let candidates = || {
            applications().filter_map(|(member, application)| match application {
                (Function::Member(Set::Primes), [x]) => Some((x, member.at_least(1))),
                _ => None,
            })
        };
        for (value, application) in applications().filter(|_| self.theory.uses(Lemma::Divisors)) {
            match application {
                (Function::Remainder, [n, d]) => {
                    let (positive, divides) = (n.at_least(1) & d.at_least(1), value.equals(0));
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
                    let (rest, prime) = (of(Function::GreatestDivisor, x), x.is_in(Set::Primes));
                    let mut known = vec![
                        value.at_least(2),
                        rest.at_least(1),
                        prime.iff(rest.equals(1)),
                    ];
                    known.push(value.is_multiple_of(2).iff(x.is_multiple_of(2)));
                    known.push(rest.is_multiple_of(2).iff(x.is_multiple_of(4)));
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
        let mut facts = vec![d.equals(n) | (d * 2).equals(n) | (d * 3).at_most(n)];
        facts.extend(
            self.small_moduli()
                .into_iter()
                .map(|c| d.is_multiple_of(c).implies(n.is_multiple_of(c))),
        );
        if let Some(base) = self.prime_base().map(Numeration::Base) {
            let power = |x: &Term| x.is_in(Set::Places(base));
            facts.push(d.lowest(base).at_most(n.lowest(base)));
            facts.push((power(n) | power(&(n - d))).implies(power(d)));
        }
        Formula::all(facts)
    }

    /// What makes the positive `d` a divisor of the positive `n`.
    fn sufficient(&self, n: &Term, d: &Term) -> Formula {
        let mut cases = vec![d.equals(n)];
        cases.extend(
            self.small_moduli()
                .into_iter()
                .map(|c| (d * c).equals(n) | (d.equals(c) & n.is_multiple_of(c))),
        );
        if let Some(prime) = self.prime_base() {
            let base = Numeration::Base(prime);
            cases.push(d.is_in(Set::Places(base)) & d.at_most(n.lowest(base)));
            cases.push(d.equals(of(Function::Core(prime), n)));
        }
        Formula::any(cases)
    }

    /// What holds of `n / d` if the positive `d` divides the positive `n`.
    fn cofactor_facts(&self, n: &Term, d: &Term) -> Vec<Formula> {
        let q = Function::Quotient.of(vec![n.clone(), d.clone()]);
        let mut facts = vec![
            q.at_least(1) & self.necessary(n, &q),
            q.equals(1).iff(d.equals(n)),
            q.equals(n).iff(d.equals(1)),
        ];
        facts.extend(
            self.small_moduli()
                .into_iter()
                .map(|c| q.equals(c).iff((d * c).equals(n)) & d.equals(c).iff((&q * c).equals(n))),
        );
        if let Some(prime) = self.prime_base() {
            let (lowest, core) = (
                |x: &Term| x.lowest(Numeration::Base(prime)),
                of(Function::Core(prime), n),
            );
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
    let (least, greatest) = (
        of(Function::LeastFactor, x),
        of(Function::GreatestDivisor, x),
    );
    let facts = |c: i32| {
        let applies = n.equals(x * c) & x.at_least(2);
        let trivial = Formula::any(
            [1.into(), c.into(), x.clone(), x * c].map(|divisor: Term| d.equals(divisor)),
        );
        let mut facts = vec![(prime & divides).implies(trivial)];
        for (a, b) in [(&least, &greatest), (&greatest, &least)] {
            facts.extend([
                d.equals(a).implies(divides),
                d.equals(a).implies(q.equals(b * c)),
            ]);
        }
        facts.into_iter().map(move |fact| applies.implies(fact))
    };
    [1, 2].into_iter().flat_map(facts).collect()
}
