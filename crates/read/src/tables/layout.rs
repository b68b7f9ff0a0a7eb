//! Works out which cells are positions and which are answers.

use std::collections::HashSet;
use std::sync::Arc;

use grundy_base::{Error, Message, Result, Source, Span, msg};

use super::Layout;
use super::cells::{Cell, Content, Line};

const VALUE_HEADS: [&str; 10] = [
    "value",
    "values",
    "sg",
    "grundy",
    "nimber",
    "nimvalue",
    "grundyvalue",
    "sgvalue",
    "g",
    "val",
];
const OUTCOME_HEADS: [&str; 9] = [
    "outcome", "winner", "result", "win", "wins", "winning", "lose", "losing", "lost",
];
const LOSING_HEADS: [&str; 5] = ["lose", "losing", "lost", "p", "isp"];

/// One position and its answer.
pub(super) struct Entry {
    pub position: Vec<Cell>,
    pub answer: Cell,
}

/// A table, before its cells are checked.
#[derive(Default)]
pub(super) struct Reading {
    pub entries: Vec<Entry>,
    /// What the coordinates are called, if the table says.
    pub names: Vec<String>,
    /// Whether the answers' heading says that 1 or true marks a lost position.
    pub marks_losses: bool,
    pub notices: Vec<Message>,
}

pub(super) struct Reader<'a> {
    pub source: &'a Arc<Source>,
    /// The first coordinate, where the table gives none.
    pub first: i64,
}

fn is_text(content: &Content) -> bool {
    *content == Content::Text
}

fn number(cell: &Cell) -> Option<i64> {
    if let Content::Number(number) = cell.content {
        Some(number)
    } else {
        None
    }
}

/// A heading without its case, its spaces and anything in brackets.
fn key(heading: &str) -> String {
    heading
        .split(['(', '['])
        .next()
        .unwrap_or_default()
        .chars()
        .filter(|letter| letter.is_alphanumeric())
        .collect::<String>()
        .to_lowercase()
}

/// The numbers, if each is `step` more than the one before.
fn steps_by<'c>(cells: impl Iterator<Item = &'c Cell>, step: i64) -> bool {
    let numbers: Option<Vec<i64>> = cells.map(number).collect();
    numbers.is_some_and(|numbers| {
        numbers.len() > 1
            && numbers
                .windows(2)
                .all(|two| two[0].checked_add(step) == Some(two[1]))
    })
}

/// Whether the columns are written as lines, each after its heading, as books print a sequence.
fn is_sideways(lines: &[Line]) -> bool {
    let width = lines[0].cells.len();
    let is_headed = |line: &Line| {
        line.cells.len() == width
            && line.cells[0].text.starts_with(char::is_alphabetic)
            && !line.cells[1..].iter().any(|cell| is_text(&cell.content))
    };
    lines.len() > 1
        && width > lines.len() + 1
        && lines.iter().all(is_headed)
        && number(&lines[0].cells[1]).is_some()
}

/// Where the data starts. What comes before is titles and a header.
fn start_of_data(lines: &[Line]) -> usize {
    let has_numbers =
        |line: &Line| line.has(|content| matches!(content, Content::Number(_) | Content::List(_)));
    let words = |line: &Line| {
        line.cells
            .iter()
            .map(|cell| is_text(&cell.content))
            .collect::<Vec<bool>>()
    };
    // Lines such as `sg 3 2` have their words in the same places throughout.
    let usual = words(&lines[lines.len() / 2]);
    let is_data = |line: &Line| {
        (!line.has(is_text) || (lines.len() > 3 && words(line) == usual))
            && (has_numbers(line) || !has_numbers(&lines[lines.len() / 2]))
    };
    lines.iter().position(is_data).unwrap_or(0)
}

/// Whether a line is a corner and then the coordinates of a grid's columns.
fn labels_a_grid(line: &Line) -> bool {
    let (corner, numbers) = (&line.cells[0], line.cells.iter().filter_map(number).count());
    (is_text(&corner.content) || corner.text.is_empty())
        && numbers > 1
        && 2 * numbers >= line.cells.len()
}

