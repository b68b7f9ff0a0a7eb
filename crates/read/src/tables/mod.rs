//! Users' own tables of values or outcomes: sequences, columns and grids.

mod cells;
mod layout;

use std::collections::HashMap;
use std::sync::Arc;

use grundy_base::{Error, Message, Result, Source, Span, msg};

use cells::{Cell, Content as Held};
use layout::{Entry, Reader, Reading};

/// The largest position in a list of losing positions, below which every other one is filled in.
const LARGEST_LISTED: i64 = 5_000_000;

/// How a table is laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Told from the text. [`Table::notices`] says what was chosen.
    #[default]
    Auto,
    /// The answers at consecutive positions, on any number of lines.
    Sequence,
    /// A position and its answer on each line, as in CSV or an OEIS b-file.
    Columns,
    /// The answers for two coordinates: the first goes down, the second across.
    Grid,
    /// The losing positions of a game of one number. All others up to the last are won.
    Losing,
}

/// One part of a position. No number in it is negative.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Coordinate {
    /// A number.
    Number(i64),
    /// A list of numbers.
    List(Vec<i64>),
}

/// What a table says. There is at least one entry, no position comes twice, and all have the same shape.
#[derive(Clone, Debug)]
pub enum Content {
    /// Positions with their values.
    Values(Vec<(Vec<Coordinate>, i64)>),
    /// Positions with 1 where the player to move loses, and else 0.
    Outcomes(Vec<(Vec<Coordinate>, i64)>),
    /// The losing positions of a game of one number, ascending.
    Losing(Vec<i64>),
}

/// A table that was read.
#[derive(Clone, Debug)]
pub struct Table {
    /// What it says.
    pub content: Content,
    /// The headings of the coordinates, if it has any.
    pub names: Vec<String>,
    /// How the text was understood.
    pub notices: Vec<Message>,
}

impl Table {
    /// Reads a table of at most `most_coordinates`. `first` is the first coordinate of a sequence or a grid that gives
    /// none, and is usually 0.
    pub fn read(
        source: &Arc<Source>,
        layout: Layout,
        first: u64,
        most_coordinates: usize,
    ) -> Result<Self> {
        let lines = cells::lines(&source.text);
        if lines.is_empty() {
            return Err(Error::input(msg!(
                "{name} holds no table",
                name = source.name
            )));
        }
        let first = first.try_into().unwrap_or(i64::MAX);
        let Reading {
            mut entries,
            names,
            marks_losses,
            mut notices,
        } = Reader { source, first }.read(lines, layout)?;
        if layout == Layout::Losing {
            return Ok(Self {
                content: losing(source, &entries, first)?,
                names,
                notices,
            });
        }
        let missing = entries
            .extract_if(.., |entry| entry.answer.content == Held::Missing)
            .count();
        if missing > 0 {
            notices.push(msg!(
                "{missing} cells without an answer were left out",
                missing
            ));
        }
        let huge = entries
            .extract_if(.., |entry| entry.answer.content == Held::Huge)
            .count();
        if huge > 0 {
            notices.push(msg!(
                "{huge} values of more than 18 digits were left out",
                huge
            ));
        }
        let Some(model) = entries
            .first()
            .filter(|entry| (1..=most_coordinates).contains(&entry.position.len()))
        else {
            return Err(Error::input(msg!(
                "{name} holds no answers, or has too many columns",
                name = source.name
            )));
        };
        let answers = answers(source, &entries, marks_losses)?;
        let is_numbers = matches!(model.answer.content, Held::Number(_));
        let is_binary = is_numbers && answers.iter().all(|(_, answer)| (0..=1).contains(answer));
        if (is_binary || matches!(model.answer.content, Held::Truth(_))) && !marks_losses {
            notices.push(msg!(
                "0 or false was taken to mean that the player to move loses"
            ));
        }
        let content = if is_numbers && !marks_losses {
            Content::Values(answers)
        } else {
            Content::Outcomes(answers)
        };
        Ok(Self {
            content,
            names,
            notices,
        })
    }
}

fn losing(source: &Arc<Source>, entries: &[Entry], first: i64) -> Result<Content> {
    let mut positions = Vec::new();
    for Entry { answer: cell, .. } in entries {
        match cell.content {
            Held::Number(number) if (first..=LARGEST_LISTED).contains(&number) => {
                positions.push(number)
            }
            _ => {
                let help = msg!(
                    "a losing position is a whole number from {first} to {LARGEST_LISTED}",
                    first,
                    LARGEST_LISTED
                );
                return Err(unfit(source, cell, help));
            }
        }
    }
    positions.sort_unstable();
    Ok(Content::Losing(positions))
}

/// Each position once, with its answer. The first entry sets the shape of both.
fn answers(
    source: &Arc<Source>,
    entries: &[Entry],
    marks_losses: bool,
) -> Result<Vec<(Vec<Coordinate>, i64)>> {
    let (model, mut answers) = (&entries[0], Vec::new());
    let is_numbers = matches!(model.answer.content, Held::Number(_));
    let mut seen: HashMap<Vec<Coordinate>, (i64, Span)> = HashMap::new();
    for Entry {
        position,
        answer: cell,
    } in entries
    {
        let position = position
            .iter()
            .zip(&model.position)
            .map(|(cell, like)| coordinate(source, cell, like));
        let position: Vec<Coordinate> = position.collect::<Result<_>>()?;
        let answer = match cell.content {
            Held::Number(value) if is_numbers && (!marks_losses || value == 0 || value == 1) => {
                value
            }
            Held::Outcome(lost) if !is_numbers || marks_losses => lost.into(),
            Held::Truth(truth) if !is_numbers || marks_losses => (truth == marks_losses).into(),
            _ => {
                let help = msg!(
                    "the answers must all be whole numbers, or all be outcomes such as P and N"
                );
                return Err(unfit(source, cell, help));
            }
        };
        match seen.insert(position.clone(), (answer, cell.span)) {
            None if position.len() == model.position.len() => answers.push((position, answer)),
            Some((earlier, span)) if earlier != answer => {
                let line = source.line_and_column(span.start).0;
                return Err(Error::input(msg!(
                    "this position has another answer on line {line}",
                    line
                ))
                .at(source, cell.span)
                .help(msg!(
                    "if these are not positions and answers, say how to read them with --layout"
                )));
            }
            _ => {}
        }
    }
    Ok(answers)
}

fn coordinate(source: &Arc<Source>, cell: &Cell, like: &Cell) -> Result<Coordinate> {
    let is_list = matches!(like.content, Held::List(_));
    match &cell.content {
        Held::Number(number @ 0..) if !is_list => Ok(Coordinate::Number(*number)),
        Held::List(items) if is_list && items.iter().all(|&item| item >= 0) => {
            Ok(Coordinate::List(items.clone()))
        }
        _ => {
            let help =
                msg!("a position is made of whole numbers from 0 up; start any other line with #");
            Err(unfit(source, cell, help))
        }
    }
}

fn unfit(source: &Arc<Source>, cell: &Cell, help: Message) -> Error {
    let error = Error::input(match cell.content {
        Held::Missing => msg!("a number is missing here"),
        Held::Fraction => msg!("`{text}` is not plainly a whole number", text = cell.text),
        _ => msg!(
            "`{text}` does not belong here",
            text = cell.text.chars().take(40).collect::<String>()
        ),
    });
    error.at(source, cell.span).help(help)
}
