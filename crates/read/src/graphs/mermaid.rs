//! Mermaid flowcharts. Styles and subgraphs only affect the picture, and are passed over.

use grundy_base::{Error, Message, Result, msg};

use super::builder::Builder;
use super::cursor::Cursor;
use crate::Vertex;

/// Statements that say nothing about the vertices and edges.
const DECORATIONS: [&str; 9] = [
    "classDef",
    "class",
    "style",
    "linkStyle",
    "click",
    "direction",
    "accTitle",
    "accDescr",
    "title",
];

pub(super) fn opens(line: &str) -> bool {
    let mut words = line.split([' ', '\t', ';']).filter(|word| !word.is_empty());
    let directed = |word| ["TB", "TD", "BT", "LR", "RL"].contains(&word);
    match words.next() {
        Some("flowchart" | "flowchart-elk") => words.next().is_none_or(directed),
        Some("graph") => words.next().is_some_and(directed),
        _ => false,
    }
}

pub(super) fn read<'a>(builder: &mut Builder<'a>, text: &'a str) -> Result<()> {
    builder.note_surroundings(text);
    let mut reader = Reader {
        builder,
        rest: Cursor(text),
        subgraphs: Vec::new(),
    };
    if opens(text.lines().next().unwrap_or_default()) {
        reader.skip_statement();
    }
    loop {
        reader
            .rest
            .take_while(|letter| letter.is_whitespace() || letter == ';');
        if reader.rest.0.is_empty() {
            break;
        }
        reader.statement()?;
    }
    let Reader {
        builder, subgraphs, ..
    } = reader;
    match subgraphs
        .iter()
        .find(|name| builder.names.find(name).is_some())
    {
        Some(name) => Err(builder.error(
            name,
            msg!("{name} is a subgraph, so it cannot also be a vertex", name),
        )),
        None => Ok(()),
    }
}

struct Reader<'a, 'b> {
    builder: &'b mut Builder<'a>,
    rest: Cursor<'a>,
    subgraphs: Vec<&'a str>,
}

struct Link<'a> {
    label: &'a str,
    both_ways: bool,
    visible: bool,
}

fn unquote(text: &str) -> &str {
    let text = text.trim();
    text.strip_prefix('"')
        .and_then(|text| text.strip_suffix('"'))
        .unwrap_or(text)
}

