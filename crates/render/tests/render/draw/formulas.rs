use grundy::Locale;
use grundy_render::draw::{latex, mathml};

use crate::draw::{HOSTILE, game, text_of};

fn typeset(formula: &str) -> String {
    let game = game("param m = 2  state n, h: list  move (n - 1, h)", &[]);
    mathml(&game, formula, Locale::En)
        .unwrap()
        .iter()
        .for_each(|element| assert!(!text_of(element).is_empty()));
    let lines = latex(&game, formula, Locale::En).unwrap().join("\n");
    lines
        .replace(r"\mathrm{SG} (n , h) = ", "")
        .replace(r"(n , h) \in \mathcal{P} \iff ", "")
}

#[test]
fn brackets_keep_the_meaning() {
    for (formula, expected) in [
        ("n % (m + 1) == 0", r"n \bmod (m + 1) = 0"),
        ("n * m % 2", r"(n \cdot m) \bmod 2"),
        ("n * (m % 2)", r"n \cdot (m \bmod 2)"),
        ("n - (m - 1) - 2 * n", "n - (m - 1) - 2 n"),
        ("(-n) ** 2 ** m", "(- n)^{2^{m}}"),
        ("(2 ** n) ** m", "(2^{n})^{m}"),
        ("n ^ m & 1", r"n \oplus (m \mathbin{\&} 1)"),
        ("(n + 1) / 2", r"\left\lfloor \frac{n + 1}{2} \right\rfloor"),
        (
            "n not in [1, 2] and (n < 3 or m > 4)",
            r"n \notin \lbrace 1 , 2 \rbrace \land (n \lt 3 \lor m \gt 4)",
        ),
        ("xor(h) + 1", r"\left( \bigoplus_{x \in h} x \right) + 1"),
        (
            "sum(x + 1 for x in h if x > n)",
            r"\sum_{\substack{x \in h \\ x \gt n}} (x + 1)",
        ),
        ("let k = n + 1 in h[k]", "k := n + 1\nh_{k}"),
        ("let n = n + 1 in n", r"(n := n + 1 ;\; n)"),
    ] {
        assert_eq!(typeset(formula), expected);
    }
}

#[test]
fn defs_come_first_and_choices_are_cases() {
    let expected = r"g (x) = \begin{cases} {0} & \text{if } x = 0 \\ {g (x - 1)} & \text{otherwise } \end{cases}";
    assert_eq!(
        typeset("def g(x) = if x == 0 then 0 else g(x - 1)\ng(n)"),
        format!("{expected}\ng (n)")
    );
}

#[test]
fn strings_stay_text() {
    assert!(!typeset(&format!("len(\"{HOSTILE}\")")).contains(['<', '$', '`', '&', '[']));
}
