//! Checks whole rule files and formulas.

use std::sync::Arc;

use grundy_base::{Error, Result, Source, Span, msg};

use super::lower::Lowering;
use super::{Checker, Unit};
use crate::parse::syntax::{self, Name};
use crate::tree::{
    Body, Def, Ending, Expr, ExprKind, Field, LabelPart, Local, MoveRule, Param, Program, Start,
};
use crate::{Kind, Type, limits};

fn fields(declared: &[(Name, Kind)]) -> Vec<Field> {
    declared
        .iter()
        .map(|(name, kind)| Field {
            name: name.text.clone(),
            kind: *kind,
        })
        .collect()
}

fn inputs(fields: &[Field]) -> Vec<Local> {
    fields
        .iter()
        .map(|field| Local {
            name: field.name.clone(),
            ty: field.kind.ty(),
        })
        .collect()
}

pub(crate) fn program(source: &Arc<Source>, file: &syntax::File) -> Result<Program> {
    let mut checker = Checker::new(
        vec![Unit {
            source,
            defs: &file.defs,
            in_rules: true,
        }],
        Vec::new(),
    );
    let Some(state) = &file.state else {
        return Err(checker
            .error(Span::default(), msg!("the rules have no `state`"))
            .help(msg!(
                "say what a position is, as in `state n` or `state h: heaps`"
            )));
    };
    checker.declarations(file, state)?;
    let fields = fields(&state.fields);
    checker.fields = fields.iter().map(|field| field.name.clone()).collect();
    let inputs = inputs(&fields);
    let state_type = Type::of_state(fields.iter().map(|field| field.kind));
    let params = checker.params(&file.params)?;
    let condition = checker.condition(&inputs, &state.condition)?;
    let start = match &file.start {
        Some(start) => Some(checker.start(start, &state_type)?),
        None => None,
    };
    let mut endings = Vec::new();
    for (outcome, condition) in &file.endings {
        endings.push(Ending {
            outcome: *outcome,
            condition: checker.body(&inputs, condition, &Type::Bool)?,
        });
    }
    let moves = file
        .moves
        .iter()
        .map(|rule| checker.move_rule(rule, &inputs, &state_type))
        .collect::<Result<_>>()?;
    checker.uncalled_defs()?;
    let symmetric = state.symmetric.is_some();
    let mut program = Program {
        params,
        defs: Vec::new(),
        fields,
        symmetric,
        condition,
        start,
        endings,
        moves,
        loopy: file.loopy,
    };
    lower(Lowering::new(checker)?, &mut program)?;
    Ok(program)
}

fn lower(mut lowering: Lowering, program: &mut Program) -> Result<()> {
    for param in &mut program.params {
        lowering.body(&mut param.default)?;
        if let Some(condition) = &mut param.condition {
            lowering.body(condition)?;
        }
    }
    if let Some(start) = &mut program.start {
        lowering.body(&mut start.state)?;
        if let Some(condition) = &mut start.condition {
            lowering.body(condition)?;
        }
    }
    for ending in &mut program.endings {
        lowering.body(&mut ending.condition)?;
    }
    if let Some(condition) = &mut program.condition {
        lowering.body(condition)?;
    }
    for rule in &mut program.moves {
        lowering.locals(&mut rule.locals, rule.span)?;
        lowering.clauses(&mut rule.clauses, &mut rule.locals)?;
        lowering.expr(&mut rule.target, &mut rule.locals)?;
        for part in rule.label.iter_mut().flatten() {
            if let LabelPart::Value(expr) = part {
                lowering.expr(expr, &mut rule.locals)?;
            }
        }
    }
    program.defs = lowering.defs()?;
    Ok(())
}

/// Checks an expression of the last unit, over `params` and `axes`.
pub(crate) fn formula<'a>(
    units: Vec<Unit<'a>>,
    params: &[Param],
    axes: &[Field],
    expr: &'a syntax::Expr,
    wanted: Option<Type>,
) -> Result<(Body, Vec<Def>)> {
    let params = params.iter().map(|param| Local {
        name: param.name.clone(),
        ty: param.default.expr.ty.clone(),
    });
    let mut checker = Checker::new(units, params.collect());
    checker.all_different(checker.units[checker.unit].defs.iter().map(|def| &def.name))?;
    let wanted = wanted.unwrap_or_else(|| checker.types.fresh());
    let mut body = checker.body(&inputs(axes), expr, &wanted)?;
    let mut lowering = Lowering::new(checker)?;
    lowering.body(&mut body)?;
    Ok((body, lowering.defs()?))
}

