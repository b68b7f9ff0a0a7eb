//! Cuts a user's text into lines of cells, whatever separates them.

use grundy_base::Span;

/// These are cells, though they start as a comment does.
const SPREADSHEET_ERRORS: [&str; 7] = [
    "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!",
];

/// What one cell holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Number(i64),
    /// Whether the player to move loses.
    Outcome(bool),
    Truth(bool),
    List(Vec<i64>),
    Missing,
    /// A whole number beyond 64 bits.
    Huge,
    /// Something like a number, but no whole one beyond doubt: `1.5`, `1.000`.
    Fraction,
    Text,
}

#[derive(Clone, Debug)]
pub(super) struct Cell {
    pub content: Content,
    pub text: String,
    pub span: Span,
}

pub(super) struct Line {
    pub cells: Vec<Cell>,
    pub span: Span,
    /// Whether it ends in a comma, as the lines of a wrapped list do.
    pub continues: bool,
}

impl Line {
    pub fn has(&self, test: impl Fn(&Content) -> bool) -> bool {
        self.cells.iter().any(|cell| test(&cell.content))
    }
}

/// The ASCII form of full-width characters and of look-alike spaces, dashes and commas.
fn plain(character: char) -> char {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(character as u32 - 0xfee0).unwrap_or(character),
        '\u{3001}' => ',',
        '\u{2212}' | '\u{2013}' | '\u{2014}' => '-',
        '\u{201c}' | '\u{201d}' => '"',
        '\u{200b}' | '\u{feff}' | '\u{1a}' => ' ',
        _ if character.is_whitespace() && character != '\t' => ' ',
        _ => character,
    }
}

fn number(text: &str) -> Option<Content> {
    let (sign, unsigned) = text
        .strip_prefix('-')
        .map_or((1, text.strip_prefix('+').unwrap_or(text)), |rest| {
            (-1, rest)
        });
    let (mantissa, exponent) = match unsigned.split_once('e') {
        Some((mantissa, exponent)) => (mantissa, Some(exponent.parse::<i16>().ok()?)),
        None => (unsigned, None),
    };
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, fraction) = mantissa
        .split_once('.')
        .or(mantissa.rsplit_once(',').filter(|(_, last)| last.len() < 3))
        .unwrap_or((mantissa, ""));
    let groups: Vec<&str> = whole.split([',', '_', '\'', ' ']).collect();
    let is_grouped = groups.len() == 1
        || (groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3));
    if groups[0].is_empty()
        || !is_grouped
        || !groups.iter().all(|group| is_digits(group))
        || !is_digits(fraction)
    {
        return None;
    }
    // `1.000` is a thousand in much of the world.
    let may_be_thousands =
        exponent.is_none() && fraction.len() == 3 && whole != "0" && whole.len() <= 3;
    let fraction = fraction.trim_end_matches('0');
    let zeros = match usize::try_from(i64::from(exponent.unwrap_or(0)) - fraction.len() as i64) {
        Ok(zeros) if !may_be_thousands => zeros,
        _ => return Some(Content::Fraction),
    };
    let digits = format!("{}{fraction}{}", groups.concat(), "0".repeat(zeros));
    Some(
        digits
            .parse::<i64>()
            .map_or(Content::Huge, |number| Content::Number(sign * number)),
    )
}

fn content(text: &str) -> Content {
    let text = text.to_lowercase();
    match text.as_str() {
        "" | "-" | "." | "?" | "na" | "n/a" | "#n/a" | "nan" | "null" | "none" => Content::Missing,
        "p" | "l" | "lose" | "loss" | "lost" | "losing" | "second" => Content::Outcome(true),
        "n" | "w" | "win" | "won" | "winning" | "first" => Content::Outcome(false),
        "true" | "yes" => Content::Truth(true),
        "false" | "no" => Content::Truth(false),
        _ => match text
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
        {
            Some(items) => {
                let items = items
                    .split([',', ' '])
                    .filter(|item| !item.is_empty())
                    .map(|item| item.parse().ok());
                items
                    .collect::<Option<_>>()
                    .map_or(Content::Text, Content::List)
            }
            None => {
                number(text.strip_prefix(['*', '\'']).unwrap_or(&text)).unwrap_or(Content::Text)
            }
        },
    }
}

/// The characters of a line in their plain forms, with their places in the source.
type Characters = [(usize, char)];

type RawLine = (Vec<(usize, char)>, Span);

fn cell(characters: &Characters, end: usize) -> Cell {
    let text: String = characters.iter().map(|(_, character)| character).collect();
    let text = text
        .trim()
        .trim_start_matches("=\"")
        .trim_matches('"')
        .trim()
        .to_owned();
    let start = characters
        .iter()
        .find(|(_, character)| *character != ' ')
        .map_or(end, |(at, _)| *at);
    Cell {
        content: content(&text),
        text,
        span: Span::new(start, end),
    }
}

