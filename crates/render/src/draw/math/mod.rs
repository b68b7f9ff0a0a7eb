//! Turns a formula of the rule language into the notation of a textbook.
//!
//! Brackets are generous wherever readers differ about precedence, as with `mod` and the bit operators. The recursion
//! is bounded by the parser's limit on nesting.

mod notation;

use grundy::Game;
use grundy_base::{Locale, Result, Source, msg};
use grundy_lang::tree::{BinaryOp, Body, Clause, Def, Expr, ExprKind, Local, Pattern, UnaryOp};
use grundy_lang::{Builtin, Formula, Rules, Type, Value};

use notation::{Math, Symbol};

const EQUALS: Symbol = ("=", "=");
const DEFINED: Symbol = (":=", ":=");
const IN: Symbol = (r"\in", "∈");
const IFF: Symbol = (r"\iff", "⟺");
const COMMA: Symbol = (",", ",");
const COLON: Symbol = (":", ":");
const ROUND: [Symbol; 2] = [("(", "("), (")", ")")];
const SQUARE: [Symbol; 2] = [("[", "["), ("]", "]")];
const CURLY: [Symbol; 2] = [(r"\lbrace", "{"), (r"\rbrace", "}")];
const FLOOR: [Symbol; 2] = [(r"\lfloor", "⌊"), (r"\rfloor", "⌋")];
const BARS: [Symbol; 2] = [(r"\lvert", "|"), (r"\rvert", "|")];

/// How tightly a piece of notation holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Hold {
    Any,
    Or,
    And,
    Relation,
    /// Bit operators, `mod` and large operators: bracketed inside all arithmetic.
    Loose,
    Sum,
    Product,
    Power,
    Atom,
}

fn fenced([open, close]: [Symbol; 2], inner: Math) -> Math {
    Math::Fenced(open, Box::new(inner), close)
}

fn infix(left: Math, sign: Symbol, right: Math) -> Math {
    Math::Row(vec![left, Math::Sign(sign), right])
}

fn listed(items: impl IntoIterator<Item = Math>) -> Math {
    Math::Row(
        items
            .into_iter()
            .flat_map(|item| [Math::Sign(COMMA), item])
            .skip(1)
            .collect(),
    )
}

fn call(name: &str, arguments: impl IntoIterator<Item = Math>) -> Math {
    Math::Row(vec![
        Math::Name(name.into()),
        fenced(ROUND, listed(arguments)),
    ])
}

/// A formula about a game as lines of LaTeX, without dollar signs: its defs, then what it claims.
///
/// A condition is a claim about the losing positions, and a number one about the values.
pub fn latex(game: &Game, formula: &str, locale: Locale) -> Result<Vec<String>> {
    Ok(statement(game, formula)?
        .iter()
        .map(|line| line.latex(locale))
        .collect())
}

/// The same as [`latex`], as `<math>` elements, which browsers show unaided.
pub fn mathml(game: &Game, formula: &str, locale: Locale) -> Result<Vec<String>> {
    let element = |line: &Math| format!(r#"<math display="block">{}</math>"#, line.mathml(locale));
    Ok(statement(game, formula)?.iter().map(element).collect())
}

fn statement(game: &Game, text: &str) -> Result<Vec<Math>> {
    let rules = &Rules::from_text(&game.rules_text()?)?;
    let formula = &Formula::over(rules, rules.axes(), Source::new("formula", text), None)?;
    let mut lines = Vec::new();
    let mut named = Vec::new();
    for Def {
        name, arity, body, ..
    } in formula.defs.iter().filter(|def| !def.in_rules)
    {
        if !named.contains(&name) {
            named.push(name);
            let writer = Writer::new(rules, formula, body);
            let head = call(
                name,
                body.locals[..*arity]
                    .iter()
                    .map(|local| Math::Name(local.name.clone())),
            );
            let sign = if body.expr.ty == Type::Bool {
                IFF
            } else {
                EQUALS
            };
            lines.push(infix(head, sign, writer.at(&body.expr, Hold::Any)));
        }
    }
    let writer = Writer::new(rules, formula, &formula.body);
    let mut claim = &formula.body.expr;
    while let ExprKind::Let(pattern, value, body) = &claim.kind
        && !writer.shadows(pattern)
    {
        lines.push(infix(
            writer.pattern(pattern),
            DEFINED,
            writer.at(value, Hold::Loose),
        ));
        claim = body;
    }
    let axes = || {
        rules
            .axes()
            .iter()
            .map(|axis| Math::Name(axis.name.clone()))
    };
    let head = if claim.ty == Type::Bool {
        let position = if axes().len() == 1 {
            listed(axes())
        } else {
            fenced(ROUND, listed(axes()))
        };
        (infix(position, IN, Math::Sign((r"\mathcal{P}", "P"))), IFF)
    } else if game.is_misere() {
        let name = Math::Power(
            Box::new(Math::Name("SG".into())),
            Box::new(Math::Sign(("-", "−"))),
        );
        (Math::Row(vec![name, fenced(ROUND, listed(axes()))]), EQUALS)
    } else {
        (call("SG", axes()), EQUALS)
    };
    lines.push(infix(head.0, head.1, writer.at(claim, Hold::Any)));
    Ok(lines)
}

struct Writer<'a> {
    rules: &'a Rules,
    defs: &'a [Def],
    locals: &'a [Local],
}

