//! The constructors simplify, and must keep the meaning. Each is applied to the results of earlier ones.

use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::*;

/// Terms and formulas that have passed, and the points at which new ones are compared with their definitions.
struct Stock {
    terms: Vec<Term>,
    formulas: Vec<Formula>,
    functions: Vec<Function>,
    points: Vec<Point>,
    random: Rng,
}

impl Stock {
    fn new(seed: u64) -> Self {
        let (mut random, [x, y, z]) = (Rng::with_seed(seed), free());
        let functions = functions(&solver(&theory(&mut random)), &mut random);
        let points = points(24, &[3, 6, 30], Numeration::BINARY, &mut random);
        let formulas = vec![x.below(&y), z.equals(1), true.into()];
        let terms = vec![&x - &y, &z - 2, random.i32(-3..9).into(), x, y, z];
        Self {
            terms,
            formulas,
            functions,
            points,
            random,
        }
    }

    fn term(&mut self) -> Term {
        pick(&self.terms, &mut self.random)
    }

    fn formula(&mut self) -> Formula {
        pick(&self.formulas, &mut self.random)
    }

    /// Asserts that `term` has the value that `meant` gives, where that gives one, and that its marks are true anywhere.
    fn add_term(
        &mut self,
        what: &str,
        operands: &[Term],
        term: Term,
        meant: impl Fn(&Point) -> Option<BigInt>,
    ) {
        let mut is_small = term.size_and_depth().0 < 60;
        for point in &self.points {
            let context = || {
                format!(
                    "{what} of {} gave {}\nat {point:?}",
                    terms_text(operands),
                    term_text(&term)
                )
            };
            let value = point.value(&term);
            assert!(
                meant(point).is_none_or(|meant| meant == value),
                "{}",
                context()
            );
            assert!(
                !term.is_natural() || !value.is_negative(),
                "negative: {}",
                context()
            );
            term.visit(&mut |atom| {
                let is_free = !atom.extent().variables.contains(&BOUND);
                if is_free && atom.term().is_natural() {
                    assert!(
                        !point.value(&atom.term()).is_negative(),
                        "{} < 0: {}",
                        atom_text(atom),
                        context()
                    );
                }
                true
            });
            is_small &= value.bits() < 12;
        }
        if is_small {
            self.terms.push(term);
        }
    }

    fn add_formula(&mut self, what: &str, formula: Formula, meant: impl Fn(&Point) -> bool) {
        for point in &self.points {
            assert_eq!(
                point.satisfies(&formula),
                meant(point),
                "{what} gave {}\nat {point:?}",
                formula_text(&formula)
            );
        }
        if formula.size_and_depth().0 < 60 {
            self.formulas.push(formula);
        }
    }

    /// Adds an operation on two terms, with its definition on numbers.
    fn binary(
        &mut self,
        what: &str,
        build: impl Fn(&Term, &Term) -> Term,
        meant: impl Fn(i64, i64) -> Option<i64>,
    ) {
        let operands = [self.term(), self.term()];
        let meant = |point: &Point| {
            let [a, b] = operands
                .each_ref()
                .map(|operand| point.value(operand).to_i64().unwrap());
            meant(a, b).map(BigInt::from)
        };
        self.add_term(what, &operands, build(&operands[0], &operands[1]), meant);
    }

