//! Strategies for the prover to prove: whole statements, each with a readable term for at most one variable.

use std::collections::HashSet;

use grundy_base::{Budget, Message, Result};
use grundy_lang::build::{Defs, binary, builtin, chain, comprehension, number};
use grundy_lang::choices::permutations;
use grundy_lang::tree::{BinaryOp, Clause, Expr, ExprKind, MoveRule, Pattern};
use grundy_lang::{Builtin, Formula, Kind, Rules, Type, print};
use grundy_solve::Solver;

use super::cover::{Candidate, Cover, Pool, narrowed};
use super::sample::{self, Sample, Sampling};
use super::words::{self, Wording};
use crate::apply::atoms::{self, Subformula};
use crate::apply::branch::Branch;
use crate::apply::exact::Exact;
use crate::apply::game::with_wanted_value;
use crate::apply::search::Moves;
use crate::apply::terms::{Atom, Guesses, MOST_OPERATORS};

const MOST_MOVES: usize = 8;
/// The sizes of the numbers in the samples, and of the params, in bits. A rule may walk a list that is as long as a
/// number is large, and the proof covers the sizes beyond.
const SIZES: [u32; 5] = [9, 6, 4, 3, 2];
const PARAM_SIZES: [u32; 3] = [4, 3, 2];
/// The bits that all the axes share where positions are solved or played out.
const SMALL_BITS: u32 = 8;

/// What is known of a game for which a strategy is sought. Formulas are over the state's fields.
pub(crate) struct Knowledge<'a> {
    pub rules: &'a Rules,
    /// The params that may have any value.
    pub any: &'a [String],
    /// A formula that tells whether any option is lost. Without one, small positions are solved.
    pub formula: Option<&'a Formula>,
    /// Formulas whose parts may make terms.
    pub hints: &'a [Formula],
    /// The `a` of the Ostrowski numeration that the proof reads numbers in, if it reads them in one.
    pub ostrowski: Option<u32>,
}

/// One move of a proposal.
pub(crate) struct ProposedMove {
    /// The statement's place.
    pub rule: usize,
    /// A variable's name, and its value.
    pub values: Vec<(String, String)>,
    /// The names of the `symmetric` fields from the least up, if the move needs one ordering.
    pub ascending: Vec<String>,
}

/// A few moves of which one won at every sample.
pub(crate) struct Proposal {
    pub words: Message,
    pub moves: Vec<ProposedMove>,
    /// The text of the game's rules with just those moves.
    pub rules: String,
}

/// The first proposal that `is_proved` accepts, trying simpler terms first. For `symmetric` fields it comes with a
/// second, where one is accepted, that makes each move on one ordering of them.
pub(crate) fn propose(
    knowledge: &Knowledge,
    budget: &Budget,
    is_proved: &mut dyn FnMut(&Proposal) -> bool,
) -> Result<Option<(Proposal, Option<Proposal>)>> {
    let proposer = Proposer::new(knowledge, budget)?;
    let mut cover = proposer.cover(knowledge.formula.is_none(), budget);
    // Larger terms often give the same cover again, and a proof that fails is costly.
    let mut tried = HashSet::new();
    let mut accepted = |chosen: &[Candidate]| {
        let proposal = proposer.written(chosen)?;
        if tried.insert(proposal.rules.clone()) && is_proved(&proposal) {
            Some(proposal)
        } else {
            None
        }
    };
    let mut pools: Vec<Pool> = (0..=MOST_OPERATORS)
        .map(|operators| Pool {
            operators: Some(operators),
            given: &proposer.unguessed,
            most: MOST_MOVES,
            failures: 1,
        })
        .collect();
    // Where no one term does what a whole short list does, two simple ones still say more.
    if !proposer.unguessed.is_empty() {
        pools.push(Pool {
            given: &[],
            most: 2,
            ..pools[1]
        });
    }
    let mut found = None;
    for pool in pools {
        let chosen = match cover.choose(&pool) {
            Ok((chosen, true)) => chosen,
            Ok(_) => continue,
            Err(_) if found.is_some() => break,
            Err(error) => return Err(error),
        };
        // To say that some value of its one variable wins says nothing, so a term is sought further.
        let is_vague = matches!(&chosen[..], [only] if proposer.unguessed.contains(only));
        if is_vague && found.is_some() {
            continue;
        }
        if let Some(proposal) = accepted(&chosen) {
            found = Some((proposal, chosen));
            if !is_vague {
                break;
            }
        }
    }
    let Some((proposal, chosen)) = found else {
        return Ok(None);
    };
    let program = knowledge.rules.program();
    if !program.symmetric || program.fields.len() < 2 {
        return Ok(Some((proposal, None)));
    }
    let mut given = Vec::new();
    for candidate in &chosen {
        for order in permutations(&Vec::from_iter(0..program.fields.len())) {
            given.push(Candidate {
                order,
                ..candidate.clone()
            });
        }
    }
    let pool = Pool {
        operators: None,
        given: &given,
        most: MOST_MOVES,
        failures: 1,
    };
    let ordered = match cover.choose(&pool) {
        Ok((chosen, true)) => accepted(&chosen),
        _ => None,
    };
    Ok(Some((proposal, ordered)))
}

