//! Pieces of the target program: expressions that know how tightly they bind, and statements.

use crate::Language;

/// Lines are kept to this many columns where that is easy.
pub const WIDTH: usize = 100;

/// How tightly an expression binds, loosest first. Operators that the targets rank differently share one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Loose,
    Or,
    And,
    Not,
    Compare,
    Bits,
    Sum,
    Product,
    Unary,
    Atom,
}

impl Level {
    /// A template is an atom unless it has a space outside all brackets.
    pub fn of_template(template: &str) -> Self {
        let mut depth = 0;
        for c in template.chars() {
            match c {
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' => depth -= 1,
                ' ' if depth == 0 => return Self::Loose,
                _ => {}
            }
        }
        Self::Atom
    }
}

/// Who owns a value, which matters to Rust alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    /// It has no list or string in it.
    Copy,
    /// It was just made.
    Fresh,
    /// A variable owns it.
    Place,
    /// It is a borrowed list or string.
    Slice,
}

/// An expression.
#[derive(Clone, Debug)]
pub struct Code {
    pub text: String,
    pub level: Level,
    pub hold: Hold,
    /// Whether it is a number that the compiler may take for a 32-bit one.
    pub narrow: bool,
    /// A plain way to say that this condition fails, if there is one.
    pub negation: Option<Box<Code>>,
}

impl Code {
    pub fn new(text: impl Into<String>, level: Level) -> Self {
        Self {
            text: text.into(),
            level,
            hold: Hold::Copy,
            narrow: false,
            negation: None,
        }
    }

    pub fn atom(text: impl Into<String>) -> Self {
        Self::new(text, Level::Atom)
    }

    /// A small integer.
    pub fn small(n: i128) -> Self {
        Self {
            narrow: true,
            ..Self::new(
                n.to_string(),
                if n < 0 { Level::Unary } else { Level::Atom },
            )
        }
    }

    /// The expressions with commas between them.
    pub fn commas(all: impl IntoIterator<Item = Self>) -> Self {
        Self::atom(
            all.into_iter()
                .map(|code| code.text)
                .collect::<Vec<_>>()
                .join(", "),
        )
    }

    pub fn is_literal(&self) -> bool {
        self.text.parse::<i128>().is_ok()
    }

    /// Whether it may be written twice, or in a loop's test, at no cost.
    pub fn is_cheap(&self) -> bool {
        !self.text.contains(['(', '[', '{']) && self.text.len() < 24
    }

    /// Its text, in brackets if it binds less tightly than `level`.
    pub fn at_least(&self, level: Level) -> String {
        if self.level >= level {
            self.text.clone()
        } else {
            format!("({})", self.text)
        }
    }

    /// `self symbol right`, with the brackets that any target needs or warns for.
    pub fn infix(&self, symbol: &str, level: Level, right: &Self) -> Self {
        let (left_needs, right_needs) = match level {
            Level::Or | Level::And if self.level == level => (level, Level::Not),
            Level::Or | Level::And => (Level::Not, Level::Not),
            Level::Compare => (Level::Sum, Level::Sum),
            Level::Sum => (Level::Sum, Level::Product),
            Level::Product => (Level::Product, Level::Unary),
            _ => (Level::Unary, Level::Unary),
        };
        let text = format!(
            "{} {symbol} {}",
            self.at_least(left_needs),
            right.at_least(right_needs)
        );
        Self {
            narrow: self.narrow && right.narrow && level > Level::Compare,
            ..Self::new(text, level)
        }
    }
}

/// A statement, with the block that it heads.
#[derive(Clone, Debug)]
pub struct Statement {
    pub head: String,
    pub body: Option<Vec<Statement>>,
}

impl Statement {
    /// Appends its lines to `out`.
    pub fn write(&self, language: Language, depth: usize, before_else: bool, out: &mut String) {
        let indent = "    ".repeat(depth);
        let Some(body) = &self.body else {
            out.extend(self.head.lines().map(|line| format!("{indent}{line}\n")));
            return;
        };
        let is_else = self.head == "else";
        // In C++ a short block of one statement stands on the line of its head.
        if let [
            Self {
                head: only,
                body: None,
            },
        ] = &body[..]
            && language == Language::Cpp
            && depth > 0
            && !(is_else || before_else || only.contains('\n'))
            && indent.len() + self.head.len() + only.len() < WIDTH
        {
            *out += &format!("{indent}{} {only}\n", self.head);
            return;
        }
        match language {
            Language::Python => *out += &format!("{indent}{}:\n", self.head),
            _ if is_else => out.replace_range(out.len() - 1.., " else {\n"),
            _ => *out += &format!("{indent}{} {{\n", self.head),
        }
        for (at, statement) in body.iter().enumerate() {
            statement.write(
                language,
                depth + 1,
                body.get(at + 1).is_some_and(|next| next.head == "else"),
                out,
            );
        }
        match language {
            Language::Python if body.is_empty() => *out += &format!("{indent}    pass\n"),
            Language::Python => {}
            _ => *out += &format!("{indent}}}\n"),
        }
    }
}