impl<'a> Writer<'a> {
    fn new(rules: &'a Rules, formula: &'a Formula, body: &'a Body) -> Self {
        Self {
            rules,
            defs: &formula.defs,
            locals: &body.locals,
        }
    }

    /// Whether a name that the pattern binds also means something else.
    fn shadows(&self, pattern: &Pattern) -> bool {
        match pattern {
            Pattern::Local(slot) => {
                let params = self.rules.program().params.iter().map(|param| &param.name);
                params
                    .chain(self.locals[..*slot].iter().map(|local| &local.name))
                    .any(|name| *name == self.locals[*slot].name)
            }
            Pattern::Tuple(members) => members.iter().any(|member| self.shadows(member)),
        }
    }

    /// The expression, in brackets unless it holds at least as tightly as `least`.
    fn at(&self, expr: &Expr, least: Hold) -> Math {
        let (math, hold) = self.expr(expr);
        if hold < least {
            fenced(ROUND, math)
        } else {
            math
        }
    }

    fn all(&self, exprs: &[Expr]) -> Math {
        listed(exprs.iter().map(|expr| self.at(expr, Hold::Any)))
    }

    fn pattern(&self, pattern: &Pattern) -> Math {
        match pattern {
            Pattern::Local(slot) => Math::Name(self.locals[*slot].name.clone()),
            Pattern::Tuple(members) => fenced(
                ROUND,
                listed(members.iter().map(|member| self.pattern(member))),
            ),
        }
    }

    fn clause(&self, clause: &Clause) -> Math {
        match clause {
            Clause::For(pattern, list) => {
                infix(self.pattern(pattern), IN, self.at(list, Hold::Loose))
            }
            Clause::Let(pattern, value) => {
                infix(self.pattern(pattern), DEFINED, self.at(value, Hold::Loose))
            }
            Clause::If(condition) => self.at(condition, Hold::Any),
        }
    }

    fn expr(&self, expr: &Expr) -> (Math, Hold) {
        let free = |expr: &Expr| self.at(expr, Hold::Any);
        let after = |of: &Expr, inside: Math| {
            Math::Row(vec![self.at(of, Hold::Atom), fenced(SQUARE, inside)])
        };
        let atom = match &expr.kind {
            ExprKind::Unary(op, operand) => return self.unary(*op, operand),
            ExprKind::Binary(op, left, right) => return self.binary(*op, left, right),
            ExprKind::Builtin(builtin, arguments) => return self.builtin(*builtin, arguments),
            ExprKind::If(..) => return (self.cases(expr), Hold::Any),
            ExprKind::Literal(Value::Bool(truth)) => {
                Math::Words(if *truth { msg!("true") } else { msg!("false") })
            }
            ExprKind::Literal(value) if expr.ty == Type::Int => Math::Number(value.to_string()),
            ExprKind::Literal(value) => Math::Quoted(value.to_string()),
            ExprKind::Param(index) => Math::Name(self.rules.program().params[*index].name.clone()),
            ExprKind::Local(slot) => Math::Name(self.locals[*slot].name.clone()),
            ExprKind::Let(pattern, value, body) => {
                let binding = infix(self.pattern(pattern), DEFINED, self.at(value, Hold::Loose));
                fenced(ROUND, infix(binding, (r";\;", ";"), free(body)))
            }
            ExprKind::Tuple(members) => fenced(ROUND, self.all(members)),
            ExprKind::List(items) => fenced(SQUARE, self.all(items)),
            ExprKind::Comprehension(item, clauses) => fenced(
                SQUARE,
                infix(
                    free(item),
                    COLON,
                    listed(clauses.iter().map(|clause| self.clause(clause))),
                ),
            ),
            ExprKind::Index(of, index) => self.item(of, free(index)),
            ExprKind::Member(of, index) => self.item(of, Math::Number(index.to_string())),
            ExprKind::Slice(of, from, to) => {
                let end =
                    |end: &Option<Box<Expr>>| Math::Row(end.iter().map(|end| free(end)).collect());
                after(of, infix(end(from), COLON, end(to)))
            }
            ExprKind::Update(of, changes) => after(
                of,
                listed(
                    changes
                        .iter()
                        .map(|(at, value)| infix(free(at), DEFINED, free(value))),
                ),
            ),
            ExprKind::Call(def, arguments) => {
                call(&self.defs[*def].name, arguments.iter().map(free))
            }
        };
        (atom, Hold::Atom)
    }

