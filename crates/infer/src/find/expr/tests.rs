//! Random guesses mean the same to the evaluator, to the interpreter as formulas, and as their text read again.

use fastrand::Rng;
use grundy_base::Budget;
use grundy_lang::build::{choice, literal, truth};
use grundy_lang::{Formula, Interpreter, Kind, Rules};

use super::*;
use crate::find::rows::{Rows, Target, as_answer};

const RULES: &str = "param k = 1  state n, x, h: list, s: string";
const LIST: usize = 3;
const STRING: usize = 4;

fn table(random: &mut Rng) -> Rows {
    let kinds = [&[Kind::Natural; 3][..], &[Kind::List, Kind::String]].concat();
    let mut rows = Rows::new(kinds, 1, Target::Value);
    for row in 0..12 {
        let list = Value::list((0..row % 5).map(|_| random.i64(0..9)));
        let string = Value::string((0..row % 4).map(|_| random.char('a'..='c')));
        let [list, string] = [list, string].map(|value| rows.word(&value).unwrap());
        rows.push(
            &[random.i64(1..5), row, random.i64(0..300), list, string],
            0,
        );
    }
    rows
}

struct Guesses<'a> {
    random: Rng,
    rows: &'a Rows,
    /// The variables in sight that are numbers.
    numbers: Vec<usize>,
}

impl Guesses<'_> {
    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// A slot that no enclosing part binds.
    fn slot(&self) -> usize {
        FIRST_LOCAL + self.numbers.len()
    }

    fn number(&mut self, depth: u32) -> Expr {
        use {BinaryOp::*, Builtin::*, Unary::*};
        if depth == 0 {
            let slot = self.numbers[self.random.usize(..self.numbers.len())];
            return if self.random.u8(..3) == 0 {
                self.random.i64(1..6).into()
            } else {
                var(slot)
            };
        }
        let (a, b) = (self.number(depth - 1), self.number(depth - 1));
        let (list, string) = (self.rows.input(LIST), self.rows.input(STRING));
        match self.random.u8(..15) {
            0 | 1 => a.binary(self.one_of(&[Add, Sub, Mul, BitXor, BitAnd, BitOr, Shr]), b),
            2 | 3 => a.binary(self.one_of(&[Div, Mod, Pow]), self.number(0)),
            4 => a.binary(self.one_of(&[Min, Max, Gcd, NimMul]), b),
            5 => a.binary(Binary::OfDigits(self.one_of(&[Sum, Xor, Len])), b),
            6 => a.binary(Binary::Distance, b),
            7 => a.unary(self.one_of(&[Isqrt, Popcount, BitLength, Lowbit, TrailingZeros])),
            8 => a.unary(CountOf(self.one_of(&[
                PrimeFactors,
                Divisors,
                Primes,
                Zeckendorf,
                Fibs,
            ]))),
            9 => a.unary(self.one_of(&[
                FirstOf(PrimeFactors),
                FirstOf(Zeckendorf),
                GreatestFactor,
                DistinctFactors,
                XorOfExponents,
                GreatestExponent,
            ])),
            10 => self.condition(depth - 1).choose(a, b),
            11 => a.modulo(4).pick(&[3, -1, 0, 7]),
            12 => match self.random.u8(..5) {
                0 => list.at(a),
                1 => string.length(),
                2 => Fold::Distinct.of_list(string),
                3 => Fold::Count.over(&string, self.slot(), var(self.slot()).equals(letter())),
                _ => Fold::Count.over(&list, self.slot(), var(self.slot()).equals(a)),
            },
            13 => self.recurrence(a, b),
            _ => {
                let folds = [
                    Fold::Sum,
                    Fold::Xor,
                    Fold::Min,
                    Fold::Max,
                    Fold::MaxOrZero,
                    Fold::Gcd,
                    Fold::Mex,
                    Fold::Distinct,
                    Fold::Count,
                ];
                let fold = self.one_of(&folds);
                self.fold(fold, depth)
            }
        }
    }

    /// A def that reads outer variables, and is put into another guess.
    fn recurrence(&mut self, base: Expr, argument: Expr) -> Expr {
        let own = var(1);
        let step = recursive_call(vec![own.over(3)], Type::Int).plus(own.modulo(2));
        let def = choice(own.below(2), var(0), step).recursive_in(&[1], vec![own]);
        def.apply(&[base, argument])
    }

    fn fold(&mut self, fold: Fold, depth: u32) -> Expr {
        let list = self.rows.input(LIST);
        let source = match self.random.u8(..3) {
            0 => list,
            1 => indices(&list),
            _ => Expr::from(0).binary(BinaryOp::Range, var(1)),
        };
        let slot = self.slot();
        self.numbers.push(slot);
        let item = match fold {
            Fold::Count | Fold::All | Fold::Any => self.condition(depth - 1),
            _ => self.number(depth - 1),
        };
        let filter = if self.random.bool() {
            self.condition(0)
        } else {
            truth(true)
        };
        self.numbers.pop();
        fold.over_if(&source, slot, item, filter)
    }

    fn condition(&mut self, depth: u32) -> Expr {
        use {BinaryOp::*, Builtin::*};
        let a = self.number(depth);
        match self.random.u8(..if depth == 0 { 6 } else { 9 }) {
            0 | 1 => a.binary(self.one_of(&[Eq, Ne, Lt, Le, Gt, Ge]), self.number(0)),
            2 => a.unary(self.one_of(&[IsPrime, IsPrimePower, IsSquare, IsFib])),
            3 => a.binary(IsPower, self.number(0)),
            4 => a.modulo(self.random.i64(4..8)).among(&[0, 2, 3]),
            5 => self.rows.input(STRING).at(a.modulo(2)).equals(letter()),
            6 => self.condition(depth).negated(),
            7 => self
                .condition(depth - 1)
                .binary(self.one_of(&[And, Or, Eq, Ne]), self.condition(depth - 1)),
            _ => {
                let fold = self.one_of(&[Fold::All, Fold::Any]);
                self.fold(fold, depth)
            }
        }
    }
}

