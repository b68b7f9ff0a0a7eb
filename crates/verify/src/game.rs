//! The rules as formulas: one general position, and the moves from it.

#![allow(missing_docs, reason = "only the prover sees these")]

use std::collections::BTreeMap;
use std::rc::Rc;

use grundy_base::{Budget, Error, Outcome, Result, Source, msg};
use grundy_lang::tree::{Body, Field};
use grundy_lang::{Kind, Rules, Type};

use crate::About;
use crate::automata::{Formula, Graph, List, Solver, Term, Theory, Variable};
use crate::symbolic::{
    Chooser, Evaluator, Family, Frame, Offer, Sequence, Stored, Symbol, Unit, ascending, beyond,
    sorted,
};

const MOST_SYMMETRIC: usize = 4;

/// One of the positions that a move leaves.
#[derive(Clone)]
pub struct Part {
    /// Its fields, in terms of the position before.
    pub fields: Vec<Symbol>,
    /// How many copies of it there are.
    pub count: Term,
    /// The least and the greatest value of its one field, if it stands for one position for each number between.
    pub run: Option<(Term, Term)>,
}

/// The moves that one case of one statement gives: one for all values of `variables` that satisfy `guard`.
#[derive(Clone)]
pub struct Branch {
    /// The statement.
    pub rule: usize,
    pub variables: Vec<Variable>,
    pub guard: Formula,
    pub parts: Vec<Part>,
    /// The values of the statement's variables, the fields first.
    pub locals: Vec<Symbol>,
}

/// Something that can be asked of a position.
#[derive(Clone)]
pub enum Property {
    Formula(Unit, Rc<Body>),
    Automaton(About, Graph),
    /// The first values of a heap game, which go on with this period and saltus.
    Periodic {
        values: Rc<[u64]>,
        period: usize,
        saltus: u64,
    },
}

/// A game. Its formulas are about any values of the params that satisfy `allowed`.
pub struct Game {
    pub evaluator: Evaluator,
    unit: Unit,
    pub allowed: Formula,
    /// The general position.
    pub fields: Vec<Symbol>,
    /// The params are allowed, and the position is legal and within the proof's scope.
    pub position: Formula,
    pub lost: Formula,
    pub won: Formula,
    /// The moves, where the position is neither lost nor won.
    pub branches: Vec<Branch>,
    pub within: Option<Property>,
    /// Offered as the xor of the values of all positions below a number.
    pub running: Option<Property>,
    /// Some of the moves, for which a chooser makes the choices at all indices of a list.
    pub chosen: Option<Vec<Branch>>,
    pub choosers: Vec<Chooser>,
    /// Whether a value that is an xor over a list is to be proved one item at a time.
    pub by_item: bool,
    /// One variable for each field of each part, so that a claim has the same automaton after every move.
    names: BTreeMap<(usize, usize), Variable>,
}

/// Every ordering of some items.
pub fn orderings<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    items.iter().fold(vec![Vec::new()], |shorter, item| {
        let inserted =
            |order: &Vec<T>, at| [&order[..at], std::slice::from_ref(item), &order[at..]].concat();
        shorter
            .iter()
            .flat_map(|order| (0..=order.len()).rev().map(move |at| inserted(order, at)))
            .collect()
    })
}

fn numbers(fields: &[Symbol]) -> Result<Vec<Term>> {
    fields.iter().map(Symbol::int).collect()
}

impl Game {
    /// Translates the rules. If `lenient`, what has no translation is given an unknown value, and errors are ignored.
    pub fn new(
        rules: &Rules,
        any: &[String],
        within: Option<&str>,
        offers: Vec<Offer>,
        lenient: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let mut evaluator = Evaluator::new(rules, budget);
        evaluator.lenient = lenient;
        let (program, truth) = (rules.program(), Formula::from(true));
        if program.symmetric && program.fields.len() > MOST_SYMMETRIC {
            return Err(Error::unreached(msg!(
                "the prover takes at most {limit} symmetric fields",
                limit = MOST_SYMMETRIC
            )));
        }
        let mut game = Self {
            evaluator,
            unit: Unit {
                defs: program.defs.as_slice().into(),
                source: rules.source().clone(),
            },
            allowed: truth.clone(),
            fields: Vec::new(),
            position: truth,
            lost: false.into(),
            won: false.into(),
            branches: Vec::new(),
            within: None,
            running: None,
            chosen: None,
            by_item: false,
            choosers: Vec::new(),
            names: BTreeMap::new(),
        };
        game.read_params(any, budget)?;
        game.evaluator.recursion.offers = offers;
        game.fields = game.general(&program.fields);
        let (fields, allowed) = (game.fields.clone(), game.allowed.clone());
        let ascends = if program.symmetric {
            ascending(&numbers(&fields)?, 0)
        } else {
            true.into()
        };
        game.position =
            &allowed & ascends & game.assumption(&allowed, program.condition.as_ref(), &fields)?;
        if let Some(text) = within {
            let property = game.property(text, &program.fields, Type::Bool)?;
            game.position = game.position.clone()
                & game
                    .ask(&property, &game.position.clone(), &fields)?
                    .truth()?;
            game.within = Some(property);
        }
        Ok(game)
    }

