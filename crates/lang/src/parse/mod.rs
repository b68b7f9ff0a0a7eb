//! Text to syntax, by recursive descent.
//!
//! ```text
//! file      = { statement [";"] }
//! formula   = { def [";"] } expr
//! statement = "param" NAME "=" expr [where] | "def" NAME "(" names ")" "=" expr
//!           | "state" fields ["symmetric"] [where] | "start" "(" [fields] ")" "=" expr [where]
//!           | ("move" | "split") expr { clause } ["as" STRING] | ("win" | "lose") "if" expr | "misere" | "loopy"
//! clause    = "for" pattern "in" expr | "if" expr | "let" pattern "=" expr
//! ```

mod expr;
mod lexer;
mod statement;
pub(crate) mod syntax;

use std::sync::Arc;

use grundy_base::{Error, Message, Result, Source, Span, msg};

use crate::limits;
use lexer::{Token, TokenKind};
use syntax::Name;

/// Adds help to an error that has none more specific.
fn or_help(error: Error, help: Message) -> Error {
    match error.suggestion() {
        Some(_) => error,
        None => error.help(help),
    }
}

pub(crate) struct Parser<'a> {
    source: &'a Arc<Source>,
    tokens: Vec<Token>,
    at: usize,
    depth: u32,
    pub(crate) warnings: Vec<Error>,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(source: &'a Arc<Source>) -> Result<Self> {
        if source.text.len() as u64 > limits::SOURCE_BYTES {
            let limit = grundy_base::format_bytes(limits::SOURCE_BYTES);
            return Err(Error::input(msg!(
                "{name} is larger than the limit of {limit}",
                name = source.name,
                limit
            )));
        }
        Self::within(source, Span::new(0, source.text.len()))
    }

    fn within(source: &'a Arc<Source>, span: Span) -> Result<Self> {
        Ok(Self {
            source,
            tokens: lexer::tokens(source, span)?,
            at: 0,
            depth: 0,
            warnings: Vec::new(),
        })
    }

    fn ahead(&self, steps: usize) -> &Token {
        &self.tokens[(self.at + steps).min(self.tokens.len() - 1)]
    }

    fn span(&self) -> Span {
        self.ahead(0).span
    }

    fn previous(&self) -> &Token {
        &self.tokens[self.at.saturating_sub(1)]
    }

    /// The keyword or punctuation that comes next; empty for any other token.
    fn symbol(&self) -> &'static str {
        self.ahead(0).symbol()
    }

    fn at_end(&self) -> bool {
        self.ahead(0).kind == TokenKind::End
    }

    /// Steps over the next token if it is `symbol`, and says whether it was.
    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.symbol() == symbol;
        if found {
            self.at += 1;
        }
        found
    }

    fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.unexpected(Message::verbatim(format!("`{symbol}`"))))
        }
    }

    fn expect_end(&self) -> Result<()> {
        if self.at_end() {
            Ok(())
        } else {
            Err(self.unexpected(msg!("the end")))
        }
    }

    fn name(&mut self) -> Result<Name> {
        let Token {
            kind: TokenKind::Name(text),
            span,
        } = self.ahead(0).clone()
        else {
            let error = self.unexpected(msg!("a name"));
            let word = self.symbol();
            let is_keyword = word.starts_with(char::is_alphabetic);
            return Err(if is_keyword {
                error.help(msg!("`{word}` is a keyword; pick another name", word))
            } else {
                error
            });
        };
        self.at += 1;
        Ok(Name { text, span })
    }

    /// Items separated by commas, up to and including `close`.
    fn until<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }

    fn error(&self, span: Span, message: Message) -> Error {
        Error::input(message).at(self.source, span)
    }

    fn unexpected(&self, wanted: Message) -> Error {
        let error = if self.at_end() {
            self.error(
                self.previous().span,
                msg!("expected {wanted}, but the text ends here", wanted),
            )
        } else {
            let found = self.source.slice(self.span());
            self.error(
                self.span(),
                msg!("expected {wanted}, found `{found}`", wanted, found),
            )
        };
        match self.habit() {
            Some(help) => error.help(help),
            None => error,
        }
    }

    /// The right form, where the next token looks like a habit from another language.
    fn habit(&self) -> Option<Message> {
        let after_number = matches!(self.previous().kind, TokenKind::Int(_));
        let touching = self.previous().span.end == self.span().start;
        Some(match (&self.ahead(0).kind, self.symbol()) {
            (_, "=") => msg!("to compare, write `==`"),
            (_, "else" | "?") => msg!("a choice of values is written `if CONDITION then A else B`"),
            (TokenKind::Name(name), _) if name == "mod" => msg!("the remainder is written `a % b`"),
            (TokenKind::Name(name), _) if name == "xor" => msg!("xor is written `a ^ b`"),
            (TokenKind::Name(name), _) if name == "elif" => msg!("write `else if`"),
            (TokenKind::Name(_), _) | (_, "(") if after_number && touching => {
                msg!("a product needs its sign: `2 * k`")
            }
            _ if self.is_in_comment() => msg!("a comment starts with `#`"),
            _ => return None,
        })
    }

    /// Whether the next token opens a comment of C++, or follows the first word of one.
    fn is_in_comment(&self) -> bool {
        let follows = self.at >= 2 && self.tokens[self.at - 2].symbol() == "//";
        let after_word = matches!(self.previous().kind, TokenKind::Name(_)) && !self.at_end();
        let opens = |token: &Token| self.source.text[token.span.start as usize..].starts_with("/*");
        self.symbol() == "//"
            || (follows && after_word)
            || opens(self.ahead(0))
            || opens(self.previous())
    }

    fn too_deep(&self, span: Span) -> Error {
        self.error(
            span,
            msg!(
                "this is nested more than {limit} deep",
                limit = limits::NESTING
            ),
        )
        .help(msg!("use a list, or move a part into a `def`"))
    }

    /// Runs one level further in, so that no input overflows the stack.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::NESTING {
            return Err(self.too_deep(self.span()));
        }
        self.depth += 1;
        let result = grundy_base::with_stack(64 << 10, || parse(self));
        self.depth -= 1;
        result
    }
}
