//! Finds a few guesses that between them give a winning move everywhere, for a program or for a person to follow.

use std::ops::ControlFlow;

use grundy_base::{Basis, Budget, Message, Result, msg};
use grundy_lang::build::{
    Defs, Scope, binary, builtin, comprehension, index, item_type, list, node,
};
use grundy_lang::tree::{BinaryOp, Clause, LabelPart, MoveRule, Program};
use grundy_lang::{Builtin, Rules, Type, Value};

use crate::apply::game::{Steps, declare_fields};
use crate::apply::sample::{self, Sample};
use crate::apply::search::{Moves, Search, Source};
use crate::apply::terms::Term;
use crate::apply::way::{Domain, Way, ends_of_items};
use crate::apply::{Claim, Claims};

/// The work for one way at one sample.
const EFFORT: u64 = 1 << 20;
/// The most guesses in a strategy, and the most that are compared for one place in it.
const RECIPES: usize = 12;
const RIVALS: usize = 40;
/// After so many samples without a move, the game is taken to have no strategy of this kind.
const FAILURES: usize = 3;

/// Rules that offer few moves at any size, among which is a winning one.
#[derive(Clone, Debug)]
pub struct Strategy {
    /// The rules, as [`with_wanted_value`] makes them. Every move that they offer is a move of the game.
    pub rules: Vec<MoveRule>,
    /// How many won positions it was tried on.
    pub trials: usize,
    /// Whether it found a move at each of them.
    pub never_failed: bool,
    /// Whether it guesses at all; if not, it tries every move.
    pub guesses: bool,
    /// The guesses in the rule language, if they are fit to be read.
    advice: Option<Vec<String>>,
}

/// What a strategy must serve.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demand<'a> {
    /// The integer params that may have any value.
    pub any: &'a [String],
    /// Whether it must reach every smaller value, as in a sum, and not only 0.
    pub every_value: bool,
}

/// One way, with a guess for each of its long ranges.
#[derive(Clone, PartialEq)]
struct Recipe {
    way: usize,
    terms: Vec<Option<Term>>,
}

/// A copy of a rule that has one more variable after the fields: the value that the move is to leave.
pub fn with_wanted_value(program: &Program, rule: &MoveRule) -> MoveRule {
    let mut scope = Scope::default();
    let fields = declare_fields(&mut scope, &program.fields, "");
    scope.declare("want", Type::Int);
    let substitution = scope.substitution(&rule.locals, &fields);
    let part = |part: &LabelPart| match part {
        LabelPart::Value(value) => LabelPart::Value(substitution.expr(value)),
        text => text.clone(),
    };
    let label = rule
        .label
        .as_ref()
        .map(|label| label.iter().map(part).collect());
    MoveRule {
        target: substitution.expr(&rule.target),
        clauses: substitution.clauses(&rule.clauses),
        label,
        locals: scope.locals,
        ..rule.clone()
    }
}

/// Covers sample positions with guesses, greedily.
struct Cover<'a> {
    searches: Vec<Search<'a>>,
    moves: &'a Moves,
}

