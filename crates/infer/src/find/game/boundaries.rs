//! The boundary values of a game: the numbers, words and comparisons in its rules.
//!
//! Where a game leaves its pattern, it is mostly at one of these.

use std::collections::BTreeSet;

use grundy_base::Budget;
use grundy_lang::build::binary;
use grundy_lang::tree::{BinaryOp, Body, Clause, Expr, ExprKind, Local};
use grundy_lang::{Builtin, Interpreter, Rules, Type, Value};

/// The steps that one constant may take to evaluate.
const STEPS: u64 = 20_000;

/// How the rules use a number.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Role {
    /// It is compared with a length.
    pub is_length: bool,
    /// It only says where the game ends, as in `where n <= 1e9`.
    pub is_bound: bool,
}

/// What stands in the rules at one setting of the params. Constants are worked out, so `2 ** 20` is one number.
#[derive(Default)]
pub(super) struct Boundaries {
    pub numbers: BTreeSet<(i64, Role)>,
    /// Strings, and lists of numbers.
    pub samples: BTreeSet<Value>,
    /// `a < b`, over the fields, for each comparison of two terms in them.
    pub comparisons: Vec<Body>,
    /// Whether it matters which of two characters comes first.
    pub orders_strings: bool,
}

fn is_order(op: BinaryOp) -> bool {
    matches!(
        op,
        BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge
    )
}

fn is_comparison(op: BinaryOp) -> bool {
    is_order(op) || matches!(op, BinaryOp::Eq | BinaryOp::Ne | BinaryOp::In)
}

/// Whether it needs no variable but the first `known`.
fn needs_only(expr: &Expr, known: usize) -> bool {
    !expr.any(&mut |part| match part.kind {
        ExprKind::Local(local) => local >= known,
        ExprKind::Let(..) | ExprKind::Comprehension(..) => true,
        _ => false,
    })
}

fn has_param(expr: &Expr) -> bool {
    expr.any(&mut |part| matches!(part.kind, ExprKind::Param(_)))
}

impl Role {
    const BOUND: Self = Self {
        is_bound: true,
        is_length: false,
    };
}

struct Reader<'a> {
    interpreter: Interpreter<'a>,
    boundaries: Boundaries,
}

impl Reader<'_> {
    fn value(&mut self, value: &Value, role: Role) {
        if let Some(number) = value.as_i64() {
            self.boundaries.numbers.insert((number, role));
        }
        let is_numbers =
            matches!(value, Value::List(items) if items.iter().all(|item| item.as_int().is_some()));
        if value.length() > 0 && (is_numbers || matches!(value, Value::Str(_))) {
            self.boundaries.samples.insert(value.clone());
        }
        for item in value.items() {
            self.value(item, role);
        }
    }

    fn expr(&mut self, expr: &Expr, mut role: Role) {
        if needs_only(expr, 0) && !matches!(expr.kind, ExprKind::Binary(BinaryOp::Range, ..)) {
            self.interpreter.limit_steps(STEPS);
            if let Ok(value) = self.interpreter.body(
                &Body {
                    expr: expr.clone(),
                    locals: Vec::new(),
                },
                &[],
            ) {
                self.value(&value, role);
                if expr.ty == Type::Int && !has_param(expr) {
                    return;
                }
            }
        }
        if let ExprKind::Binary(op, left, _) = &expr.kind
            && is_comparison(*op)
        {
            let mut is_length = |part: &Expr| {
                matches!(
                    part.kind,
                    ExprKind::Builtin(Builtin::Len | Builtin::Count, _)
                )
            };
            role.is_length = expr.any(&mut is_length);
            self.boundaries.orders_strings |= is_order(*op) && left.ty != Type::Int;
        }
        for child in expr.children() {
            self.expr(child, role);
        }
    }

    /// A `where`. Its plain inequalities are bounds; anything else may cut holes into the game.
    fn condition(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Binary(BinaryOp::And, ..)
            | ExprKind::Builtin(Builtin::All, _)
            | ExprKind::Comprehension(..) => {
                for child in expr.children() {
                    self.condition(child);
                }
            }
            ExprKind::Binary(op, ..) if is_order(*op) => self.expr(expr, Role::BOUND),
            _ => self.expr(expr, Role::default()),
        }
    }

    /// Notes the comparisons in an expression whose first variables are `fields`.
    fn comparisons(&mut self, expr: &Expr, fields: &[Local]) {
        for part in expr.parts() {
            if let ExprKind::Binary(op, left, right) = &part.kind
                && is_comparison(*op)
                && right.ty == Type::Int
                && needs_only(part, fields.len())
                && !needs_only(part, 0)
            {
                self.boundaries.comparisons.push(Body {
                    expr: binary(*left.clone(), BinaryOp::Lt, *right.clone()),
                    locals: fields.to_vec(),
                });
            }
        }
    }
}

impl Boundaries {
    pub fn of(rules: &Rules, budget: &Budget) -> Self {
        let (program, fields) = (rules.program(), rules.program().fields.len());
        let mut reader = Reader {
            interpreter: Interpreter::new(rules, budget),
            boundaries: Self::default(),
        };
        for param in &program.params {
            if let Some(condition) = &param.condition {
                reader.expr(&condition.expr, Role::BOUND);
            }
            if has_param(&param.default.expr) {
                reader.expr(&param.default.expr, Role::default());
            }
        }
        if let Some(start) = &program.start {
            reader.expr(&start.state.expr, Role::default());
            if let Some(condition) = &start.condition {
                reader.condition(&condition.expr);
            }
        }
        if let Some(condition) = &program.condition {
            reader.condition(&condition.expr);
            reader.comparisons(&condition.expr, &condition.locals[..fields]);
        }
        for def in &program.defs {
            reader.expr(&def.body.expr, Role::default());
        }
        for Body { expr, locals } in program.endings.iter().map(|ending| &ending.condition) {
            reader.expr(expr, Role::default());
            reader.comparisons(expr, &locals[..fields]);
        }
        for rule in &program.moves {
            for expr in rule.clauses.iter().map(Clause::expr).chain([&rule.target]) {
                reader.expr(expr, Role::default());
                reader.comparisons(expr, &rule.locals[..fields]);
            }
        }
        reader.boundaries
    }

    /// The numbers, ascending, whatever their roles.
    pub fn values(&self) -> Vec<i64> {
        let mut values: Vec<i64> = self.numbers.iter().map(|(number, _)| *number).collect();
        values.dedup();
        values
    }
}

/// At most `most` of the items, evenly spread, with the first and the last.
pub(super) fn spread<T: Clone>(items: &[T], most: usize) -> Vec<T> {
    if items.len() <= most {
        return items.to_vec();
    }
    (0..most)
        .map(|place| items[place * (items.len() - 1) / (most - 1)].clone())
        .collect()
}
