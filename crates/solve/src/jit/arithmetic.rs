//! Exact arithmetic on words, with only the checks that the operands' bounds call for.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value as Word};
use grundy_lang::Type;
use grundy_lang::tree::BinaryOp;

use super::interval::Interval;
use super::runtime::Op;
use super::writer::{Int, Writer};

impl Writer<'_, '_> {
    pub fn arithmetic(&mut self, op: BinaryOp, a: Int, b: Int) -> Int {
        let bitwise = a.bounds.union(b.bounds).bitwise();
        match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul => self.checked(op, a, b),
            BinaryOp::Div | BinaryOp::Mod => self.divide(op, a, b),
            BinaryOp::BitOr => Int {
                word: self.builder.ins().bor(a.word, b.word),
                bounds: bitwise,
            },
            BinaryOp::BitXor => Int {
                word: self.builder.ins().bxor(a.word, b.word),
                bounds: bitwise,
            },
            BinaryOp::BitAnd => {
                let high = [a.bounds, b.bounds]
                    .into_iter()
                    .filter(|bounds| bounds.low >= 0)
                    .map(|bounds| bounds.high)
                    .min();
                let bounds = high.map_or(Interval::ANY, |high| Interval { low: 0, high });
                Int {
                    word: self.builder.ins().band(a.word, b.word),
                    bounds,
                }
            }
            BinaryOp::Shl => {
                let (one, by) = (self.number(1), self.within(b, Interval::new(0, 62)));
                let bounds = one.bounds.corners(by.bounds, |one, by| one << by);
                let power = Int {
                    word: self.builder.ins().ishl(one.word, by.word),
                    bounds,
                };
                self.checked(BinaryOp::Mul, a, power)
            }
            BinaryOp::Shr => {
                let (by, most) = (self.within(b, Interval::NATURAL), self.number(63));
                let by = self.least(by, most);
                Int {
                    word: self.builder.ins().sshr(a.word, by.word),
                    bounds: a.bounds.corners(by.bounds, |a, by| a >> by),
                }
            }
            _ if b.bounds.constant() == Some(2) => self.checked(BinaryOp::Mul, a, a),
            _ => Int {
                word: self.helper(Op::Pow, &Type::Int, &[a.word, b.word]),
                bounds: Interval::ANY,
            },
        }
    }

    fn checked(&mut self, op: BinaryOp, a: Int, b: Int) -> Int {
        let mut bounds = a.bounds.corners(b.bounds, |a, b| match op {
            BinaryOp::Add => a + b,
            BinaryOp::Sub => a - b,
            _ => a * b,
        });
        if let Some(&(_, gap)) = self
            .ceilings_of(b.word)
            .iter()
            .find(|(ceiling, _)| op == BinaryOp::Sub && *ceiling == a.word)
        {
            bounds = bounds.clipped(Interval {
                low: gap,
                high: i128::MAX,
            });
        }
        let instructions = self.builder.ins();
        let (word, overflow) = match (op, bounds.within(Interval::ANY)) {
            (BinaryOp::Add, true) => (instructions.iadd(a.word, b.word), None),
            (BinaryOp::Sub, true) => (instructions.isub(a.word, b.word), None),
            (_, true) => (instructions.imul(a.word, b.word), None),
            (BinaryOp::Add, false) => flagged(instructions.sadd_overflow(a.word, b.word)),
            (BinaryOp::Sub, false) => flagged(instructions.ssub_overflow(a.word, b.word)),
            (_, false) => flagged(instructions.smul_overflow(a.word, b.word)),
        };
        if let Some(overflow) = overflow {
            self.give_up_if(overflow);
        }
        match op {
            BinaryOp::Sub => self.below(word, a.word, b.bounds.low),
            BinaryOp::Add => self.below(word, a.word, -b.bounds.high),
            _ => {}
        }
        Int {
            word,
            bounds: bounds.clipped(Interval::ANY),
        }
    }

    /// A negative divisor is so rare that it is left to the interpreter.
    fn divide(&mut self, op: BinaryOp, a: Int, divisor: Int) -> Int {
        let divisor = self.within(divisor, Interval::new(1, i64::MAX));
        let narrow = a.bounds.union(divisor.bounds).within(Interval::LENGTH);
        let small = |constant: &i64| {
            narrow && constant.count_ones() > 1 && a.bounds.high * i128::from(*constant) < 1 << 32
        };
        let quotient = if let Some(constant) = divisor.bounds.constant().filter(small) {
            // The reciprocal is too large by at most 2^-32, which adds less than 1 / d to so small a dividend.
            let scaled = self
                .builder
                .ins()
                .imul_imm_s(a.word, (1 << 32) / constant + 1);
            self.builder.ins().ushr_imm_u(scaled, 32)
        } else if narrow {
            let [a, divisor] = [a, divisor].map(|int| self.builder.ins().ireduce(I32, int.word));
            let quotient = self.builder.ins().udiv(a, divisor);
            self.builder.ins().uextend(I64, quotient)
        } else if a.bounds.low >= 0 {
            self.builder.ins().udiv(a.word, divisor.word)
        } else {
            // For negative a, the floor of a / d is the complement of (the complement of a) / d.
            let sign = self.builder.ins().sshr_imm_u(a.word, 63);
            let flipped = self.builder.ins().bxor(a.word, sign);
            let quotient = self.builder.ins().udiv(flipped, divisor.word);
            self.builder.ins().bxor(quotient, sign)
        };
        if op == BinaryOp::Mod {
            let multiple = self.builder.ins().imul(quotient, divisor.word);
            return Int {
                word: self.builder.ins().isub(a.word, multiple),
                bounds: Interval {
                    low: 0,
                    high: divisor.bounds.high - 1,
                },
            };
        }
        if a.bounds.low >= 0 {
            self.below(quotient, a.word, 0);
        }
        Int {
            word: quotient,
            bounds: a.bounds.corners(divisor.bounds, i128::div_euclid),
        }
    }

    pub fn least(&mut self, a: Int, b: Int) -> Int {
        let word = self.builder.ins().smin(a.word, b.word);
        self.below(word, a.word, 0);
        self.below(word, b.word, 0);
        Int {
            word,
            bounds: a.bounds.corners(b.bounds, i128::min),
        }
    }

    pub fn greatest(&mut self, a: Int, b: Int) -> Int {
        Int {
            word: self.builder.ins().smax(a.word, b.word),
            bounds: a.bounds.corners(b.bounds, i128::max),
        }
    }

    pub fn negated(&mut self, a: Int) -> Int {
        let zero = self.number(0);
        self.checked(BinaryOp::Sub, zero, a)
    }

    pub fn compare(&mut self, op: BinaryOp, a: Word, b: Word) -> Word {
        let test = match op {
            BinaryOp::Eq => IntCC::Equal,
            BinaryOp::Ne => IntCC::NotEqual,
            BinaryOp::Lt => IntCC::SignedLessThan,
            BinaryOp::Le => IntCC::SignedLessThanOrEqual,
            BinaryOp::Gt => IntCC::SignedGreaterThan,
            _ => IntCC::SignedGreaterThanOrEqual,
        };
        self.builder.ins().icmp(test, a, b)
    }

    /// Whether `a` is a multiple of a constant, or else whether it is none, by one multiplication if both are small.
    pub fn is_multiple(&mut self, a: Int, divisor: Int, wanted: bool) -> Option<Word> {
        let constant = divisor
            .bounds
            .constant()
            .filter(|&constant| constant > 0 && constant.count_ones() > 1)?;
        a.bounds
            .union(divisor.bounds)
            .within(Interval::LENGTH)
            .then(|| {
                let inverse = self.number((u64::MAX / constant as u64 + 1) as i64);
                let fraction = self.builder.ins().imul(a.word, inverse.word);
                let test = if wanted {
                    IntCC::UnsignedLessThan
                } else {
                    IntCC::UnsignedGreaterThanOrEqual
                };
                self.builder.ins().icmp(test, fraction, inverse.word)
            })
    }

    fn ceilings_of(&self, word: Word) -> Vec<(Word, i128)> {
        [(word, 0)]
            .into_iter()
            .chain(
                self.ceilings
                    .get(&word)
                    .into_iter()
                    .flatten()
                    .copied()
                    .take(16),
            )
            .collect()
    }

    /// Records that `word` never exceeds `ceiling - gap`.
    pub fn below(&mut self, word: Word, ceiling: Word, gap: i128) {
        let ceilings = self
            .ceilings_of(ceiling)
            .into_iter()
            .map(|(ceiling, more)| (ceiling, gap + more));
        self.ceilings.entry(word).or_default().extend(ceilings);
    }
}

fn flagged((word, overflow): (Word, Word)) -> (Word, Option<Word>) {
    (word, Some(overflow))
}