impl<'a> Reader<'a, '_> {
    fn error(&self, message: Message) -> Error {
        self.builder.error(self.rest.next_word(), message)
    }

    fn skip_spaces(&mut self) {
        self.rest
            .take_while(|letter| letter.is_whitespace() && letter != '\n');
    }

    fn skip_statement(&mut self) {
        let line = self.rest.0.split('\n').next().unwrap_or_default();
        let mut quoted = false;
        let end = line.find(|letter| {
            quoted ^= letter == '"';
            letter == ';' && !quoted
        });
        self.rest.take(end.unwrap_or(line.len()));
    }

    fn at_end(&mut self) -> bool {
        self.skip_spaces();
        self.rest.0.is_empty()
            || self.rest.0.starts_with(['\n', ';'])
            || self.rest.0.starts_with("%%")
    }

    fn statement(&mut self) -> Result<()> {
        let start = self.rest;
        if self.rest.eat("%%") {
            self.rest.take_while(|letter| letter != '\n');
            return Ok(());
        }
        let word = self.name();
        let alone = self.at_end();
        let is_vertex = self.rest.0.starts_with(['-', '=', '&', '<', '~', '(', '['])
            || self.rest.0.starts_with(":::");
        if !is_vertex && matches!(word, "flowchart" | "graph") {
            let error = self
                .builder
                .error(word, msg!("a second flowchart starts here"));
            return Err(error.help(msg!("keep one graph in a file")));
        } else if !is_vertex && word == "subgraph" {
            let name = self.name();
            self.subgraphs.push(name);
            self.skip_statement();
        } else if word.starts_with("acc")
            && self.rest.0.starts_with('{')
            && DECORATIONS.contains(&word)
        {
            self.rest.take_while(|letter| letter != '}');
            self.rest.eat("}");
        } else if !is_vertex && !alone && DECORATIONS.contains(&word) {
            self.skip_statement();
        } else if !(alone && word == "end") {
            self.rest = start;
            self.chain()?;
        }
        Ok(())
    }

    /// `a & b --> c --> d`
    fn chain(&mut self) -> Result<()> {
        let mut from = self.group()?;
        while !self.at_end() {
            let link = self.link()?;
            let to = self.group()?;
            if link.visible {
                self.builder.join(&from, &to, link.label, link.both_ways)?;
            }
            from = to;
        }
        Ok(())
    }

    fn group(&mut self) -> Result<smallvec::SmallVec<[Vertex; 2]>> {
        let mut vertices = smallvec::smallvec![self.vertex()?];
        while self.rest.eat("&") {
            vertices.push(self.vertex()?);
        }
        Ok(vertices)
    }

    /// A name ends where a link, a shape or a class begins.
    fn name(&mut self) -> &'a str {
        let text = self.rest.0;
        let ends_name = |&(at, letter): &(usize, char)| match letter {
            '-' => text[at + 1..].starts_with(['-', '.', '>']),
            '=' => text[at + 1..].starts_with('='),
            _ => letter.is_whitespace() || "[](){}<>|&;:\"~@%".contains(letter),
        };
        self.rest.take(
            text.char_indices()
                .find(ends_name)
                .map_or(text.len(), |(at, _)| at),
        )
    }

    fn vertex(&mut self) -> Result<Vertex> {
        self.skip_spaces();
        let name = self.name();
        if name.is_empty() {
            return Err(self.error(msg!("expected the name of a vertex")));
        }
        let vertex = self.builder.vertex(name);
        self.skip_spaces();
        let is_data = self.rest.eat("@");
        if self.rest.0.starts_with(['(', '[', '{', '>']) {
            let caption = self.shape()?;
            if !is_data {
                self.builder.captions.insert(vertex, caption.to_owned());
            }
        }
        if self.rest.eat(":::") {
            self.name();
        }
        self.skip_spaces();
        Ok(vertex)
    }

    /// The text inside brackets of any shape.
    fn shape(&mut self) -> Result<&'a str> {
        let (mut depth, mut quoted) = (0, false);
        for (at, letter) in self.rest.0.char_indices() {
            match letter {
                '"' => quoted = !quoted,
                _ if quoted => {}
                '\n' => break,
                '>' if at == 0 => depth += 1,
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                return Ok(unquote(
                    self.rest
                        .take(at + 1)
                        .trim_matches(|letter| "()[]{}>/\\".contains(letter)),
                ));
            }
        }
        Err(self.error(msg!("this bracket is never closed")))
    }

    /// `-->`, `---`, `-.->`, `==>`, `<-->` or `~~~`, with a label as in `-- text -->` or `-->|text|`.
    fn link(&mut self) -> Result<Link<'a>> {
        let start = self.rest;
        let is_stroke = |letter| "-=.~".contains(letter);
        let tail = self.rest.eat("<") || self.rest.eat("o") || self.rest.eat("x");
        let mut stroke = self.rest.take_while(is_stroke);
        let mut label = "";
        let has_head =
            |rest: &str| rest.starts_with('>') || rest.starts_with("o ") || rest.starts_with("x ");
        if matches!(stroke, "--" | "==" | "-.") && !has_head(self.rest.0) {
            let closing = if stroke == "-." { ".-" } else { stroke };
            let line = self.rest.0.split('\n').next().unwrap_or_default();
            let quoted = line
                .trim_start()
                .strip_prefix('"')
                .and_then(|inner| inner.split_once('"'));
            let skipped = quoted.map_or(0, |(_, after)| line.len() - after.len());
            let length = line[skipped..].find(closing).map(|at| skipped + at);
            label = length.map_or("", |length| self.rest.take(length));
            stroke = if length.is_some() {
                self.rest.take_while(is_stroke)
            } else {
                ""
            };
        }
        let head = self.rest.eat(">") || self.rest.eat("o") || self.rest.eat("x");
        if stroke.len() < if head { 2 } else { 3 } && stroke != ".-" || tail && !head {
            self.rest = start;
            return Err(self.error(msg!(
                "expected a link such as `-->`, or the end of the line"
            )));
        }
        self.skip_spaces();
        if self.rest.0.starts_with('|') {
            let mut line = Cursor(self.rest.0[1..].split('\n').next().unwrap_or_default());
            let end = if line.0.starts_with('"') { "\"|" } else { "|" };
            let inside = line
                .take_until(end)
                .ok_or_else(|| self.error(msg!("this label is never closed")))?;
            label = self
                .rest
                .take(1 + inside.len() + end.len())
                .trim_matches('|');
        }
        Ok(Link {
            label: unquote(label),
            both_ways: tail || !head,
            visible: !stroke.starts_with('~'),
        })
    }
}