struct Proposer<'a> {
    rules: &'a Rules,
    games: Vec<Rules>,
    samples: Vec<Sample>,
    defs: Defs,
    /// A branch for each statement that can be narrowed.
    moves: Moves,
    /// The branches with a variable that is guessed at, though its list is short enough to be left whole.
    unguessed: Vec<Candidate>,
}

/// Whether the length of a list does not grow with the numbers in the position, or with params that are open.
fn is_short(list: &Expr, has_open_params: bool) -> bool {
    use Builtin::*;
    let grows = |part: &Expr| match part.kind {
        ExprKind::Local(_) => part.ty == Type::Int,
        ExprKind::Param(_) => has_open_params,
        ExprKind::Index(..) | ExprKind::Builtin(Sum | Product | Subsets, _) => true,
        _ => false,
    };
    match list.kind {
        ExprKind::List(_)
        | ExprKind::Local(_)
        | ExprKind::Param(_)
        | ExprKind::Builtin(Indices | Picks, _) => true,
        _ => !list.parts().any(grows),
    }
}

/// Which variable of a statement needs a term.
enum Sought {
    Nothing,
    /// That of the `for` at this place, whose list is long.
    Needed(usize),
    /// That of its only `for`, whose list is short.
    Optional(usize),
}

/// `None` if one number cannot make the moves of the statement few.
fn sought(rule: &MoveRule, has_open_params: bool) -> Option<Sought> {
    let places = 0..rule.clauses.len();
    let loops: Vec<usize> = places
        .filter(|&at| matches!(rule.clauses[at], Clause::For(..)))
        .collect();
    let mut long = loops.clone();
    long.retain(|&at| !is_short(rule.clauses[at].expr(), has_open_params));
    let is_number = |at: usize| match rule.clauses[at] {
        Clause::For(Pattern::Local(slot), _) => rule.locals[slot].ty == Type::Int,
        _ => false,
    };
    match (&long[..], &loops[..]) {
        (&[], &[only]) if is_number(only) => Some(Sought::Optional(only)),
        (&[], _) => Some(Sought::Nothing),
        (&[at], _) if is_number(at) => Some(Sought::Needed(at)),
        _ => None,
    }
}

/// Whether a variable of the clauses shares its name with something else. A term would then not mean in the
/// statement what it says.
fn has_ambiguous_names(rules: &Rules, rule: &MoveRule) -> bool {
    let program = rules.program();
    let mut names: Vec<&str> = program.fields.iter().map(|field| &*field.name).collect();
    names.extend(program.params.iter().map(|param| &*param.name));
    for slot in rule.clauses.iter().flat_map(Clause::slots) {
        let name = &*rule.locals[slot].name;
        if name != "_" && (names.contains(&name) || rules.has_def(name)) {
            return true;
        }
        names.push(name);
    }
    false
}

/// Functions of `n` that the automata of a numeration read well, and that its games often need.
fn native_functions(n: &Expr, ostrowski: Option<u32>) -> Vec<Expr> {
    let half = |n| binary(n, BinaryOp::Div, number(2));
    let times = |factor, n: &Expr| binary(factor, BinaryOp::Mul, n.clone());
    let Some(a) = ostrowski else {
        let lowbit = builtin(Builtin::Lowbit, vec![n.clone()], Type::Int);
        return vec![half(n.clone()), lowbit];
    };
    // n times the irrational [a; a, a, ...], rounded down.
    let square = times(times(number(a * a + 4), n), n);
    let root = builtin(Builtin::Isqrt, vec![square], Type::Int);
    let multiple = if a == 1 {
        n.clone()
    } else {
        times(number(a), n)
    };
    vec![half(binary(multiple, BinaryOp::Add, root))]
}

/// The label of a statement as the user wrote it, in its quotes.
fn label_text(statement: &str) -> Option<&str> {
    let quote = statement.chars().next_back()?;
    let mut earlier = statement.rmatch_indices(quote).skip(1);
    let (start, _) = earlier.find(|&(at, _)| !statement[..at].ends_with('\\'))?;
    Some(&statement[start..])
}

