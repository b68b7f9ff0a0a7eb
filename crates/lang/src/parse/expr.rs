//! Expressions, by precedence climbing.

use grundy_base::{Error, Result, Span, msg};

use super::lexer::{Token, TokenKind};
use super::syntax::{Clause, Comparison, Expr, ExprKind, Name, Pattern};
use super::{Parser, or_help};
use crate::tree::{BinaryOp, UnaryOp};
use crate::{Value, limits};

const NOT: u8 = 3;
const COMPARE: u8 = 4;
const UNARY: u8 = 12;

/// An infix operator, and how tightly it binds.
fn infix(symbol: &str) -> Option<(BinaryOp, u8)> {
    use BinaryOp::*;
    Some(match symbol {
        "or" => (Or, 1),
        "and" => (And, 2),
        "==" => (Eq, COMPARE),
        "!=" => (Ne, COMPARE),
        "<" => (Lt, COMPARE),
        "<=" => (Le, COMPARE),
        ">" => (Gt, COMPARE),
        ">=" => (Ge, COMPARE),
        "in" => (In, COMPARE),
        ".." | "..<" => (Range, 5),
        "|" => (BitOr, 6),
        "^" => (BitXor, 7),
        "&" => (BitAnd, 8),
        "<<" => (Shl, 9),
        ">>" => (Shr, 9),
        "+" => (Add, 10),
        "-" => (Sub, 10),
        "*" => (Mul, 11),
        "/" | "//" => (Div, 11),
        "%" => (Mod, 11),
        "**" => (Pow, 13),
        _ => return None,
    })
}