    fn item(&self, of: &Expr, index: Math) -> Math {
        let base = match self.at(of, Hold::Atom) {
            twice @ Math::Subscript(..) => fenced(ROUND, twice),
            base => base,
        };
        Math::Subscript(Box::new(base), Box::new(index))
    }

    /// A chain of `else if`. The first case that applies decides.
    fn cases(&self, mut expr: &Expr) -> Math {
        let mut cases = Vec::new();
        while let ExprKind::If(condition, then, otherwise) = &expr.kind {
            let word = if cases.is_empty() {
                msg!("if")
            } else {
                msg!("else if")
            };
            cases.push((
                self.at(then, Hold::Any),
                Math::Row(vec![Math::Words(word), self.at(condition, Hold::Or)]),
            ));
            expr = otherwise;
        }
        cases.push((self.at(expr, Hold::Any), Math::Words(msg!("otherwise"))));
        Math::Cases(cases)
    }

    fn unary(&self, op: UnaryOp, operand: &Expr) -> (Math, Hold) {
        let (sign, hold) = match (op, &operand.kind) {
            (UnaryOp::Not, ExprKind::Binary(BinaryOp::In, item, list)) if list.ty != Type::Str => {
                return (
                    infix(self.at(item, Hold::Loose), (r"\notin", "∉"), self.set(list)),
                    Hold::Relation,
                );
            }
            (UnaryOp::Not, _) => ((r"\lnot", "¬"), Hold::Relation),
            (UnaryOp::Neg, _) => (("-", "−"), Hold::Sum),
            (UnaryOp::BitNot, _) => ((r"{\sim}", "~"), Hold::Loose),
        };
        (
            Math::Row(vec![Math::Sign(sign), self.at(operand, Hold::Power)]),
            hold,
        )
    }

    /// A list whose order does not matter.
    fn set(&self, list: &Expr) -> Math {
        match &list.kind {
            ExprKind::List(items) => fenced(CURLY, self.all(items)),
            _ => self.at(list, Hold::Loose),
        }
    }

