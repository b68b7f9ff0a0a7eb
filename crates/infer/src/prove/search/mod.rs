//! The search for a certificate: which invariants and theories are tried, and in which order.

use grundy_base::{Budget, Error, ErrorKind, Result, Source, Status, msg, unless_failed};
use grundy_lang::{Formula, Type};
use grundy_verify::automata::{Lemma, Machine, Numeration};
use grundy_verify::parts::{Session, Topic, check};
use grundy_verify::{Invariant, Proof};

use crate::find::Request;
use crate::learn;
use crate::prove::theories::Needs;
use crate::prove::{About, Certificate, Claim, Prover, Report, heap, oracle, syntax};

/// The limits on states in the first round and the second. A wrong guess should fail early.
pub const FEW_STATES: usize = 40_000;
const MANY_STATES: usize = 1 << 20;
/// A param above this is a large one.
const LARGE: i64 = 100;
/// The work that the finder may do for one invariant.
const GUESSING: u64 = crate::find::DEFAULT_EFFORT / 3;

/// The claim being worked on.
struct Goal<'g> {
    about: About,
    /// `None` when any automaton will do.
    formula: Option<&'g Formula>,
    needs: Needs,
    /// One for each theory to try, with the automata of the recursive defs.
    proofs: Vec<Proof>,
    /// Attempts that failed only for the limit on states.
    postponed: Vec<Proof>,
    /// The automata that have been tried.
    learned: Vec<Machine>,
    report: &'g mut Report,
}

impl Goal<'_> {
    fn is_settled(&self) -> bool {
        self.report.status != Status::Unknown
    }

    fn claim(&self) -> Claim {
        self.formula.map_or(Claim::Invariant, |formula| {
            self.about.claim(&formula.source.text)
        })
    }
}

