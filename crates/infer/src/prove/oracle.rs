//! The tables from which automata are learned: of a game's values, and of recursive defs.

use grundy_base::{ErrorKind, Result, Source, unless_failed};
use grundy_lang::tree::{Body, Def, Expr, ExprKind};
use grundy_lang::{Formula, Interpreter, Kind, Rules, Type, Value};
use grundy_solve::{Cell, Domain, Range, Solver, Want};
use grundy_verify::automata::{Machine, Numeration, Theory};
use grundy_verify::parts::{Session, Topic, is_recursive};
use grundy_verify::{DefTable, Proof};

use crate::learn::{Grid, learn};
use crate::prove::samples::tuples;
use crate::prove::{About, Prover};

/// How many cells the tables have that are tried in turn.
pub const SIZES: [usize; 5] = [1 << 8, 1 << 11, 1 << 14, 1 << 16, 1 << 18];

/// The work that a game's table may take, in about nanoseconds.
const WORK: u64 = 1_500_000_000;

impl Prover<'_> {
    /// A table over `own` numbers and then the open params, from one `slice` for each of their settings.
    fn grid(
        &self,
        own: usize,
        cells: usize,
        mut slice: impl FnMut(&Rules, usize) -> Result<Vec<Option<u64>>>,
    ) -> Result<Grid> {
        let arity = own + self.any.len();
        let side = (2..)
            .take_while(|side: &usize| side.saturating_pow(arity.max(1) as u32) <= cells)
            .last()
            .unwrap_or(1);
        let mut cells = Vec::new();
        for values in tuples(&vec![side; self.any.len()]) {
            self.budget.check()?;
            match self.setting(values.into_iter().map(Value::from)) {
                Some(rules) => cells.extend(slice(&rules, side)?),
                None => cells.resize(cells.len() + side.pow(own as u32), None),
            }
        }
        Ok(Grid { side, arity, cells })
    }

    /// The values of the states, or 1 where the player to move loses; `None` if a field is no number.
    pub(crate) fn game_grid(
        &self,
        about: About,
        cells: usize,
        within: Option<&str>,
    ) -> Result<Option<Grid>> {
        let (program, mut work) = (self.rules.program(), WORK);
        let fields = program.fields.len();
        let within = Formula::over(
            self.rules,
            &program.fields,
            Source::new("formula", within.unwrap_or("true")),
            Some(Type::Bool),
        )?;
        let entry = |cell: Cell| match about {
            About::P => cell
                .outcome()
                .map(|outcome| u64::from(outcome == grundy_base::Outcome::P)),
            About::Sg => cell.value().map(u64::from),
        };
        let slice = |rules: &Rules, side: usize| {
            let (mut solver, mut interpreter) = (
                Solver::new(rules, &self.budget),
                Interpreter::new(rules, &self.budget),
            );
            solver.limit_work(work);
            let (domain, want) = (
                Domain(vec![Range::Numbers(0..=side as u64 - 1); fields]),
                if about == About::P {
                    Want::Outcomes
                } else {
                    Want::Values
                },
            );
            let table = program
                .start
                .is_none()
                .then(|| solver.table(&domain, want))
                .transpose()?;
            let cell = |tuple: Vec<usize>| match &table {
                Some(table) => Ok(entry(
                    table.cell(tuple.iter().fold(0, |index, number| index * side + number)),
                )),
                None => match interpreter.state(tuple.into_iter().map(Value::from).collect())? {
                    Some(state) if interpreter.formula(&within, &state.0)? == Value::Bool(true) => {
                        Ok(entry(Cell::Value(solver.value(&state)?)))
                    }
                    _ => Ok(None),
                },
            };
            let cells = tuples(&vec![side; fields]).map(cell).collect();
            work = work.saturating_sub(solver.work());
            cells
        };
        let numeric = program
            .fields
            .iter()
            .all(|field| field.kind == Kind::Natural);
        numeric.then(|| self.grid(fields, cells, slice)).transpose()
    }

    /// An automaton for the xor of the values below a number, in a game of one heap.
    pub(crate) fn running_xor(&self, numeration: Numeration) -> Result<Option<Machine>> {
        for &cells in &SIZES[..2] {
            let Some(mut grid) = unless_failed(self.game_grid(About::Sg, cells, None))?.flatten()
            else {
                break;
            };
            for row in grid.cells.chunks_mut(grid.side) {
                row.iter_mut()
                    .fold(0, |below, cell| below ^ cell.replace(below).unwrap_or(0));
            }
            if let Some(machine) = learn(&grid, numeration, &self.budget)? {
                return Ok(Some(machine));
            }
        }
        Ok(None)
    }

    fn def_grid(&self, call: &Formula, own: usize, cells: usize) -> Result<Grid> {
        self.grid(own, cells, |rules, side| {
            let mut interpreter = Interpreter::new(rules, &self.budget);
            let cell = |tuple: Vec<usize>| {
                interpreter.limit_steps(20_000);
                match interpreter.formula(
                    call,
                    &tuple.into_iter().map(Value::from).collect::<Vec<_>>(),
                ) {
                    Ok(Value::Bool(truth)) => Ok(Some(truth.into())),
                    Ok(value) => Ok(value.as_int().and_then(|number| number.to_u64())),
                    Err(error)
                        if matches!(error.kind(), ErrorKind::Input | ErrorKind::Unreached) =>
                    {
                        Ok(None)
                    }
                    Err(error) => Err(error),
                }
            };
            tuples(&vec![side; own]).map(cell).collect()
        })
    }

    /// An automaton that satisfies the recurrence of one def of `unit`, given those in `known`.
    fn def_table(
        &self,
        unit: &Formula,
        index: usize,
        numeration: Numeration,
        known: &[DefTable],
    ) -> Result<Option<DefTable>> {
        let def = &unit.defs[index];
        let call = Formula {
            body: calling(def, index),
            ..unit.clone()
        };
        for cells in SIZES {
            let grid = self.def_grid(&call, def.arity, cells)?;
            let Some(machine) = learn(&grid, numeration, &self.budget)? else {
                continue;
            };
            let theory = Theory {
                numeration,
                ..Theory::default()
            };
            let solver = grundy_verify::automata::Solver::new(theory, &self.budget, 50_000);
            if unless_failed(solver.graph(&machine, grid.arity as u32))?.is_none() {
                continue;
            }
            let choices = (0..def.arity)
                .map(|at| vec![at])
                .chain((def.arity > 1).then(|| (0..def.arity).collect()));
            for lowers in choices {
                let table = DefTable {
                    name: def.name.clone(),
                    in_rules: def.in_rules,
                    arity: grid.arity as u32,
                    lowers,
                    machine: machine.clone(),
                };
                let mut proof = Proof {
                    defs: [known, std::slice::from_ref(&table)].concat(),
                    ..Proof::default()
                };
                proof.theory.numeration = numeration;
                let open = || -> Result<Option<Topic>> {
                    let mut session =
                        Session::new(self.rules, &self.any, &proof, false, &self.budget, 50_000)?;
                    session.game.demand_recurrence(unit, index);
                    session.first_open(&[])
                };
                // An error means a call of a def that has no automaton yet. The whole proof will tell.
                if unless_failed(open())?.is_none_or(|open| open.is_none()) {
                    return Ok(Some(table));
                }
            }
        }
        Ok(None)
    }

    /// Automata for those recursive defs of the rules and of `formulas` that have one.
    pub(crate) fn def_tables(
        &self,
        formulas: &[&Formula],
        numeration: Numeration,
    ) -> Result<Vec<DefTable>> {
        let plain = Formula::from_text(self.rules, "0", Type::Int)?;
        let of_rules = Formula {
            defs: self.rules.program().defs.clone(),
            ..plain
        };
        let mut tables: Vec<DefTable> = Vec::new();
        for unit in [&of_rules].into_iter().chain(formulas.iter().copied()) {
            for (index, def) in unit
                .defs
                .iter()
                .enumerate()
                .rev()
                .filter(|(index, _)| is_recursive(&unit.defs, *index))
            {
                let numeric = def.body.locals[..def.arity]
                    .iter()
                    .all(|local| local.ty == Type::Int);
                let new = tables
                    .iter()
                    .all(|table| (&table.name, table.in_rules) != (&def.name, def.in_rules));
                if numeric && new && matches!(def.body.expr.ty, Type::Int | Type::Bool) {
                    tables.extend(self.def_table(unit, index, numeration, &tables)?);
                }
            }
        }
        Ok(tables)
    }
}

/// A body that passes its inputs to a def.
fn calling(def: &Def, index: usize) -> Body {
    let (span, locals) = (def.body.expr.span, def.body.locals[..def.arity].to_vec());
    let arguments = (0..def.arity)
        .map(|slot| Expr {
            kind: ExprKind::Local(slot),
            ty: Type::Int,
            span,
        })
        .collect();
    Body {
        expr: Expr {
            kind: ExprKind::Call(index, arguments),
            ty: def.body.expr.ty.clone(),
            span,
        },
        locals,
    }
}