    /// A condition that is assumed. Where it is an error there is nothing to be proved.
    fn assumption(
        &mut self,
        path: &Formula,
        condition: Option<&Body>,
        inputs: &[Symbol],
    ) -> Result<Formula> {
        condition.map_or(Ok(true.into()), |condition| {
            self.if_defined(path, condition, inputs)?.truth()
        })
    }

    fn if_defined(&mut self, path: &Formula, body: &Body, inputs: &[Symbol]) -> Result<Symbol> {
        let before = self.evaluator.faults.len();
        let value = self.evaluator.within(&[], path, |evaluator| {
            evaluator.body(&self.unit, body, inputs)
        });
        let new = self.evaluator.faults.split_off(before);
        self.evaluator
            .faults
            .extend(new.into_iter().filter(|fault| !fault.real));
        value
    }

    /// A param that may have any value is the difference of two naturals, or one natural if its `where` sees to that.
    fn read_params(&mut self, any: &[String], budget: &Budget) -> Result<()> {
        let rules = self.evaluator.rules.clone();
        let mut open = Vec::new();
        for name in any {
            let index = rules.param_named(name)?;
            if rules.program().params[index].default.expr.ty != Type::Int {
                return Err(Error::input(msg!(
                    "`--any` needs a param that is a number, and `{name}` is not",
                    name
                )));
            }
            open.push(index);
        }
        let [positive, negative] = [(); 2].map(|()| {
            open.iter()
                .map(|_| self.evaluator.fresh())
                .collect::<Vec<_>>()
        });
        let mut solver = Solver::new(Theory::default(), budget, 1 << 14);
        let mut signed = vec![true; open.len()];
        for round in 0..2 {
            let value = |at: usize| {
                Term::variable(positive[at]) - Term::variable(negative[at]) * i32::from(signed[at])
            };
            let mut allowed = Formula::all((0..open.len()).filter(|&at| signed[at]).map(|at| {
                Term::variable(positive[at]).equals(0) | Term::variable(negative[at]).equals(0)
            }));
            self.evaluator.params.clear();
            for (index, param) in rules.program().params.iter().enumerate() {
                let follows =
                    !open.is_empty() && rules.settings().all(|(name, _)| name != param.name);
                let symbol = match open.iter().position(|&own| own == index) {
                    Some(at) => value(at).into(),
                    None if follows && open.iter().any(|&own| own < index) => {
                        self.if_defined(&allowed, &param.default, &[])?
                    }
                    None => (&rules.param_values()[index]).into(),
                };
                self.evaluator.params.push(symbol);
            }
            for param in rules.program().params.iter().filter(|_| !open.is_empty()) {
                allowed = &allowed & self.assumption(&allowed, param.condition.as_ref(), &[])?;
            }
            if round == 0 && self.evaluator.faults.drain(..).count() == 0 {
                let mut never = |at: usize| {
                    solver
                        .is_impossible(&(&allowed & Term::variable(negative[at]).above(0)))
                        .unwrap_or(false)
                };
                signed = (0..open.len()).map(|at| !never(at)).collect();
            }
            self.allowed = allowed;
        }
        let variables = |at: usize| [Some(positive[at]), signed[at].then_some(negative[at])];
        self.evaluator.open_params = (0..open.len()).flat_map(variables).flatten().collect();
        Ok(())
    }

    /// Any values of these kinds. A list that must ascend is taken to be any list, which loses nothing true.
    fn general(&mut self, fields: &[Field]) -> Vec<Symbol> {
        let field = |field: &Field| {
            let name = self.evaluator.fresh();
            if field.kind == Kind::Natural {
                return Term::variable(name).into();
            }
            let list = List {
                name,
                positive: field.kind == Kind::Heaps,
            };
            self.evaluator.lists.push(list);
            let ascends = !matches!(field.kind, Kind::List | Kind::String);
            let stored = Rc::new(Sequence::Stored(Stored {
                list,
                edits: Vec::new(),
                removed: Vec::new(),
                ascends,
            }));
            if field.kind == Kind::String {
                Symbol::Text(stored)
            } else {
                Symbol::List(stored)
            }
        };
        fields.iter().map(field).collect()
    }

