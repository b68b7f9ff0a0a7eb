//! Rules as they were written, before names and types are known.

use grundy_base::{Outcome, Span};

use crate::tree::{BinaryOp, UnaryOp};
use crate::{Kind, Value};

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    pub height: u32,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    Literal(Value),
    Name(String),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// A chain of comparisons.
    Compare(Box<Expr>, Vec<Comparison>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Let(Pattern, Box<Expr>, Box<Expr>),
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    Comprehension(Box<Expr>, Vec<Clause>),
    Index(Box<Expr>, Box<Expr>),
    Slice(Box<Expr>, Option<Box<Expr>>, Option<Box<Expr>>),
    Update(Box<Expr>, Vec<(Expr, Expr)>),
    Call(Name, Vec<Expr>),
}

impl ExprKind {
    /// How deep a walk over the children goes. Each clause or link of a chain is a level to later stages.
    pub fn height(&self) -> u32 {
        fn tallest<'a>(all: impl IntoIterator<Item = &'a Expr>) -> u32 {
            all.into_iter().map(|expr| expr.height).max().unwrap_or(0)
        }
        1 + match self {
            Self::Literal(_) | Self::Name(_) => 0,
            Self::Unary(_, a) => a.height,
            Self::Binary(_, a, b) | Self::Let(_, a, b) | Self::Index(a, b) => {
                a.height.max(b.height)
            }
            Self::Compare(a, rest) => {
                rest.len() as u32 + a.height.max(tallest(rest.iter().map(|link| &link.right)))
            }
            Self::If(a, b, c) => tallest([&**a, b, c]),
            Self::Tuple(all) | Self::List(all) | Self::Call(_, all) => tallest(all),
            Self::Comprehension(a, clauses) => {
                clauses.len() as u32 + a.height.max(tallest(clauses.iter().map(Clause::expr)))
            }
            Self::Slice(a, b, c) => a
                .height
                .max(tallest(b.as_deref().into_iter().chain(c.as_deref()))),
            Self::Update(a, changes) => a
                .height
                .max(tallest(changes.iter().flat_map(|(at, value)| [at, value]))),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Comparison {
    pub op: BinaryOp,
    pub negated: bool,
    pub right: Expr,
}

#[derive(Debug)]
pub(crate) enum Pattern {
    Name(Name),
    Tuple(Vec<Pattern>, Span),
}

#[derive(Debug)]
pub(crate) enum Clause {
    For(Pattern, Expr),
    If(Expr),
    Let(Pattern, Expr),
}

impl Clause {
    fn expr(&self) -> &Expr {
        let (Self::For(_, expr) | Self::If(expr) | Self::Let(_, expr)) = self;
        expr
    }
}

#[derive(Debug)]
pub(crate) struct Def {
    pub name: Name,
    pub arguments: Vec<Name>,
    pub body: Expr,
}

#[derive(Debug)]
pub(crate) struct Param {
    pub name: Name,
    pub default: Expr,
    pub condition: Option<Expr>,
}

#[derive(Debug)]
pub(crate) struct StateDecl {
    pub fields: Vec<(Name, Kind)>,
    pub symmetric: Option<Span>,
    pub condition: Option<Expr>,
}

#[derive(Debug)]
pub(crate) struct Start {
    pub arguments: Vec<(Name, Kind)>,
    pub state: Expr,
    pub condition: Option<Expr>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum LabelPart {
    Text(String),
    Value(Expr),
}

#[derive(Debug)]
pub(crate) struct MoveRule {
    pub split: bool,
    pub target: Expr,
    pub clauses: Vec<Clause>,
    pub label: Option<Vec<LabelPart>>,
    pub span: Span,
}

#[derive(Debug, Default)]
pub(crate) struct File {
    pub params: Vec<Param>,
    pub defs: Vec<Def>,
    pub state: Option<StateDecl>,
    pub start: Option<Start>,
    pub endings: Vec<(Outcome, Expr)>,
    pub moves: Vec<MoveRule>,
    pub misere: bool,
    pub loopy: bool,
}
