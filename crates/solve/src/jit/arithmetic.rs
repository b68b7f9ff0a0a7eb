//! Exact arithmetic on words, with only the checks that the operands' bounds call for.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value as Word};
use grundy_lang::interval::Interval;
use grundy_lang::tree::BinaryOp;
use grundy_lang::{Builtin, Type};

use super::bounds::{HALF_WORD, NATURAL, POSITIVE, between, clipped};
use super::runtime::Op;
use super::writer::{Int, Writer};

impl Writer<'_, '_> {
    pub fn arithmetic(&mut self, op: BinaryOp, a: Int, b: Int) -> Int {
        let word = match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul => return self.checked(op, a, b),
            BinaryOp::Div | BinaryOp::Mod => return self.divide(op, a, b),
            BinaryOp::BitOr => self.builder.ins().bor(a.word, b.word),
            BinaryOp::BitXor => self.builder.ins().bxor(a.word, b.word),
            BinaryOp::BitAnd => self.builder.ins().band(a.word, b.word),
            BinaryOp::Shl => {
                // As a product, so that overflow is seen.
                let one = self.number(1);
                let by = self.within(b, between(0, 62));
                let power = Int::new(
                    self.builder.ins().ishl(one.word, by.word),
                    one.bounds.apply(op, by.bounds),
                );
                return self.checked(BinaryOp::Mul, a, power);
            }
            BinaryOp::Shr => {
                // The processor takes a shift modulo 64.
                let by = self.within(b, NATURAL);
                let most = self.number(63);
                let by = self.least(by, most);
                return Int::new(
                    self.builder.ins().sshr(a.word, by.word),
                    a.bounds.apply(op, by.bounds),
                );
            }
            _ if b.bounds.as_point() == Some(2) => return self.checked(BinaryOp::Mul, a, a),
            _ => self.helper(Op::Pow, &Type::Int, &[a.word, b.word]),
        };
        Int::new(word, a.bounds.apply(op, b.bounds))
    }

    /// A sum, a difference or a product. It gives up on overflow.
    fn checked(&mut self, op: BinaryOp, a: Int, b: Int) -> Int {
        let mut bounds = a.bounds.apply(op, b.bounds);
        if op == BinaryOp::Sub
            && let Some(&(_, gap)) = self
                .ceilings_of(b.word)
                .iter()
                .find(|(ceiling, _)| *ceiling == a.word)
        {
            bounds = clipped(bounds, Interval::new(gap, i128::MAX));
        }
        let instructions = self.builder.ins();
        let word = if bounds.within(i64::MIN, i64::MAX) {
            match op {
                BinaryOp::Add => instructions.iadd(a.word, b.word),
                BinaryOp::Sub => instructions.isub(a.word, b.word),
                _ => instructions.imul(a.word, b.word),
            }
        } else {
            let (word, overflow) = match op {
                BinaryOp::Add => instructions.sadd_overflow(a.word, b.word),
                BinaryOp::Sub => instructions.ssub_overflow(a.word, b.word),
                _ => instructions.smul_overflow(a.word, b.word),
            };
            self.give_up_if(overflow);
            word
        };
        match op {
            BinaryOp::Sub => self.below(word, a.word, b.bounds.lo),
            BinaryOp::Add => self.below(word, a.word, -b.bounds.hi),
            _ => {}
        }
        Int::new(word, bounds)
    }

    /// A negative divisor is so rare that it is left to the interpreter.
    fn divide(&mut self, op: BinaryOp, a: Int, divisor: Int) -> Int {
        let divisor = self.within(divisor, POSITIVE);
        let bounds = a.bounds.apply(op, divisor.bounds);
        let narrow = a.bounds.hull(divisor.bounds).within(0, HALF_WORD.hi);
        let quotient = if narrow
            && let Some(constant) = constant_divisor(divisor)
            && a.bounds.hi * i128::from(constant) < 1 << 32
        {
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
        } else if a.bounds.lo >= 0 {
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
            return Int::new(self.builder.ins().isub(a.word, multiple), bounds);
        }
        if a.bounds.lo >= 0 {
            self.below(quotient, a.word, 0);
        }
        Int::new(quotient, bounds)
    }

    pub fn least(&mut self, a: Int, b: Int) -> Int {
        let word = self.builder.ins().smin(a.word, b.word);
        self.below(word, a.word, 0);
        self.below(word, b.word, 0);
        Int::new(word, a.bounds.function_with(Builtin::Min, b.bounds))
    }

    pub fn greatest(&mut self, a: Int, b: Int) -> Int {
        let word = self.builder.ins().smax(a.word, b.word);
        Int::new(word, a.bounds.function_with(Builtin::Max, b.bounds))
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
        let constant = constant_divisor(divisor)?;
        if !a.bounds.hull(divisor.bounds).within(0, HALF_WORD.hi) {
            return None;
        }
        // The product is the fraction of a / d in 64 bits, which is below 1 / d only for a multiple.
        let inverse = self.number((u64::MAX / constant as u64 + 1) as i64);
        let fraction = self.builder.ins().imul(a.word, inverse.word);
        let test = if wanted {
            IntCC::UnsignedLessThan
        } else {
            IntCC::UnsignedGreaterThanOrEqual
        };
        Some(self.builder.ins().icmp(test, fraction, inverse.word))
    }

    /// The words that `word` stays below, each with its gap: itself, and the first few that were recorded.
    fn ceilings_of(&self, word: Word) -> Vec<(Word, i128)> {
        let mut ceilings = vec![(word, 0)];
        if let Some(recorded) = self.ceilings.get(&word) {
            ceilings.extend(recorded.iter().take(16));
        }
        ceilings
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

/// The divisor, if it is a positive constant for which a shift will not do.
fn constant_divisor(divisor: Int) -> Option<i64> {
    let constant = divisor.bounds.as_point()? as i64;
    if constant > 0 && constant.count_ones() > 1 {
        Some(constant)
    } else {
        None
    }
}