    /// Reads a formula over some fields.
    pub fn property(&self, text: &str, inputs: &[Field], ty: Type) -> Result<Property> {
        let formula = grundy_lang::Formula::over(
            &self.evaluator.rules,
            inputs,
            Source::new("formula", text),
            Some(ty),
        )?;
        Ok(Property::Formula(
            Unit {
                defs: formula.defs.into(),
                source: formula.source,
            },
            formula.body.into(),
        ))
    }

    /// The property of a position, which matters only where `path` holds.
    pub fn ask(
        &mut self,
        property: &Property,
        path: &Formula,
        fields: &[Symbol],
    ) -> Result<Symbol> {
        let lenient = std::mem::replace(&mut self.evaluator.lenient, false);
        let answer = self
            .evaluator
            .within(&[], path, |evaluator| match property {
                Property::Formula(unit, body) => evaluator.body(unit, body, fields),
                Property::Automaton(about, graph) => {
                    let params = evaluator
                        .open_params
                        .iter()
                        .map(|&variable| Term::variable(variable));
                    let value = graph.value(
                        &numbers(fields)?
                            .into_iter()
                            .chain(params)
                            .collect::<Vec<_>>(),
                    );
                    Ok(if *about == About::P {
                        value.at_least(1).into()
                    } else {
                        value.into()
                    })
                }
                Property::Periodic {
                    values,
                    period,
                    saltus,
                } => Ok(crate::period::term(values, *period, *saltus, &fields[0].int()?).into()),
            });
        self.evaluator.lenient = lenient;
        answer
    }

    fn each_ordering(&self) -> Vec<Vec<Symbol>> {
        if self.evaluator.rules.program().symmetric {
            orderings(&self.fields)
        } else {
            vec![self.fields.clone()]
        }
    }

    /// The position is neither lost nor won outright.
    pub fn playing(&self) -> Formula {
        &self.position & !&self.lost & !&self.won
    }

    /// Translates `win if`, `lose if`, `move` and `split`.
    pub fn read_moves(&mut self) -> Result<()> {
        let rules = self.evaluator.rules.clone();
        for ending in &rules.program().endings {
            let (open, mut cases) = (!&self.lost & !&self.won, Vec::new());
            for fields in self.each_ordering() {
                let holds = |evaluator: &mut Evaluator| {
                    evaluator
                        .body(&self.unit, &ending.condition, &fields)?
                        .truth()
                };
                cases.push(
                    self.evaluator
                        .within(&[], &(&self.position & &open), holds)?,
                );
            }
            let verdict = if ending.outcome == Outcome::P {
                &mut self.lost
            } else {
                &mut self.won
            };
            *verdict = &*verdict | (open & Formula::any(cases));
        }
        self.branches = self.moves()?;
        for chooser in self.choosers.clone() {
            self.evaluator.chooser = Some(chooser);
            let moves = self.moves();
            self.evaluator.chooser = None;
            self.chosen.get_or_insert_default().extend(moves?);
        }
        Ok(())
    }

    /// Reads a formula over the fields, `index` and `item` as a way to choose at each index of a list.
    pub fn chooser(&self, text: &str) -> Result<Chooser> {
        let fields = &self.evaluator.rules.program().fields;
        let own = ["index", "item"].map(|name| Field {
            name: name.into(),
            kind: Kind::Natural,
        });
        let Property::Formula(unit, body) =
            self.property(text, &[&fields[..], &own[..]].concat(), Type::Int)?
        else {
            return Err(beyond());
        };
        Ok(Chooser {
            unit,
            body,
            fields: fields.len(),
        })
    }

    fn moves(&mut self) -> Result<Vec<Branch>> {
        let (rules, playing, mut branches) =
            (self.evaluator.rules.clone(), self.playing(), Vec::new());
        for (index, rule) in rules.program().moves.iter().enumerate() {
            for fields in self.each_ordering() {
                let (unit, mut left) = (&self.unit, Vec::new());
                let mut visit = |evaluator: &mut Evaluator, frame: &mut Frame| {
                    let target = evaluator.eval(&rule.target, frame)?;
                    let (legal, parts) = parts(evaluator, unit, target, rule.split)?;
                    left.push((parts, frame.locals.clone()));
                    Ok(Family::new(Vec::new(), legal, Symbol::Tuple(Vec::new())))
                };
                let mut frame = Frame::new(unit, &rule.locals, &fields);
                let families = self.evaluator.within(&[], &playing, |evaluator| {
                    evaluator.choices(rule, &mut frame, &mut visit)
                });
                for (family, (parts, locals)) in families
                    .map_err(|error| error.at(rules.source(), rule.span))?
                    .into_iter()
                    .zip(left)
                {
                    branches.push(Branch {
                        rule: index,
                        guard: family.condition(),
                        variables: family.variables,
                        parts,
                        locals,
                    });
                }
            }
        }
        branches.retain(|branch| branch.guard.as_constant() != Some(false));
        Ok(branches)
    }

