//! Writes a contest program, in C++17, Python or Rust, that solves an impartial game.
//!
//! ```
//! use grundy_infer::apply::{Claim, Claims};
//! use grundy_base::{Budget, Status};
//! use grundy_emit::{Method, Options, emit};
//! use grundy_lang::{Formula, Rules, Type};
//!
//! let rules = Rules::from_text("state n  move n - k for k in 1..5")?;
//! let formula = Formula::from_text(&rules, "n % 6 == 0", Type::Bool)?;
//! let claims = Claims { p: Some(Claim { formula, status: Status::Proved, checked: None }), sg: None, winning: None };
//! let program = emit(&rules, Method::Formulas(&claims), &Options::default(), &Budget::default())?;
//! assert!(program.contains("return n % 6 == 0;"));
//! # Ok::<(), grundy_base::Error>(())
//! ```
//!
//! The whole program is first stated in the rule language's own expressions (`plan`). Bounds on its numbers
//! decide the integer type. One lowering (`lower`) then writes it, spelt as the target's file in `runtime/` says.

mod code;
mod dialect;
mod header;
mod lower;
mod misere;
mod names;
mod plan;

mod shape;

use grundy_base::{Budget, Error, Locale, Result, msg};
use grundy_infer::apply::Claims;
use grundy_lang::tree::{Expr, ExprKind};
use grundy_lang::{Kind, Rules, Value};

use dialect::{Dialect, Variant};
use plan::{Origin, Plan, Ranges, Role};

/// The language of a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    /// C++17, for GCC or Clang.
    #[default]
    Cpp,
    /// Python 3.9 or later.
    Python,
    /// Rust.
    Rust,
}

/// What a program prints for each case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Print {
    /// Who wins.
    #[default]
    Winner,
    /// The value.
    Value,
    /// Who wins, and a winning move if the first player does.
    Move,
}

/// How the cases come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Input {
    /// A count, then that many.
    #[default]
    Count,
    /// Exactly one.
    Single,
    /// Up to the end of the input.
    Eof,
    /// Up to a case whose numbers are all 0 and whose lists are empty.
    Zero,
}

/// What a judge asks of a program.
#[derive(Clone, Debug)]
pub struct Options {
    /// Its language.
    pub language: Language,
    /// What it prints.
    pub print: Print,
    /// Whether a case is a sum of positions.
    pub sum: bool,
    /// How the cases come.
    pub input: Input,
    /// What it prints when the player to move wins.
    pub first_wins: String,
    /// What it prints when the player to move loses.
    pub second_wins: String,
    /// The integer params that each case gives.
    pub any: Vec<String>,
    /// The order in which a case gives those params and the axes. If it is empty, the params come first.
    pub order: Vec<String>,
    /// The params that the input gives once, before the cases.
    pub read: Vec<String>,
    /// The language of its header.
    pub locale: Locale,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            language: Language::default(),
            print: Print::default(),
            sum: false,
            input: Input::default(),
            first_wins: "First".into(),
            second_wins: "Second".into(),
            any: Vec::new(),
            order: Vec::new(),
            read: Vec::new(),
            locale: Locale::default(),
        }
    }
}

/// The range of one axis. A table heeds only the upper ends, since it answers rightly below them too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// The least number, if the axis is one.
    pub least: u64,
    /// The largest number, or the largest item of a list.
    pub most: u64,
    /// The least length of a string, or of a list as its kind keeps it.
    pub least_len: u64,
    /// The greatest length of a list or a string.
    pub len: u64,
    /// The characters of a string, unless it may have any.
    pub chars: Option<String>,
}