impl<'a> Checker<'a> {
    fn declarations(&self, file: &syntax::File, state: &syntax::StateDecl) -> Result<()> {
        self.all_different(file.defs.iter().map(|def| &def.name))?;
        // The fields and the arguments of `start` are never in sight together, but each are beside the params.
        let beside_params = |declared: &[(Name, Kind)]| {
            let params = file.params.iter().map(|param| &param.name);
            self.all_different(params.chain(declared.iter().map(|(name, _)| name)))
        };
        beside_params(&state.fields)?;
        if let Some(start) = &file.start {
            beside_params(&start.arguments)?;
        }
        let Some(span) = state.symmetric else {
            return Ok(());
        };
        if state.fields.iter().any(|(_, kind)| *kind != Kind::Natural) {
            return Err(self.error(
                span,
                msg!("only fields that are all numbers can be symmetric"),
            ));
        }
        let limit = limits::SYMMETRIC_FIELDS;
        if state.fields.len() > limit {
            return Err(self
                .error(span, msg!("at most {limit} fields can be symmetric", limit))
                .help(msg!("hold the numbers in one field, as in `state h: bag`")));
        }
        Ok(())
    }

    fn condition(
        &mut self,
        inputs: &[Local],
        condition: &'a Option<syntax::Expr>,
    ) -> Result<Option<Body>> {
        condition
            .as_ref()
            .map(|condition| self.body(inputs, condition, &Type::Bool))
            .transpose()
    }

    fn params(&mut self, params: &'a [syntax::Param]) -> Result<Vec<Param>> {
        self.params = params
            .iter()
            .map(|param| Local {
                name: param.name.text.clone(),
                ty: self.types.fresh(),
            })
            .collect();
        let mut checked = Vec::new();
        for (index, param) in params.iter().enumerate() {
            let default = self.body(&[], &param.default, &self.params[index].ty.clone())?;
            let is_later =
                |expr: &&Expr| matches!(expr.kind, ExprKind::Param(used) if used >= index);
            if let Some(later) = default.expr.parts().find(is_later) {
                return Err(self.error(
                    later.span,
                    msg!("a param's default may use only the params before it"),
                ));
            }
            checked.push(Param {
                name: param.name.text.clone(),
                default,
                condition: None,
            });
        }
        // A condition may use any param, so the conditions come after all the defaults.
        for (param, checked) in params.iter().zip(&mut checked) {
            checked.condition = self.condition(&[], &param.condition)?;
        }
        Ok(checked)
    }

    fn start(&mut self, start: &'a syntax::Start, state_type: &Type) -> Result<Start> {
        let arguments = fields(&start.arguments);
        let inputs = inputs(&arguments);
        let state = self.body(&inputs, &start.state, state_type)?;
        let condition = self.condition(&inputs, &start.condition)?;
        Ok(Start {
            arguments,
            state,
            condition,
            span: start.span,
        })
    }

    fn move_rule(
        &mut self,
        rule: &'a syntax::MoveRule,
        inputs: &[Local],
        state_type: &Type,
    ) -> Result<MoveRule> {
        let ((clauses, target, label), locals) = self.scoped(inputs, |this| {
            let clauses = this.clauses(&rule.clauses)?;
            let target = this.expr(&rule.target)?;
            let wanted = if rule.split {
                Type::list(state_type.clone())
            } else {
                state_type.clone()
            };
            this.require(target.span, &target.ty, &wanted)
                .map_err(|error| this.explain_target(error, rule.split))?;
            let mut part = |part: &'a syntax::LabelPart| match part {
                syntax::LabelPart::Text(text) => Ok(LabelPart::Text(text.clone())),
                syntax::LabelPart::Value(expr) => this.expr(expr).map(LabelPart::Value),
            };
            let label = rule
                .label
                .as_ref()
                .map(|parts| parts.iter().map(&mut part).collect())
                .transpose()?;
            Ok((clauses, target, label))
        })?;
        Ok(MoveRule {
            split: rule.split,
            target,
            clauses,
            label,
            locals,
            span: rule.span,
        })
    }

    fn explain_target(&self, error: Error, split: bool) -> Error {
        let names = self.fields.join(", ");
        let state = if self.fields.len() == 1 {
            names
        } else {
            format!("({names})")
        };
        error.help(if split {
            msg!(
                "`split` gives a list of states, each like `{state}`; for one state use `move`",
                state
            )
        } else {
            msg!(
                "`move` gives one whole state, like `{state}`; for a sum of states use `split`",
                state
            )
        })
    }

    /// A def that nothing calls may serve a formula later, so its names are checked now. Its types must wait.
    fn uncalled_defs(&mut self) -> Result<()> {
        self.settle_all()?;
        for def in self.units[0].defs {
            if !self
                .instances
                .iter()
                .any(|instance| std::ptr::eq(instance.def, def))
            {
                let arguments = def.arguments.iter().map(|_| self.types.fresh()).collect();
                self.instance(0, def, arguments, def.name.span)?;
            }
        }
        self.waiting.clear();
        Ok(())
    }
}
