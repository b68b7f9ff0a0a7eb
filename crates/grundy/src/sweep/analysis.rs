//! Analyses one game of a family, and makes its row.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use grundy_base::{Instant, msg, within_limits};
use serde_json::{Map, Value, json};

use super::family::Family;
use super::request::Analysis;
use super::row::{Formula, Row, Standing, VERSION};
use crate::{Budget, Error, ErrorKind, Game, MAX_ORDER, Result, Status};

/// The default time for a heap code, where most periods show at once or never, and for other work.
const CODE_TIME: Duration = Duration::from_secs(1);
const TIME: Duration = Duration::from_secs(10);
const MOST_VALUES: usize = 1000;
/// The checker needs milliseconds to show that rules amount to a heap code, where the period takes microseconds.
/// So it does that for every game of a family up to the first size, and for about the second number of a larger one.
const SMALL_FAMILY: usize = 256;
const SAMPLED_GAMES: usize = 16;

impl Family {
    pub(crate) fn analysis(&self) -> Analysis {
        match self.request().analysis {
            Analysis::Auto if self.is_codes() => Analysis::Period,
            Analysis::Auto if !self.is_one_heap() || !self.request().setup.any.is_empty() => {
                Analysis::Formula
            }
            analysis => analysis,
        }
    }

    /// The time for one game. A code's only setting is its range, which ends the work too.
    pub(crate) fn time_for_each(&self, budget: &Budget) -> Option<Duration> {
        if let Some(chosen) = budget.time_allowed() {
            Some(chosen)
        } else if self.analysis() != Analysis::Period || !self.is_codes() {
            Some(TIME)
        } else if self.request().setup.settings.is_empty() {
            Some(CODE_TIME)
        } else {
            None
        }
    }

    /// Analyses one game. Whatever goes wrong is in the row; there is none only if the work was cancelled.
    pub(crate) fn analyse(&self, index: usize, budget: &Budget) -> Option<Row> {
        let began = Instant::now();
        let trust_code =
            self.size() > SMALL_FAMILY && !(index + 1).is_multiple_of(self.size() / SAMPLED_GAMES);
        let work = || {
            answer(
                &self.open(&self.member(index), budget)?,
                self.analysis(),
                trust_code,
                budget,
            )
        };
        let row = match catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(row)) => row,
            Ok(Err(error)) if error.is_limit() => Row {
                stopped: limit(Some(error)),
                ..Row::default()
            },
            Ok(Err(error)) => failure(&error),
            Err(_) => failure(&Error::input(msg!(
                "Grundy failed on this game; please report it as a bug"
            ))),
        };
        if matches!(budget.check(), Err(error) if error.kind() == ErrorKind::Interrupted) {
            return None;
        }
        let seconds = began.elapsed().as_micros() as f64 / 1e6;
        Some(self.named(index, Row { seconds, ..row }))
    }

    /// The row of a game that failed outside the analysis, such as by ending its process.
    pub fn failure(&self, index: usize, error: &Error) -> Row {
        self.named(index, failure(error))
    }

    fn named(&self, index: usize, row: Row) -> Row {
        let member = self.member(index);
        let params = member
            .params
            .iter()
            .map(|(name, value)| (name.clone(), exact(value)))
            .collect();
        Row {
            version: VERSION,
            id: self.id(index),
            game: member.game,
            params,
            question: self.question().into(),
            ..row
        }
    }
}

/// A param as JSON. An integer beyond 64 bits is a string of digits, since most readers would round a number.
fn exact(value: &crate::Value) -> Value {
    match value {
        crate::Value::Int(int) if int.to_i64().is_none() && int.to_u64().is_none() => {
            int.to_string().into()
        }
        crate::Value::List(items) | crate::Value::Tuple(items) => items.iter().map(exact).collect(),
        _ => json!(value),
    }
}

