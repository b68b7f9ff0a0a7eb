//! Comparisons, and the exact rewritings that bring logarithms and squares within reach of automata.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Formula, Function, Kind, Reduce, Term, Test};

impl Term {
    /// `self <= other`
    pub fn at_most(&self, other: impl Into<Term>) -> Formula {
        Test::AtMostZero.of(&(self - other))
    }

    /// `self >= other`
    pub fn at_least(&self, other: impl Into<Term>) -> Formula {
        other.into().at_most(self)
    }

    /// `self < other`
    pub fn below(&self, other: impl Into<Term>) -> Formula {
        !self.at_least(other)
    }

    /// `self > other`
    pub fn above(&self, other: impl Into<Term>) -> Formula {
        !self.at_most(other)
    }

    /// `self == other`
    pub fn equals(&self, other: impl Into<Term>) -> Formula {
        Test::Zero.of(&(self - other))
    }

    /// Whether the term differs from each of `others`.
    pub(crate) fn is_none_of(&self, others: &[Term]) -> Formula {
        Formula::all(others.iter().map(|other| !other.equals(self)))
    }

    /// Whether a positive `modulus` divides the term.
    pub fn is_multiple_of(&self, modulus: impl Into<BigInt>) -> Formula {
        Test::MultipleOf(modulus.into()).of(self)
    }

    /// The term as `d * root * root`, if it has that shape.
    pub(crate) fn as_square(&self) -> Option<(BigInt, Term)> {
        let (weight, root, rest) = self.complete_square()?;
        let content = root
            .parts()
            .iter()
            .fold(root.offset().clone(), |gcd, (_, weight)| gcd.gcd(weight));
        let (factor, left) = (&content * &content).div_rem(&(weight * 4));
        if rest != 0.into() || !left.is_zero() {
            return None;
        }
        Some((factor, root.divided(&content, root.offset() / &content)))
    }

    /// Gives `a`, `root` and `rest` with `4 * a * self == root * root - rest`, for a term with a square in it.
    fn complete_square(&self) -> Option<(BigInt, Term, Term)> {
        let (x, weight) =
            self.parts()
                .iter()
                .find_map(|(atom, weight)| match &atom.factors()[..] {
                    [x, y] if x == y => Some((x.clone(), weight.clone())),
                    _ => None,
                })?;
        if self.parts().len() > 16
            || self
                .parts()
                .iter()
                .any(|(atom, _)| atom.factors().len() > 2)
        {
            return None;
        }
        // For a x² + b x + c, the root is the derivative 2 a x + b, and the rest is the discriminant.
        let derivative = (self - self.offset()).map(|atom| match &atom.factors()[..] {
            [a, b] => b * i32::from(*a == x) + a * i32::from(*b == x),
            _ => i32::from(atom.term() == x).into(),
        });
        let rest = &derivative * &derivative - self * (&weight * 4);
        Some((weight, derivative, rest))
    }

    /// The weights divided by their common factor `divisor`, with a new offset.
    fn divided(&self, divisor: &BigInt, offset: BigInt) -> Term {
        Term::linear(
            self.parts()
                .iter()
                .map(|(atom, weight)| (atom.clone(), weight / divisor)),
            offset,
        )
    }
}

impl Test {
    /// This test of a term, in a normal form, so that equal tests look alike.
    pub fn of(&self, term: &Term) -> Formula {
        if let Some(test) = term.first_test() {
            // The cases of several choices multiply. If they are too many, the automata take them one choice at a time.
            let choices = term.parts().iter().filter(|(atom, _)| atom.is_choice());
            if term.cases() > 256 && choices.count() > 1 {
                return self.of(&term.without_choices());
            }
            return test.select(
                self.of(&term.given(test, true)),
                self.of(&term.given(test, false)),
            );
        }
        let content = term
            .parts()
            .iter()
            .fold(BigInt::zero(), |gcd, (_, weight)| gcd.gcd(weight));
        let offset = term.offset();
        match self {
            Self::MultipleOf(modulus) => multiple(&term.modulo(modulus), modulus),
            Self::AtMostZero if content.is_zero() => (!offset.is_positive()).into(),
            Self::Zero if content.is_zero() => offset.is_zero().into(),
            // What divides all the weights divides their sum.
            Self::Zero if !offset.is_multiple_of(&content) => false.into(),
            Self::Zero => zero(&term.divided(
                &(&content * term.parts()[0].1.signum()),
                offset / content * term.parts()[0].1.signum(),
            )),
            // For an integer s, c s + k <= 0 just if s + ceil(k / c) <= 0.
            Self::AtMostZero => at_most_zero(&term.divided(&content, offset.div_ceil(&content))),
        }
    }
}

/// That `modulus` divides a term that is already reduced by it.
fn multiple(term: &Term, modulus: &BigInt) -> Formula {
    match term.as_constant() {
        Some(constant) => constant.is_multiple_of(modulus).into(),
        None if term.first_test().is_some() => term.is_multiple_of(modulus.clone()),
        // Odd is not even, so that one test serves for both.
        None if *modulus == 2.into() => {
            let even = Term::linear(
                term.parts()
                    .iter()
                    .map(|(atom, weight)| (atom.clone(), weight % 2 * weight.signum())),
                BigInt::zero(),
            );
            let even = if even.parts().is_empty() {
                true.into()
            } else {
                Formula::new(Kind::Test(Test::MultipleOf(modulus.clone()), even))
            };
            if term.offset().is_even() { even } else { !even }
        }
        None => Formula::new(Kind::Test(Test::MultipleOf(modulus.clone()), term.clone())),
    }
}

