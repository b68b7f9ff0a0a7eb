//! Which params have one value, and which vary: by `--any`, by a range, or by a default that follows such a param.

use grundy_base::{Message, msg};
use grundy_lang::tree::{Expr, ExprKind, Program};
use grundy_lang::{Rules, Type, Value};

use crate::Game;

/// A param, as a form offers it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParamInfo {
    /// Its name.
    pub name: String,
    /// Its value as one would type it, or the formula of a default that reads another param.
    pub value: String,
    /// Its type. A board reads its params itself, and they have none.
    pub ty: Option<Type>,
}

/// How far a param is fixed.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Fixed,
    Any,
    Ranged,
    Following,
}

/// The params that an expression reads, itself or through defs.
fn params_read(program: &Program, expr: &Expr) -> Vec<usize> {
    let (mut params, mut pending, mut called) =
        (Vec::new(), vec![expr], vec![false; program.defs.len()]);
    while let Some(expr) = pending.pop() {
        match expr.kind {
            ExprKind::Param(param) => params.push(param),
            ExprKind::Call(def, _) if !called[def] => {
                called[def] = true;
                pending.push(&program.defs[def].body.expr);
            }
            _ => {}
        }
        pending.extend(expr.children());
    }
    params
}

/// A param's default as the rules write it, on one line.
fn default_text(rules: &Rules, param: usize) -> String {
    let text = rules
        .source()
        .slice(rules.program().params[param].default.expr.span);
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// A param as it is set.
struct Param<'g> {
    name: &'g str,
    /// For one that varies, what it is in the example that has to stand for all.
    value: &'g Value,
    ty: &'g Type,
    standing: Standing,
    /// Its default, if that is used and reads another param.
    formula: Option<String>,
}

impl Game {
    fn all_params(&self) -> Vec<Param<'_>> {
        let Some(rules) = self.stated_rules() else {
            return Vec::new();
        };
        let (program, mut all) = (rules.program(), Vec::<Param>::new());
        for (index, (param, value)) in program.params.iter().zip(rules.param_values()).enumerate() {
            let is_set = rules.settings().any(|(name, _)| name == param.name);
            let read = if is_set {
                Vec::new()
            } else {
                params_read(program, &param.default.expr)
            };
            let standing = if self.range_of(&param.name).is_some() {
                Standing::Ranged
            } else if self.setup.any.contains(&param.name) {
                Standing::Any
            } else if read
                .iter()
                .filter_map(|&other| all.get(other))
                .any(|other| other.standing != Standing::Fixed)
            {
                Standing::Following
            } else {
                Standing::Fixed
            };
            let formula = if read.is_empty() {
                None
            } else {
                Some(default_text(rules, index))
            };
            all.push(Param {
                name: &param.name,
                value,
                ty: &param.default.expr.ty,
                standing,
                formula,
            });
        }
        all
    }

    /// The params that have one value. The others may have any value, have a range, or follow one that does.
    pub fn params(&self) -> Vec<(String, Value)> {
        let fixed = self
            .all_params()
            .into_iter()
            .filter(|param| param.standing == Standing::Fixed);
        fixed
            .map(|param| (param.name.into(), param.value.clone()))
            .collect()
    }

    /// The params of [`params`](Self::params), or those of a board, as a form offers them.
    pub fn param_info(&self) -> Vec<ParamInfo> {
        if let Some(params) = self.kind.own_params() {
            let info = |(name, text): &(&str, String)| ParamInfo {
                name: name.to_string(),
                value: text.clone(),
                ty: None,
            };
            return params.iter().map(info).collect();
        }
        self.all_params()
            .into_iter()
            .filter(|param| param.standing == Standing::Fixed)
            .map(|param| ParamInfo {
                name: param.name.into(),
                value: param.formula.unwrap_or_else(|| param.value.to_string()),
                ty: Some(param.ty.clone()),
            })
            .collect()
    }

    /// What is known of the params: `m = 3` for one with a value, and `k = m + 1` for one that follows another.
    pub fn equations(&self) -> Vec<String> {
        let equation = |param: Param| match param.standing {
            Standing::Fixed => Some(format!("{} = {}", param.name, param.value)),
            Standing::Following => Some(format!("{} = {}", param.name, param.formula?)),
            Standing::Any | Standing::Ranged => None,
        };
        self.all_params().into_iter().filter_map(equation).collect()
    }

    /// The default of a param as the rules write it, if it is used and reads another param.
    pub fn formula_of(&self, name: &str) -> Option<String> {
        self.all_params()
            .into_iter()
            .find(|param| param.name == name)?
            .formula
    }

    /// A table, a position or a graph is computed for one value of each param of [`any`](Self::any). This says which.
    pub fn example_notice(&self) -> Option<Message> {
        let free = self
            .all_params()
            .into_iter()
            .filter(|param| param.standing == Standing::Any);
        let params: Vec<_> = free
            .map(|param| format!("{} = {}", param.name, param.value))
            .collect();
        if params.is_empty() {
            return None;
        }
        Some(msg!(
            "This is only for {params}, and not for every value.",
            params = params.join(", ")
        ))
    }
}
