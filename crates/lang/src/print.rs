//! Writes a typed tree in the rule language, so that reading the text gives a tree with the same meaning.
//!
//! Brackets also go where readers do not remember the precedence: `and` within `or`, and around bit operators.

use std::fmt::Write;

use grundy_base::Span;

use crate::tree::{BinaryOp, Body, Clause, Def, Expr, ExprKind, Local, Param, Pattern, UnaryOp};
use crate::{Builtin, Int, Rules};

/// A variable whose name is taken gets a later letter of its group, and failing that a number.
const LETTERS: [&str; 5] = ["xyzs", "ij", "tuvw", "bj", "gf"];

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    /// `if` and `let`, which reach as far to the right as they can.
    Open,
    Or,
    And,
    Not,
    Comparison,
    Range,
    Bits,
    Sum,
    Product,
    Power,
    Atom,
}

impl BinaryOp {
    /// How it is written.
    pub fn symbol(self) -> &'static str {
        self.spelling().0
    }

    fn spelling(self) -> (&'static str, Level) {
        match self {
            Self::Or => ("or", Level::Or),
            Self::And => ("and", Level::And),
            Self::Eq => ("==", Level::Comparison),
            Self::Ne => ("!=", Level::Comparison),
            Self::Lt => ("<", Level::Comparison),
            Self::Le => ("<=", Level::Comparison),
            Self::Gt => (">", Level::Comparison),
            Self::Ge => (">=", Level::Comparison),
            Self::In => ("in", Level::Comparison),
            Self::Range => ("..", Level::Range),
            Self::BitOr => ("|", Level::Bits),
            Self::BitXor => ("^", Level::Bits),
            Self::BitAnd => ("&", Level::Bits),
            Self::Shl => ("<<", Level::Bits),
            Self::Shr => (">>", Level::Bits),
            Self::Add | Self::Concat => ("+", Level::Sum),
            Self::Sub => ("-", Level::Sum),
            Self::Mul | Self::Repeat => ("*", Level::Product),
            Self::Div => ("/", Level::Product),
            Self::Mod => ("%", Level::Product),
            Self::Pow => ("**", Level::Power),
        }
    }
}

fn level_of(expr: &Expr) -> Level {
    match &expr.kind {
        ExprKind::Literal(value) if value.as_int().is_some_and(Int::is_negative) => Level::Product,
        ExprKind::Unary(UnaryOp::Not, inner)
            if matches!(inner.kind, ExprKind::Binary(BinaryOp::In, ..)) =>
        {
            Level::Comparison
        }
        ExprKind::Unary(UnaryOp::Not, _) => Level::Not,
        ExprKind::Unary(..) => Level::Product,
        ExprKind::Binary(op, ..) => op.spelling().1,
        ExprKind::If(..) | ExprKind::Let(..) => Level::Open,
        _ => Level::Atom,
    }
}

/// The string whose characters a list is, else the list: for places where the type checker puts `chars` back.
fn without_chars(list: &mut Expr) -> &mut Expr {
    if !matches!(list.kind, ExprKind::Builtin(Builtin::Chars, _)) {
        return list;
    }
    // It stands nowhere in the text, and cannot fail.
    list.span = Span::new(0, 0);
    list.children_mut().remove(0)
}

/// `wanted` if it is free, else a name like it that is.
fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let from_wanted =
        |group: &&'static str| Some(&group[group.find(wanted.parse::<char>().ok()?)?..]);
    let group = LETTERS.iter().find_map(from_wanted).unwrap_or_default();
    let letters = group.chars().map(String::from);
    let numbered = (2..).map(|number| format!("{wanted}{number}"));
    let mut names = [wanted.to_owned()]
        .into_iter()
        .chain(letters)
        .chain(numbered);
    names
        .find(|name| !is_taken(name))
        .expect("there is no end of numbered names")
}

/// Writes expressions, and points the span of each at its place in the text.
struct Printer<'a> {
    text: String,
    params: &'a [Param],
    /// What each def is called.
    def_names: Vec<String>,
    /// The variables in sight, innermost last.
    scope: Vec<(usize, String)>,
    locals: Vec<Local>,
}