impl Cover<'_> {
    fn works(&mut self, recipe: &Recipe, sample: &Sample) -> Result<bool> {
        let search = &mut self.searches[sample.game];
        for inputs in &sample.inputs {
            search.allow(EFFORT);
            if search
                .walk(
                    recipe.way,
                    inputs,
                    Source::Recipe(&recipe.terms),
                    &mut |_, _| ControlFlow::Break(()),
                )?
                .is_break()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The recipes that give a winning move at one sample, the simplest first.
    fn recipes(&mut self, sample: &Sample) -> Result<Vec<Recipe>> {
        let (search, mut all) = (&mut self.searches[sample.game], Vec::new());
        for (way, guesses) in self.moves.guesses.iter().enumerate() {
            let mut found: Vec<Recipe> = Vec::new();
            for inputs in &sample.inputs {
                search.allow(EFFORT);
                let _ = search.walk(way, inputs, Source::Guesses, &mut |_: &[Value],
                                                                         trail: &[Vec<
                    Term,
                >]| {
                    let simplest: Vec<_> = trail[..guesses.len()]
                        .iter()
                        .map(|terms| terms.first().copied())
                        .collect();
                    let last = simplest.iter().rposition(Option::is_some);
                    let others = last
                        .into_iter()
                        .flat_map(|at| trail[at].iter().map(move |&term| (at, term)));
                    let others = others.map(|(at, term)| {
                        [&simplest[..at], &[Some(term)], &simplest[at + 1..]].concat()
                    });
                    for terms in [simplest.clone()].into_iter().chain(others) {
                        let is_window = terms
                            .iter()
                            .any(|term| matches!(term, Some(Term::Window { .. })));
                        let recipe = Recipe { way, terms };
                        if (is_window || found.len() < RIVALS) && !found.contains(&recipe) {
                            found.push(recipe);
                        }
                    }
                    ControlFlow::Continue(())
                })?;
            }
            all.extend(found);
        }
        Ok(all)
    }

    /// Finds out which ranges can be long, so that they are guessed at in every sample alike.
    fn measure(&mut self, samples: &[Sample]) -> Result<()> {
        for sample in samples.iter().take(24) {
            for (way, guesses) in self.moves.guesses.iter().enumerate() {
                let search = &mut self.searches[sample.game];
                search.allow(EFFORT / 64);
                let none = vec![None; guesses.len()];
                let _ = search.walk(
                    way,
                    &sample.inputs[0],
                    Source::Recipe(&none),
                    &mut |_, _| ControlFlow::Break(()),
                )?;
            }
        }
        let long: std::collections::HashSet<_> = self
            .searches
            .iter()
            .flat_map(|search| search.long.clone())
            .collect();
        self.searches
            .iter_mut()
            .for_each(|search| search.long.clone_from(&long));
        Ok(())
    }

    /// The chosen recipes, and whether they cover every sample.
    fn choose(&mut self, samples: &[Sample]) -> Result<(Vec<Recipe>, bool)> {
        self.measure(samples)?;
        let (mut open, mut chosen, mut failures): (Vec<_>, Vec<Recipe>, _) =
            (samples.iter().collect(), Vec::new(), 0);
        while !open.is_empty() && chosen.len() < RECIPES && failures < FAILURES {
            let mut best: Option<(Recipe, Vec<&Sample>)> = None;
            for recipe in self.recipes(open[0])? {
                let (mut left, to_beat) = (
                    Vec::new(),
                    best.as_ref().map_or(open.len(), |best| best.1.len()),
                );
                for &sample in &open {
                    if left.len() < to_beat && !self.works(&recipe, sample)? {
                        left.push(sample);
                    }
                }
                best = if left.len() < to_beat {
                    Some((recipe, left))
                } else {
                    best
                };
            }
            failures += usize::from(best.is_none());
            open = best.map_or(open[1..].to_vec(), |(recipe, left)| {
                chosen.push(recipe);
                left
            });
        }
        Ok((chosen, open.is_empty() && failures == 0))
    }
}

/// The way's rule, with its long ranges replaced by the guesses of some recipes. It still tests the ranges.
fn narrowed(
    way: &Way,
    guesses: &[(Vec<crate::apply::terms::Atom>, Vec<Term>)],
    recipes: &[Recipe],
) -> MoveRule {
    let (mut clauses, mut scope) = (
        Vec::new(),
        Scope {
            locals: way.rule.locals.clone(),
        },
    );
    for (place, clause) in way.rule.clauses.iter().enumerate() {
        let mut terms: Vec<_> = recipes
            .iter()
            .filter_map(|recipe| recipe.terms[place])
            .collect();
        terms.dedup();
        let mut exprs: Vec<_> = terms
            .iter()
            .map(|term| term.expr(&guesses[place].0))
            .collect();
        let (Clause::For(bound, range), false) = (clause, exprs.is_empty()) else {
            clauses.push(clause.clone());
            continue;
        };
        let variable = node(
            grundy_lang::tree::ExprKind::Local(bound.slots()[0]),
            item_type(range),
        );
        clauses.push(match &exprs[..] {
            [only] if only.ty == variable.ty => Clause::Let(bound.clone(), exprs.remove(0)),
            [_] => Clause::For(bound.clone(), exprs.remove(0)),
            _ => Clause::For(bound.clone(), list(exprs, variable.ty.clone())),
        });
        match &way.domains[place] {
            Some(Domain::Vectors(pairs)) => {
                // A guess has the right length, and no item of it is too high.
                let mut steps = Steps::new(&mut scope);
                let lows = ends_of_items(pairs, 0).map(|lows| steps.name("lows", lows));
                clauses.append(&mut steps.clauses);
                clauses.extend(lows.map(|lows| {
                    let at = steps.each(
                        "i",
                        builtin(Builtin::Indices, vec![lows.clone()], lows.ty.clone()),
                    );
                    let within = binary(index(lows, at.clone()), BinaryOp::Le, index(variable, at));
                    Clause::If(builtin(
                        Builtin::All,
                        vec![comprehension(within, steps.clauses)],
                        Type::Bool,
                    ))
                }));
            }
            _ => clauses.push(Clause::If(binary(variable, BinaryOp::In, range.clone()))),
        }
    }
    MoveRule {
        clauses,
        locals: scope.locals,
        ..way.rule.clone()
    }
}

fn advice(rules: &Rules, moves: &Moves, recipe: &Recipe) -> Option<String> {
    let way = &moves.ways[recipe.way];
    let mut settings = Vec::new();
    for (place, term) in recipe
        .terms
        .iter()
        .enumerate()
        .filter_map(|(place, term)| Some((place, (*term)?)))
    {
        let Clause::For(bound, _) = &way.rule.clauses[place] else {
            return None;
        };
        let mut slot = bound.slots()[0];
        // A list such as `primes(n)` is searched as a range with a test, and its variable is named afterwards.
        for clause in &way.rule.clauses[place..] {
            if let Clause::Let(named, value) = clause
                && matches!(value.kind, grundy_lang::tree::ExprKind::Local(source) if source == slot)
            {
                slot = named.slots()[0];
            }
        }
        let is_users = slot <= rules.program().moves[way.index].locals.len();
        let text = term
            .text(&moves.guesses[recipe.way][place].0)
            .filter(|_| is_users)?;
        settings.push(format!("{} = {text}", way.rule.locals[slot].name));
    }
    let target = rules
        .source()
        .slice(rules.program().moves[way.index].target.span);
    Some(if settings.is_empty() {
        format!("`{target}`")
    } else {
        format!("`{target}` ({})", settings.join(", "))
    })
}

/// A strategy for a game without a `start`, by `claim`, which is linked in `defs` as `judge`. It may add defs.
pub fn strategy(
    rules: &Rules,
    claim: &Claim,
    defs: &mut Defs,
    judge: usize,
    demand: Demand,
    budget: &Budget,
) -> Result<Strategy> {
    let moves = Moves::new(rules, defs, judge, &claim.formula)?;
    let games = sample::games(rules, demand.any, budget);
    let samples = sample::won_positions(&games, claim, demand.every_value, budget)?;
    let mut cover = Cover {
        searches: games
            .iter()
            .map(|game| Search::new(game, defs, &moves, budget))
            .collect(),
        moves: &moves,
    };
    let (recipes, never_failed) = cover.choose(&samples)?;
    let is_long = |way: usize| cover.searches[0].long.iter().any(|long| long.0 == way);
    let is_window = |recipe: &Recipe| {
        recipe
            .terms
            .iter()
            .any(|term| matches!(term, Some(Term::Window { .. })))
    };
    let mut offered = Vec::new();
    for (at, way) in moves.ways.iter().enumerate() {
        let (windows, values): (Vec<_>, Vec<_>) = recipes
            .iter()
            .filter(|recipe| recipe.way == at)
            .cloned()
            .partition(is_window);
        let groups = (!values.is_empty() || !is_long(at))
            .then_some(values)
            .into_iter()
            .chain(windows.into_iter().map(|window| vec![window]));
        offered.extend(groups.map(|group| narrowed(way, &moves.guesses[at], &group)));
    }
    let guesses = (0..moves.ways.len()).any(is_long) && !recipes.is_empty();
    if !guesses {
        offered.clear();
    }
    if !guesses || !never_failed {
        offered.extend(
            rules
                .program()
                .moves
                .iter()
                .map(|rule| with_wanted_value(rules.program(), rule)),
        );
    }
    let advice = recipes
        .iter()
        .map(|recipe| advice(rules, &moves, recipe))
        .collect::<Option<Vec<_>>>();
    Ok(Strategy {
        rules: offered,
        trials: samples.len(),
        never_failed,
        guesses,
        advice: advice.filter(|_| guesses && never_failed),
    })
}

/// How to win, in a sentence or two, by formulas over the axes; `None` if they do not judge the positions in play.
pub fn how_to_win(rules: &Rules, claims: &Claims, budget: &Budget) -> Result<Option<Message>> {
    let splits = rules.program().splits();
    let claim = if splits {
        claims.values().filter(|_| !rules.is_misere())
    } else {
        claims.outcomes()
    };
    let Some(claim) = claim.filter(|_| rules.program().start.is_none()) else {
        return Ok(None);
    };
    let aim = match (splits, claim.formula.body.expr.ty == Type::Int) {
        (true, _) => msg!("Move so that the values of all parts xor to 0."),
        (false, true) => msg!("Move to a position of value 0."),
        (false, false) => msg!("Move to a position where the formula for losing holds."),
    };
    let aim = if claim.basis() == Basis::Proved {
        aim
    } else {
        msg!("If the conjecture holds: {aim}", aim)
    };
    let mut defs = Defs::of(rules);
    let judge = defs.link("judge", &claim.formula, rules.program().fields.len());
    let found = match strategy(rules, claim, &mut defs, judge, Demand::default(), budget) {
        Err(error) if error.kind() == grundy_base::ErrorKind::Time => return Ok(Some(aim)),
        found => found?,
    };
    let advice = match found.advice.as_deref() {
        Some([only]) => msg!(
            "{aim} In each of {trials} won positions tried, this move did it: {only}.",
            aim,
            trials = found.trials,
            only
        ),
        Some(moves @ ([_, _] | [_, _, _] | [_, _, _, _])) => {
            msg!(
                "{aim} In each of {trials} won positions tried, one of these moves did it: {moves}.",
                aim,
                trials = found.trials,
                moves = moves.join("; ")
            )
        }
        _ => return Ok(Some(aim)),
    };
    if !rules.program().symmetric {
        return Ok(Some(advice));
    }
    // Formulas see the fields ascending, but a move was tried on every ordering of them.
    Ok(Some(msg!(
        "{advice} Try the fields in every order: a move may need them swapped.",
        advice
    )))
}