fn letter() -> Expr {
    literal(Value::string(['b']), Type::Str)
}

#[test]
fn the_evaluator_agrees_with_the_interpreter() {
    let (rules, budget) = (Rules::from_text(RULES).unwrap(), Budget::unlimited());
    let mut random = Rng::with_seed(14);
    let rows = table(&mut random);
    let mut guesses = Guesses {
        random,
        rows: &rows,
        numbers: vec![0, 1, 2],
    };
    let (mut compared, mut only_interpreted) = (0, 0);
    for round in 0..1500 {
        let guess = if round % 2 == 0 {
            guesses.number(1 + round % 3)
        } else {
            guesses.condition(1 + round % 3)
        };
        let built = formula(&guess, &rows, &rules, &["k".into()]).unwrap();
        let read = Formula::from_text(&rules, built.text(), guess.ty.clone())
            .unwrap_or_else(|error| panic!("{built}: {error}"));
        for row in 0..rows.len() {
            let values = rows.values(row);
            let rules = rules.with_params(&[("k", values[0].clone())]).unwrap();
            let [of_tree, of_text] = [&built, &read].map(|formula| {
                let mut interpreter = Interpreter::new(&rules, &budget);
                interpreter.limit_steps(200_000);
                as_answer(&interpreter.formula(formula, &values[1..]).ok()?)
            });
            assert_eq!(of_tree, of_text, "{built} at {values:?}");
            let quick = Evaluator::new(&rows).at(&guess, row);
            if quick.is_some() {
                assert_eq!(quick, of_tree, "{built} at {values:?}");
                compared += 1;
            } else if of_tree.is_some() {
                only_interpreted += 1;
            }
        }
    }
    // The evaluator gives up only on large numbers, and on counts up to negative ones.
    assert!(
        compared > 10_000 && 50 * only_interpreted < compared,
        "{compared} {only_interpreted}"
    );
}

#[test]
fn a_lookup_gives_every_known_answer_and_no_other() {
    let mut random = Rng::with_seed(15);
    let rows = Rows::of_pairs(Target::Value, []);
    for _ in 0..500 {
        let (target, answers) =
            [(Target::Value, 5..9), (Target::Outcome, 0..2)][random.usize(..2)].clone();
        let mut table = vec![None; random.usize(2..12)];
        for _ in 0..table.len() {
            let at = random.usize(..table.len());
            table[at] = Some(random.i64(answers.clone()));
        }
        let lookup = target
            .lookup(&table, &var(0).modulo(table.len() as i64))
            .unwrap();
        for (at, known) in (0..).zip(&table) {
            let answer = Evaluator::new(&rows).on(&lookup, &[at]);
            assert!(known.is_none_or(|known| answer == Some(known)), "{table:?}");
            assert!(
                target == Target::Outcome || (answer.is_some() && table.contains(&answer)),
                "{table:?}"
            );
        }
    }
}
