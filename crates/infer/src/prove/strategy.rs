//! Finds a short way to win: expressions for the variables of the moves are fitted to small positions, and then proved.

use std::ops::ControlFlow;

use grundy_base::{Message, Result, Source, msg};
use grundy_lang::tree::{BinaryOp, Body, Clause, Expr, ExprKind, Field, MoveRule, Pattern};
use grundy_lang::{Builtin, Formula, Interpreter, Kind, Rules, State, Type, Value};
use grundy_solve::Solver;
use grundy_verify::automata::Numeration;
use grundy_verify::parts::{Obligation, Session, Symbol, Topic};
use grundy_verify::{Invariant, Proof};

use crate::prove::advice::{field_names, namesakes, one_of};
use crate::prove::expressions::{Candidate, enumerate};
use crate::prove::search::FEW_STATES;
use crate::prove::{About, Prover, Strategy, StrategyMove, syntax};

const MOST_MOVES: usize = 8;
/// How many winning positions the expressions are fitted to.
const POSITIONS: usize = 240;

/// A statement, with the one variable for which an expression is sought. The others run over short lists.
pub(crate) struct Shape<'a> {
    index: usize,
    pub rule: &'a MoveRule,
    /// The variable's slot and its list.
    pub sought: Option<(usize, &'a Expr)>,
    /// Whether that list is short too.
    optional: bool,
    /// The slots of the numbers that are bound before it.
    earlier: Vec<usize>,
}

/// One choice of the other variables at one position, with the values of the sought one that then win.
struct Row {
    position: usize,
    setting: usize,
    /// By how many places the ascending fields of a `symmetric` state are turned, for the statement to read them.
    turn: usize,
    inputs: Vec<Value>,
    winning: Vec<i64>,
}

/// A statement, an expression for its variable, and whether that wins at each position.
type Offer<S> = (S, Option<String>, Vec<bool>);

pub(crate) fn slots(pattern: &Pattern) -> Vec<usize> {
    match pattern {
        Pattern::Local(slot) => vec![*slot],
        Pattern::Tuple(members) => members.iter().flat_map(slots).collect(),
    }
}

/// Whether the length of a list does not grow with the numbers in the position.
fn is_short(list: &Expr, any: bool) -> bool {
    let grows = |expr: &Expr| {
        matches!(expr.kind, ExprKind::Local(_)) && expr.ty == Type::Int
            || any && matches!(expr.kind, ExprKind::Param(_))
    };
    match &list.kind {
        ExprKind::List(_)
        | ExprKind::Local(_)
        | ExprKind::Param(_)
        | ExprKind::Builtin(Builtin::Indices | Builtin::Picks, _) => true,
        _ => !list.any(&mut |expr| {
            grows(expr)
                || matches!(
                    expr.kind,
                    ExprKind::Index(..)
                        | ExprKind::Builtin(Builtin::Sum | Builtin::Product | Builtin::Subsets, _)
                )
        }),
    }
}

impl<'a> Shape<'a> {
    fn of(rules: &'a Rules, index: usize, any: bool) -> Option<Self> {
        let (program, rule) = (rules.program(), &rules.program().moves[index]);
        // Where a variable hides a field or a param, an expression would not mean in the statement what it says.
        let (fields, own) = rule.locals.split_at(program.fields.len());
        let mut outer = fields
            .iter()
            .map(|field| &field.name)
            .chain(program.params.iter().map(|param| &param.name));
        if outer.any(|name| own.iter().any(|local| local.name == *name)) {
            return None;
        }
        let loops: Vec<(&Pattern, &Expr)> = rule
            .clauses
            .iter()
            .filter_map(|clause| {
                if let Clause::For(pattern, list) = clause {
                    Some((pattern, list))
                } else {
                    None
                }
            })
            .collect();
        let long: Vec<usize> = (0..loops.len())
            .filter(|&at| !is_short(loops[at].1, any))
            .collect();
        let number = |at: usize| match loops[at] {
            (Pattern::Local(slot), list) if rule.locals[*slot].ty == Type::Int => {
                Some((*slot, list))
            }
            _ => None,
        };
        let (at, sought) = match long[..] {
            [] if loops.len() == 1 => (0, number(0)),
            [] => (0, None),
            [at] => (at, Some(number(at)?)),
            _ => return None,
        };
        let earlier = loops[..at]
            .iter()
            .flat_map(|(pattern, _)| slots(pattern))
            .filter(|&slot| rule.locals[slot].ty == Type::Int)
            .collect();
        Some(Self {
            index,
            rule,
            sought,
            optional: long.is_empty(),
            earlier,
        })
    }

