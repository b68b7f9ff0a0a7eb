//! A printed tree reads back with the same meaning.

use fastrand::Rng;
use grundy_base::Budget;
use grundy_lang::build::{binary, binding, builtin, choice, comprehension, node, number, pattern};
use grundy_lang::tree::{BinaryOp, Body, Clause, Expr, ExprKind, Local, UnaryOp};
use grundy_lang::{Builtin, Formula, Interpreter, Rules, Type, Value};

fn reprinted(rules: &Rules, text: &str) -> String {
    let parsed = Formula::over(
        rules,
        rules.axes(),
        grundy_base::Source::new("formula", text),
        None,
    )
    .unwrap();
    Formula::from_tree(rules, rules.axes().len(), parsed.body, &parsed.defs)
        .unwrap()
        .source
        .text
        .clone()
}

#[test]
fn plain_formulas_print_as_they_were_written() {
    let rules =
        Rules::from_text("param m = 2  def half(k) = k / 2  state n, h: list  move (half(n), h)")
            .unwrap();
    for text in [
        "n % (m + 1)",
        "(n ^ m ^ 1) == 0 or (n > 1 and n not in [4, 7])",
        "xor(h[i] for i in indices(h) if i % 2 == 1)",
        "let t = half(n) in if t < 2 then 1 - t else -t",
        "max([0] + [x + y for (x, y) in [(1, 2)] let z = x if z in 0..n - 1])",
        "h[0 := 1, 1 := n][1:][:2]",
        "def g(x) = if x < 2 then x else g(x / 2);\n(g(n) + 1) ** 2",
        "count(\"abba\", \"a\") + sum(1 for c in \"ab\" if c < \"b\")",
    ] {
        assert_eq!(reprinted(&rules, text), text);
    }
    assert_eq!(
        reprinted(&rules, "def unused(x) = x\n sum(n for n in [n])"),
        "sum(n2 for n2 in [n])"
    );
}

#[test]
fn a_builtin_that_the_rules_hide_cannot_be_written() {
    let rules = Rules::from_text("def abs(k) = 7  state n").unwrap();
    let expr = builtin(Builtin::Abs, vec![number(1)], Type::Int);
    let locals = vec![Local {
        name: "n".into(),
        ty: Type::Int,
    }];
    assert!(Formula::from_tree(&rules, 1, Body { expr, locals }, &[]).is_err());
}

/// Random trees whose variables all want the same name.
struct Trees {
    random: Rng,
    locals: Vec<Local>,
}

impl Trees {
    fn variable(&mut self) -> Expr {
        self.locals.push(Local {
            name: "x".into(),
            ty: Type::Int,
        });
        node(ExprKind::Local(self.locals.len() - 1), Type::Int)
    }

    fn number(&mut self, seen: &[Expr], depth: u32) -> Expr {
        use BinaryOp::*;
        let Some(depth) = depth.checked_sub(1) else {
            let constant = number(self.random.i32(-3..6));
            return if self.random.bool() {
                constant
            } else {
                seen[self.random.usize(..seen.len())].clone()
            };
        };
        let (a, b) = (self.number(seen, depth), self.number(seen, depth / 2));
        let (a, b) = if self.random.bool() { (a, b) } else { (b, a) };
        let bound = self.variable();
        let wider = [seen, std::slice::from_ref(&bound)].concat();
        match self.random.u32(..10) {
            0 => choice(self.condition(seen, depth), a, b),
            1 => binding(pattern(&[bound]), a, self.number(&wider, depth)),
            2 => node(
                ExprKind::Unary(
                    [UnaryOp::Neg, UnaryOp::BitNot][self.random.usize(..2)],
                    a.into(),
                ),
                Type::Int,
            ),
            3 => {
                let range = binary(number(0), Range, binary(a, Mod, number(4)));
                let clauses = vec![
                    Clause::For(pattern(&[bound]), range),
                    Clause::If(self.condition(&wider, depth / 2)),
                ];
                builtin(
                    Builtin::Sum,
                    vec![comprehension(self.number(&wider, depth / 2), clauses)],
                    Type::Int,
                )
            }
            4 => binary(
                a,
                [Pow, Shl, Shr][self.random.usize(..3)],
                binary(b, Mod, number(3)),
            ),
            _ => binary(
                a,
                [Add, Sub, Mul, Div, Mod, BitAnd, BitOr, BitXor][self.random.usize(..8)],
                b,
            ),
        }
    }

    fn condition(&mut self, seen: &[Expr], depth: u32) -> Expr {
        use BinaryOp::*;
        let (a, b) = (self.number(seen, depth), self.number(seen, depth / 2));
        match self.random.u32(..6) {
            0 => node(
                ExprKind::Unary(UnaryOp::Not, self.condition(seen, depth / 2).into()),
                Type::Bool,
            ),
            1 => binary(
                binary(a, Lt, b),
                [And, Or, Eq][self.random.usize(..3)],
                self.condition(seen, depth / 2),
            ),
            2 => binary(a, In, binary(number(0), Range, binary(b, Mod, number(5)))),
            _ => binary(a, [Eq, Ne, Lt, Ge][self.random.usize(..4)], b),
        }
    }
}

#[test]
fn random_trees_read_back_with_their_values() {
    let (rules, budget) = (
        Rules::from_text("param y = 1  state x").unwrap(),
        Budget::unlimited(),
    );
    for seed in 0..1500 {
        let mut trees = Trees {
            random: Rng::with_seed(seed),
            locals: Vec::new(),
        };
        let seen = [trees.variable(), node(ExprKind::Param(0), Type::Int)];
        let expr = trees.number(&seen, 4);
        let built = Formula::from_tree(
            &rules,
            1,
            Body {
                expr,
                locals: trees.locals,
            },
            &[],
        )
        .unwrap();
        let read = Formula::from_text(&rules, &built.source.text, Type::Int).unwrap();
        for x in [0, 3, 10] {
            let value = |formula| {
                Interpreter::new(&rules, &budget)
                    .formula(formula, &[Value::from(x)])
                    .ok()
            };
            assert_eq!(value(&built), value(&read), "{} at {x}", built.source.text);
        }
    }
}