/// Leaves only the data. Gives the place of the last line of any title, and the header.
fn take_header(lines: &mut Vec<Line>) -> (Option<Span>, Option<Line>) {
    let start = start_of_data(lines);
    let widest = lines[start..]
        .iter()
        .map(|line| line.cells.len())
        .max()
        .unwrap_or(0);
    let fits = |line: &Line| {
        line.cells.len() == widest
            || (widest > 1 && line.cells.len() >= lines[start].cells.len().max(2))
    };
    let has_numbers = |line: &Line| line.cells.iter().any(|cell| number(cell).is_some());
    let is_cornered = |place: usize| {
        place < start || (lines[place].cells[0].text.is_empty() && place + 1 < lines.len())
    };
    let of_words = lines[..start]
        .iter()
        .rposition(|line| fits(line) && !has_numbers(line));
    let place = of_words.or((0..=start)
        .rfind(|&place| is_cornered(place) && fits(&lines[place]) && labels_a_grid(&lines[place])));
    let title = place
        .unwrap_or(start)
        .checked_sub(1)
        .map(|last| lines[last].span);
    // What follows a header is data, however it looks, so that a slip in the first row is not passed over.
    let header = match place {
        Some(place) => lines.drain(..=place).next_back(),
        None => {
            lines.drain(..start);
            None
        }
    };
    let texts = |line: &Line| {
        line.cells
            .iter()
            .map(|cell| cell.text.clone())
            .collect::<Vec<_>>()
    };
    if lines.len() > 1 {
        let mut is_first = true;
        lines.retain(|line| {
            std::mem::take(&mut is_first)
                || header
                    .as_ref()
                    .is_none_or(|header| texts(header) != texts(line))
        });
    }
    (title, header)
}

impl Reader<'_> {
    fn fail<T>(&self, message: Message, span: Span, help: Message) -> Result<T> {
        Err(Error::input(message).at(self.source, span).help(help))
    }

    fn implied(&self, place: usize, near: &Cell) -> Cell {
        Cell {
            content: Content::Number(self.first.saturating_add(place as i64)),
            text: String::new(),
            span: near.span,
        }
    }

    pub fn read(&self, mut lines: Vec<Line>, layout: Layout) -> Result<Reading> {
        if matches!(layout, Layout::Auto | Layout::Columns) && is_sideways(&lines) {
            let column = |at: usize| Line {
                cells: lines.iter().map(|line| line.cells[at].clone()).collect(),
                ..lines[0]
            };
            lines = (0..lines[0].cells.len()).map(column).collect();
        }
        let (title, header) = take_header(&mut lines);
        let width = lines.iter().map(|line| line.cells.len()).max().unwrap_or(0);
        let labelled = header.as_ref().filter(|header| labels_a_grid(header));
        let layout = match (layout, &header) {
            (Layout::Auto, _) if labelled.is_some() => Layout::Grid,
            (Layout::Auto, Some(_)) if width > 1 => Layout::Columns,
            (Layout::Auto, _) => guess(&lines),
            _ => layout,
        };
        let mut reading = match layout {
            Layout::Columns => self.columns(header.as_ref(), &lines)?,
            Layout::Grid => self.grid(labelled, &lines)?,
            _ => self.sequence(&lines, layout == Layout::Sequence),
        };
        if let Some(title) = title {
            let line = self.source.line_and_column(title.start).0;
            reading.notices.insert(
                0,
                msg!("the text up to line {line} was taken for a title", line),
            );
        }
        Ok(reading)
    }

    fn sequence(&self, lines: &[Line], may_have_labels: bool) -> Reading {
        // `0: ...`, `10: ...` at the start of each line of a wrapped table.
        let step = lines[0].cells.len() as i64 - 1;
        let has_labels = may_have_labels
            && step > 1
            && lines.len() > 2
            && steps_by(lines.iter().map(|line| &line.cells[0]), step);
        let first = match lines[0].cells.first().and_then(number) {
            Some(label) if has_labels => label,
            _ => self.first,
        };
        let cells = lines
            .iter()
            .flat_map(|line| &line.cells[usize::from(has_labels)..]);
        let from_first = Reader { first, ..*self };
        let entry = |(place, cell): (usize, &Cell)| Entry {
            position: vec![from_first.implied(place, cell)],
            answer: cell.clone(),
        };
        let mut notices = Vec::new();
        if may_have_labels {
            notices.push(msg!(
                "read as one sequence that starts at n = {first}",
                first
            ));
        }
        Reading {
            entries: cells.enumerate().map(entry).collect(),
            notices,
            ..Reading::default()
        }
    }

    fn grid(&self, header: Option<&Line>, lines: &[Line]) -> Result<Reading> {
        let mut reading = Reading::default();
        for (down, line) in lines.iter().enumerate() {
            let row = if header.is_some() {
                line.cells[0].clone()
            } else {
                self.implied(down, &line.cells[0])
            };
            for (across, cell) in line.cells.iter().skip(header.is_some().into()).enumerate() {
                let Some(column) = header.map_or(Some(self.implied(across, cell)), |header| {
                    header.cells.get(across + 1).cloned()
                }) else {
                    return self.fail(
                        msg!("this cell has no heading above it"),
                        cell.span,
                        msg!("give every column a heading"),
                    );
                };
                reading.entries.push(Entry {
                    position: vec![row.clone(), column],
                    answer: cell.clone(),
                });
            }
        }
        reading.names = header
            .map(|header| {
                header.cells[0]
                    .text
                    .split(['\\', '/'])
                    .map(|name| name.trim().into())
                    .collect()
            })
            .unwrap_or_default();
        reading.notices.push(match header {
            Some(_) => msg!("read as a grid whose first row and first column are the coordinates"),
            None => msg!(
                "read as a grid whose rows and columns both start at {first}",
                first = self.first
            ),
        });
        Ok(reading)
    }

    fn columns(&self, header: Option<&Line>, lines: &[Line]) -> Result<Reading> {
        let width = header.unwrap_or(&lines[0]).cells.len();
        // An empty last cell leaves a line short, which only a header can tell from a slip.
        if let Some(line) = lines
            .iter()
            .find(|line| line.cells.len() > width || (header.is_none() && line.cells.len() < width))
        {
            let message = msg!(
                "this line has {count} cells, and the first has {width}",
                count = line.cells.len(),
                width
            );
            return self.fail(
                message,
                line.span,
                msg!("give every line the same columns, or say how to read it with --layout"),
            );
        }
        let cell = |line: &Line, column: usize| {
            line.cells.get(column).cloned().unwrap_or(Cell {
                content: Content::Missing,
                text: String::new(),
                span: line.span,
            })
        };
        let heading =
            |column: usize| header.map_or("", |header| header.cells[column].text.as_str());
        let mostly = |column: usize, test: fn(&Content) -> bool| {
            2 * lines
                .iter()
                .filter(|line| test(&cell(line, column).content))
                .count()
                > lines.len()
        };
        let is_blank = |column: usize| {
            lines
                .iter()
                .all(|line| cell(line, column).content == Content::Missing)
        };
        let is_unnamed =
            |column: usize| header.is_some() && width > 2 && heading(column).is_empty();
        let used: Vec<usize> = (0..width)
            .filter(|&column| !mostly(column, is_text) && !is_blank(column) && !is_unnamed(column))
            .collect();
        let headed = |heads: &[&str]| {
            used.iter()
                .copied()
                .rfind(|&column| heads.contains(&key(heading(column)).as_str()))
        };
        let by_cells = used.iter().copied().rfind(|&column| {
            mostly(column, |content| {
                matches!(content, Content::Outcome(_) | Content::Truth(_))
            })
        });
        let outcomes = by_cells.or(headed(&OUTCOME_HEADS));
        let answer = headed(&VALUE_HEADS).or(outcomes).or(used.last().copied());
        let coordinates: Vec<usize> = used
            .iter()
            .copied()
            .filter(|&column| Some(column) != answer && Some(column) != outcomes)
            .collect();
        let (Some(answer), false) = (answer, coordinates.is_empty()) else {
            let message = msg!("a table in columns needs a column of positions and one of answers");
            return self.fail(
                message,
                lines[0].span,
                msg!("for a plain list of values use --layout sequence"),
            );
        };
        let entry = |line: &Line| Entry {
            position: coordinates
                .iter()
                .map(|&column| cell(line, column))
                .collect(),
            answer: cell(line, answer),
        };
        let title = |column: &usize| {
            if heading(*column).is_empty() {
                (column + 1).to_string()
            } else {
                heading(*column).into()
            }
        };
        let positions = coordinates.iter().map(title).collect::<Vec<_>>().join(", ");
        Ok(Reading {
            entries: lines.iter().map(entry).collect(),
            names: coordinates
                .iter()
                .map(|&column| heading(column).into())
                .collect(),
            marks_losses: LOSING_HEADS.contains(&key(heading(answer)).as_str()),
            notices: vec![msg!(
                "read as columns, with positions in {positions} and answers in {answer}",
                positions,
                answer = title(&answer)
            )],
        })
    }
}

