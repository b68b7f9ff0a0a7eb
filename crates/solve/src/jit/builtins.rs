//! Compiles built-in functions: the cheap ones and the folds in line, the rest as calls of the runtime.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::{I8, I64};
use grundy_lang::tree::{BinaryOp, Expr, ExprKind};
use grundy_lang::{Builtin, Type};

use super::interval::Interval;
use super::loops::{Inner, Keeps};
use super::runtime::Op;
use super::writer::{Env, Int, Val, Writer};

impl Writer<'_, '_> {
    pub fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Expr],
        ty: &Type,
        env: &mut Env,
    ) -> Val {
        use Builtin::*;
        let first = &arguments[0];
        match builtin {
            Sum | Xor => Val::Int(self.total(builtin, first, env)),
            Any | All => self.search(builtin == Any, first, env),
            Int => Val::Int(super::writer::Int {
                word: self.int(first, env).word,
                bounds: Interval::new(0, 1),
            }),
            Len => {
                let (block, _) = self.sequence(first, env);
                Val::Int(self.length(block))
            }
            Abs | Popcount | BitLength | Lowbit | TrailingZeros => {
                let n = self.int(first, env);
                Val::Int(self.bits(builtin, n))
            }
            Min | Max | Gcd | Lcm if arguments.len() > 1 => {
                self.of_several(builtin, arguments, ty, env)
            }
            _ => {
                let values: Vec<_> = arguments
                    .iter()
                    .map(|argument| self.int(argument, env))
                    .collect();
                let words: Vec<_> = values.iter().map(|value| value.word).collect();
                let result = match first.ty.item() {
                    Some(item) => self.helper(Op::OfList(builtin), item, &words),
                    None if builtin == Partitions => {
                        self.helper(Op::Partitions(words.len() == 2), ty, &words)
                    }
                    None => self.helper(Op::OfNumbers(builtin), ty, &words),
                };
                self.unpack(result, ty, bounds_of(builtin, &values))
            }
        }
    }

    fn of_several(
        &mut self,
        builtin: Builtin,
        arguments: &[Expr],
        ty: &Type,
        env: &mut Env,
    ) -> Val {
        let values: Vec<Int> = arguments
            .iter()
            .map(|argument| self.int(argument, env))
            .collect();
        let step = |a: Int, b: Int| match builtin {
            Builtin::Min if *ty == Type::Int => self.least(a, b),
            Builtin::Max if *ty == Type::Int => self.greatest(a, b),
            Builtin::Gcd => Int {
                word: self.helper(Op::OfNumbers(builtin), ty, &[a.word, b.word]),
                bounds: Interval::NATURAL,
            },
            _ => {
                let both = self.block(&[a.word, b.word]);
                Int {
                    word: self.helper(Op::OfList(builtin), ty, &[both]),
                    bounds: Interval::ANY,
                }
            }
        };
        match values.into_iter().reduce(step) {
            Some(result) => self.unpack(result.word, ty, result.bounds),
            None => self.impossible(ty),
        }
    }

    fn bits(&mut self, builtin: Builtin, n: Int) -> Int {
        if matches!(builtin, Builtin::Abs | Builtin::Lowbit) {
            let negated = self.negated(n);
            let magnitude = self.greatest(n, negated);
            let word = if builtin == Builtin::Abs {
                magnitude.word
            } else {
                self.builder.ins().band(n.word, negated.word)
            };
            return Int {
                word,
                bounds: Interval {
                    low: 0,
                    high: magnitude.bounds.high.max(0),
                },
            };
        }
        let n = self.within(
            n,
            Interval::new((builtin == Builtin::TrailingZeros).into(), i64::MAX),
        );
        let word = match builtin {
            Builtin::Popcount => self.builder.ins().popcnt(n.word),
            Builtin::TrailingZeros => self.builder.ins().ctz(n.word),
            _ => {
                let (width, zeros) = (self.number(64), self.builder.ins().clz(n.word));
                self.builder.ins().isub(width.word, zeros)
            }
        };
        Int {
            word,
            bounds: Interval::new(0, 63),
        }
    }

    /// Runs `inner` with each item of a list, and builds no comprehension.
    fn stream(&mut self, list: &Expr, keeps: Keeps, env: &mut Env, inner: Inner<Self, Val>) {
        if let ExprKind::Comprehension(item, clauses) = &list.kind {
            return self.clauses(clauses, keeps, env, &mut |this, env, skip| {
                let item = this.expr(item, env);
                inner(this, item, skip);
            });
        }
        let items = self.items(list, env);
        self.each(items, keeps, inner);
    }

    fn total(&mut self, builtin: Builtin, list: &Expr, env: &mut Env) -> Int {
        let (total, zero) = (self.builder.declare_var(I64), self.number(0));
        self.builder.def_var(total, zero.word);
        let mut natural = true;
        self.stream(list, Keeps::Nothing, env, &mut |this, item, _| {
            let so_far = Int {
                word: this.builder.use_var(total),
                bounds: Interval::ANY,
            };
            let item = Int {
                word: this.word(&item),
                bounds: item.bounds(),
            };
            natural &= item.bounds.low >= 0;
            let next = this.arithmetic(
                if builtin == Builtin::Sum {
                    BinaryOp::Add
                } else {
                    BinaryOp::BitXor
                },
                so_far,
                item,
            );
            this.builder.def_var(total, next.word);
        });
        Int {
            word: self.builder.use_var(total),
            bounds: if natural {
                Interval::NATURAL
            } else {
                Interval::ANY
            },
        }
    }

    /// `any` if the decisive item is true, and `all` if it is false.
    fn search(&mut self, decisive: bool, list: &Expr, env: &mut Env) -> Val {
        let done = self.builder.create_block();
        let result = self.builder.append_block_param(done, I8);
        self.stream(
            list,
            Keeps::NothingAndMayStop,
            env,
            &mut |this, item, skip| {
                let Val::Bool(truth) = item else {
                    return this.give_up();
                };
                let found = [truth.into()];
                let (yes, no) = if decisive {
                    ((done, &found[..]), (skip, &[][..]))
                } else {
                    ((skip, &[][..]), (done, &found[..]))
                };
                this.builder.ins().brif(truth, yes.0, yes.1, no.0, no.1);
                let unreachable = this.builder.create_block();
                this.builder.switch_to_block(unreachable);
            },
        );
        let undecided = self.builder.ins().iconst(I8, i64::from(!decisive));
        self.builder.ins().jump(done, &[undecided.into()]);
        self.builder.switch_to_block(done);
        Val::Bool(result)
    }
}

/// Bounds on every integer in the result of a function that the runtime computes.
fn bounds_of(builtin: Builtin, arguments: &[Int]) -> Interval {
    use Builtin::*;
    let up_to = |argument: usize| Interval {
        low: 0,
        high: arguments[argument].bounds.high.max(0),
    };
    match builtin {
        Min | Max | Last | Sorted | Reversed | Distinct | Remove | Flatten | Picks | Subsets
        | Combinations | Product => arguments[0].bounds,
        Isqrt | Digits | Zeckendorf | Primes | PrimePowers | Squares | Fibs | Divisors
        | PrimeFactors | Partitions => up_to(0),
        Powers => up_to(1),
        Count | Mex | Indices => Interval::LENGTH,
        _ => Interval::NATURAL,
    }
}