/// What a program's answers rest on.
#[derive(Clone, Copy, Debug)]
pub enum Method<'a> {
    /// Formulas over the axes. They must hold for every value of the params that are read.
    Formulas(&'a Claims),
    /// Formulas over the state's fields, which in a game with a `start` also hold of the positions after the opening.
    States(&'a Claims),
    /// Formulas over the axes that agree with the computed table at every position within one extent for each axis,
    /// for the params as they are set. The program refuses all other positions, and prints no move that leads to one.
    Checked(&'a Claims, &'a [Extent]),
    /// The rules alone, within one extent for each axis.
    Table(&'a [Extent]),
    /// The tables that decide the misère sums of a game whose state is one number.
    Misere(&'a grundy_games::misere::Strategy),
}

impl Method<'_> {
    /// The range that the program accepts on each axis; nothing if only the limits on all programs hold.
    fn extents(self) -> Vec<Extent> {
        // Numbers are read as signed words.
        let readable = |most: u64| most.min(i64::MAX as u64);
        let up_to = |most, len| Extent {
            most: readable(most),
            len,
            ..Extent::default()
        };
        match self {
            Self::Formulas(_) | Self::States(_) => Vec::new(),
            Self::Checked(_, extents) => extents
                .iter()
                .map(|extent| Extent {
                    most: readable(extent.most),
                    ..extent.clone()
                })
                .collect(),
            Self::Table(extents) => extents
                .iter()
                .map(|extent| up_to(extent.most, extent.len))
                .collect(),
            Self::Misere(strategy) => strategy.up_to.iter().map(|&most| up_to(most, 0)).collect(),
        }
    }
}

/// The source of one self-contained program.
pub fn emit(rules: &Rules, method: Method, options: &Options, budget: &Budget) -> Result<String> {
    let mut plan = Plan::new(rules, method, options, budget)?;
    check_input(rules, &plan, options)?;
    let ranges = Ranges::of(&mut plan, budget)?;
    let dialect = Dialect::new(
        options.language,
        Variant {
            wide: ranges.wide,
            unicode: needs_unicode(rules, &plan),
        },
    );
    let items = lower::lower(&plan, &ranges, &dialect, options)?;
    let (imports, helpers) = dialect.support();
    let header = header::header(rules, method, &plan, &dialect, options);
    let top = [vec![&*header], imports].concat().join("\n");
    let mut sections = [vec![&*top], helpers].concat();
    sections.extend(items.iter().map(String::as_str));
    let gap = if options.language == Language::Python {
        "\n\n\n"
    } else {
        "\n\n"
    };
    Ok(sections.join(gap) + "\n")
}

/// Refuses the options for the input that do not fit the game.
fn check_input(rules: &Rules, plan: &Plan, options: &Options) -> Result<()> {
    let params = plan
        .params
        .iter()
        .filter(|param| param.origin == Origin::EachCase && param.derived.is_none());
    let names: Vec<&str> = params
        .map(|param| &*param.name)
        .chain(rules.axes().iter().map(|axis| &*axis.name))
        .collect();
    let is_an_order = options.order.len() == names.len()
        && names
            .iter()
            .all(|name| options.order.iter().any(|listed| listed == name));
    let has_strings = !options.sum && rules.axes().iter().any(|axis| axis.kind == Kind::String);
    Err(Error::input(match options.input {
        Input::Eof if !plan.case_reads() => {
            msg!("`--input eof` needs cases that read something, but this game has no axes")
        }
        Input::Zero if !plan.case_reads() || has_strings => {
            msg!("`--input zero` needs cases of numbers or lists")
        }
        _ if options.order.is_empty() => return Ok(()),
        _ if options.sum => msg!("`--order` cannot be used with `--sum`"),
        _ if !is_an_order => msg!(
            "`--order` must name each of these once: {names}",
            names = names.join(", ")
        ),
        _ => return Ok(()),
    }))
}

/// Whether the rules, a formula or a param has a string that is not ASCII.
fn needs_unicode(rules: &Rules, plan: &Plan) -> bool {
    fn is_foreign(value: &Value) -> bool {
        value.characters().iter().any(|c| !c.is_ascii()) || value.items().iter().any(is_foreign)
    }
    let mut exprs = rules.program().expressions();
    for (at, def) in plan.defs.0.iter().enumerate() {
        // The words of the output are only copied.
        if plan.roles.get(&at) != Some(&Role::Lines) {
            exprs.push(&def.body.expr);
        }
    }
    let mut parts = exprs.into_iter().flat_map(Expr::parts);
    let mut origins = plan.params.iter().map(|param| &param.origin);
    parts.any(|part| matches!(&part.kind, ExprKind::Literal(value) if is_foreign(value)))
        || origins.any(|origin| matches!(origin, Origin::Fixed(value) if is_foreign(value)))
}