fn draw_samples(knowledge: &Knowledge, games: &[Rules], budget: &Budget) -> Result<Vec<Sample>> {
    // A formula need not hold of the states that no opening leads to.
    let in_play = knowledge.rules.program().start.is_some();
    let mut sizes = SIZES.to_vec();
    if in_play || knowledge.formula.is_none() {
        let axes = knowledge.rules.axes().iter();
        let shares = axes.map(|axis| if axis.kind == Kind::Natural { 1 } else { 3 });
        let most = SMALL_BITS / shares.sum::<u32>().max(1);
        sizes = (2..=most.max(2)).rev().collect();
    }
    let sampling = Sampling {
        formula: knowledge.formula,
        sizes: &sizes,
        in_play,
        every_value: false,
    };
    sample::won_positions(games, &sampling, budget)
}

impl<'a> Proposer<'a> {
    fn new(knowledge: &Knowledge<'a>, budget: &Budget) -> Result<Self> {
        let (rules, program) = (knowledge.rules, knowledge.rules.program());
        let games = sample::games(rules, knowledge.any, &PARAM_SIZES, budget);
        let mut proposer = Self {
            rules,
            samples: draw_samples(knowledge, &games, budget)?,
            games,
            defs: Defs::of(rules),
            moves: Moves {
                branches: Vec::new(),
                guesses: Vec::new(),
            },
            unguessed: Vec::new(),
        };
        let mut link = |formula| proposer.defs.link("formula", formula, program.fields.len());
        let formula = knowledge.formula.map(&mut link);
        let hints: Vec<usize> = knowledge.hints.iter().map(link).collect();
        // These defs are in no text that is written here, so no variable need keep clear of their names.
        for def in proposer.defs.0.iter_mut().filter(|def| !def.in_rules) {
            def.name.clear();
        }
        for (index, rule) in program.moves.iter().enumerate() {
            let Some(sought) = sought(rule, !knowledge.any.is_empty()) else {
                continue;
            };
            if has_ambiguous_names(rules, rule) {
                continue;
            }
            let rule = with_wanted_value(program, rule);
            let mut branch = Branch::new(rules, &proposer.defs, formula, index, rule);
            let mut guesses: Vec<_> = branch.loops.iter().map(|_| Guesses::default()).collect();
            if let Sought::Needed(place) | Sought::Optional(place) = sought {
                let atoms = proposer.atoms(&mut branch, place, &hints, knowledge.ostrowski);
                guesses[place] = Guesses::new(proposer.distinct(atoms, &branch, budget)?, None);
            }
            proposer.moves.branches.push(branch);
            proposer.moves.guesses.push(guesses);
            if let Sought::Optional(_) = sought {
                let whole = Candidate::whole(&proposer.moves, proposer.moves.branches.len() - 1);
                proposer.unguessed.push(whole);
            }
        }
        Ok(proposer)
    }

    /// The atoms for the `for` at `place` that can stand in the rules' text.
    fn atoms(
        &self,
        branch: &mut Branch,
        place: usize,
        hints: &[usize],
        ostrowski: Option<u32>,
    ) -> Vec<Atom> {
        let count = self.rules.program().fields.len();
        let fields: Vec<Expr> = (0..count).map(|slot| branch.variable(slot)).collect();
        let mut all = atoms::of_rule(self.rules, branch, place);
        let variables = all.iter().map(|atom| &atom.expr);
        let native: Vec<Expr> = variables
            .filter(|expr| matches!(expr.kind, ExprKind::Local(_)))
            .take(2)
            .flat_map(|variable| native_functions(variable, ostrowski))
            .collect();
        for &hint in hints {
            let hint = &self.defs.0[hint];
            let plain = atoms::plain_forms(hint, &Subformula::all(hint), branch, &fields);
            all.extend(plain.into_iter().flatten().map(Atom::new));
            all.extend(atoms::moduli(hint).into_iter().map(atoms::modulus));
        }
        all.push(atoms::modulus(number(2)));
        all.extend(native.into_iter().map(Atom::new));
        let is_foreign =
            |part: &Expr| matches!(part.kind, ExprKind::Call(def, _) if !self.defs.0[def].in_rules);
        all.retain(|atom| !atom.expr.parts().any(is_foreign));
        all
    }

