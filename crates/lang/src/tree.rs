//! Checked rules: every name is resolved and every expression has its type.
//!
//! Sugar is gone. `a < b < c` is an `And`, `a..<b` is `a..b - 1`, `not in` is `Not` of `In`, and a `for` runs over a
//! list, never a string. A def is copied for each signature that it is called with.

use grundy_base::{Outcome, Span};

use crate::{Builtin, Kind, Type, Value};

/// An expression. Two are equal if they compute the same in the same way, wherever they stand.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it computes.
    pub kind: ExprKind,
    /// The type of its value.
    pub ty: Type,
    /// Where it stands in the source.
    pub span: Span,
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl Eq for Expr {}

impl std::hash::Hash for Expr {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.kind.hash(state);
    }
}

/// What an expression computes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExprKind {
    /// An integer, a boolean or a string.
    Literal(Value),
    /// A param, by its place among the params.
    Param(usize),
    /// A variable, by its place in the enclosing `locals`.
    Local(usize),
    /// An operator of one operand.
    Unary(UnaryOp, Box<Expr>),
    /// An operator of two operands.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `if` condition `then` value `else` value.
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// `let` pattern `=` value `in` body.
    Let(Pattern, Box<Expr>, Box<Expr>),
    /// `(a, b)`.
    Tuple(Vec<Expr>),
    /// `[a, b]`.
    List(Vec<Expr>),
    /// `[item clauses]`.
    Comprehension(Box<Expr>, Vec<Clause>),
    /// `h[i]`, of a list or a string.
    Index(Box<Expr>, Box<Expr>),
    /// `t[0]`, of a tuple.
    Member(Box<Expr>, usize),
    /// `h[i:j]`, of a list or a string.
    Slice(Box<Expr>, Option<Box<Expr>>, Option<Box<Expr>>),
    /// `h[i := v, ...]`, of a list, a string or (with literal indices) a tuple. A later change to an index wins.
    Update(Box<Expr>, Vec<(Expr, Expr)>),
    /// A call of a built-in function.
    Builtin(Builtin, Vec<Expr>),
    /// A call of a def, by its place among the defs of the enclosing program or formula.
    Call(usize, Vec<Expr>),
}

/// An operator of one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// `-`
    Neg,
    /// `~`
    BitNot,
    /// `not`
    Not,
}

/// An operator of two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    /// `or`, short-circuit.
    Or,
    /// `and`, short-circuit.
    And,
    /// `==`, on any one type.
    Eq,
    /// `!=`
    Ne,
    /// `<`, on any one type.
    Lt,
    /// `<=`
    Le,
    /// `>`
    Gt,
    /// `>=`
    Ge,
    /// `in`: an item of a list, or a substring of a string.
    In,
    /// `..`, both ends included.
    Range,
    /// `|`
    BitOr,
    /// `^`
    BitXor,
    /// `&`
    BitAnd,
    /// `<<`
    Shl,
    /// `>>`
    Shr,
    /// `+` on integers.
    Add,
    /// `-`
    Sub,
    /// `*` on integers.
    Mul,
    /// `/` and `//`, rounding down.
    Div,
    /// `%`, with the divisor's sign.
    Mod,
    /// `**`
    Pow,
    /// `+` on lists or strings.
    Concat,
    /// `*` with a list or a string on the left.
    Repeat,
}

impl BinaryOp {
    /// Whether this is a comparison that holds of operands in this order.
    #[inline]
    pub fn accepts(self, order: std::cmp::Ordering) -> bool {
        match order {
            std::cmp::Ordering::Less => matches!(self, Self::Lt | Self::Le | Self::Ne),
            std::cmp::Ordering::Equal => matches!(self, Self::Eq | Self::Le | Self::Ge),
            std::cmp::Ordering::Greater => matches!(self, Self::Gt | Self::Ge | Self::Ne),
        }
    }
}

/// What a `for` or a `let` binds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    /// One variable, by its place in the enclosing `locals`. No two patterns bind the same one.
    Local(usize),
    /// The members of a tuple, or the items of a list, whose length is then checked.
    Tuple(Vec<Pattern>),
}

/// One clause of a comprehension or a move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Clause {
    /// `for` pattern `in` list.
    For(Pattern, Expr),
    /// `if` condition.
    If(Expr),
    /// `let` pattern `=` value.
    Let(Pattern, Expr),
}

