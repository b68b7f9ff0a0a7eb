//! Chooses numerations and families of facts from the functions that a game and a claim use.

use grundy_base::{Result, unless_failed};
use grundy_lang::tree::{BinaryOp, Def, ExprKind};
use grundy_lang::{Formula, Kind, Value};
use grundy_verify::automata::{Function, Lemma, Numeration, Set, Term, Theory};
use grundy_verify::parts::{Property, Symbol, is_recursive};
use num_integer::Integer;

use crate::prove::Prover;
use crate::prove::plan::Plan;

/// What some formulas ask of a theory.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    pub numerations: Vec<Numeration>,
    /// A common multiple of the constant moduli; 0 before there is one.
    modulus: u32,
    /// Whether primes, squares or such occur.
    sets: bool,
    primes: bool,
    /// Whether something is divided by a variable, and whether by one that is no param.
    division: bool,
    divisors: bool,
    products: bool,
    /// Whether prime factors are counted.
    counts: bool,
    /// Whether some move leaves a range of positions.
    runs: bool,
    lists: bool,
}

/// The least base of which `base` is a power.
fn root(base: u32) -> u32 {
    (2..base)
        .find(|root| (2..13).any(|exponent| root.checked_pow(exponent) == Some(base)))
        .unwrap_or(base)
}

impl Needs {
    pub fn prefer(&mut self, numeration: Numeration) {
        if numeration.is_supported() && !self.numerations.contains(&numeration) {
            self.numerations.push(numeration);
        }
    }

    fn note(&mut self, function: &Function, arguments: &[Term], params: &[u32]) {
        match function {
            Function::Quotient | Function::Remainder => match arguments[1].as_constant() {
                Some(modulus) => {
                    let wider = u16::try_from(modulus)
                        .map_or(0, |modulus| self.modulus.max(1).lcm(&modulus.into()));
                    if (1..=1 << 10).contains(&wider) {
                        self.modulus = wider;
                    }
                }
                None => {
                    self.division = true;
                    self.divisors |= arguments[1]
                        .variables()
                        .iter()
                        .any(|variable| !params.contains(variable));
                }
            },
            Function::Bits(_) => self.prefer(Numeration::BINARY),
            Function::Log(base) => self.prefer(Numeration::Base(*base)),
            Function::Highest(own) | Function::Lowest(own) | Function::Digits(own, ..) => {
                self.prefer(*own)
            }
            Function::TimesRoot(factor) => {
                // The Ostrowski numeration with the partial quotient a multiplies by the root of a² + 4.
                for a in 1..=8u32 {
                    let square = factor * (a * a + 4);
                    if square.sqrt().pow(2) == square {
                        self.prefer(Numeration::Ostrowski(a));
                    }
                }
            }
            Function::Member(set) => {
                self.sets = true;
                self.primes |= *set == Set::Primes;
                match set {
                    Set::Places(Numeration::Base(base)) => {
                        self.prefer(Numeration::Base(root(*base)))
                    }
                    Set::Places(other) => self.prefer(*other),
                    _ => {}
                }
            }
            Function::Gcd => self.sets = true,
            Function::FactorCount => self.counts = true,
            Function::LeastFactor => self.primes = true,
            Function::Product => self.products = true,
            _ => {}
        }
    }

    /// The theories worth trying in one numeration, the likeliest first.
    pub fn theories(&self, numeration: Numeration) -> Vec<Theory> {
        let theory = |modulus: u32, listed, lemmas: &[Lemma]| {
            let mut lemmas = lemmas.to_vec();
            if self.lists {
                lemmas.push(Lemma::Folds);
            }
            Theory {
                numeration,
                modulus: modulus.max(1),
                listed,
                lemmas,
            }
        };
        let (modulus, listed) = if self.sets {
            (self.modulus, 32)
        } else {
            (1, 0)
        };
        let mut all = vec![theory(modulus, listed, &[])];
        if self.divisors && self.products {
            // A move that takes a multiple of a field mostly wins by taking about as much as it can.
            all.insert(0, theory(modulus, listed, &[Lemma::Ends]));
        }
        if self.divisors {
            let even = self.modulus.max(1).lcm(&2);
            all.push(theory(even, 0, &[Lemma::Divisors]));
            if self.primes {
                all.push(theory(even, 0, &[Lemma::Divisors, Lemma::Factors]));
            }
            all.push(theory(even, listed, &[Lemma::Divisors]));
        }
        if self.counts {
            all.insert(0, theory(modulus, 0, &[Lemma::Quotients, Lemma::Counts]));
        }
        if self.division {
            all.extend([
                theory(modulus, listed, &[Lemma::Quotients]),
                theory(self.modulus, listed, &[]),
                theory(self.modulus, listed, &[Lemma::Quotients]),
            ]);
        }
        if self.sets {
            all.push(theory(self.modulus.max(1).lcm(&6).min(1 << 12), 512, &[]));
        }
        let mut distinct = Vec::new();
        for theory in all {
            if !distinct.contains(&theory) {
                distinct.push(theory);
            }
        }
        distinct
    }

