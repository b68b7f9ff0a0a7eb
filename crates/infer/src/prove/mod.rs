//! Proves or refutes a formula for all positions of a game.
//!
//! Nothing here is trusted. It searches for a [`Certificate`], and says `proved` only when the checker accepts one.
//! The search divides the counted work of its [`Budget`], and never its time, so a proof is the same on every machine.
//!
//! ```
//! use grundy_base::{Budget, Status};
//! use grundy_infer::prove::{Prover, verify};
//! use grundy_lang::{Formula, Rules, Type};
//!
//! let rules = Rules::from_text("param m = 2 where m >= 1  state n  move n - k for k in 1..m")?;
//! let budget = Budget::default();
//! let mut prover = Prover::new(&rules, &["m".into()], &budget)?;
//! let report = prover.prove(&Formula::from_text(&rules, "n % (m + 1)", Type::Int)?)?;
//! assert_eq!(report.status, Status::Proved);
//! assert!(verify(&report.certificate.unwrap().to_json(), &budget)?.valid);
//! let wrong = Formula::from_text(&rules, "n % 3 == 0", Type::Bool)?;
//! assert_eq!(prover.prove(&wrong)?.status, Status::Refuted);
//! # Ok::<(), grundy_base::Error>(())
//! ```

mod choices;
mod compare;
mod count;
mod counterexample;
mod explain;
mod heap;
mod oracle;
mod plan;
mod rank;
mod readable;
mod refute;
mod report;
mod samples;
mod scope;
mod search;
mod strategy;
mod terms;
mod theories;

pub use compare::Comparison;
use grundy_base::{Budget, Error, Result, Status, msg, unless_failed};
use grundy_lang::{Formula, Rules, Type};
use grundy_verify::parts::{Session, on_large_stack};
pub use grundy_verify::{About, Certificate, Claim, MOST_BYTES, Verdict, verify};
pub use heap::{HeapCode, Origin, Period, PeriodCheck, check_period, period_certificate};
use plan::Plan;
use rank::Rank;
pub use report::{Answer, Counterexample, Report, Strategy, StrategyMove, Termination};

/// Offers a formula about the axes of some rules, for all values of the params that are named, as an invariant to try.
pub type Guesser = fn(&Rules, &[String], About, &Budget) -> Result<Option<Formula>>;

/// Proves things about one game. What it has proved helps with what it is asked next, so ask for values before outcomes.
pub struct Prover<'a> {
    rules: &'a Rules,
    any: Vec<String>,
    budget: Budget,
    guesser: Option<Guesser>,
    /// Accepted proofs, the latest last, each with its invariant spelt out.
    accepted: Vec<Plan>,
    /// The proof that play ends, which serves every claim.
    rank: Option<Rank>,
    rank_sought: bool,
    /// A proved way to win, which serves every later proof.
    strategy: Option<Strategy>,
}

impl<'a> Prover<'a> {
    /// A prover of claims that hold for every allowed value of the params named in `any`.
    pub fn new(rules: &'a Rules, any: &[String], budget: &Budget) -> Result<Self> {
        let mut names: Vec<String> = Vec::new();
        for name in any {
            let param = &rules.program().params[rules.param_named(name)?];
            if param.default.expr.ty != Type::Int {
                return Err(Error::input(msg!(
                    "`--any` needs a param that is a number, and `{name}` is not",
                    name
                )));
            }
            if !names.contains(name) {
                names.push(name.clone());
            }
        }
        Ok(Self {
            rules,
            any: names,
            budget: budget.clone(),
            guesser: None,
            accepted: Vec::new(),
            rank: None,
            rank_sought: false,
            strategy: None,
        })
    }

    /// The same prover, which asks `guesser` for an invariant where a claim says too little to prove itself.
    #[must_use]
    pub fn with_guesser(mut self, guesser: Guesser) -> Self {
        self.guesser = Some(guesser);
        self
    }

    /// Sets the limits for the questions to come.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
    }

    /// Proves or refutes a formula over the game's axes: a condition for losing, or else the value.
    ///
    /// At a limit the status is `unknown`. It is an error if the formula or the rules fail at a small position.
    pub fn prove(&mut self, claim: &Formula) -> Result<Report> {
        let mut report = Report::of(claim);
        let ended = on_large_stack(|| {
            self.compare(claim, &mut report)?;
            self.search(Some(claim), &mut report)
        });
        report.concluded(ended)
    }

    /// Learns an automaton from the table and proves it. The report has a formula too where one is short.
    pub fn learn(&mut self, about: About) -> Result<Report> {
        let mut report = Report::new(about);
        let ended = on_large_stack(|| self.search(None, &mut report));
        let report = report.concluded(ended)?;
        if report.status == Status::Proved
            && let Some(plan) = self.accepted.last()
            && let Some(formula) = self.readable(about, plan)
            && let Ok(written) = self.prove(&formula)
            && written.status == Status::Proved
        {
            return Ok(written);
        }
        Ok(report)
    }

    /// Proves that play ends from every position. `None` means that no rank was found.
    pub fn termination(&mut self) -> Result<Option<Termination>> {
        if self.rank.is_none() {
            self.rank = on_large_stack(|| unless_failed(self.find_rank()))?.flatten();
        }
        Ok(self.rank.as_ref().map(Rank::described))
    }

    /// Does `work` under another budget, such as a share of the prover's own.
    fn under<T>(&mut self, budget: Budget, work: impl FnOnce(&mut Self) -> T) -> T {
        let whole = std::mem::replace(&mut self.budget, budget);
        let result = work(self);
        self.budget = whole;
        result
    }

    /// The game as the checker translates it with the hints of `plan`.
    fn session(&self, plan: &Plan, max_states: usize) -> Result<Session> {
        let hints = plan.hints();
        Session::new(
            self.rules,
            &self.any,
            &hints,
            false,
            &self.budget,
            max_states,
        )
    }

    /// The same, but what has no translation may have any value. That is enough to show what every move keeps.
    fn lenient_session(&self, plan: &Plan, max_states: usize) -> Result<Session> {
        let hints = plan.hints();
        Session::new(
            self.rules,
            &self.any,
            &hints,
            true,
            &self.budget,
            max_states,
        )
    }
}