    /// Lists each choice of the variables: the earlier numbers, the sought one, and the target.
    fn choices(&self) -> Body {
        let with = |kind| Expr {
            kind,
            ty: Type::Int,
            span: self.rule.span,
        };
        let sought = self
            .sought
            .map_or(ExprKind::Literal(0.into()), |(slot, _)| {
                ExprKind::Local(slot)
            });
        let earlier = with(ExprKind::List(
            self.earlier
                .iter()
                .map(|&slot| with(ExprKind::Local(slot)))
                .collect(),
        ));
        let item = with(ExprKind::Tuple(vec![
            earlier,
            with(sought),
            self.rule.target.clone(),
        ]));
        Body {
            expr: with(ExprKind::Comprehension(
                item.into(),
                self.rule.clauses.clone(),
            )),
            locals: self.rule.locals.clone(),
        }
    }

    /// What an expression for the sought variable may read, beside the params.
    pub fn inputs(&self, rules: &Rules) -> Vec<Field> {
        let earlier = |&slot: &usize| Field {
            name: self.rule.locals[slot].name.clone(),
            kind: Kind::Natural,
        };
        rules
            .program()
            .fields
            .iter()
            .cloned()
            .chain(self.earlier.iter().map(earlier))
            .collect()
    }

    /// The statement with one value for the sought variable, and only for `ascending` fields if those are given.
    fn narrowed(&self, source: &Source, value: Option<&str>, ascending: &[String]) -> String {
        let mut text = source.slice(self.rule.span).to_string();
        if let Some(((slot, list), value)) = self.sought.zip(value) {
            let place = (list.span.start - self.rule.span.start) as usize
                ..(list.span.end - self.rule.span.start) as usize;
            text.replace_range(
                place,
                &format!(
                    "[{value}] if {}",
                    membership(source, &self.rule.locals[slot].name, list)
                ),
            );
        }
        if !ascending.is_empty() {
            let after_target = (self.rule.target.span.end - self.rule.span.start) as usize;
            text.insert_str(after_target, &format!(" if {} ", ascending.join(" <= ")));
        }
        text
    }
}

/// Says that `x` is in a list, without building the list.
fn membership(source: &Source, x: &str, list: &Expr) -> String {
    let text = |expr: &Expr| syntax::bracketed(source.slice(expr.span));
    let passing = |test: String, top: &Expr| format!("1 <= {x} <= {} and {test}", text(top));
    match &list.kind {
        ExprKind::Binary(BinaryOp::Concat, a, b) => {
            format!(
                "({} or {})",
                membership(source, x, a),
                membership(source, x, b)
            )
        }
        ExprKind::Builtin(builtin, arguments) => match (builtin, &arguments[..]) {
            (Builtin::Primes, [top]) => passing(format!("is_prime({x})"), top),
            (Builtin::PrimePowers, [top]) => passing(format!("is_prime_power({x})"), top),
            (Builtin::Squares, [top]) => passing(format!("is_square({x})"), top),
            (Builtin::Divisors, [top]) => passing(format!("{} % {x} == 0", text(top)), top),
            _ => format!("{x} in {}", text(list)),
        },
        _ => format!("{x} in {}", source.slice(list.span)),
    }
}

/// Whether a sum is lost, by the proved formula if there is one.
fn is_lost(
    sum: &[State],
    judge: Option<&Formula>,
    interpreter: &mut Interpreter,
    solver: &mut Solver,
) -> Result<bool> {
    let Some(formula) = judge else {
        return Ok(solver.sum_value(sum)? == 0);
    };
    let value = |part: &State| {
        interpreter.formula(formula, &part.0).map(|value| {
            value
                .as_i64()
                .unwrap_or((value == Value::Bool(false)).into())
        })
    };
    Ok(sum
        .iter()
        .map(value)
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .fold(0, |a, b| a ^ b)
        == 0)
}