    fn arithmetic(&mut self) {
        let (c, m) = (
            self.random.i64(-3..4),
            pick(&[1, 2, 2, 3, 4, 6, 7], &mut self.random),
        );
        let mask = pick(&[-2, -1, 0, 1, 3, 5, 7], &mut self.random);
        let divide = |a: i64, b: i64| (b > 0).then(|| a.div_euclid(b));
        match self.random.u8(..20) {
            0 => self.binary("a sum", |a, b| a + b * c, |a, b| Some(a + b * c)),
            1 | 2 => self.binary("a product", |a, b| a * b, |a, b| Some(a * b)),
            3 => self.binary("abs", |a, _| a.abs(), |a, _| Some(a.abs())),
            4 => self.binary("least", Term::least, |a, b| Some(a.min(b))),
            5 => self.binary("greatest", Term::greatest, |a, b| Some(a.max(b))),
            6 => self.binary(
                "a quotient",
                |a, b| a.quotient(&(b * m)),
                |a, b| divide(a, b * m),
            ),
            7 => self.binary(
                "a multiple",
                |a, b| a.quotient(b) * b,
                |a, b| Some(divide(a, b)? * b),
            ),
            8 => self.binary("a remainder", Term::remainder, |a, b| {
                Some(a - divide(a, b)? * b)
            }),
            9 | 10 => self.binary(
                "a residue",
                |a, _| a.remainder(&m.into()),
                |a, _| Some(a.rem_euclid(m)),
            ),
            11 => self.binary("and", |a, b| a.bits(Bitwise::And, b), |a, b| Some(a & b)),
            12 => self.binary("or", |a, b| a.bits(Bitwise::Or, b), |a, b| Some(a | b)),
            13 => self.binary("xor", |a, b| a.bits(Bitwise::Xor, b), |a, b| Some(a ^ b)),
            14 => self.binary(
                "a mask",
                |a, _| a.bits(Bitwise::And, &mask.into()),
                |a, _| Some(a & mask),
            ),
            15 => self.binary(
                "the lowest bit",
                |a, _| a.bits(Bitwise::And, &-a),
                |a, _| Some(a & -a),
            ),
            16 => self.binary(
                "a root",
                |a, _| (a * a * m).square_root(),
                |a, _| Some((a * a * m).isqrt()),
            ),
            17 => self.binary(
                "a bit",
                |a, b| {
                    a.quotient(&b.highest(Numeration::BINARY))
                        .remainder(&2.into())
                },
                |a, b| Some(a >> b.checked_ilog2()? & 1),
            ),
            18 => self.binary(
                "a power",
                |a, _| (a.log(2) + c).exponential(2).unwrap(),
                |a, _| {
                    Some(1 << u32::try_from(i64::from(a.checked_ilog2().unwrap_or(0)) + c).ok()?)
                },
            ),
            _ => self.binary(
                "hiding the choices",
                |a, b| (a - b).without_choices(),
                |a, b| Some(a - b),
            ),
        }
    }

    fn application(&mut self) {
        let function = pick(&self.functions, &mut self.random);
        let operands = arguments(&function, &self.terms, &mut self.random);
        let meant = |point: &Point| {
            Some(
                point.apply(
                    &function,
                    &operands
                        .iter()
                        .map(|operand| point.value(operand))
                        .collect::<Vec<_>>(),
                ),
            )
        };
        self.add_term(
            "an application",
            &operands,
            function.clone().of(operands.clone()),
            meant,
        );
    }

    fn choice(&mut self) {
        let (test, cases) = (self.formula(), [self.term(), self.term()]);
        let meant = |point: &Point| Some(point.value(&cases[usize::from(!point.satisfies(&test))]));
        self.add_term(
            "a choice",
            &cases,
            Term::choice(&test, &cases[0], &cases[1]),
            meant,
        );
    }

    fn comparison(&mut self) {
        let (a, b, [x, y, _]) = (self.term(), self.term(), free());
        let [c, d, e] = [(); 3].map(|()| self.random.i32(-3..4));
        let ones = Function::Digits(Numeration::BINARY, [0, 1].into(), None).of(vec![a.clone()]);
        // Besides any sum, the shapes that have rewritings of their own.
        let sums = [
            &a - &b,
            &a * c + &b * d + e,
            &a * c + e,
            a.log(2) - b.log(2) + e,
            a.log(3) * c + e,
            ones * c + e,
            a.remainder(&3.into()) + e,
            a.natural_bits(Bitwise::Xor, &b),
            &x * &x * c + &x * &y * d + &y * &y * e,
            &x * &x * c + &x * d + e * 5,
            (&x + d) * (&x + d) * c - &y * &y * e + self.random.i32(0..2),
        ];
        let (sum, modulus) = (
            pick(&sums, &mut self.random),
            BigInt::from(self.random.u32(1..7)),
        );
        let what = format!("a test of {}", term_text(&sum));
        self.add_formula(&what, sum.at_most(0), |point| {
            !point.value(&sum).is_positive()
        });
        self.add_formula(&what, sum.equals(0), |point| point.value(&sum).is_zero());
        self.add_formula(&what, sum.is_multiple_of(modulus.clone()), |point| {
            point.value(&sum).is_multiple_of(&modulus)
        });
    }

    fn connective(&mut self) {
        let (p, q, r) = (self.formula(), self.formula(), self.formula());
        let what = format!(
            "joining {}; {}; {}",
            formula_text(&p),
            formula_text(&q),
            formula_text(&r)
        );
        self.add_formula(&what, &p & !&q, |point| {
            point.satisfies(&p) && !point.satisfies(&q)
        });
        self.add_formula(&what, p.select(&q, &r), |point| {
            point.satisfies(if point.satisfies(&p) { &q } else { &r })
        });
    }