impl Clause {
    /// Its list, condition or value.
    pub fn expr(&self) -> &Expr {
        let (Self::For(_, expr) | Self::If(expr) | Self::Let(_, expr)) = self;
        expr
    }

    pub(crate) fn expr_mut(&mut self) -> &mut Expr {
        let (Self::For(_, expr) | Self::If(expr) | Self::Let(_, expr)) = self;
        expr
    }
}

/// A variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Local {
    /// Its name, which other variables may share.
    pub name: String,
    /// Its type.
    pub ty: Type,
}

/// An expression with its variables: first its inputs (fields, axes or arguments), then those that it binds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Body {
    /// The expression.
    pub expr: Expr,
    /// The variables.
    pub locals: Vec<Local>,
}

/// A def, at one signature.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Def {
    /// Its name, which copies at other signatures share.
    pub name: String,
    /// How many of the body's locals are arguments.
    pub arity: usize,
    /// What it computes.
    pub body: Body,
    /// Whether it stands in the rules' source rather than in a formula's.
    pub in_rules: bool,
}

/// A `param` statement. Its bodies have no inputs.
#[derive(Clone, Debug)]
pub struct Param {
    /// Its name.
    pub name: String,
    /// Its value unless it is set, which also gives its type.
    pub default: Body,
    /// Its `where`.
    pub condition: Option<Body>,
}

/// A field of the state, or an argument of `start`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// What it holds.
    pub kind: Kind,
}

/// The `start` statement. The inputs of its bodies are its arguments.
#[derive(Clone, Debug)]
pub struct Start {
    /// Its arguments.
    pub arguments: Vec<Field>,
    /// The opening state.
    pub state: Body,
    /// Its `where`.
    pub condition: Option<Body>,
    /// The whole statement.
    pub span: Span,
}

/// A `win if` or `lose if` statement.
#[derive(Clone, Debug)]
pub struct Ending {
    /// N for `win`, P for `lose`.
    pub outcome: Outcome,
    /// Its condition, over the fields.
    pub condition: Body,
}

/// A piece of a move's label.
#[derive(Clone, Debug)]
pub enum LabelPart {
    /// Plain text.
    Text(String),
    /// `{expression}`.
    Value(Expr),
}

/// A `move` or `split` statement.
#[derive(Clone, Debug)]
pub struct MoveRule {
    /// Whether `target` is a list of states rather than one.
    pub split: bool,
    /// What the move leaves.
    pub target: Expr,
    /// Its clauses.
    pub clauses: Vec<Clause>,
    /// Its label.
    pub label: Option<Vec<LabelPart>>,
    /// The fields, then the variables that it binds.
    pub locals: Vec<Local>,
    /// The whole statement.
    pub span: Span,
}

/// A checked rule file.
#[derive(Clone, Debug)]
pub struct Program {
    /// The params, in order.
    pub params: Vec<Param>,
    /// The defs that are called.
    pub defs: Vec<Def>,
    /// The fields of the state.
    pub fields: Vec<Field>,
    /// Whether the fields are unordered. They are then kept ascending, and the `where` is tested in that order alone.
    pub symmetric: bool,
    /// The state's `where`, over the fields.
    pub condition: Option<Body>,
    /// The opening positions.
    pub start: Option<Start>,
    /// The `win if` and `lose if` statements, in order.
    pub endings: Vec<Ending>,
    /// The `move` and `split` statements, in order.
    pub moves: Vec<MoveRule>,
    /// Whether play may return to a position.
    pub loopy: bool,
}

impl Program {
    /// Whether a move's label must be followed by the values of the fields. A label such as "take {k} from a" says
    /// too little of `symmetric` fields, since the rule may have seen them in another order than the reader does.
    pub fn label_needs_fields(&self, rule: &MoveRule) -> bool {
        let names_a_field = |words: &str| {
            self.fields.iter().any(|Field { name, .. }| {
                let is_gap = |c: char| !c.is_ascii_alphanumeric() && c != '_';
                // Chinese has no spaces between words.
                if name.is_ascii() {
                    words.split(is_gap).any(|word| word == name)
                } else {
                    words.contains(name)
                }
            })
        };
        let mut parts = rule.label.iter().flatten();
        self.symmetric
            && parts.any(|part| matches!(part, LabelPart::Text(words) if names_a_field(words)))
    }

    /// Whether any rule is a `split`.
    pub fn splits(&self) -> bool {
        self.moves.iter().any(|rule| rule.split)
    }
}