/// The layout of a table that has no header.
fn guess(lines: &[Line]) -> Layout {
    let width = lines[0].cells.len();
    let is_regular = |line: &&Line| line.cells.len() == width;
    let is_wrapped = lines
        .last()
        .is_some_and(|last| !is_regular(&last) || !last.continues)
        && lines[0].continues;
    if lines.len() == 1 || width == 1 || is_wrapped {
        return Layout::Sequence;
    }
    // Positions in columns differ from line to line, and those of a table that was made by loops come in order.
    let positions: Vec<Vec<Option<i64>>> = lines
        .iter()
        .filter(is_regular)
        .map(|line| line.cells[..width - 1].iter().map(number).collect())
        .collect();
    let distinct = positions.iter().collect::<HashSet<_>>().len();
    let is_narrow = width <= 3
        || (width <= 6 && positions.is_sorted() && distinct > 3 * width)
        || lines[0].has(is_text);
    if is_narrow && 4 * distinct > 3 * lines.len() {
        return Layout::Columns;
    }
    let has_labels = steps_by(lines.iter().map(|line| &line.cells[0]), width as i64 - 1);
    let is_triangle = lines.len() > 3
        && lines
            .windows(2)
            .all(|two| two[0].cells.len().abs_diff(two[1].cells.len()) == 1);
    if is_triangle {
        Layout::Grid
    } else if has_labels || !lines.iter().all(|line| is_regular(&line)) {
        Layout::Sequence
    } else if width == 2 {
        Layout::Columns
    } else {
        Layout::Grid
    }
}
