//! Solves a rule for its variables: by halving boxes of them, and by trying guesses.

use std::collections::HashSet;
use std::ops::ControlFlow;

use grundy_base::{Budget, Result};
use grundy_lang::build::{Defs, item_type};
use grundy_lang::interval::Interval;
use grundy_lang::tree::{Clause, Pattern};
use grundy_lang::{Formula, Int, Rules, Value};

use crate::apply::blur::Blur;
use crate::apply::columns;
use crate::apply::estimate::{Estimator, bind};
use crate::apply::terms::{self, Atom, Term};
use crate::apply::way::{Domain, Way, ends_of_items, ways};

/// A range of at most so many numbers is simply walked.
pub(crate) const FEW: usize = 64;

/// A game's moves, ready to be searched with one formula as the judge.
pub(crate) struct Moves {
    pub ways: Vec<Way>,
    /// For each way and each of its rule's clauses, the atoms and the guesses made of them.
    pub guesses: Vec<Vec<(Vec<Atom>, Vec<Term>)>>,
}

impl Moves {
    /// `judge` is the def that `formula` was linked as.
    pub fn new(rules: &Rules, defs: &mut Defs, judge: usize, formula: &Formula) -> Result<Self> {
        let (ways, pieces) = (
            ways(rules, defs, judge),
            terms::add_pieces(rules, defs, judge, formula),
        );
        let has_lists = ways
            .iter()
            .flat_map(|way| &way.domains)
            .any(|domain| matches!(domain, Some(Domain::Vectors(_))));
        let balanced = has_lists.then(|| columns::add_balanced(defs)).transpose()?;
        let guesses_at = |way: &Way, place: usize| {
            let atoms = match (&way.domains[place], balanced) {
                (Some(Domain::Vectors(pairs)), Some(balanced))
                    if let Clause::For(Pattern::Local(_), _) = &way.clauses[place]
                        && let Some(tops) = ends_of_items(pairs, 1) =>
                {
                    terms::list_atoms(defs, judge, balanced, &tops)
                }
                _ => terms::atoms(rules, defs, judge, &pieces, way, place),
            };
            (atoms.clone(), Term::all(&atoms))
        };
        let guesses = ways.iter().map(|way| {
            (0..way.domains.len())
                .map(|place| guesses_at(way, place))
                .collect()
        });
        Ok(Self {
            guesses: guesses.collect(),
            ways,
        })
    }
}

/// Where the values of `for` variables come from.
#[derive(Clone, Copy)]
pub(crate) enum Source<'s> {
    /// One value for each clause that is a `for`.
    Given(&'s [Option<Value>]),
    /// All of a short range, and every guess in a long one.
    Guesses,
    /// For some clauses one guess; all of the others.
    Recipe(&'s [Option<Term>]),
}

/// Takes the variables of a move that reaches the goal, with the guesses that gave each.
pub(crate) type Visit<'v> = &'v mut dyn FnMut(&[Value], &[Vec<Term>]) -> ControlFlow<()>;

/// For each clause, bounds on the numbers that its `for` may choose, or on the place in its list.
type Cell = Vec<Option<Vec<Interval>>>;

/// A value for a `for`, with the guesses that gave it.
type Choice = (Value, Vec<Term>);

/// What a look at a cell showed.
enum Look {
    Empty,
    /// The coordinate to halve next: its clause, and its place there.
    Halve(usize, usize),
    Single(Vec<Option<Value>>),
    Obscure,
}

/// A search of one way at a time.
pub(crate) struct Search<'a> {
    pub estimator: Estimator<'a>,
    moves: &'a Moves,
    /// The work at which to give up.
    pub limit: u64,
    /// Whether some choice was left untried.
    pub skipped: bool,
    /// The clauses whose ranges were long, by way and place.
    pub long: HashSet<(usize, usize)>,
}

fn assign(pattern: &Pattern, value: Value, locals: &mut [Value]) -> bool {
    match pattern {
        Pattern::Local(slot) => {
            locals[*slot] = value;
            true
        }
        Pattern::Tuple(members) => {
            members.len() == value.length()
                && members
                    .iter()
                    .zip(value.items())
                    .all(|(member, item)| assign(member, item.clone(), locals))
        }
    }
}

