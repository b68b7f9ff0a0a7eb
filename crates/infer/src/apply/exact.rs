//! Evaluates pieces of rules and formulas exactly, one at a time.

use grundy_base::{Budget, Result, unless_failed};
use grundy_lang::build::{Defs, truth};
use grundy_lang::tree::{Body, Expr, Local};
use grundy_lang::{Formula, Interpreter, Rules, Value, WORK_PER_STEP};

/// The most steps that one evaluation may take. It is what keeps a list of 10^18 items from being walked.
const STEPS: u64 = 1 << 22;

/// An interpreter of expressions that call linked defs.
pub(crate) struct Exact<'a> {
    interpreter: Interpreter<'a>,
    /// The interpreter takes defs only with a formula, so each expression is put in this one.
    scratch: Formula,
}

impl<'a> Exact<'a> {
    pub fn new(rules: &'a Rules, defs: &Defs, budget: &'a Budget) -> Self {
        let body = Body {
            expr: truth(true),
            locals: Vec::new(),
        };
        let scratch = Formula {
            source: rules.source().clone(),
            body,
            defs: defs.0.clone(),
            warnings: Vec::new(),
        };
        Self {
            interpreter: Interpreter::new(rules, budget),
            scratch,
        }
    }

    /// The work so far.
    pub fn work(&self) -> u64 {
        self.interpreter.steps().saturating_mul(WORK_PER_STEP)
    }

    /// The value of an expression, with a value given for each variable of its body; `None` if it has none.
    pub fn eval(&mut self, expr: &Expr, locals: &[Value]) -> Result<Option<Value>> {
        self.scratch.body.expr = expr.clone();
        self.scratch.body.locals.resize(
            locals.len(),
            Local {
                name: String::new(),
                ty: expr.ty.clone(),
            },
        );
        self.interpreter.limit_steps(STEPS);
        unless_failed(self.interpreter.formula(&self.scratch, locals))
    }
}
