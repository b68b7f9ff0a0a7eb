//! What a winning move may choose at each index of a list, where it changes any number of items at once.

use grundy_lang::tree::{Clause, ExprKind, Pattern};
use grundy_lang::{Builtin, Formula, Kind, Type};

use crate::prove::{Prover, syntax};

/// For each test that a claim puts to the items of a list, a formula that is 1 where `item` fails it, and else 0.
fn failures(claim: &Formula) -> Vec<String> {
    let mut found = Vec::new();
    syntax::walk([&claim.body.expr], |expr| {
        if let ExprKind::Comprehension(test, clauses) = &expr.kind
            && let [Clause::For(Pattern::Local(slot), _)] = clauses[..]
            && test.ty == Type::Bool
        {
            let test = syntax::written(&claim.source, test, &[(slot, "item".into())]);
            found.extend([format!("int(not ({test}))"), format!("int({test})")]);
        }
    });
    found.truncate(4);
    found
}

impl Prover<'_> {
    /// Formulas over `item` to try, the likeliest first. There are none unless some move makes such choices.
    pub(crate) fn choices(&self, claim: Option<&Formula>) -> Vec<String> {
        let program = self.rules.program();
        let uses = |wanted: Builtin| {
            let mut clauses = program
                .moves
                .iter()
                .flat_map(|rule| &rule.clauses)
                .map(Clause::expr);
            clauses.any(|expr| {
                expr.any(
                    &mut |expr| matches!(expr.kind, ExprKind::Builtin(own, _) if own == wanted),
                )
            })
        };
        let Some(list) = program
            .fields
            .iter()
            .find(|field| field.kind != Kind::Natural)
            .map(|field| &field.name)
        else {
            return Vec::new();
        };
        // A move that takes up to c from each item can restore the remainders modulo c + 1.
        let limits = syntax::literals(self.rules)
            .into_iter()
            .filter_map(|value| value.as_i64())
            .filter(|c| (2..64).contains(c));
        let moduli: Vec<String> = ["2".into()]
            .into_iter()
            .chain(self.any.iter().map(|name| format!("({name} + 1)")))
            .chain(limits.take(2).map(|limit| (limit + 1).to_string()))
            .collect();
        let (least, is_greatest) = (format!("min({list})"), format!("int(item == max({list}))"));
        let (mut all, failures) = (Vec::new(), claim.map(failures).unwrap_or_default());
        if uses(Builtin::Product) {
            all.extend(
                failures
                    .iter()
                    .step_by(2)
                    .map(|failure| format!("item - {failure}")),
            );
            all.extend(
                moduli
                    .iter()
                    .flat_map(|m| [format!("item - item % {m}"), format!("item % {m}")]),
            );
            all.extend([
                least.clone(),
                "0".into(),
                format!("item - {is_greatest}"),
                format!("item - {least}"),
            ]);
        }
        if uses(Builtin::Subsets) {
            all.extend(failures);
            all.extend(moduli.iter().map(|m| format!("item % {m}")));
            all.extend(["1".into(), format!("item - {least}"), is_greatest]);
        }
        all
    }
}
