//! What a winning move may choose at each index of a list, where it changes any number of items at once.

use grundy_lang::build::{Defs, binary, not, number};
use grundy_lang::tree::BinaryOp::{Add, Eq, Mod, Sub};
use grundy_lang::tree::{Body, Clause, Expr, ExprKind, Pattern};
use grundy_lang::{Builtin, Formula, Type, Value};

use crate::prove::Prover;
use crate::prove::terms::{Terms, apply};

impl Prover<'_> {
    /// Formulas over the fields, `index` and `item` to try, the likeliest first. There are none unless some move makes
    /// such choices.
    pub(crate) fn choices(&self, claim: Option<&Formula>) -> Vec<Formula> {
        let mut terms = Terms::new(self.rules);
        let Some(list) = terms
            .inputs
            .iter()
            .find(|field| field.ty != Type::Int)
            .cloned()
        else {
            return Vec::new();
        };
        terms.input("index");
        let item = terms.input("item");
        let mut defs = Defs::of(self.rules);
        let mut tests = Vec::new();
        if let Some(claim) = claim {
            let linked = defs.link("claim", claim, self.rules.axes().len());
            tests = self.tests_of_items(&mut terms, &defs.0[linked].body, &item);
        }
        let indicator = |test: Expr| apply(Builtin::Int, &test);
        let lowered_by = |amount: Expr| binary(item.clone(), Sub, amount);
        let remainders: Vec<Expr> = self
            .moduli(&terms)
            .into_iter()
            .map(|modulus| binary(item.clone(), Mod, modulus))
            .collect();
        let least = apply(Builtin::Min, &list);
        let is_greatest = indicator(binary(item.clone(), Eq, apply(Builtin::Max, &list)));
        let mut all = Vec::new();
        if self.moves_use(Builtin::Product) {
            for test in &tests {
                all.push(lowered_by(indicator(not(test.clone()))));
            }
            for remainder in &remainders {
                all.extend([lowered_by(remainder.clone()), remainder.clone()]);
            }
            all.extend([
                least.clone(),
                number(0),
                lowered_by(is_greatest.clone()),
                lowered_by(least.clone()),
            ]);
        }
        if self.moves_use(Builtin::Subsets) {
            for test in tests {
                all.extend([indicator(not(test.clone())), indicator(test)]);
            }
            all.extend(remainders);
            all.extend([number(1), lowered_by(least), is_greatest]);
        }
        // The least and the greatest of a string are no numbers.
        if list.ty == Type::Str {
            all.retain(|choice| choice.parts().all(|part| *part != list));
        }
        let formula = |choice| terms.formula_calling(choice, &defs.0).ok();
        all.into_iter().filter_map(formula).collect()
    }

    fn moves_use(&self, function: Builtin) -> bool {
        let clauses = self
            .rules
            .program()
            .moves
            .iter()
            .flat_map(|rule| &rule.clauses);
        let mut parts = clauses.flat_map(|clause| clause.expr().parts());
        parts.any(|part| matches!(part.kind, ExprKind::Builtin(own, _) if own == function))
    }

    /// A move that takes up to c from each item can restore the remainders modulo c + 1.
    fn moduli(&self, terms: &Terms) -> Vec<Expr> {
        let mut moduli = vec![number(2)];
        for param in terms.params(&self.any) {
            moduli.push(binary(param, Add, number(1)));
        }
        let literals = self.rules.literals();
        let limits = literals
            .iter()
            .filter_map(Value::as_i64)
            .filter(|limit| (2..64).contains(limit));
        moduli.extend(limits.take(2).map(|limit| number(limit + 1)));
        moduli
    }

    /// The first two tests that a claim puts to each number of a list, as conditions on `item`.
    fn tests_of_items(&self, terms: &mut Terms, claim: &Body, item: &Expr) -> Vec<Expr> {
        let fields = &self.rules.program().fields;
        let mut substitution = terms.scope.substitution(&claim.locals, &[]);
        // An argument of `start` is taken for the field of its name.
        for (slot, axis) in self.rules.axes().iter().enumerate() {
            if let Some(at) = fields
                .iter()
                .position(|field| field.name == axis.name && field.kind.ty() == axis.kind.ty())
            {
                substitution.set(slot, terms.inputs[at].clone());
            }
        }
        let mut tests = Vec::new();
        for part in claim.expr.parts() {
            if let ExprKind::Comprehension(test, clauses) = &part.kind
                && let [Clause::For(Pattern::Local(slot), _)] = clauses[..]
                && test.ty == Type::Bool
                && claim.locals[slot].ty == Type::Int
            {
                let mut at_item = substitution.clone();
                at_item.set(slot, item.clone());
                tests.push(at_item.expr(test));
            }
        }
        tests.retain(|test| {
            test.free_variables()
                .iter()
                .all(|&slot| slot < terms.inputs.len())
        });
        tests.truncate(2);
        tests
    }
}