/// The halves of an interval, parted at the roundest number in it, so that each settles one more binary digit.
pub(crate) fn halves(whole: Interval) -> [Interval; 2] {
    let middle = if whole.lo < 0 && whole.hi >= 0 {
        0
    } else {
        whole.hi & -(1 << (whole.lo ^ whole.hi).ilog2())
    };
    [
        Interval::new(whole.lo, middle - 1),
        Interval::new(middle, whole.hi),
    ]
}

impl<'a> Search<'a> {
    pub fn new(rules: &'a Rules, defs: &'a Defs, moves: &'a Moves, budget: &'a Budget) -> Self {
        Self {
            estimator: Estimator::new(rules, defs, budget),
            moves,
            limit: 0,
            skipped: false,
            long: HashSet::new(),
        }
    }

    /// Allows so much more work.
    pub fn allow(&mut self, work: u64) {
        (self.limit, self.skipped) = (self.estimator.work().saturating_add(work), false);
    }

    fn is_spent(&mut self) -> bool {
        let is_spent = self.estimator.work() > self.limit;
        self.skipped |= is_spent;
        is_spent
    }

    /// Visits the moves that `source` leads to. `inputs` are the fields and the wanted value. All is checked exactly.
    pub fn walk(
        &mut self,
        way: usize,
        inputs: &[Value],
        source: Source,
        visit: Visit,
    ) -> Result<ControlFlow<()>> {
        let mut locals = inputs.to_vec();
        locals.resize(self.moves.ways[way].size, Value::Bool(false));
        self.walk_from(way, &mut locals, source, &mut Vec::new(), visit)
    }

