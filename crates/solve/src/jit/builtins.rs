//! Compiles built-in functions: the cheap ones and the folds in line, the rest as calls of the runtime.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::{I8, I64};
use grundy_lang::interval::Interval;
use grundy_lang::tree::{BinaryOp, Expr, ExprKind};
use grundy_lang::{Builtin, Type};

use super::bounds::{self, NATURAL, POSITIVE, WORD};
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
            Int => {
                let truth = self.int(first, env);
                self.unpack(truth.word, ty, Interval::BIT)
            }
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
                let arguments: Vec<_> = values.iter().map(|value| value.bounds).collect();
                self.unpack(result, ty, bounds::of_call(builtin, &arguments))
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
        let step = |a: Int, b: Int| {
            let word = match builtin {
                Builtin::Min if *ty == Type::Int => return self.least(a, b),
                Builtin::Max if *ty == Type::Int => return self.greatest(a, b),
                Builtin::Gcd => self.helper(Op::OfNumbers(builtin), ty, &[a.word, b.word]),
                _ => {
                    let both = self.block(&[a.word, b.word]);
                    self.helper(Op::OfList(builtin), ty, &[both])
                }
            };
            Int::new(word, bounds::of_call(builtin, &[a.bounds, b.bounds]))
        };
        match values.into_iter().reduce(step) {
            Some(result) => self.unpack(result.word, ty, result.bounds),
            None => self.impossible(ty),
        }
    }

    fn bits(&mut self, builtin: Builtin, n: Int) -> Int {
        let word = match builtin {
            Builtin::Abs => {
                let negated = self.negated(n);
                self.greatest(n, negated).word
            }
            Builtin::Lowbit => {
                let negated = self.negated(n);
                self.builder.ins().band(n.word, negated.word)
            }
            Builtin::Popcount => {
                self.within(n, NATURAL);
                self.builder.ins().popcnt(n.word)
            }
            Builtin::TrailingZeros => {
                self.within(n, POSITIVE);
                self.builder.ins().ctz(n.word)
            }
            _ => {
                self.within(n, NATURAL);
                let width = self.number(64);
                let zeros = self.builder.ins().clz(n.word);
                self.builder.ins().isub(width.word, zeros)
            }
        };
        Int::new(word, bounds::of_call(builtin, &[n.bounds]))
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

    /// `sum` or `xor`.
    fn total(&mut self, builtin: Builtin, list: &Expr, env: &mut Env) -> Int {
        let op = if builtin == Builtin::Sum {
            BinaryOp::Add
        } else {
            BinaryOp::BitXor
        };
        let total = self.builder.declare_var(I64);
        let zero = self.number(0);
        self.builder.def_var(total, zero.word);
        let mut items = Interval::EMPTY;
        self.stream(list, Keeps::Nothing, env, &mut |this, item, _| {
            let so_far = Int::new(this.builder.use_var(total), WORD);
            let item = Int::new(this.word(&item), item.bounds());
            items = items.hull(item.bounds);
            let next = this.arithmetic(op, so_far, item);
            this.builder.def_var(total, next.word);
        });
        // A list that is not built may be of any length.
        Int::new(
            self.builder.use_var(total),
            Interval::of_call(builtin, &[items], i128::MAX),
        )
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