    /// Drops the functions of the fields that fail at some sample, or that equal a shorter one at all of them.
    fn distinct(
        &self,
        mut atoms: Vec<Atom>,
        branch: &Branch,
        budget: &Budget,
    ) -> Result<Vec<Atom>> {
        let count = self.rules.program().fields.len();
        let exact = |game| Exact::new(game, &self.defs, budget);
        let mut exacts: Vec<Exact> = self.games.iter().map(exact).collect();
        let mut kept: Vec<(Atom, Option<Vec<_>>)> = Vec::new();
        atoms.sort_by_key(Atom::size);
        'atoms: for atom in atoms {
            if atom.expr.free_variables().iter().any(|&slot| slot >= count) {
                kept.push((atom, None));
                continue;
            }
            let mut values = Vec::new();
            for sample in &self.samples {
                for inputs in &sample.inputs {
                    let mut locals = inputs.clone();
                    locals.resize(branch.rule.locals.len(), 0.into());
                    match exacts[sample.game].eval(&atom.expr, &locals)? {
                        Some(value) => values.push(value),
                        None => continue 'atoms,
                    }
                }
            }
            let values = Some(values);
            match kept.iter_mut().find(|known| known.1 == values) {
                Some((known, _)) => known.absorb(&atom),
                None => kept.push((atom, values)),
            }
        }
        Ok(kept.into_iter().map(|(atom, _)| atom).collect())
    }

    fn cover<'c>(&'c self, solves: bool, budget: &'c Budget) -> Cover<'c> {
        let mut cover = Cover::new(&self.games, &self.defs, &self.moves, &self.samples, budget);
        for (search, game) in cover.searches.iter_mut().zip(&self.games) {
            if solves {
                search.solver = Some(Solver::new(game, budget));
            }
            for (branch, guesses) in self.moves.guesses.iter().enumerate() {
                if let Some(place) = guesses.iter().position(|own| !own.atoms.is_empty()) {
                    search.long.insert((branch, place));
                }
            }
        }
        cover
    }

    /// The candidates in words and as rules; `None` if they cannot be written.
    fn written(&self, chosen: &[Candidate]) -> Option<Proposal> {
        let mut chosen = chosen.to_vec();
        chosen.sort_by_key(|candidate| candidate.branch);
        let program = self.rules.program();
        let mut statements = vec![Vec::new(); program.moves.len()];
        let mut moves = Vec::new();
        for candidate in &chosen {
            let rule = self.moves.branches[candidate.branch].index;
            let mut ascending: Vec<usize> = (0..candidate.order.len()).collect();
            ascending.sort_by_key(|&field| candidate.order[field]);
            statements[rule].push(self.statement(candidate, &ascending)?);
            let name = |field: usize| program.fields[field].name.clone();
            moves.push(ProposedMove {
                rule,
                values: Wording::new(self.rules, &self.defs, &self.moves, candidate)?.values(),
                ascending: ascending.into_iter().map(name).collect(),
            });
        }
        let mut rules = self.rules.source().text.clone();
        for (rule, statements) in program.moves.iter().zip(statements).rev() {
            let place = rule.span.start as usize..rule.span.end as usize;
            rules.replace_range(place, &statements.join("\n"));
        }
        Some(Proposal {
            words: words::one_of(self.rules, &self.defs, &self.moves, &chosen)?,
            moves,
            rules,
        })
    }

    /// The narrowed statement, which applies only where the fields in `ascending` ascend.
    fn statement(&self, candidate: &Candidate, ascending: &[usize]) -> Option<String> {
        let branch = &self.moves.branches[candidate.branch];
        let mut rule = narrowed(&self.moves, &[candidate]);
        let [lower, upper] = [0, 1].map(|skip| ascending.iter().skip(skip));
        let pairs = lower.zip(upper);
        let tests =
            pairs.map(|(&a, &b)| binary(branch.variable(a), BinaryOp::Le, branch.variable(b)));
        if let Some(ascends) = chain(BinaryOp::And, tests) {
            rule.clauses.insert(0, Clause::If(ascends));
        }
        // A statement is written as a comprehension is, but for the brackets.
        let options = comprehension(rule.target, rule.clauses);
        // A def with the name of a built-in function would change what the text means.
        let is_redefined = |part: &Expr| match part.kind {
            ExprKind::Builtin(builtin, _) => self.rules.has_def(builtin.name()),
            _ => false,
        };
        if options.parts().any(is_redefined) {
            return None;
        }
        let text = print::expression(self.rules, &self.defs.0, &rule.locals, &options);
        let keyword = if rule.split { "split" } else { "move" };
        let mut statement = format!("{keyword} {}", &text[1..text.len() - 1]);
        if rule.label.is_some() {
            statement += " as ";
            statement += label_text(self.rules.source().slice(rule.span))?;
        }
        Some(statement)
    }
}