impl Printer<'_> {
    fn put(&mut self, text: impl std::fmt::Display) {
        write!(self.text, "{text}").expect("a string takes any text");
    }

    /// Brings a variable into sight, under a name that hides nothing.
    fn declare(&mut self, slot: usize) -> String {
        let name = free_name(&self.locals[slot].name, |name| {
            name != "_"
                && (self.scope.iter().any(|(_, known)| known == name)
                    || self.params.iter().any(|param| param.name == name)
                    || self.def_names.iter().any(|known| known == name))
        });
        self.scope.push((slot, name.clone()));
        name
    }

    fn pattern(&mut self, pattern: &Pattern) -> String {
        match pattern {
            Pattern::Local(slot) => self.declare(*slot),
            Pattern::Tuple(members) => {
                let members: Vec<String> =
                    members.iter().map(|member| self.pattern(member)).collect();
                format!("({})", members.join(", "))
            }
        }
    }

    /// Writes a body whose first `inputs` variables are in sight under their own names.
    fn body(&mut self, body: &mut Body, inputs: usize) {
        self.locals = body.locals.clone();
        self.scope = self.locals[..inputs]
            .iter()
            .map(|local| local.name.clone())
            .enumerate()
            .collect();
        self.expr(&mut body.expr, Level::Open);
    }

    fn def(&mut self, index: usize, def: &mut Def) {
        self.locals = def.body.locals.clone();
        self.scope.clear();
        def.name = self.def_names[index].clone();
        let arguments: Vec<String> = (0..def.arity).map(|slot| self.declare(slot)).collect();
        self.put(format_args!(
            "def {}({}) = ",
            def.name,
            arguments.join(", ")
        ));
        self.expr(&mut def.body.expr, Level::Open);
        self.put('\n');
    }

    /// Writes an expression, in brackets if it is looser than `least`.
    fn expr(&mut self, expr: &mut Expr, least: Level) {
        let start = self.text.len();
        let in_sight = self.scope.len();
        let bracketed = level_of(expr) < least;
        if bracketed {
            self.put('(');
        }
        grundy_base::with_stack(64 << 10, || self.bare(&mut expr.kind));
        if bracketed {
            self.put(')');
        }
        self.scope.truncate(in_sight);
        expr.span = Span::new(start, self.text.len());
    }

    /// Writes each expression after its text, and then `close`.
    fn pieces<const N: usize>(&mut self, pieces: [(&str, &mut Expr, Level); N], close: &str) {
        for (before, expr, least) in pieces {
            self.put(before);
            self.expr(expr, least);
        }
        self.put(close);
    }

    fn listed(&mut self, open: char, items: &mut [Expr], close: char) {
        self.put(open);
        for (at, item) in items.iter_mut().enumerate() {
            self.pieces([(if at == 0 { "" } else { ", " }, item, Level::Open)], "");
        }
        self.put(close);
    }

    fn bare(&mut self, kind: &mut ExprKind) {
        match kind {
            ExprKind::Literal(value) => self.put(value),
            ExprKind::Param(index) => self.text += &self.params[*index].name,
            ExprKind::Local(slot) => {
                let bound = self.scope.iter().rfind(|(known, _)| known == slot);
                self.text += bound.map_or(&self.locals[*slot].name, |(_, name)| name);
            }
            ExprKind::Unary(UnaryOp::Not, operand) => self.negation(operand),
            ExprKind::Unary(UnaryOp::Neg, operand) => {
                self.pieces([("-", operand, Level::Atom)], "")
            }
            ExprKind::Unary(UnaryOp::BitNot, operand) => {
                self.pieces([("~", operand, Level::Atom)], "")
            }
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right),
            ExprKind::If(test, yes, no) => {
                self.pieces(
                    [
                        ("if ", test, Level::Or),
                        (" then ", yes, Level::Or),
                        (" else ", no, Level::Open),
                    ],
                    "",
                );
            }
            ExprKind::Let(pattern, value, body) => {
                self.put("let ");
                // A looser value might hold an `in`, which would end it.
                self.binding(pattern, " = ", value, Level::Range);
                self.pieces([(" in ", body, Level::Open)], "");
            }
            ExprKind::Tuple(members) => self.listed('(', members, ')'),
            ExprKind::List(items) => self.listed('[', items, ']'),
            ExprKind::Comprehension(item, clauses) => self.comprehension('[', item, clauses, ']'),
            ExprKind::Index(of, index) => {
                self.pieces([("", of, Level::Atom), ("[", index, Level::Open)], "]")
            }
            ExprKind::Member(of, place) => {
                self.pieces([("", of, Level::Atom)], &format!("[{place}]"))
            }
            ExprKind::Slice(of, from, to) => {
                self.pieces([("", of, Level::Atom)], "[");
                for (end, after) in [(from, ':'), (to, ']')] {
                    if let Some(end) = end {
                        self.expr(end, Level::Or);
                    }
                    self.put(after);
                }
            }
            ExprKind::Update(of, changes) => {
                self.expr(of, Level::Atom);
                for (at, (index, value)) in changes.iter_mut().enumerate() {
                    self.pieces(
                        [
                            (if at == 0 { "[" } else { ", " }, index, Level::Or),
                            (" := ", value, Level::Open),
                        ],
                        "",
                    );
                }
                self.put(']');
            }
            ExprKind::Builtin(builtin, arguments) => {
                self.put(builtin.name());
                if let (Builtin::Count, [list, item]) = (builtin, &mut arguments[..]) {
                    let list = without_chars(list);
                    self.pieces([("(", list, Level::Open), (", ", item, Level::Open)], ")");
                } else {
                    self.arguments(arguments);
                }
            }
            ExprKind::Call(index, arguments) => {
                self.text += &self.def_names[*index];
                self.arguments(arguments);
            }
        }
    }

    fn negation(&mut self, operand: &mut Expr) {
        let start = self.text.len();
        match &mut operand.kind {
            ExprKind::Binary(BinaryOp::In, item, list) => {
                self.pieces(
                    [("", item, Level::Sum), (" not in ", list, Level::Range)],
                    "",
                );
                operand.span = Span::new(start, self.text.len());
            }
            _ => self.pieces([("not ", operand, Level::Atom)], ""),
        }
    }

    fn binary(&mut self, op: BinaryOp, left: &mut Expr, right: &mut Expr) {
        let (symbol, level) = op.spelling();
        let operand = match level {
            Level::Comparison | Level::Range => Level::Sum,
            Level::Sum => Level::Product,
            Level::Bits | Level::Product => Level::Power,
            Level::Power => Level::Atom,
            _ => Level::Not,
        };
        let repeats = matches!(left.kind, ExprKind::Binary(inner, ..) if inner == op);
        let chains = matches!(level, Level::Sum | Level::Product)
            || (repeats && matches!(level, Level::Or | Level::And | Level::Bits));
        self.expr(left, if chains { level } else { operand });
        if op == BinaryOp::Range {
            self.put(symbol);
        } else {
            self.put(format_args!(" {symbol} "));
        }
        self.expr(
            right,
            if op == BinaryOp::In {
                Level::Range
            } else {
                operand
            },
        );
    }

    /// Writes `pattern`, `link` and `value`. The pattern comes into sight only after the value.
    fn binding(&mut self, pattern: &Pattern, link: &str, value: &mut Expr, least: Level) {
        let in_sight = self.scope.len();
        let names = self.pattern(pattern);
        let bound = self.scope.split_off(in_sight);
        self.put(names);
        self.pieces([(link, value, least)], "");
        self.scope.extend(bound);
    }

    fn clauses(&mut self, clauses: &mut [Clause]) {
        for clause in clauses {
            match clause {
                Clause::For(pattern, list) => {
                    self.put(" for ");
                    self.binding(pattern, " in ", without_chars(list), Level::Range);
                }
                Clause::If(test) => self.pieces([(" if ", test, Level::Or)], ""),
                Clause::Let(pattern, value) => {
                    self.put(" let ");
                    self.binding(pattern, " = ", value, Level::Or);
                }
            }
        }
    }

    fn comprehension(&mut self, open: char, item: &mut Expr, clauses: &mut [Clause], close: char) {
        // The item is written first, but sees the variables of the clauses. These get the same names again below.
        let in_sight = self.scope.len();
        for clause in clauses.iter() {
            if let Clause::For(pattern, _) | Clause::Let(pattern, _) = clause {
                self.pattern(pattern);
            }
        }
        self.put(open);
        self.expr(item, Level::Or);
        self.scope.truncate(in_sight);
        self.clauses(clauses);
        self.scope.truncate(in_sight);
        self.put(close);
    }

    fn arguments(&mut self, arguments: &mut [Expr]) {
        let start = self.text.len();
        match arguments {
            [
                Expr {
                    kind: ExprKind::Comprehension(item, clauses),
                    span,
                    ..
                },
            ] if !clauses.is_empty() => {
                self.comprehension('(', item, clauses, ')');
                *span = Span::new(start, self.text.len());
            }
            _ => self.listed('(', arguments, ')'),
        }
    }
}

