//! The tables from which automata are learned: of a game's values, and of recursive defs.

use grundy_base::{ErrorKind, Outcome, Result, unless_failed};
use grundy_lang::build::{Scope, node, number};
use grundy_lang::choices::tuples;
use grundy_lang::tree::{Body, Expr, ExprKind};
use grundy_lang::{Formula, Interpreter, Kind, Rules, Type, Value};
use grundy_solve::{Cell, Domain, Range, Solver};
use grundy_verify::DefTable;
use grundy_verify::automata::{self, Machine, Numeration};
use grundy_verify::parts::{Topic, is_recursive};

use crate::learn::{Grid, learn};
use crate::prove::plan::Plan;
use crate::prove::samples::want;
use crate::prove::terms::Terms;
use crate::prove::{About, Prover};

/// How many cells the tables have that are tried in turn.
pub const SIZES: [usize; 5] = [1 << 8, 1 << 11, 1 << 14, 1 << 16, 1 << 18];

/// The work that a game's table may take, in about nanoseconds.
const WORK: u64 = 1_500_000_000;
/// The limit on states for the automaton of a def and its recurrence.
const MOST_STATES: usize = 50_000;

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
        within: Option<&Formula>,
    ) -> Result<Option<Grid>> {
        let fields = &self.rules.program().fields;
        if fields.iter().any(|field| field.kind != Kind::Natural) {
            return Ok(None);
        }
        let entry = |cell: Cell| match about {
            About::P => cell
                .outcome()
                .map(|outcome| u64::from(outcome == Outcome::P)),
            About::Sg => cell.value().map(u64::from),
        };
        let mut work = WORK;
        let slice = |rules: &Rules, side: usize| {
            let mut solver = Solver::new(rules, &self.budget);
            solver.limit_work(work);
            let cells = self.cells(rules, &mut solver, about, side, within)?;
            work = work.saturating_sub(solver.work());
            Ok(cells.into_iter().map(entry).collect())
        };
        self.grid(fields.len(), cells, slice).map(Some)
    }

    /// What is true of each state whose fields are below `side`, the first varying fastest.
    fn cells(
        &self,
        rules: &Rules,
        solver: &mut Solver,
        about: About,
        side: usize,
        within: Option<&Formula>,
    ) -> Result<Vec<Cell>> {
        let sides = vec![side; rules.program().fields.len()];
        if rules.program().start.is_none() {
            let domain = Domain(vec![Range::Numbers(0..=side as u64 - 1); sides.len()]);
            let table = solver.table(&domain, want(about))?;
            let place =
                |tuple: Vec<usize>| tuple.iter().fold(0, |place, number| place * side + number);
            return Ok(tuples(&sides)
                .map(|tuple| table.cell(place(tuple)))
                .collect());
        }
        // A table would be of the opening positions alone.
        let mut interpreter = Interpreter::new(rules, &self.budget);
        let cell = |tuple: Vec<usize>| {
            let Some(state) = interpreter.state(tuple.into_iter().map(Value::from).collect())?
            else {
                return Ok(Cell::Outside);
            };
            if let Some(within) = within
                && interpreter.formula(within, &state.0)? != Value::Bool(true)
            {
                return Ok(Cell::Outside);
            }
            solver.value(&state).map(Cell::Value)
        };
        tuples(&sides).map(cell).collect()
    }

    /// An automaton for the xor of the values below a number, in a game of one heap.
    pub(crate) fn running_xor(&self, numeration: Numeration) -> Result<Option<Machine>> {
        for &cells in &SIZES[..2] {
            let Some(mut grid) = unless_failed(self.game_grid(About::Sg, cells, None))?.flatten()
            else {
                break;
            };
            for row in grid.cells.chunks_mut(grid.side) {
                let mut below = 0;
                for cell in row {
                    let value = cell.unwrap_or(0);
                    *cell = Some(below);
                    below ^= value;
                }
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
        let call = calling(unit, index);
        for cells in SIZES {
            let grid = self.def_grid(&call, def.arity, cells)?;
            let Some(machine) = learn(&grid, numeration, &self.budget)? else {
                continue;
            };
            let mut plan = Plan::with_defs(numeration, known.to_vec());
            let solver = automata::Solver::new(plan.theory.clone(), &self.budget, MOST_STATES);
            if unless_failed(solver.graph(&machine, grid.arity as u32))?.is_none() {
                continue;
            }
            // A call lowers one of the arguments, or their sum.
            let mut choices: Vec<Vec<usize>> = (0..def.arity).map(|at| vec![at]).collect();
            if def.arity > 1 {
                choices.push((0..def.arity).collect());
            }
            for lowers in choices {
                plan.defs.push(DefTable {
                    name: def.name.clone(),
                    in_rules: def.in_rules,
                    arity: grid.arity as u32,
                    lowers,
                    machine: machine.clone(),
                });
                // An error means a call of a def that has no automaton yet. The whole proof will tell.
                let open = unless_failed(self.open_recurrence(&plan, unit, index))?.flatten();
                let table = plan.defs.pop();
                if open.is_none() {
                    return Ok(table);
                }
            }
        }
        Ok(None)
    }

    fn open_recurrence(&self, plan: &Plan, unit: &Formula, index: usize) -> Result<Option<Topic>> {
        let mut session = self.session(plan, MOST_STATES)?;
        session.game.demand_recurrence(unit, index);
        session.first_open(&[])
    }

    /// Automata for those recursive defs of the rules and of `formulas` that have one.
    pub(crate) fn def_tables(
        &self,
        formulas: &[&Formula],
        numeration: Numeration,
    ) -> Result<Vec<DefTable>> {
        let of_rules = Formula {
            defs: self.rules.program().defs.clone(),
            ..Terms::new(self.rules).formula(number(0))?
        };
        let mut tables: Vec<DefTable> = Vec::new();
        for unit in [&of_rules].into_iter().chain(formulas.iter().copied()) {
            for index in recursive_defs(unit) {
                let def = &unit.defs[index];
                let is_numeric = def.body.locals[..def.arity]
                    .iter()
                    .all(|local| local.ty == Type::Int)
                    && matches!(def.body.expr.ty, Type::Int | Type::Bool);
                let is_known = tables
                    .iter()
                    .any(|table| table.name == def.name && table.in_rules == def.in_rules);
                if is_numeric
                    && !is_known
                    && let Some(table) = self.def_table(unit, index, numeration, &tables)?
                {
                    tables.push(table);
                }
            }
        }
        Ok(tables)
    }
}

/// The places of a formula's recursive defs. Each comes after those that it calls, as its recurrence needs their automata.
fn recursive_defs(unit: &Formula) -> Vec<usize> {
    let defs = &unit.defs;
    let mut recursive: Vec<usize> = (0..defs.len())
        .rev()
        .filter(|&index| is_recursive(defs, index))
        .collect();
    // A def reaches all that its callees reach.
    recursive.sort_by_cached_key(|&index| defs[index].body.expr.callees(defs).len());
    recursive
}

/// A formula that passes its inputs to a def of `unit`.
fn calling(unit: &Formula, index: usize) -> Formula {
    let def = &unit.defs[index];
    let mut scope = Scope::default();
    let inputs = def.body.locals[..def.arity].iter();
    let arguments: Vec<Expr> = inputs
        .map(|input| scope.declare(&input.name, Type::Int))
        .collect();
    let body = Body {
        expr: node(ExprKind::Call(index, arguments), def.body.expr.ty.clone()),
        locals: scope.locals,
    };
    Formula {
        body,
        ..unit.clone()
    }
}
