//! Users' own tables, and formulas for them.

use std::sync::Arc;

use grundy_base::{Budget, Message, Meter, Result, Source, msg};
use grundy_lang::tree::Expr;
use grundy_lang::{Interpreter, Kind, Rules, Value};
use grundy_read::tables::{Content, Coordinate, Layout, Table};

use crate::find::expr::{self, Build, FIRST_LOCAL, Size, zero_test};
use crate::find::rows::{Rows, Target, as_answer};
use crate::find::search::{self, Search};
use crate::find::{Checked, Clues, Guess, Report};

/// A table of values or outcomes.
#[derive(Clone, Debug)]
pub struct Data {
    rows: Rows,
    names: Vec<String>,
    notices: Vec<Message>,
}

fn usual_names(count: usize) -> Vec<String> {
    match count {
        1 => vec!["n".into()],
        ..=4 => ('a'..).take(count).map(String::from).collect(),
        _ => (1..=count).map(|place| format!("a{place}")).collect(),
    }
}

/// Rules without moves, which give formulas their inputs.
fn rules_over(names: &[String], kinds: &[Kind]) -> Result<Rules> {
    let field = |(name, kind): (&String, &Kind)| match kind {
        Kind::Natural => name.clone(),
        _ => format!("{name}: list"),
    };
    let fields: Vec<String> = names.iter().zip(kinds).map(field).collect();
    Rules::from_text(&format!("state {}", fields.join(", ")))
}

impl Data {
    /// Reads a table. `first` is the first coordinate of a sequence or a grid that gives none, and is usually 0.
    pub fn read(source: &Arc<Source>, layout: Layout, first: u64) -> Result<Self> {
        let Table {
            content,
            names,
            notices,
        } = Table::read(source, layout, first, FIRST_LOCAL)?;
        let (entries, outcomes) = match content {
            Content::Losing(losing) => {
                let last = losing.last().copied().unwrap_or(0);
                let lost = (first as i64..=last).map(|n| losing.binary_search(&n).is_ok());
                return Ok(Self {
                    notices,
                    ..Self::from_outcomes(first, lost)
                });
            }
            Content::Values(entries) => (entries, false),
            Content::Outcomes(entries) => (entries, true),
        };
        let value = |coordinate| match coordinate {
            Coordinate::Number(number) => Value::from(number),
            Coordinate::List(items) => Value::list(items),
        };
        let entries: Vec<_> = entries
            .into_iter()
            .map(|(position, answer)| (position.into_iter().map(value).collect(), answer))
            .collect();
        let data = Self::from_entries(names, &entries, outcomes)
            .expect("a table has entries of one shape");
        Ok(Self { notices, ..data })
    }

    /// The values at `first`, `first + 1` and so on.
    pub fn from_values(first: u64, values: impl IntoIterator<Item = i64>) -> Self {
        let rows = Rows::of_pairs(
            Target::Value,
            (first.try_into().unwrap_or(i64::MAX)..=i64::MAX).zip(values),
        );
        Self {
            rows,
            names: usual_names(1),
            notices: Vec::new(),
        }
    }

    /// Whether the player to move loses at `first`, `first + 1` and so on.
    pub fn from_outcomes(first: u64, lost: impl IntoIterator<Item = bool>) -> Self {
        let mut data = Self::from_values(first, lost.into_iter().map(i64::from));
        data.rows.target = Target::Outcome;
        data
    }

    /// Positions of natural numbers and lists of them, each given once, with their values; for `outcomes`, with 1
    /// where the player to move loses and else 0. `None` if there is none, or they differ in shape.
    pub fn from_entries(
        names: Vec<String>,
        entries: &[(Vec<Value>, i64)],
        outcomes: bool,
    ) -> Option<Self> {
        let kind = |value: &Value| value.as_int().map_or(Kind::List, |_| Kind::Natural);
        let first = entries
            .first()
            .filter(|(first, _)| (1..=FIRST_LOCAL).contains(&first.len()))?;
        let target = if outcomes {
            Target::Outcome
        } else {
            Target::Value
        };
        let mut rows = Rows::new(first.0.iter().map(kind).collect(), 0, target);
        let is_natural = |value: &Value| value.as_i64().is_some_and(|number| number >= 0);
        let fits = |(value, &kind): (&Value, &Kind)| match value {
            Value::List(items) => kind == Kind::List && items.iter().all(is_natural),
            _ => kind == Kind::Natural && is_natural(value),
        };
        for (position, answer) in entries {
            if position.len() != rows.width() || !position.iter().zip(&rows.kinds).all(fits) {
                return None;
            }
            let words: Option<Vec<i64>> = position.iter().map(|value| rows.word(value)).collect();
            rows.push(&words?, *answer);
        }
        Some(Self::named(rows, names))
    }