    fn binary(&self, op: BinaryOp, left: &Expr, right: &Expr) -> (Math, Hold) {
        use BinaryOp::*;
        let free = |expr: &Expr| Box::new(self.at(expr, Hold::Any));
        let relation = |sign| (sign, Hold::Loose, Hold::Relation);
        let loose = |sign| (sign, Hold::Product, Hold::Loose);
        let (sign, operands, hold) = match op {
            Div => {
                return (
                    fenced(FLOOR, Math::Fraction(free(left), free(right))),
                    Hold::Atom,
                );
            }
            Pow => {
                return (
                    Math::Power(Box::new(self.at(left, Hold::Atom)), free(right)),
                    Hold::Power,
                );
            }
            Range => {
                return (
                    fenced(
                        SQUARE,
                        infix(*free(left), (r"\mathrel{..}", ".."), *free(right)),
                    ),
                    Hold::Atom,
                );
            }
            In if right.ty != Type::Str => {
                return (
                    infix(self.at(left, Hold::Loose), IN, self.set(right)),
                    Hold::Relation,
                );
            }
            Mul if matches!(
                (&left.kind, &right.kind),
                (
                    ExprKind::Literal(_),
                    ExprKind::Local(_) | ExprKind::Param(_)
                )
            ) =>
            {
                return (Math::Row(vec![*free(left), *free(right)]), Hold::Product);
            }
            Or => ((r"\lor", "∨"), Hold::Relation, Hold::Or),
            And => ((r"\land", "∧"), Hold::Relation, Hold::And),
            Eq if left.ty == Type::Bool => ((r"\leftrightarrow", "↔"), Hold::Atom, Hold::Any),
            Eq => relation(EQUALS),
            Ne => relation((r"\ne", "≠")),
            Lt => relation((r"\lt", "<")),
            Le => relation((r"\le", "≤")),
            Gt => relation((r"\gt", ">")),
            Ge => relation((r"\ge", "≥")),
            In => relation(IN),
            BitOr => loose((r"\mathbin{\vert}", "|")),
            BitXor => loose((r"\oplus", "⊕")),
            BitAnd => loose((r"\mathbin{\&}", "&")),
            Shl => loose((r"\ll", "≪")),
            Shr => loose((r"\gg", "≫")),
            Mod => ((r"\bmod", "mod"), Hold::Power, Hold::Loose),
            Add | Concat => (("+", "+"), Hold::Product, Hold::Sum),
            Sub => (("-", "−"), Hold::Product, Hold::Sum),
            Mul | Repeat => ((r"\cdot", "⋅"), Hold::Power, Hold::Product),
        };
        let chained = match op {
            Add | Sub | Concat | Mul => hold,
            Or | And | BitOr | BitXor | BitAnd if matches!(left.kind, ExprKind::Binary(inner, ..) if inner == op) => {
                hold
            }
            _ => operands,
        };
        (
            infix(self.at(left, chained), sign, self.at(right, operands)),
            hold,
        )
    }

    fn builtin(&self, builtin: Builtin, arguments: &[Expr]) -> (Math, Hold) {
        let first = || self.at(&arguments[0], Hold::Any);
        let atom = match builtin {
            Builtin::Sum => {
                return (
                    self.large((r"\sum", "∑"), &arguments[0], Hold::Product),
                    Hold::Loose,
                );
            }
            Builtin::Xor => {
                return (
                    self.large((r"\bigoplus", "⨁"), &arguments[0], Hold::Product),
                    Hold::Loose,
                );
            }
            Builtin::All => {
                return (
                    self.large((r"\bigwedge", "⋀"), &arguments[0], Hold::Atom),
                    Hold::Or,
                );
            }
            Builtin::Any => {
                return (
                    self.large((r"\bigvee", "⋁"), &arguments[0], Hold::Atom),
                    Hold::Or,
                );
            }
            Builtin::Chars => return self.expr(&arguments[0]),
            Builtin::Abs => fenced(BARS, first()),
            Builtin::Int => Math::Subscript(
                Box::new(Math::Sign((r"\mathbf{1}", "𝟏"))),
                Box::new(fenced(SQUARE, first())),
            ),
            Builtin::Isqrt => fenced(FLOOR, Math::Root(Box::new(first()))),
            _ => call(
                builtin.name(),
                arguments
                    .iter()
                    .map(|argument| self.at(argument, Hold::Any)),
            ),
        };
        let scripted = matches!(atom, Math::Subscript(..));
        (atom, if scripted { Hold::Power } else { Hold::Atom })
    }

    fn large(&self, sign: Symbol, list: &Expr, item_hold: Hold) -> Math {
        let (under, item) = match &list.kind {
            ExprKind::Comprehension(item, clauses) => (
                clauses.iter().map(|clause| self.clause(clause)).collect(),
                self.at(item, item_hold),
            ),
            _ => {
                let params = self.rules.program().params.iter().map(|param| &param.name);
                let taken: Vec<_> = params
                    .chain(self.locals.iter().map(|local| &local.name))
                    .collect();
                let unused = ["x", "y", "z", "u", "v"]
                    .into_iter()
                    .find(|letter| taken.iter().all(|name| name != letter));
                let item = Math::Name(unused.unwrap_or("ξ").into());
                (
                    vec![infix(item.clone(), IN, self.at(list, Hold::Loose))],
                    item,
                )
            }
        };
        Math::Row(vec![Math::Over(sign, under), item])
    }
}
