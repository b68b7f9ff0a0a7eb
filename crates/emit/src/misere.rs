//! States the tables that decide misère sums as a formula.

use grundy_base::{Error, Result, Source, msg};
use grundy_games::misere::{Strategy, Tables};
use grundy_lang::tree::Field;
use grundy_lang::{Formula, Kind, Rules, Type};

/// A condition on a list of heaps that holds where their sum is lost.
pub fn formula(rules: &Rules, strategy: &Strategy) -> Result<Formula> {
    let program = rules.program();
    if !rules.is_misere()
        || !matches!(
            &program.fields[..],
            [Field {
                kind: Kind::Natural,
                ..
            }]
        )
    {
        return Err(Error::input(msg!(
            "tables for misère sums need misère play, and a state that is one number"
        )));
    }
    let place = match strategy.period {
        Some(cycle) => format!(
            "if n < {0} then n else {0} + (n - {0}) % {1}",
            cycle.preperiod, cycle.period
        ),
        None => "n".into(),
    };
    let text = match &strategy.tables {
        Tables::Tame { values, firm } => format!(
            "def place(n) = {place}
             def normal_value(n) = {values:?}[place(n)]
             def is_firm(n) = {firm:?}[place(n)];
             xor([normal_value(n) for n in parts]) == int(not any([is_firm(n) for n in parts]))"
        ),
        // The list is taken by halves, which keeps the recursion shallow.
        Tables::Quotient { pretending, actions, losing } => format!(
            "def place(n) = {place}
             def times(x, n) = {actions:?}[{pretending:?}[place(n)]][x]
             def times_all(x, parts, from, to) =
               if to - from < 2 then (if from == to then x else times(x, parts[from]))
               else let middle = (from + to) / 2 in times_all(times_all(x, parts, from, middle), parts, middle, to);
             {losing:?}[times_all(0, parts, 0, len(parts))]"
        ),
    };
    // The game's own names could hide the built-in functions, and the formula needs none of them.
    let plain = Rules::from_text("state n")?;
    let parts = [Field {
        name: "parts".into(),
        kind: Kind::List,
    }];
    Formula::over(
        &plain,
        &parts,
        Source::new("tables", text),
        Some(Type::Bool),
    )
}