    /// With these names for the coordinates if formulas can use them, else with the usual ones.
    fn named(rows: Rows, names: Vec<String>) -> Self {
        let is_name = |name: &String| {
            name.chars()
                .all(|letter| letter.is_alphanumeric() || letter == '_')
        };
        let are_usable = names.len() == rows.width()
            && names.iter().all(is_name)
            && rules_over(&names, &rows.kinds).is_ok();
        Self {
            names: if are_usable {
                names
            } else {
                usual_names(rows.width())
            },
            rows,
            notices: Vec::new(),
        }
    }

    /// How the text was understood. Show these, since a table without a header can be read in several ways.
    pub fn notices(&self) -> &[Message] {
        &self.notices
    }

    /// What formulas call the coordinates.
    pub fn axes(&self) -> &[String] {
        &self.names
    }

    /// Whether it has values, rather than outcomes alone.
    pub fn has_values(&self) -> bool {
        self.rows.target == Target::Value
    }

    /// Each position with its value; for outcomes, with 1 if it is lost and else 0.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (Vec<Value>, i64)> {
        (0..self.rows.len()).map(|row| (self.rows.values(row), self.rows.answers[row]))
    }
}

/// The formula of a guess, if the interpreter finds it right on the rows.
fn confirmed(expr: &Expr, rows: &Rows, names: &[String], budget: &Budget) -> Option<Guess> {
    let rules = rules_over(names, &rows.kinds).ok()?;
    let formula = expr::formula(expr, rows, &rules, &[])?;
    let mut interpreter = Interpreter::new(&rules, budget);
    for row in (0..rows.len()).step_by(rows.len() / 20_000 + 1) {
        let value = interpreter.formula(&formula, &rows.values(row)).ok()?;
        if as_answer(&value) != Some(rows.answers[row]) {
            return None;
        }
    }
    let positions = rows.len() as u64;
    let checked = Checked {
        summary: msg!("fits all {positions} positions of the table", positions),
        positions,
        ranges: Vec::new(),
        far_positions: 0,
        largest: 0,
    };
    Some(Guess::new(formula, checked))
}

/// Searches ever deeper, as far as the work allows.
fn deepening(rows: &Rows, work: &Meter) -> Option<Expr> {
    let is_affordable =
        |&level: &usize| work.left() > if level < 3 { 0 } else { search::work_at(level) };
    (0..).take_while(is_affordable).find_map(|level| {
        let parts = (work.left() / search::work_at(level)) as usize;
        work.share(parts, || {
            Search {
                level,
                work,
                constants: &[],
                words: &[],
                rejected: &[],
            }
            .formula_below(rows, u32::MAX)
        })
    })
}

/// Looks for the shortest formulas that give a table, within `effort` as for a [`Request`](crate::find::Request).
///
/// There are no rules to test a guess against, so it is only as good as the table is long.
pub fn find_in_data(data: &Data, effort: u64, budget: &Budget) -> Report {
    let budget = &budget.without_work_limit();
    let work = Meter::new(budget).allowing(effort);
    let losing = data.rows.outcomes();
    let values = if data.has_values() {
        work.share(2, || deepening(&data.rows, &work))
    } else {
        None
    };
    // Where the values have a formula, only a quick search for a shorter one is worth making.
    let own = work.share(if values.is_some() { 100 } else { 1 }, || {
        deepening(&losing, &work)
    });
    let mut outcomes: Vec<Expr> = values
        .iter()
        .flat_map(|values| [zero_test(values), values.equals(0)])
        .chain(own)
        .collect();
    outcomes.sort_by_cached_key(Expr::size);
    outcomes.retain(|expr| losing.first_error(expr, 0).is_none());
    let p = outcomes
        .iter()
        .find_map(|expr| confirmed(expr, &losing, &data.names, budget));
    let sg = values.and_then(|expr| confirmed(&expr, &data.rows, &data.names, budget));
    let mut report = Report {
        p,
        sg,
        work: work.spent(),
        ..Report::default()
    };
    if report.p.is_none() || (report.sg.is_none() && data.has_values()) {
        let clues = Clues::of(&data.rows, &[], i64::MAX);
        report.clues = clues.map(|clues| clues.beside(report.p.is_some()));
        report.stopped = budget.check().err();
    }
    report
}