    /// `trail` has an entry for each clause that is done.
    fn walk_from(
        &mut self,
        way: usize,
        locals: &mut [Value],
        source: Source,
        trail: &mut Vec<Vec<Term>>,
        visit: Visit,
    ) -> Result<ControlFlow<()>> {
        let Some(clause) = self.moves.ways[way].clauses.get(trail.len()) else {
            return Ok(visit(locals, trail));
        };
        let choices = match clause {
            Clause::For(..) => self.choices(way, trail.len(), locals, source)?,
            _ => self
                .estimator
                .exact
                .eval(clause.expr(), locals)?
                .map(|value| vec![(value, Vec::new())]),
        };
        self.skipped |= choices.is_none();
        for (value, terms) in choices.unwrap_or_default() {
            let goes_on = match clause {
                Clause::If(_) => value == Value::Bool(true),
                Clause::For(..) if !matches!(source, Source::Given(_)) && self.is_spent() => break,
                Clause::For(bound, _) | Clause::Let(bound, _) => assign(bound, value, locals),
            };
            trail.push(terms);
            let flow = if goes_on {
                self.walk_from(way, locals, source, trail, visit)?
            } else {
                ControlFlow::Continue(())
            };
            trail.pop();
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// The values to try for one `for`, all of which are in its list; `None` if that cannot be told.
    fn choices(
        &mut self,
        way: usize,
        place: usize,
        locals: &[Value],
        source: Source,
    ) -> Result<Option<Vec<Choice>>> {
        let exact = &mut self.estimator.exact;
        let given = if let Source::Given(all) = source {
            all[place].as_ref()
        } else {
            None
        };
        let unexplained = |all: &mut dyn Iterator<Item = Value>| {
            Some(all.map(|value| (value, Vec::new())).collect())
        };
        let (from, to) = match (&self.moves.ways[way].domains[place], given) {
            (Some(Domain::Numbers(from, to)), _) => {
                (exact.eval(from, locals)?, exact.eval(to, locals)?)
            }
            (Some(Domain::Vectors(ends)), _) => {
                let Some(ends) = exact.eval(ends, locals)? else {
                    return Ok(None);
                };
                let fits = |(ends, item): (&Value, &Value)| {
                    (&ends.items()[0]..=&ends.items()[1]).contains(&item)
                };
                let is_member = |list: &Value| {
                    list.length() == ends.length()
                        && ends.items().iter().zip(list.items()).all(fits)
                };
                let (atoms, all) = &self.moves.guesses[way][place];
                let terms = match source {
                    Source::Given(_) => {
                        return Ok(unexplained(
                            &mut given.cloned().into_iter().filter(is_member),
                        ));
                    }
                    Source::Recipe(recipe) if recipe[place].is_some() => recipe[place].as_slice(),
                    _ => all,
                };
                self.long.insert((way, place));
                self.skipped = true;
                let mut guessed = Vec::new();
                for &term in terms {
                    guessed.extend(
                        exact
                            .eval(&term.expr(atoms), locals)?
                            .filter(is_member)
                            .map(|list| (list, vec![term])),
                    );
                }
                return Ok(Some(guessed));
            }
            _ => {
                let Some(list) = exact.eval(self.moves.ways[way].clauses[place].expr(), locals)?
                else {
                    return Ok(None);
                };
                return Ok(unexplained(
                    &mut list
                        .items()
                        .iter()
                        .filter(|&item| given.is_none_or(|given| given == item))
                        .cloned(),
                ));
            }
        };
        let (Some(Value::Int(from)), Some(Value::Int(to))) = (from, to) else {
            return Ok(None);
        };
        let len = (&(&to - &from) + &Int::ONE).clamped();
        let terms = match source {
            Source::Given(_) => {
                return Ok(unexplained(
                    &mut given
                        .filter(|n| n.as_int().is_some_and(|n| (&from..=&to).contains(&n)))
                        .cloned()
                        .into_iter(),
                ));
            }
            Source::Recipe(recipe) if recipe[place].is_some() => recipe[place].as_slice(),
            _ if len > FEW || self.long.contains(&(way, place)) => {
                &self.moves.guesses[way][place].1
            }
            _ => {
                return Ok(unexplained(
                    &mut (0..len).map(|step| Value::from(&from + &step.into())),
                ));
            }
        };
        self.long.insert((way, place));
        self.skipped = true;
        self.guessed(&self.moves.guesses[way][place].0, terms, locals, from..=to)
            .map(Some)
    }

    /// The numbers in a range that some guesses give, each with those that give it.
    fn guessed(
        &mut self,
        atoms: &[Atom],
        terms: &[Term],
        locals: &[Value],
        range: std::ops::RangeInclusive<Int>,
    ) -> Result<Vec<Choice>> {
        let number = |atom: &Atom| {
            Ok(self
                .estimator
                .exact
                .eval(&atom.expr, locals)?
                .and_then(|value| value.as_int().cloned()))
        };
        let numbers = atoms.iter().map(number).collect::<Result<Vec<_>>>()?;
        let (mut all, mut places) = (Vec::new(), std::collections::HashMap::new());
        for &term in terms {
            for n in term
                .numbers(&numbers)
                .into_iter()
                .flatten()
                .filter(|n| range.contains(n))
            {
                let at = *places.entry(n.clone()).or_insert(all.len());
                all.extend((at == all.len()).then(|| (Value::Int(n), Vec::new())));
                all[at].1.push(term);
            }
        }
        Ok(all)
    }

    /// Visits every move that reaches the goal, unless [`skipped`](Self::skipped) is set afterwards.
    pub fn bisect(
        &mut self,
        way: usize,
        inputs: &[Value],
        visit: Visit,
    ) -> Result<ControlFlow<()>> {
        let mut locals: Vec<_> = inputs.iter().map(Blur::of).collect();
        locals.resize(self.moves.ways[way].size, Blur::Unknown);
        let mut pending: Vec<Cell> = vec![vec![None; self.moves.ways[way].domains.len()]];
        while let Some(mut cell) = pending.pop() {
            if self.is_spent() {
                break;
            }
            match self.look(way, &mut cell, &mut locals)? {
                Look::Empty => {}
                Look::Obscure => self.skipped = true,
                Look::Single(values)
                    if self
                        .walk(way, inputs, Source::Given(&values), visit)?
                        .is_break() =>
                {
                    return Ok(ControlFlow::Break(()));
                }
                Look::Single(_) => {}
                Look::Halve(place, at) => {
                    let whole = cell[place].clone().unwrap_or_default();
                    for half in halves(whole[at]).into_iter().rev() {
                        cell[place] = Some([&whole[..at], &[half], &whole[at + 1..]].concat());
                        pending.push(cell.clone());
                    }
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Runs the clauses on a whole cell, and narrows it to what they allow.
    fn look(&mut self, way: usize, cell: &mut Cell, locals: &mut [Blur]) -> Result<Look> {
        let way = &self.moves.ways[way];
        let (mut values, mut widest, mut is_obscure) = (vec![None; cell.len()], None, false);
        for (place, clause) in way.clauses.iter().enumerate() {
            let (Clause::For(bound, list), Some(Some(domain))) = (clause, way.domains.get(place))
            else {
                match (clause, self.estimator.estimate(clause.expr(), locals)?) {
                    (Clause::Let(bound, _), value) => bind(bound, value, locals),
                    (_, test) if !test.may_be(true) => return Ok(Look::Empty),
                    _ => {}
                }
                continue;
            };
            let Some((whole, items)) = self.extent(domain, clause, locals)? else {
                is_obscure = true;
                bind(bound, Blur::Unknown, locals);
                continue;
            };
            let narrowed = cell[place]
                .iter()
                .flatten()
                .chain(std::iter::repeat(&Interval::ALL));
            let sides: Vec<_> = whole
                .iter()
                .zip(narrowed)
                .map(|(whole, narrowed)| whole.meet(*narrowed))
                .collect();
            if sides.iter().any(|side| side.is_empty()) {
                return Ok(Look::Empty);
            }
            for (at, side) in sides
                .iter()
                .enumerate()
                .filter(|(_, side)| side.lo < side.hi)
            {
                // Short ranges and lists decide what the rest means, so they are settled first.
                let is_short = !matches!(domain, Domain::Vectors(_))
                    && (matches!(domain, Domain::Items) || whole[at].hi.abs_diff(whole[at].lo) < 8);
                let urgency = if is_short {
                    u32::MAX
                } else {
                    (side.lo ^ side.hi).cast_unsigned().ilog2()
                };
                widest = widest.max(Some((urgency, std::cmp::Reverse((place, at)))));
            }
            let value = match domain {
                Domain::Numbers(..) => Blur::Number(sides[0]),
                Domain::Vectors(_) => Blur::sequence(sides.iter().copied().map(Blur::Number)),
                Domain::Items => sides[0]
                    .as_point()
                    .map_or(Blur::Unknown, |at| items.item(at as usize)),
            };
            (values[place], cell[place]) = (value.value(&item_type(list)), Some(sides));
            bind(bound, value, locals);
        }
        let is_given = |(domain, value): (&Option<Domain>, &Option<Value>)| {
            domain.is_none() || value.is_some()
        };
        Ok(match widest {
            Some((_, std::cmp::Reverse((place, at)))) => Look::Halve(place, at),
            None if is_obscure || !way.domains.iter().zip(&values).all(is_given) => Look::Obscure,
            None => Look::Single(values),
        })
    }

    /// Bounds on the coordinates of one `for`, and its list if the coordinate is a place in that.
    fn extent(
        &mut self,
        domain: &Domain,
        clause: &Clause,
        locals: &mut [Blur],
    ) -> Result<Option<(Vec<Interval>, Blur)>> {
        let between = |from: &Blur, to: &Blur| Interval::new(from.bounds().lo, to.bounds().hi);
        let (sides, list) = match domain {
            Domain::Numbers(from, to) => (
                Some(vec![between(
                    &self.estimator.estimate(from, locals)?,
                    &self.estimator.estimate(to, locals)?,
                )]),
                Blur::Unknown,
            ),
            Domain::Vectors(ends) => {
                let ends = self.estimator.estimate(ends, locals)?;
                (
                    ends.in_order().map(|all| {
                        all.map(|ends| between(&ends.item(0), &ends.item(1)))
                            .collect()
                    }),
                    Blur::Unknown,
                )
            }
            Domain::Items => {
                let list = self.estimator.estimate(clause.expr(), locals)?;
                let len = if let Blur::Exactly(list) = &list {
                    Some(list.length())
                } else {
                    list.in_order().map(|items| items.len())
                };
                (len.map(|len| vec![Interval::new(0, len as i128 - 1)]), list)
            }
        };
        Ok(sides
            .filter(|sides: &Vec<Interval>| sides.iter().all(|side| side.is_bounded()))
            .map(|sides| (sides, list)))
    }
}