/// The cells between separators that stand outside quotes and, if `lists`, outside square brackets.
fn split(
    line: &Characters,
    end: usize,
    separates: impl Fn(char) -> bool,
    lists: bool,
) -> Vec<Cell> {
    let (mut cells, mut start, mut quoted, mut bracketed) = (Vec::new(), 0, false, false);
    for (place, &(at, character)) in line.iter().enumerate() {
        match character {
            '"' => quoted = !quoted,
            '[' | ']' if lists => bracketed = character == '[',
            _ if separates(character) && !quoted && !bracketed => {
                cells.push(cell(&line[start..place], at));
                start = place + 1;
            }
            _ => {}
        }
    }
    cells.push(cell(&line[start..], end));
    cells
}

/// The cells of a line that a person or a program wrote freely: `0, 1, 2`, `sg[3] = 2`, `(1, 2) -> P`, `PNNP`.
fn loose(line: &Characters, end: usize) -> Vec<Cell> {
    let cells = split(
        line,
        end,
        |character| " \t,;|:=>()[]{}&\\".contains(character),
        false,
    );
    let is_arrow = |cell: &Cell| {
        line.iter()
            .any(|&(at, character)| at == cell.span.end as usize && character == '>')
    };
    let cells = cells.into_iter().filter(|cell| {
        !(["", "...", "\u{2026}"].contains(&cell.text.as_str())
            || (cell.text == "-" && is_arrow(cell)))
    });
    let mut all = Vec::new();
    for cell in cells {
        if cell.text.len() > 2 && cell.text.chars().all(|letter| "PNWL".contains(letter)) {
            all.extend(cell.text.chars().map(|letter| Cell {
                content: content(&letter.to_string()),
                text: letter.into(),
                ..cell
            }));
        } else {
            let content = content(cell.text.trim_end_matches('-'));
            all.push(Cell { content, ..cell });
        }
    }
    all
}

/// The lines that hold anything but a comment or a rule.
pub(super) fn lines(text: &str) -> Vec<Line> {
    let mut raw: Vec<RawLine> = Vec::new();
    let mut start = 0;
    for line in text.split('\n') {
        let mut characters: Vec<(usize, char)> = line
            .char_indices()
            .map(|(at, character)| (start + at, plain(character)))
            .collect();
        let is_comment = |place: usize| match characters[place..] {
            [(_, '#'), ..]
                if SPREADSHEET_ERRORS
                    .iter()
                    .any(|error| text[characters[place].0..].starts_with(error)) =>
            {
                false
            }
            [(_, '#'), ..] | [(_, '/'), (_, '/'), ..] => {
                place == 0 || characters[place - 1].1.is_whitespace()
            }
            _ => false,
        };
        let comment = (0..characters.len()).find(|&place| is_comment(place));
        let end = comment.map_or(start + line.len(), |place| characters[place].0);
        characters.truncate(comment.unwrap_or(characters.len()));
        if characters
            .iter()
            .any(|(_, character)| character.is_alphanumeric())
            && !line.trim_matches('"').starts_with("sep=")
        {
            raw.push((characters, Span::new(start, end)));
        }
        start += line.len() + 1;
    }
    let fielded = |separator: char| {
        let cut = |(line, span): &RawLine| {
            split(
                line,
                span.end as usize,
                |character| character == separator,
                true,
            )
        };
        let rows: Vec<Vec<Cell>> = raw.iter().map(cut).collect();
        // In a table of fields nearly every line is cut, and no field is itself several numbers.
        let is_several =
            |cell: &Cell| cell.content == Content::Text && !cell.text.contains(char::is_alphabetic);
        let is_clean = |row: &&Vec<Cell>| row.len() > 1 && !row.iter().any(is_several);
        let fits = rows.len() > 1
            && 3 * rows.iter().filter(is_clean).count() > 2 * rows.len()
            && rows.last().is_some_and(|row| !row.iter().any(is_several));
        if fits { Some(rows) } else { None }
    };
    let rows = ['\t', ';', '|', ','].into_iter().find_map(fielded);
    let rows = rows.unwrap_or_else(|| {
        raw.iter()
            .map(|(line, span)| loose(line, span.end as usize))
            .collect()
    });
    let line = |(cells, (characters, span)): (Vec<Cell>, &RawLine)| {
        let last = characters
            .iter()
            .rfind(|(_, character)| !character.is_whitespace());
        Line {
            cells,
            span: *span,
            continues: last.is_some_and(|(_, character)| *character == ','),
        }
    };
    let mut lines: Vec<Line> = rows.into_iter().zip(&raw).map(line).collect();
    drop_empty_margins(&mut lines);
    lines
}

/// Drops the empty columns at the left, and each line's empty cells at the right.
fn drop_empty_margins(lines: &mut Vec<Line>) {
    for line in lines.iter_mut() {
        line.cells.truncate(
            line.cells
                .iter()
                .rposition(|cell| !cell.text.is_empty())
                .map_or(0, |last| last + 1),
        );
    }
    lines.retain(|line| !line.cells.is_empty());
    let margin = lines
        .iter()
        .map(|line| {
            line.cells
                .iter()
                .take_while(|cell| cell.text.is_empty())
                .count()
        })
        .min()
        .unwrap_or(0);
    lines
        .iter_mut()
        .for_each(|line| drop(line.cells.drain(..margin)));
}
