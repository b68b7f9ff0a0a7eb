//! Text to tokens. Full-width and typeset punctuation reads as its ASCII twin.

use std::sync::Arc;

use grundy_base::{Error, Message, Result, Source, Span, msg};
use num_bigint::BigInt;

use crate::{Int, limits};

pub(super) const STATEMENTS: [&str; 10] = [
    "param", "def", "state", "start", "move", "split", "lose", "win", "misere", "loopy",
];
const KEYWORDS: [&str; 14] = [
    "symmetric",
    "where",
    "as",
    "for",
    "in",
    "if",
    "then",
    "else",
    "let",
    "and",
    "or",
    "not",
    "true",
    "false",
];
/// Longest first, so that the first match is the right one.
const PUNCTUATION: [&str; 35] = [
    "..<", "..", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", ":=", "&&", "||", "+", "-", "*",
    "/", "%", "&", "|", "^", "~", "!", "<", ">", "=", "(", ")", "[", "]", "{", "}", ",", ":", ";",
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum TokenKind {
    Int(Int),
    Str(String),
    Name(String),
    Symbol(&'static str),
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

impl Token {
    pub fn symbol(&self) -> &'static str {
        match self.kind {
            TokenKind::Symbol(symbol) => symbol,
            _ => "",
        }
    }
}

/// The ASCII character that a Chinese keyboard or a typeset statement means.
fn plain(character: char) -> char {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(character as u32 - 0xfee0).unwrap_or(character),
        '\u{2212}' | '\u{2010}'..='\u{2014}' => '-',
        '\u{d7}' | '\u{22c5}' => '*',
        '\u{f7}' => '/',
        '\u{2295}' => '^',
        '\u{3001}' => ',',
        '\u{3002}' => '.',
        '\u{3010}' => '[',
        '\u{3011}' => ']',
        '\u{300a}' => '<',
        '\u{300b}' => '>',
        '\u{201c}' | '\u{201d}' => '"',
        '\u{2018}' | '\u{2019}' => '\'',
        '\u{feff}' | '\u{200b}' => ' ',
        _ => character,
    }
}

struct Lexer<'a> {
    source: &'a Arc<Source>,
    text: &'a str,
    start: usize,
    at: usize,
}

pub(super) fn tokens(source: &Arc<Source>, span: Span) -> Result<Vec<Token>> {
    let mut lexer = Lexer {
        source,
        text: &source.text[..span.end as usize],
        start: 0,
        at: span.start as usize,
    };
    let mut tokens = Vec::new();
    loop {
        lexer.take_while(char::is_whitespace);
        lexer.start = lexer.at;
        let kind = match lexer.peek() {
            None => TokenKind::End,
            Some('#') => {
                lexer.take_while(|character| character != '\n');
                continue;
            }
            Some('0'..='9') => lexer.number()?,
            Some(quote @ ('"' | '\'')) => lexer.string(quote)?,
            Some(first) if first.is_alphabetic() || first == '_' => lexer.word(),
            Some(first) => lexer.punctuation(first)?,
        };
        let done = kind == TokenKind::End;
        tokens.push(Token {
            kind,
            span: Span::new(lexer.start, lexer.at),
        });
        if done {
            return Ok(tokens);
        }
    }
}

