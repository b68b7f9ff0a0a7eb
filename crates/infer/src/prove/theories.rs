//! Chooses numerations and families of facts from the functions that a game and a claim use.

use grundy_base::{Result, unless_failed};
use grundy_lang::Kind;
use grundy_lang::tree::{BinaryOp, Def, ExprKind};
use grundy_verify::Proof;
use grundy_verify::automata::{Formula, Function, Lemma, Numeration, Set, Term, Theory};
use grundy_verify::parts::{Session, Symbol, is_recursive};
use num_integer::Integer;

use crate::prove::{Prover, syntax};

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
    pub runs: bool,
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
                    self.modulus = Some(wider)
                        .filter(|wider| (1..=1 << 10).contains(wider))
                        .unwrap_or(self.modulus);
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
                let fits = |a: &u32| {
                    Some(factor * (a * a + 4)).is_some_and(|square| square.sqrt().pow(2) == square)
                };
                (1..=8)
                    .filter(fits)
                    .for_each(|a| self.prefer(Numeration::Ostrowski(a)));
            }
            Function::Member(set) => {
                (self.sets, self.primes) = (true, self.primes || *set == Set::Primes);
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
            let lemmas = lemmas
                .iter()
                .copied()
                .chain(self.lists.then_some(Lemma::Folds))
                .collect();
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
            all.extend(
                self.primes
                    .then(|| theory(even, 0, &[Lemma::Divisors, Lemma::Factors])),
            );
            all.push(theory(even, listed, &[Lemma::Divisors]));
        }
        if self.counts {
            all.insert(
                0,
                theory(
                    self.modulus * u32::from(self.sets),
                    0,
                    &[Lemma::Quotients, Lemma::Counts],
                ),
            );
        }
        if self.division {
            all.extend([
                theory(modulus, listed, &[Lemma::Quotients]),
                theory(self.modulus, listed, &[]),
                theory(self.modulus, listed, &[Lemma::Quotients]),
            ]);
        }
        all.extend(
            self.sets
                .then(|| theory(self.modulus.max(1).lcm(&6).min(1 << 12), 512, &[])),
        );
        let mut distinct: Vec<Theory> = Vec::new();
        all.into_iter()
            .for_each(|theory| distinct.extend((!distinct.contains(&theory)).then_some(theory)));
        distinct
    }
}

/// The bases that recursive defs divide by.
pub fn recursion_bases(defs: &[Def], params: &[grundy_lang::Value]) -> Vec<Numeration> {
    let mut bases = Vec::new();
    let recursive = defs
        .iter()
        .enumerate()
        .filter(|(index, _)| is_recursive(defs, *index));
    syntax::walk(recursive.map(|(_, def)| &def.body.expr), |expr| {
        if let ExprKind::Binary(op @ (BinaryOp::Div | BinaryOp::Shr), _, divisor) = &expr.kind {
            let constant = match &divisor.kind {
                ExprKind::Literal(value) => value.as_i64(),
                ExprKind::Param(index) => params[*index].as_i64(),
                _ => None,
            };
            let base = if *op == BinaryOp::Shr {
                Some(2)
            } else {
                constant.and_then(|base| u32::try_from(base).ok())
            };
            bases.extend(
                base.filter(|base| (2..=1 << 12).contains(base))
                    .map(|base| Numeration::Base(root(base))),
            );
        }
    });
    bases
}

impl Prover<'_> {
    /// The theory, with what is known of folds if the state has a list.
    pub(crate) fn with_folds(&self, mut theory: Theory) -> Theory {
        let lists = self
            .rules
            .program()
            .fields
            .iter()
            .any(|field| field.kind != Kind::Natural);
        theory
            .lemmas
            .extend((lists && !theory.lemmas.contains(&Lemma::Folds)).then_some(Lemma::Folds));
        theory
    }

    /// What the rules need, with a formula over the axes and an invariant over the fields where there are such.
    pub(crate) fn needs(
        &self,
        formula: Option<&grundy_lang::Formula>,
        invariant: Option<&grundy_lang::Formula>,
    ) -> Result<Needs> {
        let fields = self.rules.program().fields.iter().chain(self.rules.axes());
        let mut needs = Needs {
            lists: fields.into_iter().any(|field| field.kind != Kind::Natural),
            ..Needs::default()
        };
        let defs = formula
            .iter()
            .chain(&invariant)
            .map(|formula| &formula.defs)
            .chain([&self.rules.program().defs]);
        defs.flat_map(|defs| recursion_bases(defs, self.rules.param_values()))
            .for_each(|base| needs.prefer(base));
        let mut game = Session::new(
            self.rules,
            &self.any,
            &Proof::default(),
            true,
            &self.budget,
            1,
        )?
        .game;
        let mut symbols = vec![Symbol::Bool(game.position.clone())];
        if let Some(formula) = formula
            && let Some((axes, opens, _)) = unless_failed(game.opening())?
        {
            let claim = game.property(
                &formula.source.text,
                self.rules.axes(),
                formula.body.expr.ty.clone(),
            )?;
            symbols.extend(unless_failed(game.ask(&claim, &opens, &axes))?);
        }
        if let Some(invariant) = invariant {
            let (fields, ty) = (&self.rules.program().fields, invariant.body.expr.ty.clone());
            let property = game.property(&invariant.source.text, fields, ty)?;
            symbols.extend(unless_failed(game.ask(
                &property,
                &game.position.clone(),
                &game.fields.clone(),
            ))?);
            // A call of a recursive def has no translation yet, which hides its arguments.
            needs.division |= invariant.body.expr.any(&mut |expr| {
                matches!(&expr.kind, ExprKind::Binary(BinaryOp::Div, _, divisor) if matches!(divisor.kind, ExprKind::Local(_)))
            });
        }
        unless_failed(game.read_moves())?;
        needs.runs = game.has_runs();
        symbols.extend(
            game.steps()
                .into_iter()
                .flat_map(|(occurs, fields)| fields.into_iter().chain([occurs.into()])),
        );
        for symbol in symbols {
            let formula: Formula = match symbol {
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
