//! Strategies.
use crate::build::Scope;
use crate::game::declare_fields;
use grundy_lang::Type;
use grundy_lang::tree::{LabelPart, MoveRule, Program};

/// A copy of a rule that has one more variable after the fields: the value that the move is to leave.
pub fn with_wanted_value(program: &Program, rule: &MoveRule) -> MoveRule {
    let mut scope = Scope::default();
    let fields = declare_fields(&mut scope, &program.fields, "");
    scope.declare("want", Type::Int);
    let graft = scope.graft(&rule.locals, &fields);
    let part = |part: &LabelPart| match part {
        LabelPart::Value(value) => LabelPart::Value(graft.expr(value)),
        text => text.clone(),
    };
    let label = rule.label.as_ref().map(|label| label.iter().map(part).collect());
    MoveRule {
        target: graft.expr(&rule.target),
        clauses: graft.clauses(&rule.clauses),
        label,
        locals: scope.locals,
        ..rule.clone()
    }
}
