//! Statements, formulas and lists of constants.

use grundy_base::{Error, Outcome, Result, Span, msg};

use super::Parser;
use super::lexer::{STATEMENTS, TokenKind, unescape};
use super::syntax::{Def, Expr, File, LabelPart, MoveRule, Name, Param, Start, StateDecl};
use crate::{Kind, closest};

impl Parser<'_> {
    pub(crate) fn file(&mut self) -> Result<File> {
        let mut file = File::default();
        while !self.at_end() {
            self.statement(&mut file)?;
        }
        Ok(file)
    }

    pub(crate) fn formula(&mut self) -> Result<(Vec<Def>, Expr)> {
        let mut defs = Vec::new();
        loop {
            if self.eat("def") {
                defs.push(self.def()?);
            } else if !self.eat(";") {
                break;
            }
        }
        let expr = self.expr()?;
        self.eat(";");
        self.expect_end()?;
        Ok((defs, expr))
    }

    /// Expressions separated by commas, up to the end.
    pub(crate) fn expressions(&mut self) -> Result<Vec<Expr>> {
        let mut all = vec![self.expr()?];
        while self.eat(",") {
            all.push(self.expr()?);
        }
        self.expect_end()?;
        Ok(all)
    }

    fn statement(&mut self, file: &mut File) -> Result<()> {
        let keyword = self.symbol();
        let span = self.span();
        if keyword != ";" && !STATEMENTS.contains(&keyword) {
            return Err(self.not_a_statement());
        }
        if (keyword == "state" && file.state.is_some())
            || (keyword == "start" && file.start.is_some())
        {
            return Err(self
                .error(span, msg!("a file has only one `{keyword}`", keyword))
                .help(msg!("separate several fields with commas: `state a, b`")));
        }
        self.at += 1;
        match keyword {
            "param" => {
                let name = self.name()?;
                self.expect("=").map_err(|error| {
                    error.help(msg!("a param needs a default, as in `param m = 2`"))
                })?;
                file.params.push(Param {
                    name,
                    default: self.expr()?,
                    condition: self.condition()?,
                });
            }
            "def" => file.defs.push(self.def()?),
            "state" => file.state = Some(self.state()?),
            "start" => {
                self.expect("(").map_err(|error| {
                    error.help(msg!("write `start(n) = ...`, or `start() = ...`"))
                })?;
                let arguments = self.until(")", Self::field)?;
                self.expect("=")?;
                let state = self.expr()?;
                let condition = self.condition()?;
                file.start = Some(Start {
                    arguments,
                    state,
                    condition,
                    span: span.to(self.previous().span),
                });
            }
            "move" | "split" => file.moves.push(self.move_rule(keyword == "split", span)?),
            "win" | "lose" => {
                self.expect("if")?;
                file.endings
                    .push((Outcome::losing_if(keyword == "lose"), self.expr()?));
            }
            "misere" => file.misere = true,
            "loopy" => file.loopy = true,
            _ => {}
        }
        Ok(())
    }

    fn not_a_statement(&self) -> Error {
        let error = self.unexpected(msg!("a statement"));
        let meant = match &self.ahead(0).kind {
            TokenKind::Name(name) => closest(
                name,
                STATEMENTS.into_iter().chain(["for", "where", "symmetric"]),
            ),
            _ => None,
        };
        match (meant, self.symbol()) {
            (Some(meant), _) => error.help(msg!("did you mean `{meant}`?", meant)),
            (_, ",") => error.help(msg!(
                "a state of several fields goes in brackets: `move (a - 1, b)`"
            )),
            (_, "where") => error.help(msg!("a condition on a move is written with `if`")),
            (_, "for" | "if") => error.help(msg!(
                "clauses follow the move, as in `move n - k for k in 1..3 if k != 2`"
            )),
            _ if error.suggestion().is_some() => error,
            _ => error.help(msg!(
                "a statement starts with one of: {keywords}",
                keywords = STATEMENTS.join(", ")
            )),
        }
    }

    fn condition(&mut self) -> Result<Option<Expr>> {
        if !self.eat("where") {
            return Ok(None);
        }
        self.expr().map(Some)
    }

    fn def(&mut self) -> Result<Def> {
        let name = self.name()?;
        self.expect("(")?;
        let arguments = self.until(")", Self::name)?;
        self.expect("=")
            .map_err(|error| error.help(msg!("a def is one expression: `def f(x) = x + 1`")))?;
        Ok(Def {
            name,
            arguments,
            body: self.expr()?,
        })
    }

    fn state(&mut self) -> Result<StateDecl> {
        let mut fields = vec![self.field()?];
        while self.eat(",") {
            fields.push(self.field()?);
        }
        let span = self.span();
        let gap = self.source.slice(Span {
            start: self.previous().span.end,
            end: span.start,
        });
        // `state a b` lacks a comma. A longer word is more likely a misspelt keyword.
        if matches!(&self.ahead(0).kind, TokenKind::Name(name) if name.chars().count() == 1)
            && !gap.contains('\n')
        {
            return Err(self
                .unexpected(msg!("a statement"))
                .help(msg!("separate several fields with commas: `state a, b`")));
        }
        Ok(StateDecl {
            fields,
            symmetric: if self.eat("symmetric") {
                Some(span)
            } else {
                None
            },
            condition: self.condition()?,
        })
    }

    fn field(&mut self) -> Result<(Name, Kind)> {
        let name = self.name()?;
        if !self.eat(":") {
            return Ok((name, Kind::Natural));
        }
        let kind = self.name()?;
        match Kind::NAMED.iter().find(|(known, _)| *known == kind.text) {
            Some(&(_, kind)) => Ok((name, kind)),
            None => Err(self
                .error(
                    kind.span,
                    msg!("`{name}` is not a kind of field", name = kind.text),
                )
                .help(msg!(
                    "the kinds are list, heaps, bag, set and string; a number needs none"
                ))),
        }
    }

    fn move_rule(&mut self, split: bool, keyword: Span) -> Result<MoveRule> {
        let target = self.expr()?;
        let clauses = self.clauses()?;
        let mut label = None;
        if self.eat("as") {
            label = Some(self.label()?);
        }
        Ok(MoveRule {
            split,
            target,
            clauses,
            label,
            span: keyword.to(self.previous().span),
        })
    }

    /// Reads the label from the source rather than from its token, so that errors point into it.
    fn label(&mut self) -> Result<Vec<LabelPart>> {
        if !matches!(self.ahead(0).kind, TokenKind::Str(_)) {
            return Err(self.unexpected(msg!("a label in quotes")));
        }
        let span = self.span();
        self.at += 1;
        let mut characters = self.source.slice(span).char_indices();
        // The quotes.
        characters.next();
        characters.next_back();
        let mut characters = characters
            .map(|(at, character)| (at + span.start as usize, character))
            .peekable();
        let mut parts = Vec::new();
        let mut text = String::new();
        while let Some((at, character)) = characters.next() {
            match character {
                '\\' => {
                    if let Some((_, letter)) = characters.next()
                        && let Some(escaped) = unescape(letter)
                    {
                        text.push(escaped);
                    }
                }
                '{' | '}' if characters.next_if(|&(_, next)| next == character).is_some() => {
                    text.push(character)
                }
                '{' => {
                    let Some((close, _)) = characters.find(|&(_, next)| next == '}') else {
                        return Err(self
                            .error(Span::new(at, at + 1), msg!("this brace is never closed"))
                            .help(msg!("a brace that is plain text is written twice")));
                    };
                    let mut inner = Parser::within(self.source, Span::new(at + 1, close))?;
                    parts.push(LabelPart::Text(std::mem::take(&mut text)));
                    parts.push(LabelPart::Value(inner.expr()?));
                    inner.expect_end()?;
                }
                _ => text.push(character),
            }
        }
        parts.push(LabelPart::Text(text));
        Ok(parts)
    }
}
