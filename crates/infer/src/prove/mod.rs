//! Proves or refutes a formula for all positions of a game.
//!
//! Nothing here is trusted. It searches for a [`Certificate`], and says `proved` only when the checker accepts one.
//!
//! ```
//! use grundy_base::{Budget, Status};
//! use grundy_infer::prove::{About, Prover, verify};
//!
//! let rules = grundy_lang::Rules::from_text("param m = 2 where m >= 1  state n  move n - k for k in 1..m")?;
//! let budget = Budget::default();
//! let mut prover = Prover::new(&rules, &["m".into()], &budget)?;
//! let report = prover.prove(About::Sg, "n % (m + 1)")?;
//! assert_eq!(report.status, Status::Proved);
//! assert!(verify(&report.certificate.unwrap().to_json(), &budget)?.valid);
//! assert_eq!(prover.prove(About::P, "n % 3 == 0")?.status, Status::Refuted);
//! # Ok::<(), grundy_base::Error>(())
//! ```

mod choices;
mod count;
mod explain;
mod heap;
mod lift;
mod oracle;
mod ranges;
mod rank;
mod refute;
mod report;
mod samples;
mod scope;
mod search;
mod slices;
mod strategy;
mod syntax;
mod theories;

use grundy_base::{Budget, Error, Result, Status, msg, unless_failed};
use grundy_lang::{Formula, Rules, Type};
use grundy_verify::parts::on_large_stack;
pub use grundy_verify::{About, Certificate, Claim, MOST_BYTES, Verdict, verify};
use grundy_verify::{Invariant, Proof};
pub use heap::{HeapCode, Origin, Period, PeriodCheck, check_period, period_certificate};
pub use ranges::Comparison;
pub use report::{Answer, Counterexample, Report, Strategy, StrategyMove, Termination};

/// Proves things about one game. What it has proved helps with what it is asked next, so ask for values before outcomes.
pub struct Prover<'a> {
    rules: &'a Rules,
    any: Vec<String>,
    budget: Budget,
    /// Accepted proofs, each with its invariant spelt out.
    proved: Vec<Proof>,
    /// The last termination proof found.
    rank: Option<Termination>,
    rank_sought: bool,
    /// A proved way to win, which serves every later proof.
    strategy: Option<Strategy>,
    /// Why the first attempt at the present claim failed, or the limit that stopped the search.
    obstacle: Option<Error>,
}

impl<'a> Prover<'a> {
    /// A prover of claims that hold for every allowed value of the params named in `any`.
    pub fn new(rules: &'a Rules, any: &[String], budget: &Budget) -> Result<Self> {
        let mut names: Vec<String> = Vec::new();
        for name in any {
            if rules.program().params[rules.param_named(name)?]
                .default
                .expr
                .ty
                != Type::Int
            {
                return Err(Error::input(msg!(
                    "`--any` needs a param that is a number, and `{name}` is not",
                    name
                )));
            }
            names.extend((!names.contains(name)).then(|| name.clone()));
        }
        Ok(Self {
            rules,
            any: names,
            budget: budget.clone(),
            proved: Vec::new(),
            rank: None,
            rank_sought: false,
            strategy: None,
            obstacle: None,
        })
    }

    /// Sets the limits for the questions to come.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
    }

    /// Proves or refutes a formula over the game's axes. At a limit the status is `unknown`.
    ///
    /// It is an error if the formula cannot be read, or if it or the rules fail at a small position.
    pub fn prove(&mut self, about: About, formula: &str) -> Result<Report> {
        let parsed = Formula::from_text(self.rules, formula, about.ty())?;
        self.reporting(Report::new(about, Some(formula)), |prover, report| {
            prover.settle(about, &parsed, report)
        })
    }

    /// Learns an automaton from the table and proves it. The report has a formula too where one is short.
    pub fn learn(&mut self, about: About) -> Result<Report> {
        self.reporting(Report::new(about, None), |prover, report| {
            prover.discover(about, report)
        })
    }

    /// Proves that play ends from every position. `None` means that no rank was found.
    pub fn termination(&mut self) -> Result<Option<Termination>> {
        on_large_stack(|| unless_failed(self.find_termination()).map(Option::flatten))
    }

    fn reporting(
        &mut self,
        mut report: Report,
        work: impl FnOnce(&mut Self, &mut Report) -> Result<()> + Send,
    ) -> Result<Report> {
        self.obstacle = None;
        match on_large_stack(|| work(self, &mut report)) {
            Err(error) if !error.is_limit() => return Err(error),
            Err(limit) => report.stopped = Some(limit),
            Ok(()) => {}
        }
        if report.status == Status::Unknown {
            report.open = self
                .obstacle
                .iter()
                .chain(&report.stopped)
                .flat_map(report::sentences)
                .collect();
        } else {
            report.stopped = None;
        }
        Ok(report)
    }

    /// Remembers an accepted certificate, and fills the report from it.
    fn accept(&mut self, certificate: Certificate, report: &mut Report) -> Result<()> {
        let mut proof = certificate.proof.clone();
        let own = certificate
            .claim
            .formula()
            .map(|(about, text)| Invariant::Formula {
                about,
                text: text.into(),
            });
        proof.invariant = proof.invariant.or(own);
        if !self.proved.contains(&proof) {
            self.proved.push(proof.clone());
        }
        report.status = Status::Proved;
        report.certificate = Some(certificate);
        self.explain(&proof, report)
    }
}