    /// The same moves, with a variable for each number in their parts.
    pub fn named(&mut self, branch: &Branch) -> Branch {
        let mut named = branch.clone();
        for (at, part) in named.parts.iter_mut().enumerate() {
            for (slot, field) in part.fields.iter_mut().enumerate() {
                let Symbol::Int(term) = field else { continue };
                if term.as_variable().is_none() && term.as_constant().is_none() {
                    let name = *self
                        .names
                        .entry((at, slot))
                        .or_insert_with(|| self.evaluator.fresh());
                    let value = std::mem::replace(term, Term::variable(name));
                    named.guard = named.guard
                        & term.equals(if part.count == 1.into() {
                            value
                        } else {
                            value.clip()
                        });
                    named.variables.push(name);
                }
            }
        }
        named
    }

    /// Any opening position: its axes, the condition that they are in the game, and its fields.
    pub fn opening(&mut self) -> Result<(Vec<Symbol>, Formula, Vec<Symbol>)> {
        let rules = self.evaluator.rules.clone();
        let Some(start) = &rules.program().start else {
            return Ok((
                self.fields.clone(),
                self.position.clone(),
                self.fields.clone(),
            ));
        };
        let (axes, allowed) = (self.general(&start.arguments), self.allowed.clone());
        let path = &allowed & self.assumption(&allowed, start.condition.as_ref(), &axes)?;
        let (legal, fields) = self.evaluator.within(&[], &path, |evaluator| {
            let state = evaluator.body(&self.unit, &start.state, &axes)?;
            position(evaluator, &self.unit, state)
        })?;
        Ok((axes, path & legal, fields))
    }
}

/// Whether a state is legal, and its fields once they are sorted and dropped.
fn position(
    evaluator: &mut Evaluator,
    unit: &Unit,
    state: Symbol,
) -> Result<(Formula, Vec<Symbol>)> {
    let rules = evaluator.rules.clone();
    let program = rules.program();
    let (mut fields, mut natural) = (
        if let Symbol::Tuple(fields) = state {
            fields
        } else {
            vec![state]
        },
        Vec::new(),
    );
    for (value, field) in fields.iter_mut().zip(&program.fields) {
        natural.push(match field.kind {
            Kind::Natural => value.int()?.at_least(0),
            kind => {
                let (normalised, natural) = evaluator.normalised(kind, value)?;
                *value = normalised;
                natural
            }
        });
    }
    if program.symmetric {
        fields = sorted(numbers(&fields)?)
            .into_iter()
            .map(Symbol::Int)
            .collect();
    }
    let natural = Formula::all(natural);
    let Some(condition) = &program.condition else {
        return Ok((natural, fields));
    };
    let holds = evaluator.within(&[], &natural, |evaluator| {
        evaluator.body(unit, condition, &fields)?.truth()
    })?;
    Ok((natural & holds, fields))
}

/// Whether a move's target is legal, and the positions in it.
fn parts(
    evaluator: &mut Evaluator,
    unit: &Unit,
    target: Symbol,
    split: bool,
) -> Result<(Formula, Vec<Part>)> {
    if split
        && let Sequence::Range(low, high) = &*target.sequence()?
        && (high - low).as_constant().is_none()
    {
        let variable = evaluator.fresh();
        let member = Term::variable(variable);
        let present = member.at_least(low) & member.at_most(high);
        let (own, fields) = evaluator.within(&[variable], &present, |evaluator| {
            position(evaluator, unit, member.into())
        })?;
        let legal =
            (low.at_least(0) | high.below(low)) & !Formula::exists([variable], &present & !own);
        return Ok((
            legal,
            vec![Part {
                fields,
                count: present.indicator(),
                run: Some((low.clone(), high.clone())),
            }],
        ));
    }
    let families = if split {
        evaluator.families(&*target.sequence()?, 64)?
    } else {
        vec![Family::new(Vec::new(), true.into(), target)]
    };
    let (mut legal, mut parts) = (Vec::new(), Vec::new());
    for family in families {
        let present = family.condition();
        // Only termination is asked of a lenient game, and for that any one of the parts can stand for all.
        if !family.variables.is_empty() && !evaluator.lenient {
            return Err(beyond());
        }
        let (own, fields) = evaluator.within(&family.variables, &present, |evaluator| {
            position(evaluator, unit, family.item.clone())
        })?;
        let count = Term::choice(&present, family.count, 0);
        legal.push(present.implies(own));
        parts.push(Part {
            fields,
            count,
            run: None,
        });
    }
    Ok((Formula::all(legal), parts))
}
