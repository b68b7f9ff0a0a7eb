use fastrand::Rng;
use grundy_base::Budget;
use grundy_lang::interval::Interval;
use grundy_lang::tree::BinaryOp::*;
use grundy_lang::{Formula, Interpreter, Rules, Type, Value};

/// An interval, with a number in it.
fn draw(rng: &mut Rng) -> (Interval, i128) {
    let mut all = [(); 3].map(|()| rng.i128(..) >> [0, 1, 60, 121, 124, 126][rng.usize(..6)]);
    all.sort_unstable();
    let (lo, hi) = (
        if rng.u8(..9) == 0 { i128::MIN } else { all[0] },
        if rng.u8(..9) == 0 { i128::MAX } else { all[2] },
    );
    (
        if rng.u8(..5) == 0 {
            Interval::point(all[1])
        } else {
            Interval::new(lo, hi)
        },
        all[1],
    )
}

#[test]
fn every_result_lies_within_its_bounds() {
    let (rules, budget, mut rng) = (
        Rules::from_text("state a, b").unwrap(),
        Budget::default(),
        Rng::with_seed(3),
    );
    let ops = [
        (Add, "+"),
        (Sub, "-"),
        (Mul, "*"),
        (Div, "/"),
        (Mod, "%"),
        (Shl, "<<"),
        (Shr, ">>"),
        (Pow, "**"),
    ];
    for (op, symbol) in ops
        .into_iter()
        .chain([(BitAnd, "&"), (BitOr, "|"), (BitXor, "^")])
    {
        let formula = Formula::from_text(&rules, &format!("a {symbol} b"), Type::Int).unwrap();
        for _ in 0..20_000 {
            let ((left, a), (right, b)) = (draw(&mut rng), draw(&mut rng));
            if let Ok(Value::Int(exact)) =
                Interpreter::new(&rules, &budget).formula(&formula, &[a.into(), b.into()])
            {
                let bounds = left.apply(op, right);
                assert!(
                    !bounds.meet(Interval::of(&exact)).is_empty(),
                    "{a} {symbol} {b}: {left:?} {right:?} {bounds:?}"
                );
            }
        }
    }
}