impl Prover<'_> {
    pub(crate) fn settle(
        &mut self,
        about: About,
        formula: &Formula,
        report: &mut Report,
    ) -> Result<()> {
        self.compare(about, formula, report)?;
        if report.status == Status::Refuted {
            return Ok(());
        }
        self.pursue(about, Some(formula), report)
    }

    pub(crate) fn discover(&mut self, about: About, report: &mut Report) -> Result<()> {
        self.pursue(about, None, report)?;
        let proof = report
            .certificate
            .as_ref()
            .map(|certificate| &certificate.proof);
        let Some(text) = proof.and_then(|proof| self.spelt_out(about, proof)) else {
            return Ok(());
        };
        let mut written = Report::new(about, Some(&text));
        unless_failed(
            Formula::from_text(self.rules, &text, about.ty())
                .and_then(|formula| self.settle(about, &formula, &mut written)),
        )?;
        if written.status == Status::Proved {
            *report = written;
        }
        Ok(())
    }

    /// One proof for each theory that suits a claim and an invariant, with the automata of their recursive defs.
    fn outlines(
        &self,
        claim: Option<&Formula>,
        invariant: Option<&Formula>,
    ) -> Result<(Needs, Vec<Proof>)> {
        let (needs, mut proofs) = (self.needs(claim, invariant)?, Vec::<Proof>::new());
        for &numeration in &needs.numerations {
            // Recursion is learned in one numeration: the first in which that works.
            if proofs.iter().all(|proof| proof.defs.is_empty()) {
                let defs = self.def_tables(
                    &claim.into_iter().chain(invariant).collect::<Vec<_>>(),
                    numeration,
                )?;
                let running = if needs.runs {
                    self.running_xor(numeration)?
                } else {
                    None
                };
                let outline = Proof {
                    defs,
                    running,
                    ..Proof::default()
                };
                proofs.extend(needs.theories(numeration).into_iter().map(|theory| Proof {
                    theory,
                    ..outline.clone()
                }));
            }
        }
        Ok((needs, proofs))
    }

    fn pursue(
        &mut self,
        about: About,
        formula: Option<&Formula>,
        report: &mut Report,
    ) -> Result<()> {
        let (needs, proofs) = self.outlines(formula, None)?;
        let mut goal = Goal {
            about,
            formula,
            needs,
            proofs,
            postponed: Vec::new(),
            learned: Vec::new(),
            report,
        };
        if !self.translates(&goal)? {
            return Ok(());
        }
        let splits = self.rules.program().splits();
        let stages: [fn(&mut Self, &mut Goal) -> Result<()>; _] = [
            Self::by_what_is_known,
            Self::in_general,
            Self::item_by_item,
            if splits {
                Self::by_finite_code
            } else {
                Self::directly
            },
            if splits {
                Self::directly
            } else {
                Self::by_finite_code
            },
            Self::by_a_failure,
            Self::by_a_part,
            |prover, goal| prover.by_learning(goal, &oracle::SIZES[..3]),
            Self::by_flags,
            Self::by_a_guess,
            Self::by_period,
            Self::with_more_states,
            |prover, goal| prover.by_learning(goal, &oracle::SIZES[3..]),
            Self::with_more_states,
        ];
        for stage in stages {
            if !goal.is_settled() {
                unless_failed(stage(self, &mut goal))?;
            }
        }
        Ok(())
    }

    /// Whether the rules and the claim have a translation at all. Without one no search can succeed.
    fn translates(&mut self, goal: &Goal) -> Result<bool> {
        let proof = goal.proofs.last().cloned().unwrap_or_default();
        let translate = || {
            let mut game = Session::new(
                self.rules,
                &self.any,
                &proof,
                false,
                &self.budget,
                FEW_STATES,
            )?
            .game;
            game.read_moves()?;
            let (axes, opens, _) = game.opening()?;
            let Some(formula) = goal.formula else {
                return Ok(());
            };
            let claim = game.property(&formula.source.text, self.rules.axes(), goal.about.ty())?;
            game.ask(&claim, &opens, &axes).map(drop)
        };
        let hint = || {
            msg!(
                "proofs can use sums, remainders, bits, digits, and a list's `xor`, `sum`, `len`, `count`, `min`, `max`, `any` and `all`; it may help to write it with those"
            )
        };
        self.obstacle = translate().err().map(|error| {
            if error.place().is_some() {
                error.note(hint())
            } else {
                error
            }
        });
        self.budget.check().map(|()| self.obstacle.is_none())
    }

    /// Puts a proof to the checker. If only its last step fails, that may show a counterexample.
    fn attempt(
        &mut self,
        goal: &mut Goal,
        mut proof: Proof,
        max_states: usize,
    ) -> Result<Option<Topic>> {
        let needs_rank =
            !matches!(proof.invariant, Some(Invariant::Period(_))) && proof.rank.is_empty();
        if needs_rank && let Some(ends) = self.rank.clone() {
            (proof.rank, proof.within) = (ends.rank, proof.within.or(ends.within));
        }
        let mut certificate = Certificate::new(self.rules, &self.any, goal.claim(), proof.clone());
        let mut verdict = check(&certificate, &self.budget, max_states);
        for choice in self.choices(goal.formula) {
            if matches!(verdict, Ok(Some(Topic::ReachesLoss | Topic::ReachesValues))) {
                certificate.proof.choices = vec![choice];
                if let Some(open @ (None | Some(Topic::Follows))) =
                    unless_failed(check(&certificate, &self.budget, max_states))?
                {
                    (verdict, proof) = (Ok(open), certificate.proof.clone());
                }
            }
        }
        let open = match verdict {
            Ok(None) => return self.accept(certificate, goal.report).map(|()| None),
            Ok(Some(topic)) => topic,
            Err(error) if matches!(error.kind(), ErrorKind::Time | ErrorKind::Interrupted) => {
                return Err(error);
            }
            Err(error) => {
                goal.postponed.extend(
                    (error.place().is_none() && !error.notes().is_empty()).then_some(proof),
                );
                self.obstacle.get_or_insert(error);
                return Ok(Some(Topic::Defined));
            }
        };
        self.obstacle.get_or_insert(Error::unreached(msg!(
            "it could not be shown that {obligation}",
            obligation = open.describe()
        )));
        if let (Topic::Follows, Some(formula)) = (open, goal.formula)
            && let Some(found) =
                unless_failed(self.refute_by_invariant(goal.about, formula, &proof))?.flatten()
        {
            goal.report.refute(found);
        }
        Ok(Some(open))
    }

    /// Tries an invariant in each theory, or in each of one numeration. Says whether the invariant itself was proved.
    fn try_invariant(
        &mut self,
        goal: &mut Goal,
        invariant: Option<Invariant>,
        numeration: Option<Numeration>,
    ) -> Result<bool> {
        let mut proofs = goal.proofs.clone();
        if let Some(numeration) = numeration {
            proofs.retain(|proof| proof.theory.numeration == numeration);
            let plain = goal
                .needs
                .theories(numeration)
                .into_iter()
                .map(|theory| Proof {
                    theory,
                    ..Proof::default()
                });
            proofs.extend(plain.take(if proofs.is_empty() { usize::MAX } else { 0 }));
        }
        let mut holds = false;
        for proof in proofs {
            if !goal.is_settled() {
                holds |= self.attempt(
                    goal,
                    Proof {
                        invariant: invariant.clone(),
                        ..proof
                    },
                    FEW_STATES,
                )? == Some(Topic::Follows);
            }
        }
        Ok(holds)
    }

    /// Finds a rank unless one is at hand. If none is found, that is the obstacle.
    fn ends(&mut self, goal: &Goal) -> Result<()> {
        if !self.rank_sought {
            let with_defs: Vec<Proof> = goal
                .proofs
                .iter()
                .filter(|proof| !proof.defs.is_empty())
                .take(1)
                .cloned()
                .collect();
            if unless_failed(self.find_termination())?.flatten().is_none() {
                self.termination_by(&with_defs)?;
            }
            self.rank_sought = true;
        }
        if self.rank.is_some() {
            return Ok(());
        }
        let open = msg!(
            "it could not be shown that {obligation}",
            obligation = Topic::Termination.describe()
        );
        Err(self.obstacle.get_or_insert(Error::unreached(open)).clone())
    }

    fn by_what_is_known(&mut self, goal: &mut Goal) -> Result<()> {
        // An outcome formula that stands by itself has the plainer proof.
        if goal.about == About::P
            && goal.formula.is_some()
            && !self.proved.is_empty()
            && self.rules.program().start.is_none()
        {
            let known = self.proved.last().cloned().unwrap_or_default();
            let own = goal
                .proofs
                .iter()
                .find(|proof| proof.theory.numeration == known.theory.numeration);
            let mut proof = Proof {
                invariant: None,
                by_item: false,
                defs: own.map(|own| own.defs.clone()).unwrap_or_default(),
                ..known
            };
            proof.theory = self.with_folds(proof.theory);
            self.for_a_while(0.25, |prover| {
                prover.attempt(goal, proof, FEW_STATES / 4).map(drop)
            })?;
        }
        for mut known in self.proved.clone() {
            let own = goal
                .proofs
                .iter()
                .filter(|proof| proof.theory.numeration == known.theory.numeration)
                .take(1);
            known.defs.extend(
                own.flat_map(|proof| &proof.defs)
                    .filter(|def| !known.defs.contains(def))
                    .cloned()
                    .collect::<Vec<_>>(),
            );
            if !goal.is_settled() && goal.formula.is_some() {
                self.attempt(goal, known, FEW_STATES)?;
            }
        }
        self.obstacle = None;
        Ok(())
    }

    fn directly(&mut self, goal: &mut Goal) -> Result<()> {
        let Some(formula) = goal.formula else {
            return Ok(());
        };
        self.ends(goal)?;
        if self.rules.program().start.is_none() {
            return self.try_invariant(goal, None, None).map(drop);
        }
        self.obstacle = Some(Error::unreached(msg!(
            "no statement about all states was found from which the claim about the opening positions follows"
        )));
        for text in self.lifts(goal.about, formula)? {
            self.try_formula(goal, goal.about, text)?;
        }
        Ok(())
    }

    /// An automaton grows with its moduli, so a claim about a large param is easier for all its values.
    fn in_general(&mut self, goal: &mut Goal) -> Result<()> {
        let params = self
            .rules
            .program()
            .params
            .iter()
            .zip(self.rules.param_values());
        let large = params.filter(|(param, value)| {
            value.as_int() > Some(&LARGE.into()) && !self.any.contains(&param.name)
        });
        let large: Vec<String> = large.map(|(param, _)| param.name.clone()).collect();
        let Some(formula) = goal.formula.filter(|_| !large.is_empty()) else {
            return Ok(());
        };
        let mut wider = Prover::new(
            self.rules,
            &[&self.any[..], &large[..]].concat(),
            &self.share(0.3),
        )?;
        let mut report = Report::new(goal.about, Some(&formula.source.text));
        if wider.settle(goal.about, formula, &mut report).is_ok() && report.status == Status::Proved
        {
            report.proof.insert(
                0,
                msg!(
                    "It is shown for every allowed value of {names}.",
                    names = large.join(", ")
                ),
            );
            *goal.report = report;
        }
        self.budget.check()
    }

    /// An xor over a list, in the claim or as the claim, may be the value. Then one item at a time will do.
    fn item_by_item(&mut self, goal: &mut Goal) -> Result<()> {
        let Some(formula) = goal
            .formula
            .filter(|_| self.rules.program().start.is_none())
        else {
            return Ok(());
        };
        let pieces = syntax::pieces(formula, self.rules.axes().len(), &Type::Int);
        let Some(xor) = pieces.iter().find(|piece| piece.starts_with("xor(")) else {
            return Ok(());
        };
        let (text, mut trial) = (syntax::defs(formula) + xor, Report::new(About::Sg, None));
        let is_claim = goal.about == About::Sg && *xor == pieces[0];
        if !is_claim {
            self.compare(
                About::Sg,
                &Formula::from_text(self.rules, &text, Type::Int)?,
                &mut trial,
            )?;
        }
        self.ends(goal)?;
        let invariant = (!is_claim).then_some(Invariant::Formula {
            about: About::Sg,
            text,
        });
        // Most of these need nothing to be known of folds, and without that a theory that fails does so sooner.
        let mut plain = goal.proofs.clone();
        plain
            .iter_mut()
            .for_each(|proof| proof.theory.lemmas.retain(|lemma| *lemma != Lemma::Folds));
        let obstacle = self.obstacle.clone();
        self.for_a_while(0.5, |prover| {
            for proof in [plain, goal.proofs.clone()].concat() {
                if trial.status != Status::Refuted && !goal.is_settled() {
                    prover.attempt(
                        goal,
                        Proof {
                            invariant: invariant.clone(),
                            by_item: true,
                            ..proof
                        },
                        FEW_STATES,
                    )?;
                }
            }
            Ok(())
        })?;
        self.obstacle = obstacle;
        Ok(())
    }

    /// Tries a formula over the fields as the invariant of the states that play can reach.
    fn try_formula(&mut self, goal: &mut Goal, about: About, text: String) -> Result<()> {
        if goal.is_settled() {
            return Ok(());
        }
        let source = Source::new("formula", &text);
        let formula = Formula::over(
            self.rules,
            &self.rules.program().fields,
            source,
            Some(about.ty()),
        )?;
        let (proofs, invariant) = (
            self.outlines(goal.formula, Some(&formula))?.1,
            Invariant::Formula { about, text },
        );
        let scope = proofs
            .first()
            .map(|proof| unless_failed(self.scope(proof)))
            .transpose()?
            .flatten()
            .flatten();
        for proof in proofs {
            if !goal.is_settled() {
                self.attempt(
                    goal,
                    Proof {
                        invariant: Some(invariant.clone()),
                        within: scope.clone(),
                        ..proof
                    },
                    FEW_STATES,
                )?;
            }
        }
        Ok(())
    }

    fn by_flags(&mut self, goal: &mut Goal) -> Result<()> {
        let Some(text) = self.periods_by_flags()?.filter(|_| goal.formula.is_some()) else {
            return Ok(());
        };
        self.ends(goal)?;
        self.try_formula(goal, About::Sg, text)
    }

    /// Where the claim says too little to prove itself, the finder looks for a formula about all states.
    fn by_a_guess(&mut self, goal: &mut Goal) -> Result<()> {
        let (opens, splits) = (
            self.rules.program().start.is_some(),
            self.rules.program().splits(),
        );
        if goal.formula.is_none() || !(opens || (splits && goal.about == About::P)) {
            return Ok(());
        }
        self.ends(goal)?;
        let (outcomes, values) = (
            opens && goal.about == About::P,
            splits || goal.about == About::Sg,
        );
        // Outcomes are the cheaper to find, and are often all that there is.
        for (about, wanted) in [(About::P, outcomes), (About::Sg, values)] {
            if !wanted || goal.is_settled() {
                continue;
            }
            let (outcomes, values) = (about == About::P, about == About::Sg);
            let request = Request {
                any: self.any.clone(),
                outcomes,
                values,
                effort: GUESSING,
                ..Request::default()
            };
            let found = crate::find::find(&self.rules.without_start(), &request, &self.share(0.5));
            self.budget.check()?;
            if let Some(guess) = found.ok().and_then(|found| found.p.or(found.sg)) {
                unless_failed(self.try_formula(goal, about, guess.formula.to_string()))?;
            }
        }
        Ok(())
    }

    /// The budget, with a part of the time that is left.
    fn share(&self, part: f64) -> Budget {
        self.budget.time_left().map_or(self.budget.clone(), |left| {
            self.budget.clone().with_time(left.mul_f64(part))
        })
    }

    /// Gives `work` a part of the time that is left. However it ends, the search goes on.
    fn for_a_while(&mut self, part: f64, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let share = self.share(part);
        let whole = std::mem::replace(&mut self.budget, share);
        let _ = work(self);
        self.budget = whole;
        self.budget.check()
    }

    fn by_finite_code(&mut self, goal: &mut Goal) -> Result<()> {
        self.by_code(goal, true)
    }

    fn by_period(&mut self, goal: &mut Goal) -> Result<()> {
        self.by_code(goal, false)
    }

    fn by_code(&mut self, goal: &mut Goal, finite: bool) -> Result<()> {
        let code = heap::guess_code(self.rules, &self.budget)?
            .filter(|code| self.any.is_empty() && code.repeating.is_empty() == finite);
        if let Some(period) = code
            .map(|code| heap::find_period(&code, &self.budget))
            .transpose()?
            .flatten()
        {
            let obstacle = self.obstacle.clone();
            self.try_invariant(goal, Some(Invariant::Period(period)), None)?;
            self.obstacle = obstacle;
        }
        Ok(())
    }

    fn by_a_failure(&mut self, goal: &mut Goal) -> Result<()> {
        let Some(formula) = goal.formula.filter(|_| self.rank.is_some()) else {
            return Ok(());
        };
        for proof in goal.proofs.clone().iter().take(2) {
            if let Some(found) =
                unless_failed(self.refute_by_descent(goal.about, formula, proof))?.flatten()
            {
                goal.report.refute(found);
                break;
            }
        }
        Ok(())
    }

    /// A formula that is wrong in a few places often has the right one as a part.
    fn by_a_part(&mut self, goal: &mut Goal) -> Result<()> {
        let Some(formula) = goal.formula.filter(|_| self.rank.is_some()) else {
            return Ok(());
        };
        for piece in syntax::pieces(formula, self.rules.axes().len(), &goal.about.ty())
            .into_iter()
            .skip(1)
            .take(8)
        {
            let text = syntax::defs(formula) + &piece;
            let Ok(part) = Formula::from_text(self.rules, &text, goal.about.ty()) else {
                continue;
            };
            let mut trial = Report::new(goal.about, None);
            if unless_failed(self.compare(goal.about, &part, &mut trial))?.is_none()
                || trial.status == Status::Refuted
            {
                continue;
            }
            if self.rules.program().start.is_none() {
                return self
                    .try_invariant(
                        goal,
                        Some(Invariant::Formula {
                            about: goal.about,
                            text,
                        }),
                        None,
                    )
                    .map(drop);
            }
            let lifts = self.lifts(goal.about, &part)?;
            return lifts
                .into_iter()
                .try_for_each(|text| self.try_formula(goal, goal.about, text));
        }
        Ok(())
    }

    /// Learning has no natural end, so it gets a part of the time.
    fn by_learning(&mut self, goal: &mut Goal, sizes: &[usize]) -> Result<()> {
        self.ends(goal)?;
        let part = if goal.postponed.is_empty() { 0.3 } else { 0.1 };
        self.for_a_while(part, |prover| prover.learn_and_try(goal, sizes))?;
        self.obstacle.get_or_insert(Error::unreached(msg!(
            "no automaton was found that fits the table"
        )));
        Ok(())
    }

    fn learn_and_try(&mut self, goal: &mut Goal, sizes: &[usize]) -> Result<()> {
        let mut needs = goal.needs.clone();
        let others = [
            Numeration::ZECKENDORF,
            Numeration::Base(3),
            Numeration::Ostrowski(2),
            Numeration::Base(5),
            Numeration::Ostrowski(3),
        ];
        let divisors = syntax::literals(self.rules)
            .into_iter()
            .filter_map(|value| u32::try_from(value.as_i64()?).ok());
        others
            .into_iter()
            .chain(
                divisors
                    .filter(|base| (6..=12).contains(base))
                    .map(Numeration::Base),
            )
            .for_each(|other| needs.prefer(other));
        let about = if self.rules.program().splits() {
            About::Sg
        } else {
            goal.about
        };
        let within = self.rank.as_ref().and_then(|ends| ends.within.clone());
        for &cells in sizes {
            let Some(grid) = self.game_grid(about, cells, within.as_deref())? else {
                break;
            };
            for &numeration in &needs.numerations {
                let Some(machine) = learn::learn(&grid, numeration, &self.budget)?
                    .filter(|machine| !goal.learned.contains(machine))
                else {
                    continue;
                };
                goal.learned.push(machine.clone());
                self.try_invariant(
                    goal,
                    Some(Invariant::Automaton { about, machine }),
                    Some(numeration),
                )?;
                if goal.is_settled() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Tries again what failed only for its size. A third of the time is kept back for what comes after.
    fn with_more_states(&mut self, goal: &mut Goal) -> Result<()> {
        self.for_a_while(2.0 / 3.0, |prover| {
            for proof in std::mem::take(&mut goal.postponed) {
                if !goal.is_settled() {
                    prover.attempt(goal, proof, MANY_STATES)?;
                }
            }
            goal.postponed.clear();
            Ok(())
        })
    }
}
