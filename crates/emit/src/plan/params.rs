//! Where each param gets its value, and when its `where` is tested.

use grundy_base::{Error, Result, msg};
use grundy_lang::interval::Interval;
use grundy_lang::tree::{Body, Def, Expr};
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
    /// Bounds on it, which are tested as it is read.
    pub shape: Shape,
    /// Its `where`, which holds once it has been tested.
    pub assumed: Option<Expr>,
}

/// What the def of a preparation is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// It gives this param's value.
    Derive(usize),
    /// It is this param's `where`.
    Check(usize),
    /// It fills the table from small positions up, which keeps the recursion shallow.
    FillTable,
}

/// A def that runs once the params of `origin` are read.
pub struct Preparation {
    pub origin: Origin,
    pub task: Task,
    pub def: usize,
}

fn has_negative(value: &Value) -> bool {
    value.as_int().is_some_and(|n| n.is_negative()) || value.items().iter().any(has_negative)
}

/// When the input gives a param, if it does.
fn read_origin(name: &String, ty: &Type, options: &Options) -> Result<Option<Origin>> {
    match (options.any.contains(name), options.read.contains(name)) {
        (true, true) => Err(Error::input(msg!(
            "`{name}` is given to both `--any` and `--read`",
            name
        ))),
        (true, false) if *ty != Type::Int => {
            let error = Error::input(msg!(
                "`--any` takes an integer param, which `{name}` is not",
                name
            ));
            Err(error.help(msg!("`--read {name}` reads a param of any type", name)))
        }
        (true, false) => Ok(Some(Origin::EachCase)),
        (false, true) => Ok(Some(Origin::Once)),
        (false, false) => Ok(None),
    }
}

impl Plan {
    /// Adds a param's default or its `where` as a def.
    fn add_param_def(&mut self, name: &str, body: &Body) -> usize {
        self.defs.add(Def {
            name: name.into(),
            arity: 0,
            body: body.clone(),
            in_rules: true,
        })
    }

    pub(super) fn add_params(&mut self, rules: &Rules, options: &Options) -> Result<()> {
        for name in options.any.iter().chain(&options.read) {
            rules.param_named(name)?;
        }
        for (param, value) in rules.program().params.iter().zip(rules.param_values()) {
            let name = param.name.clone();
            let ty = param.default.expr.ty.clone();
            let mut origin = Origin::Fixed(value.clone());
            let mut derived = None;
            if let Some(read) = read_origin(&name, &ty, options)? {
                origin = read;
            } else if rules.settings().all(|(set, _)| set != name) {
                // A default is computed again as soon as all the params that it mentions are read.
                let def = self.add_param_def(&name, &param.default);
                for at in self.params_read(def) {
                    if let Some(other) = self.params.get(at)
                        && other.origin >= Origin::Once
                    {
                        origin = origin.max(other.origin.clone());
                        derived = Some(def);
                    }
                }
            }
            let shape = match &origin {
                Origin::Fixed(value) => Shape::of(value),
                _ => Shape::any(
                    &ty,
                    Interval::new(-LARGEST_INPUT, LARGEST_INPUT),
                    LONGEST_INPUT,
                ),
            };
            let assumed = param
                .condition
                .as_ref()
                .map(|condition| condition.expr.clone());
            self.params.push(Param {
                name,
                ty,
                origin,
                derived,
                shape,
                assumed,
            });
        }
        self.prepare_params(rules);
        Ok(())
    }

    /// Derives the params in their order, and tests each `where` as soon as all that it mentions is known.
    fn prepare_params(&mut self, rules: &Rules) {
        // When a param is known: those that are read come before all that are derived from them.
        let turn = |params: &[Param], at: usize| {
            (params[at].origin.clone(), params[at].derived.map(|_| at))
        };
        let mut all = Vec::new();
        for (at, param) in self.params.iter().enumerate() {
            if let Some(def) = param.derived {
                all.push((turn(&self.params, at), Task::Derive(at), def));
            }
        }
        for (at, param) in rules.program().params.iter().enumerate() {
            let Some(body) = &param.condition else {
                continue;
            };
            let def = self.add_param_def(&param.name, body);
            match self
                .params_read(def)
                .into_iter()
                .map(|read| turn(&self.params, read))
                .max()
            {
                None | Some((Origin::Fixed(_), _)) => {}
                Some(latest) => all.push((latest, Task::Check(at), def)),
            }
        }
        all.sort_by(|a, b| a.0.cmp(&b.0));
        self.preparations = all
            .into_iter()
            .map(|((origin, _), task, def)| Preparation { origin, task, def })
            .collect();
    }

    /// Refuses negative numbers in the params that are read, where the rules give no sign that they expect any.
    /// A conjecture has not met them.
    pub(super) fn refuse_negative_params(&mut self, rules: &Rules) {
        let mut names = Vec::new();
        for (param, value) in self.params.iter_mut().zip(rules.param_values()) {
            let is_read = param.derived.is_none() && !matches!(param.origin, Origin::Fixed(_));
            let natural = Shape::any(&param.ty, Interval::new(0, LARGEST_INPUT), LONGEST_INPUT);
            if is_read && param.assumed.is_none() && !has_negative(value) && natural != param.shape
            {
                param.shape = natural;
                names.push(param.name.clone());
            }
        }
        if !names.is_empty() {
            self.grounds.push(msg!(
                "It refuses negative numbers for {names}.",
                names = names.join(", ")
            ));
        }
    }
}
