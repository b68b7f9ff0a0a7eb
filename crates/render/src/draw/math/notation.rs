//! Mathematical notation, and its two spellings: LaTeX and MathML.

use grundy_base::{Locale, Message};

use crate::draw::text::{escape, printable};

/// A symbol in LaTeX and in Unicode.
pub(super) type Symbol = (&'static str, &'static str);

#[derive(Clone, Debug)]
pub(super) enum Math {
    Number(String),
    /// A variable or a function. One of a single letter is italic.
    Name(String),
    /// A string of the rule language.
    Quoted(String),
    Words(Message),
    Sign(Symbol),
    Row(Vec<Math>),
    Fenced(Symbol, Box<Math>, Symbol),
    Fraction(Box<Math>, Box<Math>),
    Root(Box<Math>),
    Power(Box<Math>, Box<Math>),
    Subscript(Box<Math>, Box<Math>),
    /// A large operator, with its conditions beneath it.
    Over(Symbol, Vec<Math>),
    /// Values, each with its condition.
    Cases(Vec<(Math, Math)>),
}

/// Text for LaTeX's text mode. No dollar sign, angle bracket or backtick is left for Markdown to find.
fn latex_text(text: &str) -> String {
    let spell = |character: char| match character {
        '\\' | '{' | '}' | '$' | '&' | '#' | '%' | '_' | '^' | '~' | '<' | '>' | '`' | '['
        | ']' | '*' | '|' => {
            format!(r#"\char"{:X}{{}}"#, character as u32)
        }
        _ => printable(character).into(),
    };
    text.chars().map(spell).collect()
}

impl Math {
    pub fn latex(&self, locale: Locale) -> String {
        let of = |inner: &Self| inner.latex(locale);
        let joined =
            |all: &[Self], between: &str| all.iter().map(of).collect::<Vec<_>>().join(between);
        match self {
            Self::Number(digits) => digits.clone(),
            Self::Name(name) if name.len() == 1 && name != "_" => name.clone(),
            Self::Name(name) if name.is_ascii() => {
                format!(r"\mathrm{{{}}}", name.replace('_', r"\_"))
            }
            Self::Name(name) => format!(r"\text{{{}}}", latex_text(name)),
            Self::Quoted(text) => format!(r"\texttt{{{}}}", latex_text(text)),
            Self::Words(words) => format!(r"\text{{{} }}", latex_text(&words.render(locale))),
            Self::Sign(sign) => sign.0.into(),
            Self::Row(all) => joined(all, " "),
            Self::Fenced(open, inner, close) if inner.is_tall() => {
                format!(r"\left{} {} \right{}", open.0, of(inner), close.0)
            }
            Self::Fenced(open, inner, close) if open.0.starts_with('\\') => {
                format!("{} {} {}", open.0, of(inner), close.0)
            }
            Self::Fenced(open, inner, close) => format!("{}{}{}", open.0, of(inner), close.0),
            Self::Fraction(above, below) => format!(r"\frac{{{}}}{{{}}}", of(above), of(below)),
            Self::Root(inner) => format!(r"\sqrt{{{}}}", of(inner)),
            Self::Power(base, exponent) => format!("{}^{{{}}}", of(base), of(exponent)),
            Self::Subscript(base, index) => format!("{}_{{{}}}", of(base), of(index)),
            Self::Over(sign, under) if under.len() == 1 => {
                format!("{}_{{{}}}", sign.0, of(&under[0]))
            }
            Self::Over(sign, under) => {
                format!(r"{}_{{\substack{{{}}}}}", sign.0, joined(under, r" \\ "))
            }
            Self::Cases(cases) => {
                // The braces keep a leading `[` from being read as the size of a gap.
                let rows: Vec<_> = cases
                    .iter()
                    .map(|(value, when)| format!("{{{}}} & {}", of(value), of(when)))
                    .collect();
                format!(r"\begin{{cases}} {} \end{{cases}}", rows.join(r" \\ "))
            }
        }
    }

    pub fn mathml(&self, locale: Locale) -> String {
        let of = |inner: &Self| inner.mathml(locale);
        match self {
            Self::Number(digits) => format!("<mn>{digits}</mn>"),
            Self::Name(name) => format!("<mi>{}</mi>", escape(name)),
            Self::Quoted(text) => format!("<mtext class=\"string\">{}</mtext>", escape(text)),
            Self::Words(words) => format!("<mtext>{}\u{a0}</mtext>", escape(&words.render(locale))),
            Self::Sign((_, "mod")) => r#"<mo lspace="0.3em" rspace="0.3em">mod</mo>"#.into(),
            Self::Sign(sign) => format!("<mo>{}</mo>", escape(sign.1)),
            Self::Row(all) => format!("<mrow>{}</mrow>", all.iter().map(of).collect::<String>()),
            Self::Fenced(open, inner, close) => {
                let fence = |sign: &Symbol| {
                    format!(r#"<mo stretchy="{}">{}</mo>"#, inner.is_tall(), sign.1)
                };
                format!("<mrow>{}{}{}</mrow>", fence(open), of(inner), fence(close))
            }
            Self::Fraction(above, below) => format!("<mfrac>{}{}</mfrac>", of(above), of(below)),
            Self::Root(inner) => format!("<msqrt>{}</msqrt>", of(inner)),
            Self::Power(base, exponent) => format!("<msup>{}{}</msup>", of(base), of(exponent)),
            Self::Subscript(base, index) => format!("<msub>{}{}</msub>", of(base), of(index)),
            Self::Over(sign, under) => {
                let under: Vec<_> = under.iter().map(of).collect();
                format!(
                    "<munder><mo>{}</mo><mrow>{}</mrow></munder>",
                    sign.1,
                    under.join("<mo>,</mo>")
                )
            }
            Self::Cases(cases) => {
                let row = |(value, when): &(Self, Self)| {
                    format!("<mtr><mtd>{}</mtd><mtd>{}</mtd></mtr>", of(value), of(when))
                };
                format!(
                    "<mrow><mo>{{</mo><mtable>{}</mtable></mrow>",
                    cases.iter().map(row).collect::<String>()
                )
            }
        }
    }

    /// Whether brackets around it must grow.
    fn is_tall(&self) -> bool {
        match self {
            Self::Fraction(..) | Self::Over(..) | Self::Cases(_) | Self::Root(_) => true,
            Self::Row(all) => all.iter().any(Self::is_tall),
            Self::Fenced(_, inner, _) | Self::Power(inner, _) | Self::Subscript(inner, _) => {
                inner.is_tall()
            }
            _ => false,
        }
    }
}
