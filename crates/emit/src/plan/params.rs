//! Where each param gets its value.

use grundy_apply::interval::Interval;
use grundy_base::{Error, Result, msg};
use grundy_lang::tree::{Def, Expr};
use grundy_lang::{Rules, Type, Value};

use super::{LARGEST_INPUT, LONGEST_INPUT, Plan};
use crate::Options;
use crate::shape::Shape;

/// When a param gets its value, earliest first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// It is written into the program.
    Fixed(Value),
    /// Before the cases.
    Once,
    /// At the start of each case.
    EachCase,
}

/// A param, as the program has it.
pub struct Param {
    pub name: String,
    pub ty: Type,
    pub origin: Origin,
    /// The def that computes it, if its default depends on a param that is read.
    pub derived: Option<usize>,
    pub shape: Shape,
    /// Its `where`.
    pub assumed: Option<Expr>,
}

impl Plan {
    pub(super) fn add_params(&mut self, rules: &Rules, options: &Options) -> Result<()> {
        options.any.iter().chain(&options.read).try_for_each(|name| rules.param_named(name).map(drop))?;
        for (param, value) in rules.program().params.iter().zip(rules.param_values()) {
            let (name, ty) = (param.name.clone(), param.default.expr.ty.clone());
            let (origin, derived) = match (options.any.contains(&name), options.read.contains(&name)) {
                (true, true) => return Err(Error::input(msg!("`{name}` is given to both `--any` and `--read`", name))),
                (true, false) if ty != Type::Int => {
                    let error = Error::input(msg!("`--any` takes an integer param, which `{name}` is not", name));
                    return Err(error.help(msg!("`--read {name}` reads a param of any type", name)));
                }
                (true, false) => (Origin::EachCase, None),
                (false, true) => (Origin::Once, None),
                _ if rules.settings().any(|(set, _)| set == name) => (Origin::Fixed(value.clone()), None),
                _ => {
                    let def = self.defs.add(Def {
                        name: name.clone(),
                        arity: 0,
                        body: param.default.clone(),
                        in_rules: true,
                    });
                    match self.params_read(def).iter().filter_map(|&at| Some(&self.params.get(at)?.origin)).max() {
                        None | Some(Origin::Fixed(_)) => (Origin::Fixed(value.clone()), None),
                        Some(latest) => (latest.clone(), Some(def)),
                    }
                }
            };
            let shape = match &origin {
                Origin::Fixed(value) => Shape::of(value),
                _ => Shape::any(&ty, Interval::new(-LARGEST_INPUT, LARGEST_INPUT), LONGEST_INPUT),
            };
            let assumed = param.condition.as_ref().map(|condition| condition.expr.clone());
            self.params.push(Param { name, ty, origin, derived, shape, assumed });
        }
        Ok(())
    }
}