fn failure(error: &Error) -> Row {
    let parts: Vec<_> = [error.message()]
        .into_iter()
        .chain(error.notes())
        .map(|part| part.english())
        .collect();
    Row {
        status: Standing::Error,
        error: Some(parts.join("; ")),
        ..Row::default()
    }
}

fn limit(error: Option<Error>) -> Option<String> {
    error.map(|error| error.message().english())
}

fn object(value: Value) -> Map<String, Value> {
    if let Value::Object(map) = value {
        map
    } else {
        Map::new()
    }
}

fn answer(game: &Game, analysis: Analysis, trust_code: bool, budget: &Budget) -> Result<Row> {
    match analysis {
        Analysis::Period => period(game, trust_code, budget),
        Analysis::Formula => formulas(game, budget),
        Analysis::Quotient => quotient(game, budget),
        Analysis::Auto => period_or_formulas(game, trust_code, budget),
    }
}

fn period_or_formulas(game: &Game, trust_code: bool, budget: &Budget) -> Result<Row> {
    // The period gets the work that half the time stands for, so that it gets as far on a loaded machine.
    let half = budget.time_allowed().unwrap_or(TIME) / 2;
    let work = half.as_nanos().try_into().unwrap_or(u64::MAX);
    let for_period = budget.clone().with_work(work);
    let Some(periodic) = within_limits(period(game, trust_code, &for_period))? else {
        return formulas(game, budget);
    };
    if periodic.status == Standing::Proved {
        return Ok(periodic);
    }
    match within_limits(formulas(game, budget))? {
        Some(row) if row.status > periodic.status => Ok(row),
        _ => Ok(periodic),
    }
}

fn period(game: &Game, trust_code: bool, budget: &Budget) -> Result<Row> {
    let found = if trust_code {
        game.period_trusting_code(budget)?
    } else {
        game.period(None, budget)?
    };
    let mut statistics =
        object(json!({ "heaps": found.heaps, "theorem": found.theorem, "checker": found.checker }));
    statistics.extend(object(json!(found.statistics)));
    Ok(Row {
        status: found.status.into(),
        preperiod: found.preperiod,
        period: found.period,
        saltus: found.saltus,
        statistics,
        values: found.values.into_iter().map(Some).collect(),
        stopped: limit(found.stopped),
        ..Row::default()
    })
}

fn formulas(game: &Game, budget: &Budget) -> Result<Row> {
    let found = game.analyze(budget)?;
    let is_proved = |formula: &Formula| formula.status == Status::Proved;
    let sg = found.sg.map(Formula::from);
    // Proved values settle the game, and a guess at its losing positions adds nothing.
    let p = found
        .p
        .map(Formula::from)
        .filter(|p| is_proved(p) || !sg.as_ref().is_some_and(is_proved));
    let status = p
        .iter()
        .chain(&sg)
        .map(|formula| formula.status.into())
        .min()
        .unwrap_or_default();
    let mut row = Row {
        status,
        p,
        sg,
        stopped: limit(found.stopped),
        ..Row::default()
    };
    if let Some(table) = found.table {
        let known = || table.known().map(|index| table.cell(index));
        row.statistics = object(json!({
            "positions": known().count(),
            "losing": known().filter(|cell| cell.outcome() == Some(crate::Outcome::P)).count(),
            "largest": known().filter_map(|cell| cell.value()).max(),
        }));
        let valued = table
            .cells()
            .take_while(|&cell| cell.value().is_some() || cell == crate::Cell::Outside);
        row.values = valued.take(MOST_VALUES).map(|cell| cell.value()).collect();
    }
    Ok(row)
}

fn quotient(game: &Game, budget: &Budget) -> Result<Row> {
    let found = game.quotient(MAX_ORDER, budget)?;
    let statistics =
        object(json!({ "order": found.order, "p_portion": found.p_portion, "up_to": found.up_to }));
    Ok(Row {
        status: found.status.into(),
        statistics,
        stopped: limit(found.stopped),
        ..Row::default()
    })
}