/// Whether `in` is an operator here. In the value of a `let ... in` it ends the value.
#[derive(Clone, Copy, PartialEq)]
enum In {
    Operator,
    Ends,
}

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> Result<Expr> {
        self.binding(0, In::Operator)
    }

    /// An expression that began at `start` and ends with the token just read.
    fn node(&self, start: Span, kind: ExprKind) -> Result<Expr> {
        let (span, height) = (start.to(self.previous().span), kind.height());
        if height > limits::NESTING {
            Err(self.too_deep(span))
        } else {
            Ok(Expr { kind, span, height })
        }
    }

    /// The operator that comes next, and whether it is `not in`.
    fn operator(&self, word_in: In) -> Option<(BinaryOp, u8, bool)> {
        match self.symbol() {
            "not" if self.ahead(1).symbol() == "in" => Some((BinaryOp::In, COMPARE, true)),
            "in" if word_in == In::Ends => None,
            symbol => infix(symbol).map(|(op, level)| (op, level, false)),
        }
    }

    /// An expression whose operators bind at least as tightly as `loosest`.
    fn binding(&mut self, loosest: u8, word_in: In) -> Result<Expr> {
        self.nested(|this| {
            let start = this.span();
            let mut left = this.prefix(word_in)?;
            while let Some((op, level, _)) = this.operator(word_in)
                && level >= loosest
            {
                let kind = if level == COMPARE {
                    ExprKind::Compare(Box::new(left), this.comparisons(word_in)?)
                } else {
                    let right = this.right_operand(op, level, word_in)?;
                    ExprKind::Binary(op, Box::new(left), Box::new(right))
                };
                left = this.node(start, kind)?;
            }
            Ok(left)
        })
    }

    fn right_operand(&mut self, op: BinaryOp, level: u8, word_in: In) -> Result<Expr> {
        if op == BinaryOp::BitXor {
            self.warn_of_power();
        }
        let exclusive = self.symbol() == "..<";
        self.at += 1;
        // Only `**` groups to the right, and its exponent may have a sign.
        let loosest = if op == BinaryOp::Pow {
            UNARY
        } else {
            level + 1
        };
        let right = self.binding(loosest, word_in)?;
        if !exclusive {
            return Ok(right);
        }
        // `a..<b` is `a..b - 1`.
        let one = self.node(right.span, ExprKind::Literal(1.into()))?;
        self.node(
            right.span,
            ExprKind::Binary(BinaryOp::Sub, Box::new(right), Box::new(one)),
        )
    }

    /// `2^k` and `k^2`, written tight, nearly always mean a power.
    fn warn_of_power(&mut self) {
        let (before, caret, after) = (self.previous(), self.span(), self.ahead(1));
        let number = |token: &Token| match &token.kind {
            TokenKind::Int(int) => int.to_i64(),
            _ => None,
        };
        let tight = before.span.end == caret.start && caret.end == after.span.start;
        if tight && (number(before) >= Some(2) || matches!(number(after), Some(2 | 3))) {
            let warning = Error::warning(msg!("`^` is xor, not a power"))
                .at(self.source, before.span.to(after.span))
                .help(msg!(
                    "a power is written `2 ** k`; if you mean xor, put spaces around the `^`"
                ));
            self.warnings.push(warning);
        }
    }

    fn warn_of_negative(&mut self, bound: &Expr) {
        if matches!(bound.kind, ExprKind::Unary(UnaryOp::Neg, _)) {
            let warning = Error::warning(msg!(
                "a negative end of a slice counts as 0, and not from the back"
            ))
            .at(self.source, bound.span)
            .help(msg!("the last three items are `h[len(h) - 3:]`"));
            self.warnings.push(warning);
        }
    }

    /// The links of a chain such as `a < b <= c`, after its first operand.
    fn comparisons(&mut self, word_in: In) -> Result<Vec<Comparison>> {
        let mut chain = Vec::new();
        while let Some((op, COMPARE, negated)) = self.operator(word_in) {
            self.at += 1 + usize::from(negated);
            chain.push(Comparison {
                op,
                negated,
                right: self.binding(COMPARE + 1, word_in)?,
            });
        }
        Ok(chain)
    }

    /// An operand: a form that opens with a keyword or a sign, or an atom with its subscripts.
    fn prefix(&mut self, word_in: In) -> Result<Expr> {
        let start = self.span();
        let kind = if self.eat("not") {
            ExprKind::Unary(UnaryOp::Not, Box::new(self.binding(NOT, word_in)?))
        } else if self.eat("-") {
            ExprKind::Unary(UnaryOp::Neg, Box::new(self.binding(UNARY, word_in)?))
        } else if self.eat("~") {
            ExprKind::Unary(UnaryOp::BitNot, Box::new(self.binding(UNARY, word_in)?))
        } else if self.eat("if") {
            let form = |error| {
                or_help(
                    error,
                    msg!("a choice of values is written `if CONDITION then A else B`"),
                )
            };
            let condition = Box::new(self.expr()?);
            self.expect("then").map_err(form)?;
            let then = Box::new(self.expr()?);
            self.expect("else").map_err(form)?;
            ExprKind::If(condition, then, Box::new(self.binding(0, word_in)?))
        } else if self.eat("let") {
            let pattern = self.pattern()?;
            self.expect("=")?;
            let value = Box::new(self.binding(0, In::Ends)?);
            self.expect("in")?;
            ExprKind::Let(pattern, value, Box::new(self.binding(0, word_in)?))
        } else {
            let mut expr = self.atom()?;
            while self.eat("[") {
                let kind = self.subscript(Box::new(expr))?;
                expr = self.node(start, kind)?;
            }
            return Ok(expr);
        };
        self.node(start, kind)
    }

    /// What follows a `[`: an index, a slice or changes.
    fn subscript(&mut self, of: Box<Expr>) -> Result<ExprKind> {
        let from = if self.symbol() == ":" {
            None
        } else {
            Some(self.expr()?)
        };
        let kind = match from {
            Some(index) if self.eat(":=") => {
                let mut changes = vec![(index, self.expr()?)];
                while self.eat(",") {
                    let index = self.expr()?;
                    self.expect(":=")?;
                    changes.push((index, self.expr()?));
                }
                ExprKind::Update(of, changes)
            }
            Some(_) if self.symbol() == "=" => {
                return Err(self
                    .unexpected(msg!("`:=` or `]`"))
                    .help(msg!("a changed copy is written `h[i := x]`")));
            }
            Some(index) if self.symbol() != ":" => ExprKind::Index(of, Box::new(index)),
            from => {
                self.expect(":")?;
                let to = if self.symbol() == "]" {
                    None
                } else {
                    Some(Box::new(self.expr()?))
                };
                for bound in from.iter().chain(to.as_deref()) {
                    self.warn_of_negative(bound);
                }
                ExprKind::Slice(of, from.map(Box::new), to)
            }
        };
        self.expect("]")?;
        Ok(kind)
    }

    fn atom(&mut self) -> Result<Expr> {
        let Token { kind, span } = self.ahead(0).clone();
        if !matches!(
            kind,
            TokenKind::Int(_) | TokenKind::Str(_) | TokenKind::Name(_)
        ) && !matches!(self.symbol(), "true" | "false" | "(" | "[" | "{")
        {
            return Err(self.unexpected(msg!("an expression")));
        }
        self.at += 1;
        let kind = match kind {
            TokenKind::Int(int) => ExprKind::Literal(int.into()),
            TokenKind::Str(text) => ExprKind::Literal(Value::string(text.chars())),
            TokenKind::Name(text) if self.eat("(") => {
                let opening = self.span();
                let arguments = match self.items(")")? {
                    ExprKind::List(arguments) => arguments,
                    comprehension => vec![self.node(opening, comprehension)?],
                };
                ExprKind::Call(Name { text, span }, arguments)
            }
            TokenKind::Name(text) => ExprKind::Name(text),
            TokenKind::Symbol("(") => match self.items(")")? {
                ExprKind::List(mut only) if only.len() == 1 => only.remove(0).kind,
                ExprKind::List(none) if none.is_empty() => {
                    return Err(self.error(
                        span.to(self.previous().span),
                        msg!("these brackets are empty"),
                    ));
                }
                ExprKind::List(members) => ExprKind::Tuple(members),
                comprehension => comprehension,
            },
            TokenKind::Symbol("[") => self.items("]")?,
            TokenKind::Symbol("{") => self.items("}")?,
            truth => ExprKind::Literal(Value::Bool(truth == TokenKind::Symbol("true"))),
        };
        self.node(span, kind)
    }

    /// A list or a comprehension, up to and including `close`.
    fn items(&mut self, close: &str) -> Result<ExprKind> {
        if self.eat(close) {
            return Ok(ExprKind::List(Vec::new()));
        }
        let first = self.expr()?;
        if self.eat(",") {
            let mut items = vec![first];
            items.extend(self.until(close, Self::expr)?);
            return Ok(ExprKind::List(items));
        }
        let clauses = self.clauses()?;
        self.expect(close)?;
        Ok(if clauses.is_empty() {
            ExprKind::List(vec![first])
        } else {
            ExprKind::Comprehension(Box::new(first), clauses)
        })
    }

    pub(super) fn clauses(&mut self) -> Result<Vec<Clause>> {
        let mut clauses = Vec::new();
        loop {
            if clauses.len() > limits::NESTING as usize {
                return Err(self.too_deep(self.span()));
            }
            clauses.push(if self.eat("for") {
                let form = || msg!("write `for k in 1..n`, or `for (a, b) in pairs`");
                let pattern = self.pattern().map_err(|error| or_help(error, form()))?;
                self.expect("in").map_err(|error| error.help(form()))?;
                Clause::For(pattern, self.expr()?)
            } else if self.eat("if") {
                Clause::If(self.expr()?)
            } else if self.eat("let") {
                let pattern = self.pattern()?;
                self.expect("=")?;
                Clause::Let(pattern, self.expr()?)
            } else {
                return Ok(clauses);
            });
        }
    }

    fn pattern(&mut self) -> Result<Pattern> {
        let start = self.span();
        if !self.eat("(") {
            return self.name().map(Pattern::Name);
        }
        let mut members = self.nested(|this| this.until(")", Self::pattern))?;
        Ok(if members.len() == 1 {
            members.remove(0)
        } else {
            Pattern::Tuple(members, start.to(self.previous().span))
        })
    }
}
