//! Graphviz's DOT language. Of the attributes, only `label` is kept.

use std::borrow::Cow;

use grundy_base::{Error, Message, Result, msg};

use super::builder::Builder;
use super::cursor::Cursor;
use crate::Vertex;

/// Subgraphs are read by recursion, so their nesting has a limit.
const MAX_DEPTH: usize = 100;

/// Whether `text` starts with `[strict] graph|digraph [NAME] {`.
pub(super) fn opens(text: &str) -> bool {
    let Some((head, _)) = text[..text.floor_char_boundary(400)].split_once('{') else {
        return false;
    };
    let head = head.to_lowercase();
    let mut words = head
        .split(|letter: char| letter.is_whitespace() || letter == '"')
        .filter(|word| *word != "strict");
    match words.find(|word| !word.is_empty()) {
        Some("digraph") => true,
        Some("graph") => head.contains('"') || words.filter(|word| !word.is_empty()).count() <= 1,
        _ => false,
    }
}

pub(super) fn read<'a>(builder: &mut Builder<'a>, text: &'a str) -> Result<()> {
    builder.note_surroundings(text);
    let mut reader = Reader {
        builder,
        rest: Cursor(text),
        directed: true,
        strict: None,
        turned: false,
    };
    if reader.keyword("strict")? {
        reader.strict = Some(Default::default());
    }
    reader.directed = reader.keyword("digraph")?;
    reader.keyword("graph")?;
    reader.block(0)?;
    reader.eat(";")?;
    if !reader.rest.0.is_empty() {
        return Err(reader
            .error(msg!("there is more text after the graph"))
            .help(msg!("keep one graph in a file")));
    }
    if reader.turned {
        reader.builder.notices.push(msg!(
            "the attribute `dir` only changes the picture; moves go as the edges are written"
        ));
    }
    Ok(())
}

struct Reader<'a, 'b> {
    builder: &'b mut Builder<'a>,
    rest: Cursor<'a>,
    directed: bool,
    /// In a strict graph, which has no repeated edge, the edges so far.
    strict: Option<rustc_hash::FxHashSet<[Vertex; 2]>>,
    /// Whether some arrow is drawn otherwise than it is written.
    turned: bool,
}

