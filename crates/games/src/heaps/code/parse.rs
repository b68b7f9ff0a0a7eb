//! Reads a code.
//!
//! ```text
//! code  = digit? "." digit* ("[" digit+ "]")?  |  ("subtract" | "all-but") "{" numbers "}"
//! digit = (0-9 | A-V | "&" number ";" | "{" (number "+"?),* "}") ("!" | "?" | "=")?
//! ```

use std::str::FromStr;
use std::sync::Arc;

use grundy_base::{Error, Message, Result, Source, Span, msg};

use super::{Code, Digit, Restriction};

pub(super) const SUBTRACTION: &str = "subtract";
pub(super) const ALL_BUT: &str = "all-but";

impl Code {
    /// Reads a code as CGSuite writes it or as people type it. An error points into the text.
    pub fn parse(text: &str) -> Result<Self> {
        let mut parser = Parser {
            source: Source::new("code", text),
            at: 0,
        };
        parser
            .code()
            .map_err(|error| error.at(&parser.source, Span::new(0, text.len())))
    }

    /// Whether a command-line word is meant as a code, well formed or not, rather than as a name or a path.
    pub fn looks_like(word: &str) -> bool {
        let word: String = word.trim().chars().map(plain).collect();
        if [SUBTRACTION, ALL_BUT].iter().any(|name| {
            word.strip_prefix(name)
                .is_some_and(|rest| rest.starts_with('{'))
        }) {
            return true;
        }
        let Some((before, after)) = word.split_once('.') else {
            return false;
        };
        let first = before.trim_end_matches(['!', '?', '=']);
        let one_digit = first.len() <= 1 && first.chars().all(|symbol| symbol.is_digit(32));
        // A file's extension is a word: `1.game` and `a.txt` are not codes, though `0.ff` is.
        let extension = after.len() >= 2 && after.chars().all(|symbol| symbol.is_ascii_lowercase());
        let usual_start =
            matches!(before, "" | "0") && after.chars().all(|symbol| symbol.is_ascii_hexdigit());
        (one_digit || first.starts_with(['&', '{']))
            && (!extension || usual_start || before.len() > 1)
            && !(after.is_empty() && before.is_empty())
            && !word.contains(['/', '\\'])
            && !after.contains('.')
    }
}

impl FromStr for Code {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

/// The ASCII for what a Chinese keyboard gives, and for the raised point of the books.
fn plain(symbol: char) -> char {
    match symbol {
        '\u{b7}' | '\u{3002}' => '.',
        '\u{3010}' => '[',
        '\u{3011}' => ']',
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(symbol) - 0xfee0) as u8),
        _ => symbol,
    }
}

struct Parser {
    source: Arc<Source>,
    at: usize,
}

impl Parser {
    fn rest(&self) -> &str {
        &self.source.text[self.at..]
    }

    fn peek(&mut self) -> Option<char> {
        self.at = self.source.text.len() - self.rest().trim_start().len();
        self.rest().chars().next().map(plain)
    }

    fn advance(&mut self) {
        self.at += self.rest().chars().next().map_or(0, char::len_utf8);
    }

    fn eat(&mut self, symbol: char) -> bool {
        let found = self.peek() == Some(symbol);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, symbol: char) -> Result<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.error(msg!("expected `{symbol}` here", symbol)))
        }
    }

    fn error(&self, message: Message) -> Error {
        Error::input(message).at(
            &self.source,
            Span::new(self.at, self.at + self.rest().len().min(1)),
        )
    }

    fn code(&mut self) -> Result<Code> {
        self.peek();
        let code = match [SUBTRACTION, ALL_BUT]
            .into_iter()
            .find(|name| self.rest().starts_with(name))
        {
            Some(name) => {
                self.at += name.len();
                let set = self.list(Self::member)?;
                if name == ALL_BUT {
                    Code::all_but(set)
                } else {
                    Code::subtraction(set)
                }
            }
            None => self.places(),
        }?;
        match self.peek() {
            None => Ok(code),
            Some(_) => Err(self.error(msg!("nothing may follow the closing bracket of a code"))),
        }
    }

    fn places(&mut self) -> Result<Code> {
        let bare = self.peek() == Some('.');
        let start = self.at;
        let mut head = vec![if bare { Digit::ZERO } else { self.digit()? }];
        let first = Span::new(start, self.at);
        self.expect('.').map_err(|error| {
            error.help(msg!("a code has one digit before its point, as in 0.77"))
        })?;
        Code::repeating(&head, &[]).map_err(|error| error.at(&self.source, first))?;
        while !matches!(self.peek(), None | Some('['))
            || (bare && head.len() == 1 && self.peek().is_none())
        {
            head.push(self.digit()?);
        }
        let mut tail = Vec::new();
        if self.eat('[') {
            while tail.is_empty() || !matches!(self.peek(), None | Some(']')) {
                tail.push(self.digit()?);
            }
            self.expect(']')?;
        }
        Code::repeating(&head, &tail)
    }

    fn digit(&mut self) -> Result<Digit> {
        let counts = if self.eat('&') {
            let counts = self.number(u64::MAX >> 1)?;
            self.expect(';')?;
            counts
        } else if self.peek() == Some('{') {
            self.list(Self::counts)?
                .into_iter()
                .fold(0, |all, counts| all | counts)
        } else if let Some(counts) = self.peek().and_then(|symbol| symbol.to_digit(32)) {
            self.advance();
            counts.into()
        } else {
            return Err(self
                .error(msg!("expected a digit of the code here"))
                .help(msg!("a digit is 0 to 9, A to V, a number as in &60; or a list of heap counts as in {1,3+}")));
        };
        let suffixes = [
            ('!', Restriction::PairwiseUnequal),
            ('?', Restriction::NotAllEqual),
            ('=', Restriction::AllEqual),
        ];
        let suffix = suffixes.into_iter().find(|&(symbol, _)| self.eat(symbol));
        Ok(Digit::new(
            counts,
            suffix.map_or(Restriction::None, |(_, restriction)| restriction),
        ))
    }

    fn counts(&mut self) -> Result<u64> {
        let count = self.number(u64::from(Digit::MAX_COUNT) + 1)?;
        if self.eat('+') {
            Ok(u64::MAX << count)
        } else if count <= u64::from(Digit::MAX_COUNT) {
            Ok(1 << count)
        } else {
            Err(self.error(msg!("expected `{symbol}` here", symbol = '+')))
        }
    }

    fn member(&mut self) -> Result<u64> {
        if self.peek() == Some('0') {
            return Err(self.error(msg!("the members of the set must be positive")));
        }
        self.number(super::MAX_MEMBER)
    }

    fn list(&mut self, item: fn(&mut Self) -> Result<u64>) -> Result<Vec<u64>> {
        self.expect('{')?;
        let mut items = Vec::new();
        while !self.eat('}') {
            items.push(item(self)?);
            if !self.eat(',') {
                self.expect('}')?;
                break;
            }
        }
        Ok(items)
    }

    fn number(&mut self, limit: u64) -> Result<u64> {
        self.peek();
        let (start, mut number) = (self.at, 0u64);
        while let Some(figure) = self
            .rest()
            .chars()
            .next()
            .and_then(|symbol| plain(symbol).to_digit(10))
        {
            number = number.saturating_mul(10).saturating_add(figure.into());
            self.advance();
        }
        if self.at == start {
            return Err(self.error(msg!("expected a number here")));
        }
        if number > limit {
            let error = Error::input(msg!("this number may be at most {limit}", limit));
            return Err(error.at(&self.source, Span::new(start, self.at)));
        }
        Ok(number)
    }
}