impl Lexer<'_> {
    fn upcoming(&self) -> impl Iterator<Item = char> {
        self.text[self.at..].chars().map(plain)
    }

    fn peek(&self) -> Option<char> {
        self.upcoming().next()
    }

    /// Steps over one character, and gives it as it was written.
    fn bump(&mut self) -> Option<char> {
        let character = self.text[self.at..].chars().next()?;
        self.at += character.len_utf8();
        Some(character)
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> String {
        let mut taken = String::new();
        while let Some(character) = self.peek().filter(|&character| wanted(character)) {
            taken.push(character);
            self.bump();
        }
        taken
    }

    fn error(&self, message: Message) -> Error {
        Error::input(message).at(self.source, Span::new(self.start, self.at))
    }

    fn word(&mut self) -> TokenKind {
        // Some scripts join their letters with marks that are not alphabetic themselves.
        let is_mark = |character| matches!(character, '\u{300}'..='\u{36f}' | '\u{900}'..='\u{e4e}' | '\u{200c}'..='\u{200d}');
        let word = self.take_while(|character| {
            character.is_alphanumeric() || character == '_' || is_mark(character)
        });
        match STATEMENTS
            .iter()
            .chain(&KEYWORDS)
            .find(|keyword| **keyword == word)
        {
            Some(keyword) => TokenKind::Symbol(keyword),
            None => TokenKind::Name(word),
        }
    }

    fn digits(&mut self, radix: u32) -> String {
        self.take_while(|character| character.is_digit(radix) || character == '_')
            .replace('_', "")
    }

    /// Whether `mark` comes next with a digit after it; if so, steps over the mark.
    fn eat_before_digit(&mut self, mark: &str, radix: u32) -> bool {
        let ahead: String = self.upcoming().take(mark.len() + 1).collect();
        let found = ahead
            .strip_suffix(|last: char| last.is_digit(radix))
            .is_some_and(|before| before.eq_ignore_ascii_case(mark));
        if found {
            for _ in 0..mark.len() {
                self.bump();
            }
        }
        found
    }

    fn number(&mut self) -> Result<TokenKind> {
        let radix = if self.eat_before_digit("0x", 16) {
            16
        } else if self.eat_before_digit("0b", 2) {
            2
        } else {
            10
        };
        let mut digits = self.digits(radix);
        let fraction = if radix == 10 && self.eat_before_digit(".", 10) {
            self.digits(10)
        } else {
            String::new()
        };
        let has_exponent = radix == 10 && self.eat_before_digit("e", 10);
        let exponent = if has_exponent {
            self.digits(10).parse().unwrap_or(usize::MAX)
        } else {
            0
        };
        let Some(zeros) = exponent.checked_sub(fraction.len()) else {
            return Err(self
                .error(msg!("numbers are whole"))
                .help(msg!("write a ratio such as 1.5 * n as `3 * n / 2`")));
        };
        digits += &fraction;
        // The digits are counted first, so that `1e999999999` is never written out.
        if digits.len().saturating_add(zeros) as u64 <= limits::INTEGER_BITS
            && let Some(number) =
                BigInt::parse_bytes((digits + &"0".repeat(zeros)).as_bytes(), radix)
            && number.bits() <= limits::INTEGER_BITS
        {
            return Ok(TokenKind::Int(number.into()));
        }
        Err(self.error(msg!(
            "this number has more than {limit} bits",
            limit = limits::INTEGER_BITS
        )))
    }

    fn string(&mut self, quote: char) -> Result<TokenKind> {
        // Within plain quotes a typeset one is text.
        let typeset = self.bump() != Some(quote);
        let mut text = String::new();
        loop {
            match self.bump() {
                None | Some('\n') => {
                    return Err(self.error(msg!("this string has no closing quote")));
                }
                Some(next) if next == quote || (typeset && plain(next) == quote) => {
                    return Ok(TokenKind::Str(text));
                }
                Some('\\') => match self.bump().and_then(unescape) {
                    Some(character) => text.push(character),
                    None => {
                        return Err(self
                            .error(msg!("unknown escape"))
                            .help(msg!("a backslash is written twice")));
                    }
                },
                Some(next) => text.push(next),
            }
        }
    }

    fn punctuation(&mut self, first: char) -> Result<TokenKind> {
        let spelt = PUNCTUATION
            .into_iter()
            .find(|symbol| self.upcoming().take(symbol.len()).eq(symbol.chars()));
        for _ in 0..spelt.map_or(1, str::len) {
            self.bump();
        }
        Ok(TokenKind::Symbol(match (spelt, first) {
            (Some("&&"), _) => "and",
            (Some("||"), _) => "or",
            (Some("!"), _) => "not",
            (Some(symbol), _) => symbol,
            (_, '?') => "?",
            (_, '\u{2264}' | '\u{2a7d}') => "<=",
            (_, '\u{2265}' | '\u{2a7e}') => ">=",
            (_, '\u{2260}') => "!=",
            (_, '\u{2208}') => "in",
            (_, '\u{2026}') => "..",
            (_, '.') => {
                let help =
                    msg!("a range is written `1..n`, and a function is called as in `len(h)`");
                return Err(self
                    .error(msg!("unexpected `{character}`", character = '.'))
                    .help(help));
            }
            _ => {
                return Err(self.error(msg!(
                    "unexpected `{character}`",
                    character = first.escape_debug()
                )));
            }
        }))
    }
}

/// The character that a backslash and `letter` stand for.
pub(super) fn unescape(letter: char) -> Option<char> {
    match letter {
        'n' => Some('\n'),
        't' => Some('\t'),
        '\\' | '"' | '\'' => Some(letter),
        _ => None,
    }
}