impl<'a> Reader<'a, '_> {
    fn error(&self, message: Message) -> Error {
        self.builder.error(self.rest.next_word(), message)
    }

    /// Passes white space and comments.
    fn skip(&mut self) -> Result<()> {
        loop {
            self.rest.take_while(char::is_whitespace);
            if self.rest.0.starts_with("//") || self.rest.0.starts_with('#') {
                self.rest.take_while(|letter| letter != '\n');
            } else if !self.rest.0.starts_with("/*") {
                return Ok(());
            } else if self.rest.take_until("*/").is_none() {
                return Err(self.error(msg!("this comment is never closed")));
            }
        }
    }

    /// Passes `sign` and the space after it, if it comes next. Space before it is always passed already.
    fn eat(&mut self, sign: &str) -> Result<bool> {
        let found = self.rest.eat(sign);
        if found {
            self.skip()?;
        }
        Ok(found)
    }

    fn keyword(&mut self, word: &str) -> Result<bool> {
        let start = self
            .rest
            .0
            .get(..word.len())
            .filter(|start| start.eq_ignore_ascii_case(word));
        match start {
            Some(start) if !self.rest.0[word.len()..].starts_with(is_letter) => self.eat(start),
            _ => Ok(false),
        }
    }

    fn name(&mut self) -> Result<Cow<'a, str>> {
        let mut name = self.word()?;
        while self.eat("+")? {
            name += self.word()?;
        }
        Ok(name)
    }

    fn word(&mut self) -> Result<Cow<'a, str>> {
        let text = self.rest.0;
        let (mut escaped, mut depth) = (false, 0);
        let length = match text.as_bytes() {
            [b'"', inside @ ..] => {
                let closes = |&byte: &u8| {
                    !std::mem::replace(&mut escaped, false) && {
                        escaped = byte == b'\\';
                        byte == b'"'
                    }
                };
                inside
                    .iter()
                    .position(closes)
                    .ok_or_else(|| self.error(msg!("this quote is never closed")))?
                    + 2
            }
            bytes @ [b'<', ..] => {
                let closes = |&byte: &u8| {
                    depth += i32::from(byte == b'<') - i32::from(byte == b'>');
                    depth == 0
                };
                bytes
                    .iter()
                    .position(closes)
                    .ok_or_else(|| self.error(msg!("this bracket is never closed")))?
                    + 1
            }
            bytes => {
                let sign = usize::from(matches!(bytes, [b'-', b'0'..=b'9' | b'.', ..]));
                sign + Cursor(&text[sign..]).take_while(is_letter).len()
            }
        };
        if length == 0 {
            return Err(self
                .error(msg!("expected a name"))
                .help(msg!("put a name that has signs in double quotes")));
        }
        let word = self.rest.take(length);
        self.skip()?;
        let word = if word.starts_with(['"', '<']) {
            &word[1..length - 1]
        } else {
            word
        };
        Ok(if word.contains('\\') {
            word.replace("\\\n", "").replace("\\\"", "\"").into()
        } else {
            word.into()
        })
    }

    /// `[NAME] { ... }`, with the vertices that it mentions, if it is a subgraph.
    fn block(&mut self, depth: usize) -> Result<Vec<Vertex>> {
        if !self.rest.0.starts_with('{') {
            self.name()?;
        }
        let opening = self.rest.next_word();
        if depth > MAX_DEPTH {
            return Err(self.error(msg!(
                "subgraphs are nested more than {limit} deep",
                limit = MAX_DEPTH
            )));
        } else if !self.eat("{")? {
            return Err(self.error(msg!("expected `{`")));
        }
        let mut members = Vec::new();
        while !self.eat("}")? {
            if self.rest.0.is_empty() {
                return Err(self
                    .builder
                    .error(opening, msg!("this bracket is never closed")));
            } else if !self.eat(";")? {
                self.statement(depth, &mut members)?;
            }
            if depth == 0 {
                members.clear();
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        members.retain(|&vertex| seen.insert(vertex));
        Ok(members)
    }

    fn statement(&mut self, depth: usize, members: &mut Vec<Vertex>) -> Result<()> {
        if self.keyword("graph")? || self.keyword("node")? || self.keyword("edge")? {
            if !self.rest.0.starts_with('[') {
                return Err(self.error(msg!("expected `[`")).help(msg!(
                    "put a vertex named graph, node or edge in double quotes"
                )));
            }
            return self.attributes().map(drop);
        }
        // The ends of a chain, as ranges of `members`.
        let mut ends = smallvec::SmallVec::<[_; 4]>::new();
        loop {
            let first = members.len();
            if !self.end(depth, ends.is_empty(), members)? {
                return Ok(());
            }
            ends.push(first..members.len());
            let (right, wrong) = if self.directed {
                ("->", "--")
            } else {
                ("--", "->")
            };
            if self.rest.0.starts_with(wrong) {
                return Err(self.error(msg!(
                    "edges in this kind of graph are written `{right}`",
                    right
                )));
            } else if !self.eat(right)? {
                break;
            }
        }
        let label = self.attributes()?;
        if let ([only], Some(label)) = (&ends[..], &label) {
            self.builder.captions.extend(
                members[only.clone()]
                    .iter()
                    .map(|&vertex| (vertex, label.to_string())),
            );
        }
        for pair in ends.windows(2) {
            for &from in &members[pair[0].clone()] {
                for &to in &members[pair[1].clone()] {
                    let key = if self.directed {
                        [from, to]
                    } else {
                        [from.min(to), from.max(to)]
                    };
                    if self.strict.as_mut().is_none_or(|seen| seen.insert(key)) {
                        self.builder.edge(
                            [from, to],
                            label.as_deref().unwrap_or_default(),
                            !self.directed,
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds the vertices at one end of an edge to `members`. False if this was `NAME = VALUE` instead.
    fn end(&mut self, depth: usize, first: bool, members: &mut Vec<Vertex>) -> Result<bool> {
        if self.keyword("subgraph")? || self.rest.0.starts_with('{') {
            members.extend(self.block(depth + 1)?);
            return Ok(true);
        }
        loop {
            let name = self.name()?;
            if first && self.eat("=")? {
                return self.name().map(|_| false);
            }
            members.push(self.builder.vertex(&name));
            while self.eat(":")? {
                self.name()?;
            }
            if !self.eat(",")? {
                return Ok(true);
            }
        }
    }

    /// Any number of `[KEY = VALUE, ...]`, of which it gives the label.
    fn attributes(&mut self) -> Result<Option<Cow<'a, str>>> {
        let mut label = None;
        while self.eat("[")? {
            while !self.eat("]")? {
                let key = self.name()?;
                let value = if self.eat("=")? {
                    self.name()?
                } else {
                    Cow::default()
                };
                self.turned |= key == "dir" && value != "forward";
                if key == "label" {
                    label = Some(value);
                }
                let _ = self.eat(",")? || self.eat(";")?;
            }
        }
        Ok(label)
    }
}

fn is_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric()
        || matches!(letter, '_' | '.')
        || !letter.is_ascii() && !letter.is_whitespace()
}