    /// Prefers the bases that recursive defs divide by.
    fn note_recursion(&mut self, defs: &[Def], params: &[Value]) {
        let recursive = (0..defs.len()).filter(|&index| is_recursive(defs, index));
        for part in recursive.flat_map(|index| defs[index].body.expr.parts()) {
            let base = match &part.kind {
                ExprKind::Binary(BinaryOp::Shr, ..) => Some(2),
                ExprKind::Binary(BinaryOp::Div, _, divisor) => match &divisor.kind {
                    ExprKind::Literal(value) => value.as_i64(),
                    ExprKind::Param(index) => params[*index].as_i64(),
                    _ => None,
                },
                _ => None,
            };
            if let Some(base @ 2..=4096) = base {
                self.prefer(Numeration::Base(root(base as u32)));
            }
        }
    }
}

impl Prover<'_> {
    /// One plan for each theory that suits a claim and an invariant, with the automata of their recursive defs.
    pub(crate) fn outlines(
        &self,
        claim: Option<&Formula>,
        invariant: Option<&Formula>,
    ) -> Result<(Needs, Vec<Plan>)> {
        let needs = self.needs(claim, invariant)?;
        let formulas: Vec<&Formula> = claim.into_iter().chain(invariant).collect();
        let mut outlines = Vec::new();
        for &numeration in &needs.numerations {
            let mut outline = Plan::with_defs(numeration, self.def_tables(&formulas, numeration)?);
            if needs.runs {
                outline.running = self.running_xor(numeration)?;
            }
            for theory in needs.theories(numeration) {
                outlines.push(Plan {
                    theory,
                    ..outline.clone()
                });
            }
            // Recursion is learned in one numeration: the first in which that works.
            if !outline.defs.is_empty() {
                break;
            }
        }
        Ok((needs, outlines))
    }

    /// The theory, with what is known of folds if the state has a list.
    pub(crate) fn with_folds(&self, mut theory: Theory) -> Theory {
        let fields = &self.rules.program().fields;
        if fields.iter().any(|field| field.kind != Kind::Natural)
            && !theory.lemmas.contains(&Lemma::Folds)
        {
            theory.lemmas.push(Lemma::Folds);
        }
        theory
    }

    /// What the rules need, with a claim over the axes and an invariant over the fields where there are such.
    pub(crate) fn needs(
        &self,
        claim: Option<&Formula>,
        invariant: Option<&Formula>,
    ) -> Result<Needs> {
        let program = self.rules.program();
        let mut inputs = program.fields.iter().chain(self.rules.axes());
        let mut needs = Needs {
            lists: inputs.any(|field| field.kind != Kind::Natural),
            ..Needs::default()
        };
        for formula in claim.into_iter().chain(invariant) {
            needs.note_recursion(&formula.defs, self.rules.param_values());
        }
        needs.note_recursion(&program.defs, self.rules.param_values());
        let mut game = self.lenient_session(&Plan::default(), 1)?.game;
        let mut symbols = vec![Symbol::Bool(game.position.clone())];
        if let Some(claim) = claim
            && let Some((axes, opens, _)) = unless_failed(game.opening())?
            && let Some(said) = unless_failed(game.ask(&Property::from(claim), &opens, &axes))?
        {
            symbols.push(said);
        }
        if let Some(invariant) = invariant {
            let said = game.ask(
                &Property::from(invariant),
                &game.position.clone(),
                &game.fields.clone(),
            );
            if let Some(said) = unless_failed(said)? {
                symbols.push(said);
            }
            // A call of a recursive def has no translation yet, which hides its arguments.
            for part in invariant.body.expr.parts() {
                if let ExprKind::Binary(BinaryOp::Div, _, divisor) = &part.kind {
                    needs.division |= matches!(divisor.kind, ExprKind::Local(_));
                }
            }
        }
        unless_failed(game.read_moves())?;
        needs.runs = game.has_runs();
        for (occurs, fields) in game.steps() {
            symbols.extend(fields);
            symbols.push(occurs.into());
        }
        for symbol in symbols {
            let formula = match symbol {
                Symbol::Bool(formula) => formula,
                Symbol::Int(term) => term.equals(Term::variable(0)),
                _ => continue,
            };
            formula.each_application(&mut |function, arguments| {
                needs.note(function, arguments, &game.evaluator.open_params)
            });
        }
        needs.prefer(Numeration::BINARY);
        Ok(needs)
    }
}
