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
enum Precedence {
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
    for def in formula.defs.iter().filter(|def| !def.in_rules) {
        // A def has a copy for each signature, and is shown once.
        if named.contains(&&def.name) {
            continue;
        }
        named.push(&def.name);
        let Body { expr, locals } = &def.body;
        let arguments = locals[..def.arity].iter();
        let head = call(
            &def.name,
            arguments.map(|local| Math::Name(local.name.clone())),
        );
        let sign = if expr.ty == Type::Bool { IFF } else { EQUALS };
        let body = Writer::new(rules, formula, &def.body).at(expr, Precedence::Any);
        lines.push(infix(head, sign, body));
    }
    let writer = Writer::new(rules, formula, &formula.body);
    let mut claim = &formula.body.expr;
    // The outer `let`s get lines of their own, unless a name would then mean two things.
    while let ExprKind::Let(pattern, value, body) = &claim.kind
        && !writer.shadows(pattern)
    {
        lines.push(infix(
            writer.pattern(pattern),
            DEFINED,
            writer.at(value, Precedence::Loose),
        ));
        claim = body;
    }
    let axes = || {
        rules
            .axes()
            .iter()
            .map(|axis| Math::Name(axis.name.clone()))
    };
    let (head, sign) = if claim.ty == Type::Bool {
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
    lines.push(infix(head, sign, writer.at(claim, Precedence::Any)));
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

    /// Whether a param, or one of the first so many variables, has this name.
    fn is_taken(&self, name: &str, locals: usize) -> bool {
        let params = &self.rules.program().params;
        params.iter().any(|param| param.name == name)
            || self.locals[..locals].iter().any(|local| local.name == name)
    }

    /// Whether a name that the pattern binds also means something else.
    fn shadows(&self, pattern: &Pattern) -> bool {
        let mut slots = pattern.slots().into_iter();
        slots.any(|slot| self.is_taken(&self.locals[slot].name, slot))
    }

    /// The expression, in brackets unless it holds at least as tightly as `least`.
    fn at(&self, expr: &Expr, least: Precedence) -> Math {
        let (math, precedence) = self.expr(expr);
        if precedence < least {
            fenced(ROUND, math)
        } else {
            math
        }
    }

    fn all(&self, exprs: &[Expr]) -> Math {
        listed(exprs.iter().map(|expr| self.at(expr, Precedence::Any)))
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
                infix(self.pattern(pattern), IN, self.at(list, Precedence::Loose))
            }
            Clause::Let(pattern, value) => infix(
                self.pattern(pattern),
                DEFINED,
                self.at(value, Precedence::Loose),
            ),
            Clause::If(condition) => self.at(condition, Precedence::Any),
        }
    }

    fn expr(&self, expr: &Expr) -> (Math, Precedence) {
        let free = |expr: &Expr| self.at(expr, Precedence::Any);
        let after = |of: &Expr, inside: Math| {
            Math::Row(vec![self.at(of, Precedence::Atom), fenced(SQUARE, inside)])
        };
        let atom = match &expr.kind {
            ExprKind::Unary(op, operand) => return self.unary(*op, operand),
            ExprKind::Binary(op, left, right) => return self.binary(*op, left, right),
            ExprKind::Builtin(builtin, arguments) => return self.builtin(*builtin, arguments),
            ExprKind::If(..) => return (self.cases(expr), Precedence::Any),
            ExprKind::Literal(Value::Bool(truth)) => {
                Math::Words(if *truth { msg!("true") } else { msg!("false") })
            }
            ExprKind::Literal(value) if expr.ty == Type::Int => Math::Number(value.to_string()),
            ExprKind::Literal(value) => Math::Quoted(value.to_string()),
            ExprKind::Param(index) => Math::Name(self.rules.program().params[*index].name.clone()),
            ExprKind::Local(slot) => Math::Name(self.locals[*slot].name.clone()),
            ExprKind::Let(pattern, value, body) => {
                let binding = infix(
                    self.pattern(pattern),
                    DEFINED,
                    self.at(value, Precedence::Loose),
                );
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
        (atom, Precedence::Atom)
    }

    fn item(&self, of: &Expr, index: Math) -> Math {
        let base = match self.at(of, Precedence::Atom) {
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
                self.at(then, Precedence::Any),
                Math::Row(vec![Math::Words(word), self.at(condition, Precedence::Or)]),
            ));
            expr = otherwise;
        }
        cases.push((
            self.at(expr, Precedence::Any),
            Math::Words(msg!("otherwise")),
        ));
        Math::Cases(cases)
    }

    fn unary(&self, op: UnaryOp, operand: &Expr) -> (Math, Precedence) {
        let (sign, precedence) = match (op, &operand.kind) {
            (UnaryOp::Not, ExprKind::Binary(BinaryOp::In, item, list)) if list.ty != Type::Str => {
                return self.membership(item, (r"\notin", "∉"), list);
            }
            (UnaryOp::Not, _) => ((r"\lnot", "¬"), Precedence::Relation),
            (UnaryOp::Neg, _) => (("-", "−"), Precedence::Sum),
            (UnaryOp::BitNot, _) => ((r"{\sim}", "~"), Precedence::Loose),
        };
        (
            Math::Row(vec![Math::Sign(sign), self.at(operand, Precedence::Power)]),
            precedence,
        )
    }

    /// That `item` is in a list, or is not. The order does not matter there, so a list is written as a set.
    fn membership(&self, item: &Expr, sign: Symbol, list: &Expr) -> (Math, Precedence) {
        let set = match &list.kind {
            ExprKind::List(items) => fenced(CURLY, self.all(items)),
            _ => self.at(list, Precedence::Loose),
        };
        (
            infix(self.at(item, Precedence::Loose), sign, set),
            Precedence::Relation,
        )
    }

    fn binary(&self, op: BinaryOp, left: &Expr, right: &Expr) -> (Math, Precedence) {
        use BinaryOp::*;
        let free = |expr: &Expr| Box::new(self.at(expr, Precedence::Any));
        let relation = |sign| (sign, Precedence::Loose, Precedence::Relation);
        let loose = |sign| (sign, Precedence::Product, Precedence::Loose);
        let is_multiple = matches!(left.kind, ExprKind::Literal(_))
            && matches!(right.kind, ExprKind::Local(_) | ExprKind::Param(_));
        let (sign, operands, precedence) = match op {
            Div => {
                let fraction = Math::Fraction(free(left), free(right));
                return (fenced(FLOOR, fraction), Precedence::Atom);
            }
            Pow => {
                let base = Box::new(self.at(left, Precedence::Atom));
                return (Math::Power(base, free(right)), Precedence::Power);
            }
            Range => {
                let ends = infix(*free(left), (r"\mathrel{..}", op.symbol()), *free(right));
                return (fenced(SQUARE, ends), Precedence::Atom);
            }
            In if right.ty != Type::Str => return self.membership(left, IN, right),
            // 2 n needs no sign.
            Mul if is_multiple => {
                return (
                    Math::Row(vec![*free(left), *free(right)]),
                    Precedence::Product,
                );
            }
            Or => ((r"\lor", "∨"), Precedence::Relation, Precedence::Or),
            And => ((r"\land", "∧"), Precedence::Relation, Precedence::And),
            Eq if left.ty == Type::Bool => {
                ((r"\leftrightarrow", "↔"), Precedence::Atom, Precedence::Any)
            }
            Eq => relation(EQUALS),
            Ne => relation((r"\ne", "≠")),
            Lt => relation((r"\lt", op.symbol())),
            Le => relation((r"\le", "≤")),
            Gt => relation((r"\gt", op.symbol())),
            Ge => relation((r"\ge", "≥")),
            In => relation(IN),
            BitOr => loose((r"\mathbin{\vert}", op.symbol())),
            BitXor => loose((r"\oplus", "⊕")),
            BitAnd => loose((r"\mathbin{\&}", op.symbol())),
            Shl => loose((r"\ll", "≪")),
            Shr => loose((r"\gg", "≫")),
            Mod => ((r"\bmod", "mod"), Precedence::Power, Precedence::Loose),
            Add | Concat => (("+", op.symbol()), Precedence::Product, Precedence::Sum),
            Sub => (("-", "−"), Precedence::Product, Precedence::Sum),
            Mul | Repeat => ((r"\cdot", "⋅"), Precedence::Power, Precedence::Product),
        };
        // A chain needs no brackets on its left, but of the looser operators only a chain of one and the same.
        let repeats = matches!(left.kind, ExprKind::Binary(inner, ..) if inner == op);
        let chained = match op {
            Add | Sub | Concat | Mul => precedence,
            Or | And | BitOr | BitXor | BitAnd if repeats => precedence,
            _ => operands,
        };
        (
            infix(self.at(left, chained), sign, self.at(right, operands)),
            precedence,
        )
    }

    fn builtin(&self, builtin: Builtin, arguments: &[Expr]) -> (Math, Precedence) {
        let first = || self.at(&arguments[0], Precedence::Any);
        let arithmetic = |sign| {
            (
                self.large(sign, &arguments[0], Precedence::Product),
                Precedence::Loose,
            )
        };
        let logical = |sign| {
            (
                self.large(sign, &arguments[0], Precedence::Atom),
                Precedence::Or,
            )
        };
        let atom = |math| (math, Precedence::Atom);
        match builtin {
            Builtin::Sum => arithmetic((r"\sum", "∑")),
            Builtin::Xor => arithmetic((r"\bigoplus", "⨁")),
            Builtin::All => logical((r"\bigwedge", "⋀")),
            Builtin::Any => logical((r"\bigvee", "⋁")),
            Builtin::Chars => self.expr(&arguments[0]),
            Builtin::Abs => atom(fenced(BARS, first())),
            Builtin::Int => {
                let one = Box::new(Math::Sign((r"\mathbf{1}", "𝟏")));
                let condition = Box::new(fenced(SQUARE, first()));
                (Math::Subscript(one, condition), Precedence::Power)
            }
            Builtin::Isqrt => atom(fenced(FLOOR, Math::Root(Box::new(first())))),
            _ => {
                let free = |argument| self.at(argument, Precedence::Any);
                atom(call(builtin.name(), arguments.iter().map(free)))
            }
        }
    }

    /// A large operator over a list. A list that is no comprehension gets a letter for its items.
    fn large(&self, sign: Symbol, list: &Expr, item_precedence: Precedence) -> Math {
        let (under, item) = match &list.kind {
            ExprKind::Comprehension(item, clauses) => (
                clauses.iter().map(|clause| self.clause(clause)).collect(),
                self.at(item, item_precedence),
            ),
            _ => {
                let unused = ["x", "y", "z", "u", "v"]
                    .into_iter()
                    .find(|letter| !self.is_taken(letter, self.locals.len()));
                let item = Math::Name(unused.unwrap_or("ξ").into());
                (
                    vec![infix(item.clone(), IN, self.at(list, Precedence::Loose))],
                    item,
                )
            }
        };
        Math::Row(vec![Math::Over(sign, under), item])
    }
}