fn random_value(kind: Kind, random: &mut fastrand::Rng) -> Value {
    let top = [2, 4, 16, 64][random.usize(..4)];
    match kind {
        Kind::Natural => random.u32(..top.max(16)).into(),
        Kind::String => Value::string([]),
        _ => Value::list(
            (0..random.usize(..7))
                .map(|_| random.u32(..top.min(32)))
                .collect::<Vec<_>>(),
        ),
    }
}

impl Prover<'_> {
    /// The winning choices of a statement at each position.
    fn rows(
        &self,
        shape: &Shape,
        settings: &[Rules],
        judge: Option<&Formula>,
        positions: &[(usize, State)],
    ) -> Result<Vec<Row>> {
        let (body, mut rows) = (shape.choices(), Vec::<Row>::new());
        for (setting, rules) in settings.iter().enumerate() {
            let (mut interpreter, mut solver) = (
                Interpreter::new(rules, &self.budget),
                Solver::new(rules, &self.budget),
            );
            for (position, (_, state)) in positions
                .iter()
                .enumerate()
                .filter(|(_, (own, _))| *own == setting)
            {
                let turns = if rules.program().symmetric {
                    state.0.len()
                } else {
                    1
                };
                for turn in 0..turns {
                    let fields = [&state.0[turn..], &state.0[..turn]].concat();
                    for choice in interpreter.body(&body, &fields)?.items() {
                        let [earlier, sought, target] = choice.items() else {
                            continue;
                        };
                        let targets = if shape.rule.split {
                            target.items()
                        } else {
                            std::slice::from_ref(target)
                        };
                        let legal = |part: &Value| {
                            interpreter.state(if let Value::Tuple(fields) = part {
                                fields.to_vec()
                            } else {
                                vec![part.clone()]
                            })
                        };
                        let Some(parts) = targets
                            .iter()
                            .map(legal)
                            .collect::<Result<Option<Vec<_>>>>()?
                        else {
                            continue;
                        };
                        if is_lost(&parts, judge, &mut interpreter, &mut solver)? {
                            let inputs = [&fields[..], earlier.items()].concat();
                            match rows
                                .last_mut()
                                .filter(|row| row.position == position && row.inputs == inputs)
                            {
                                Some(row) => row.winning.extend(sought.as_i64()),
                                None => rows.push(Row {
                                    position,
                                    setting,
                                    turn,
                                    inputs,
                                    winning: sought.as_i64().into_iter().collect(),
                                }),
                            }
                        }
                    }
                }
            }
        }
        Ok(rows)
    }

    /// The quantities from which expressions are built, with their values in each row.
    fn quantities(
        &self,
        shape: &Shape,
        proof: &Proof,
        settings: &[Rules],
        rows: &[Row],
    ) -> Vec<Candidate> {
        let (program, source) = (self.rules.program(), self.rules.source());
        let inputs = shape.inputs(self.rules);
        let numbers: Vec<&str> = inputs
            .iter()
            .filter(|input| input.kind == Kind::Natural)
            .map(|input| input.name.as_str())
            .collect();
        let mut texts: Vec<String> = ["1", "0", "2"]
            .into_iter()
            .chain(numbers.iter().copied())
            .map(String::from)
            .collect();
        texts.extend(program.params.iter().map(|param| param.name.clone()));
        for known in self.proved.iter().rev() {
            if let Some(Invariant::Formula { text, .. }) = &known.invariant
                && let Ok(formula) = Formula::over(
                    self.rules,
                    &program.fields,
                    Source::new("formula", text),
                    None,
                )
            {
                texts.extend(
                    syntax::pieces(&formula, program.fields.len(), &Type::Int)
                        .into_iter()
                        .take(12),
                );
                texts.extend(syntax::moduli(&formula).into_iter().take(2));
            }
        }
        syntax::walk(shape.sought.map(|(_, list)| list), |expr| {
            texts.push(source.slice(expr.span).into())
        });
        for name in numbers.iter().take(2) {
            match proof.theory.numeration {
                Numeration::Ostrowski(a) => texts.push(format!(
                    "({} + isqrt({} * {name} * {name})) / 2",
                    if a == 1 {
                        name.to_string()
                    } else {
                        format!("{a} * {name}")
                    },
                    a * a + 4
                )),
                _ => texts.extend([format!("{name} / 2"), format!("lowbit({name})")]),
            }
        }
        let quantity = |text: String| {
            let formula = Formula::over(
                self.rules,
                &inputs,
                Source::new("formula", &text),
                Some(Type::Int),
            )
            .ok()?;
            let value = |row: &Row| {
                Interpreter::new(&settings[row.setting], &self.budget)
                    .formula(&formula, &row.inputs)
                    .ok()?
                    .as_i64()
            };
            Some(Candidate::quantity(
                text,
                rows.iter().map(value).collect::<Option<_>>()?,
            ))
        };
        texts.into_iter().filter_map(quantity).collect()
    }

    /// Small winning positions, with the index of the setting that each is for.
    fn winning_positions(
        &self,
        settings: &[Rules],
        judge: Option<&Formula>,
    ) -> Result<Vec<(usize, State)>> {
        let (mut positions, mut random, fields) = (
            Vec::new(),
            fastrand::Rng::with_seed(1),
            &self.rules.program().fields,
        );
        for (setting, rules) in settings.iter().enumerate() {
            let (mut solver, mut interpreter) = (
                Solver::new(rules, &self.budget),
                Interpreter::new(rules, &self.budget),
            );
            let mut states: Vec<State> = self
                .neighbourhood(rules, 64)?
                .into_iter()
                .map(|(state, _)| state)
                .collect();
            for _ in (0..POSITIONS / settings.len())
                .filter(|_| judge.is_some() && rules.program().start.is_none())
            {
                states.extend(
                    interpreter.state(
                        fields
                            .iter()
                            .map(|field| random_value(field.kind, &mut random))
                            .collect(),
                    )?,
                );
            }
            for state in states {
                let mut moves = false;
                interpreter.each_option(&state, false, &mut |option| {
                    moves = option.rule.is_some();
                    Ok(ControlFlow::Break(()))
                })?;
                if moves
                    && !is_lost(
                        std::slice::from_ref(&state),
                        judge,
                        &mut interpreter,
                        &mut solver,
                    )?
                {
                    positions.push((setting, state));
                }
            }
        }
        random.shuffle(&mut positions);
        positions.truncate(POSITIONS);
        Ok(positions)
    }

    /// A few moves of which one wins, wherever the proved invariant says that one can win.
    pub(crate) fn strategy(&self, proof: &Proof) -> Result<Option<Strategy>> {
        let statements = 0..self.rules.program().moves.len();
        let shapes: Vec<Shape> = statements
            .filter_map(|index| Shape::of(self.rules, index, !self.any.is_empty()))
            .collect();
        let settings = self.settings(6);
        let judge = match &proof.invariant {
            Some(Invariant::Formula { about, text })
                if *about == About::Sg || !self.rules.program().splits() =>
            {
                Some(Formula::over(
                    self.rules,
                    &self.rules.program().fields,
                    Source::new("formula", text),
                    None,
                )?)
            }
            _ => None,
        };
        let positions = self.winning_positions(&settings, judge.as_ref())?;
        let rows = shapes
            .iter()
            .map(|shape| self.rows(shape, &settings, judge.as_ref(), &positions))
            .collect::<Result<Vec<_>>>()?;
        let mut found = None;
        for operations in 0..=2 {
            let chosen = match self.offers(
                &shapes,
                &rows,
                proof,
                &settings,
                positions.len(),
                operations,
            ) {
                Err(_) if found.is_some() => break,
                offers => cover(offers?, positions.len()),
            };
            let Some(chosen) = chosen else { continue };
            // To say that some value of its one variable wins says nothing, so an expression is sought further.
            let is_vague = matches!(chosen[..], [(shape, None)] if shape.sought.is_some());
            let strategy = self.written(&chosen);
            if (is_vague && found.is_some()) || self.wins(&strategy, proof).ok() != Some(true) {
                continue;
            }
            found = Some((strategy, chosen));
            if !is_vague {
                break;
            }
        }
        let Some((mut strategy, chosen)) = found else {
            return Ok(None);
        };
        let names = field_names(self.rules, 0);
        if self.rules.program().symmetric && names.len() > 1 {
            let mut offers = Vec::new();
            for (shape, rows) in shapes.iter().zip(&rows) {
                for (_, value) in chosen.iter().filter(|(own, _)| own.index == shape.index) {
                    offers.extend(
                        self.turned_offers(shape, value, rows, &settings, positions.len())
                            .unwrap_or_default(),
                    );
                }
            }
            match cover(offers, positions.len())
                .and_then(|turned| self.on_ascending_fields(&turned, proof))
            {
                // The statements for every ordering give the same moves and more, and are the shorter.
                Some(sorted) => {
                    strategy = Strategy {
                        rules: strategy.rules,
                        ..sorted
                    }
                }
                None => {
                    let (words, names) = (strategy.advice, names.join(", "));
                    strategy.advice = msg!(
                        "{words}, with {names} in some order, which need not be ascending",
                        words,
                        names
                    );
                }
            }
        }
        let namesakes = namesakes(self.rules).join(", ");
        if !namesakes.is_empty() {
            let (words, names) = (strategy.advice, namesakes);
            strategy.advice = msg!(
                "{words}, with {names} of the present state, and not of `start`",
                words,
                names
            );
        }
        Ok(Some(strategy))
    }

    /// A move on `symmetric` fields as one offer for each turn of the ascending fields.
    fn turned_offers<'s>(
        &self,
        shape: &'s Shape<'s>,
        value: &Option<String>,
        rows: &[Row],
        settings: &[Rules],
        positions: usize,
    ) -> Result<Vec<Offer<(&'s Shape<'s>, usize)>>> {
        let inputs = shape.inputs(self.rules);
        let read = |text: &String| {
            Formula::over(
                self.rules,
                &inputs,
                Source::new("formula", text),
                Some(Type::Int),
            )
        };
        let formula = value.as_ref().map(read).transpose()?;
        let mut covered = vec![vec![false; positions]; self.rules.program().fields.len()];
        for row in rows {
            covered[row.turn][row.position] |= match &formula {
                Some(formula) => {
                    let number = Interpreter::new(&settings[row.setting], &self.budget)
                        .formula(formula, &row.inputs)?;
                    number
                        .as_i64()
                        .is_some_and(|number| row.winning.contains(&number))
                }
                None => true,
            };
        }
        Ok(covered
            .into_iter()
            .enumerate()
            .map(|(turn, covered)| ((shape, turn), value.clone(), covered))
            .collect())
    }

    /// The strategy that makes each move on one turn of the ascending fields, if it can be said and is proved.
    fn on_ascending_fields(
        &self,
        turned: &[((&Shape, usize), Option<String>)],
        proof: &Proof,
    ) -> Option<Strategy> {
        let (names, mut moves, mut steps) = (field_names(self.rules, 0), Vec::new(), Vec::new());
        for ((shape, turn), value) in turned {
            steps.push(shape.describe_turned(self.rules, value.as_deref(), *turn)?);
            moves.push((
                *shape,
                value.as_deref(),
                field_names(self.rules, (names.len() - turn) % names.len()),
            ));
        }
        let advice = msg!(
            "{words}, where {condition}",
            words = one_of(steps),
            condition = names.join(" <= ")
        );
        let strategy = self.with_moves(&moves, advice);
        self.wins(&strategy, proof).ok()?.then_some(strategy)
    }

    /// The moves that expressions with so many operators give, each with the positions that it wins.
    fn offers<'s>(
        &self,
        shapes: &'s [Shape<'s>],
        rows: &[Vec<Row>],
        proof: &Proof,
        settings: &[Rules],
        positions: usize,
        operations: usize,
    ) -> Result<Vec<Offer<&'s Shape<'s>>>> {
        let mut offers = Vec::new();
        for (shape, rows) in shapes.iter().zip(rows) {
            let covered = |wins: &dyn Fn(usize, &Row) -> bool| {
                let mut covered = vec![false; positions];
                let won = rows.iter().enumerate().filter(|(at, row)| wins(*at, row));
                won.for_each(|(_, row)| covered[row.position] = true);
                covered
            };
            if shape.sought.is_some() && !rows.is_empty() {
                for candidate in enumerate(
                    self.quantities(shape, proof, settings, rows),
                    operations,
                    &self.budget,
                )? {
                    let covered = covered(&|at, row| row.winning.contains(&candidate.values[at]));
                    offers.extend(covered.contains(&true).then_some((
                        shape,
                        Some(candidate.text),
                        covered,
                    )));
                }
            }
            offers.extend(shape.optional.then(|| (shape, None, covered(&|_, _| true))));
        }
        Ok(offers)
    }

    fn written(&self, chosen: &[(&Shape, Option<String>)]) -> Strategy {
        let moves: Vec<_> = chosen
            .iter()
            .map(|(shape, value)| (*shape, value.as_deref(), Vec::new()))
            .collect();
        self.with_moves(
            &moves,
            one_of(
                moves
                    .iter()
                    .map(|(shape, value, _)| shape.describe(self.rules, *value)),
            ),
        )
    }

    /// Each move is a statement, the value of its sought variable, and the fields that must ascend for it.
    fn with_moves(
        &self,
        moves: &[(&Shape, Option<&str>, Vec<String>)],
        advice: Message,
    ) -> Strategy {
        let (source, mut rules) = (self.rules.source(), self.rules.source().text.clone());
        for (index, rule) in self.rules.program().moves.iter().enumerate().rev() {
            let own = moves.iter().filter(|(shape, ..)| shape.index == index);
            let statements: Vec<String> = own
                .map(|(shape, value, ascending)| shape.narrowed(source, *value, ascending))
                .collect();
            rules.replace_range(
                rule.span.start as usize..rule.span.end as usize,
                &statements.join("\n"),
            );
        }
        let one = |(shape, value, ascending): &(&Shape, Option<&str>, Vec<String>)| {
            let name = shape
                .sought
                .map(|(slot, _)| shape.rule.locals[slot].name.clone());
            let values = name.zip(value.map(String::from)).into_iter().collect();
            StrategyMove {
                rule: shape.index,
                values,
                ascending: ascending.clone(),
            }
        };
        Strategy {
            advice,
            moves: moves.iter().map(one).collect(),
            rules,
        }
    }

    /// Whether the narrowed rules have a winning move wherever the game's have.
    fn wins(&self, strategy: &Strategy, proof: &Proof) -> Result<bool> {
        let narrowed = strategy.narrowed(self.rules, &self.budget)?;
        let mut session =
            Session::new(&narrowed, &self.any, proof, false, &self.budget, FEW_STATES)?;
        let Some(property) = proof
            .invariant
            .as_ref()
            .map(|invariant| session.invariant(invariant, &self.budget))
            .transpose()?
            .flatten()
        else {
            return Ok(false);
        };
        let game = &mut session.game;
        game.position = &game.position.clone()
            & match game.ask(&property, &game.position.clone(), &game.fields.clone())? {
                Symbol::Bool(loses) => !loses,
                value => value.int()?.above(0),
            };
        game.read_moves()?;
        let mut formula = game.playing() & !game.reaches(&property, &0.into())?;
        if self.rules.is_misere() {
            // The two games number their fields alike, but not the variables of their moves, which are bound.
            let mut whole =
                Session::new(self.rules, &self.any, proof, false, &self.budget, 1)?.game;
            whole.read_moves()?;
            formula = formula & whole.has_move();
        }
        // A def of the user's with the name of a built-in test would change what the narrowed lists mean.
        let same_defs = narrowed.program().defs.iter().all(|def| {
            self.rules
                .program()
                .defs
                .iter()
                .any(|own| own.name == def.name)
        });
        Ok(same_defs
            && session
                .first_open(&[Obligation {
                    topic: Topic::ReachesLoss,
                    formula,
                }])?
                .is_none())
    }
}

/// A few of the offers that together cover every position, chosen greedily. Among equals the first wins.
fn cover<S: Copy>(offers: Vec<Offer<S>>, positions: usize) -> Option<Vec<(S, Option<String>)>> {
    let (mut open, mut chosen) = (vec![true; positions], Vec::new());
    while open.contains(&true) {
        let gain = |covered: &[bool]| {
            covered
                .iter()
                .zip(&open)
                .filter(|(covered, open)| **covered && **open)
                .count()
        };
        let best = offers
            .iter()
            .min_by_key(|offer| std::cmp::Reverse(gain(&offer.2)))
            .filter(|best| gain(&best.2) > 0 && chosen.len() < MOST_MOVES)?;
        open.iter_mut()
            .zip(&best.2)
            .for_each(|(open, covered)| *open &= !covered);
        chosen.push((best.0, best.1.clone()));
    }
    Some(chosen).filter(|chosen| !chosen.is_empty())
}