    fn propagation(&mut self) {
        let (sum, bound) = (self.term(), Term::variable(BOUND));
        let mut test = || {
            let limit = self.random.i32(0..4);
            pick(
                &[
                    sum.at_most(limit),
                    sum.above(limit),
                    sum.equals(limit),
                    !sum.equals(limit),
                ],
                &mut self.random,
            )
        };
        let (known, asked) = (test(), test());
        let inside = Term::choice(&asked, self.term(), self.term())
            .clip()
            .at_most(self.term());
        let search = Formula::exists([BOUND], bound.below(3) & &asked & bound.equals(self.term()));
        let formula = known
            & self.formula()
            & (pick(&[asked, inside, search], &mut self.random) | self.formula());
        let what = format!("propagation in {}", formula_text(&formula));
        for in_terms in [false, true] {
            self.add_formula(&what, formula.propagated(in_terms), |point| {
                point.satisfies(&formula)
            });
        }
    }

    /// The value is promised only where what is put in is natural, but the marks must be true everywhere.
    fn substitution(&mut self) {
        let (variable, operands, formula) = (
            self.random.u32(..BOUND),
            [self.term(), self.term()],
            self.formula(),
        );
        let moved = |point: &Point| {
            let (mut moved, value) = (point.clone(), point.value(&operands[1]));
            moved.numbers.insert(variable, value.clone());
            (!value.is_negative()).then_some(moved)
        };
        let values = [(variable, operands[1].clone())];
        let meant = |point: &Point| Some(moved(point)?.value(&operands[0]));
        self.add_term(
            "substitution",
            &operands,
            operands[0].substitute(&values),
            meant,
        );
        let what = format!(
            "putting {} into {}",
            term_text(&operands[1]),
            formula_text(&formula)
        );
        let meant = |point: &Point| moved(point).is_some_and(|moved| moved.satisfies(&formula));
        self.add_formula(
            &what,
            operands[1].at_least(0) & formula.substitute(&values),
            meant,
        );
    }

    fn fold(&mut self) {
        let (list, combine) = (
            pick(&LISTS, &mut self.random),
            pick(&COMBINES, &mut self.random),
        );
        let share = share(list, &mut self.random);
        let omitted: Vec<Term> = (0..self.random.usize(..4)).map(|_| self.term()).collect();
        let turns = |point: &Point| {
            let mut turns = Vec::new();
            for index in (0..point.lists[&list].len()).map(BigInt::from) {
                if omitted.iter().all(|other| point.value(other) != index) {
                    let mut turn = point.clone();
                    turn.numbers.insert(BOUND, index);
                    turns.push(turn);
                }
            }
            turns
        };
        let meant = |point: &Point| {
            let shares = turns(point)
                .into_iter()
                .map(|turn| Term::from(turn.value(&share)).clip());
            Some(point.value(&shares.fold(0.into(), |all, share| combine.of(&all, &share))))
        };
        let what = format!("{combine:?} of {} without the indices", term_text(&share));
        self.add_term(
            &what,
            &omitted,
            Fold::new(list, combine, BOUND, &share).without(&omitted),
            meant,
        );
        let limit = self.term();
        let test = pick(
            &[
                share.at_most(&limit),
                share.above(&limit),
                share.equals(&limit),
            ],
            &mut self.random,
        );
        let test = pick(
            &[&test & self.formula(), &test | self.formula(), test],
            &mut self.random,
        );
        let what = format!(
            "any {} without {}",
            formula_text(&test),
            terms_text(&omitted)
        );
        let meant = |point: &Point| turns(point).iter().any(|turn| turn.satisfies(&test));
        self.add_formula(&what, Fold::any(list, BOUND, &test, &omitted), meant);
    }
}

#[test]
fn every_constructor_keeps_the_meaning() {
    for seed in seeds(300) {
        let mut stock = Stock::new(seed);
        for _ in 0..30 {
            match stock.random.u8(..16) {
                0..6 => stock.arithmetic(),
                6..8 => stock.application(),
                8 => stock.choice(),
                9..11 => stock.comparison(),
                11 => stock.connective(),
                12 => stock.propagation(),
                13..15 => stock.substitution(),
                _ => stock.fold(),
            }
        }
    }
}