/// The text of an expression. The variables that it does not bind keep their names in `locals`.
pub fn expression(rules: &Rules, defs: &[Def], locals: &[Local], expr: &Expr) -> String {
    let mut printer = Printer {
        text: String::new(),
        params: &rules.program().params,
        def_names: defs.iter().map(|def| def.name.clone()).collect(),
        scope: expr
            .free_variables()
            .into_iter()
            .map(|slot| (slot, locals[slot].name.clone()))
            .collect(),
        locals: locals.to_vec(),
    };
    printer.expr(&mut expr.clone(), Level::Open);
    printer.text
}

/// The text of a formula: each def of its own on a line, and then the expression. The spans are moved to that text.
pub(crate) fn formula(rules: &Rules, body: &mut Body, inputs: usize, defs: &mut [Def]) -> String {
    let params = &rules.program().params;
    let mut def_names: Vec<String> = Vec::new();
    for def in defs.iter() {
        let is_taken = |name: &str| {
            rules.has_def(name)
                || Builtin::named(name).is_some()
                || def_names.iter().any(|known| known == name)
                || params.iter().any(|param| param.name == name)
                || body.locals[..inputs].iter().any(|input| input.name == name)
        };
        let name = if def.in_rules {
            def.name.clone()
        } else {
            free_name(&def.name, is_taken)
        };
        def_names.push(name);
    }
    let mut printer = Printer {
        text: String::new(),
        params,
        def_names,
        scope: Vec::new(),
        locals: Vec::new(),
    };
    for (index, def) in defs.iter_mut().enumerate().filter(|(_, def)| !def.in_rules) {
        printer.def(index, def);
    }
    let defs_end = printer.text.len();
    printer.body(body, inputs);
    // After a def, a bracket or a minus would go on with its body.
    if defs_end > 0 && printer.text[defs_end..].starts_with(['(', '[', '-']) {
        printer.text.replace_range(defs_end - 1.., ";\n");
        printer.body(body, inputs);
    }
    printer.text
}