/// `term == 0`, for coprime weights of which the first is positive.
fn zero(term: &Term) -> Formula {
    if (term - 1).is_natural() {
        return false.into();
    }
    let operands = |term: &Term| match term.as_atom()?.applied()? {
        (Function::Bits(super::Bitwise::Xor), [a, b]) => Some((a.clone(), b.clone())),
        _ => None,
    };
    // A longer xor is left whole, as some of its operands may yet cancel.
    if let Some((a, b)) =
        operands(term).filter(|(a, b)| operands(a).is_none() && operands(b).is_none())
    {
        return a.clip().equals(b.clip());
    }
    // A fold is 0 just if it is at most 0, so that one test serves for both.
    if term
        .as_atom()
        .is_some_and(|atom| matches!(atom.applied(), Some((Function::Total(_), _))))
    {
        return term.at_most(0);
    }
    // x % m = r just if m divides x - r and r < m. A negative r was ruled out above.
    if let [(atom, _)] = term.parts()
        && let Some((Function::Remainder, [dividend, modulus])) = atom.applied()
        && let Some(modulus) = modulus
            .as_constant()
            .filter(|modulus| modulus.is_positive() && modulus.bits() < 12)
    {
        return (dividend + term.offset()).is_multiple_of(modulus.clone())
            & (-term.offset() < *modulus);
    }
    match rewritten(term).zip(rewritten(&-term)) {
        Some((at_most, at_least)) => at_most & at_least,
        None => Formula::new(Kind::Test(Test::Zero, term.clone())),
    }
}

/// `term <= 0`, for coprime weights.
fn at_most_zero(term: &Term) -> Formula {
    if (-term).is_natural() {
        return true.into();
    }
    if (term - 1).is_natural() {
        return false.into();
    }
    if let Some(formula) = rewritten(term) {
        return formula;
    }
    // Of a test and its negation, only the one with a positive first weight is kept.
    if term.parts()[0].1.is_positive() {
        Formula::new(Kind::Test(Test::AtMostZero, term.clone()))
    } else {
        !Formula::new(Kind::Test(Test::AtMostZero, -term + 1))
    }
}

/// `term <= 0` without an opaque function, if one of the exact rewritings applies.
fn rewritten(term: &Term) -> Option<Formula> {
    logarithms(term)
        .or_else(|| digit_count(term))
        .or_else(|| quadratic(term))
}

/// `term <= 0` for `log x - log y + c`, where either logarithm may be missing, by comparing powers.
fn logarithms(term: &Term) -> Option<Formula> {
    let (mut sides, mut common) = ([None, None], None);
    for (atom, weight) in term.parts() {
        let (Function::Log(base), [argument]) = atom.applied()? else {
            return None;
        };
        let side = &mut sides[usize::from(weight.is_negative())];
        if !weight.abs().is_one() || *common.get_or_insert(*base) != *base || side.is_some() {
            return None;
        }
        *side = Some(argument.highest_power(*base));
    }
    let limit = if term.parts().len() == 1 { 4096 } else { 8 };
    let scale = BigInt::from(common?).pow(
        term.offset()
            .abs()
            .to_u32()
            .filter(|&exponent| exponent <= limit)?,
    );
    // A missing logarithm is that of 1.
    let [left, right] = sides.map(|side| side.unwrap_or(1.into()));
    Some(if term.offset().is_positive() {
        (left * scale).at_most(right)
    } else {
        left.at_most(right * scale)
    })
}

/// `term <= 0` for a count of digits and a constant, by counting no further than the constant.
fn digit_count(term: &Term) -> Option<Formula> {
    let [(atom, weight)] = term.parts() else {
        return None;
    };
    let (Function::Digits(numeration, weights, None), arguments) = atom.applied()? else {
        return None;
    };
    let cap = Reduce::AtMost(term.offset().abs().to_u32().filter(|&cap| cap < 256)? + 1);
    let capped = Term::raw(
        Function::Digits(*numeration, weights.clone(), Some(cap)),
        arguments.to_vec(),
    );
    Some((capped * weight + term.offset()).at_most(0))
}

/// `term <= 0` for a quadratic that completing the square turns into `root * root <= d * x * x` or a constant.
fn quadratic(term: &Term) -> Option<Formula> {
    // Strict comparisons come with an offset of 1, as `term - 1 < 0`.
    at_most_square(term).or_else(|| Some(!at_most_square(&(-term + 1))?))
}

/// `term <= 0`, where 4 a term = root² - factor x².
fn at_most_square(term: &Term) -> Option<Formula> {
    let (weight, root, rest) = term.complete_square()?;
    let (factor, x) = rest
        .as_constant()
        .map(|constant| (constant.clone(), 1.into()))
        .or_else(|| rest.as_square())?;
    // The greatest |root| with root² <= factor x², or -1 if there is none; and whether that makes them equal.
    let (bound, exact) = if factor.is_negative() {
        (Term::choice(&x.equals(0), 0, -1), x.equals(0))
    } else {
        (
            x.abs().times_root(&factor),
            x.equals(0) | (factor.sqrt().pow(2) == factor),
        )
    };
    let size = root.abs();
    // A negative a turns the comparison round.
    Some(if weight.is_positive() {
        size.at_most(bound)
    } else {
        size.above(&bound) | (exact & size.equals(bound))
    })
}
