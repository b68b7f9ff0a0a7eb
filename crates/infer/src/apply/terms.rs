//! Guesses at a `for` variable: small terms over a few atoms, the simplest first.

use grundy_lang::build::{binary, number};
use grundy_lang::tree::{BinaryOp, Expr, ExprKind};
use grundy_lang::{Int, Type, Value};

/// The most operators in a term.
pub(crate) const MOST_OPERATORS: usize = 3;
/// The lengths of the runs that are tried at each end of a range, with the operators that each counts as.
/// They find the moves of periodic games, which no one term does.
const WINDOWS: [(i64, usize); 2] = [(8, 2), (256, MOST_OPERATORS)];

/// A number that terms are made of, or a whole list.
#[derive(Clone)]
pub(crate) struct Atom {
    /// What is evaluated.
    pub expr: Expr,
    /// How a person would write it, if it can be written.
    pub plain: Option<Expr>,
    /// Whether something may be taken from it.
    pub is_heap: bool,
    /// Whether remainders may be taken by it.
    pub is_modulus: bool,
}

impl Atom {
    /// An atom that reads as it is evaluated.
    pub fn new(expr: Expr) -> Self {
        Self {
            plain: Some(expr.clone()),
            ..Self::unwritten(expr)
        }
    }

    /// An atom that would mean nothing to a reader.
    pub fn unwritten(expr: Expr) -> Self {
        Self {
            expr,
            plain: None,
            is_heap: false,
            is_modulus: false,
        }
    }

    pub fn heap(expr: Expr) -> Self {
        Self {
            is_heap: true,
            ..Self::new(expr)
        }
    }

    /// Takes over what may be done with an equal atom.
    pub fn absorb(&mut self, equal: &Self) {
        self.is_heap |= equal.is_heap;
        self.is_modulus |= equal.is_modulus;
    }

    pub fn size(&self) -> usize {
        self.plain.as_ref().unwrap_or(&self.expr).parts().count()
    }

    fn is_literal(&self) -> bool {
        matches!(self.expr.kind, ExprKind::Literal(_))
    }
}

/// What is done to a number, with the atom at some place.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// `number op atom`.
    With(BinaryOp, usize),
    /// `atom - number`.
    TakeFrom(usize),
}

/// A guess. It names atoms by their places.
#[derive(Clone)]
pub(crate) enum Term {
    /// An atom, after some steps.
    Value(usize, Vec<Step>),
    /// The `len` numbers from the low end of a range up, or from its high end down.
    Window { end: usize, is_high: bool, len: i64 },
}

/// The guesses for one `for`.
#[derive(Default)]
pub(crate) struct Guesses {
    pub atoms: Vec<Atom>,
    /// Each term, after the number of its operators. The simplest come first.
    terms: Vec<(usize, Term)>,
}

impl Guesses {
    /// All terms over these atoms, and windows at the two `ends` of a range if those are among them.
    pub fn new(all: Vec<Atom>, ends: Option<[&Expr; 2]>) -> Self {
        let mut atoms: Vec<Atom> = Vec::new();
        for atom in all {
            match atoms.iter_mut().find(|known| known.expr == atom.expr) {
                Some(known) => known.absorb(&atom),
                None => atoms.push(atom),
            }
        }
        let sizes: Vec<usize> = atoms.iter().map(Atom::size).collect();
        let mut terms = values(&atoms);
        terms.sort_by_cached_key(|(_, term)| term.atoms().map(|at| sizes[at]).sum::<usize>());
        for (len, operators) in WINDOWS {
            for (end, is_high) in ends.into_iter().flatten().zip([false, true]) {
                if let Some(end) = atoms.iter().position(|atom| atom.expr == *end) {
                    terms.push((operators, Term::Window { end, is_high, len }));
                }
            }
        }
        terms.sort_by_key(|(operators, _)| *operators);
        Self { atoms, terms }
    }

    /// How many terms have at most so many operators.
    pub fn count(&self, operators: usize) -> usize {
        self.terms.partition_point(|term| term.0 <= operators)
    }

    pub fn term(&self, at: usize) -> &Term {
        &self.terms[at].1
    }

    /// A term as an expression; a window is a range.
    pub fn expr(&self, at: usize) -> Expr {
        self.term(at).expr(|atom| self.atoms[atom].expr.clone())
    }

    /// A single value as a person would write it.
    pub fn plain(&self, at: usize) -> Option<Expr> {
        let term = self.term(at);
        if term.is_window() || term.atoms().any(|atom| self.atoms[atom].plain.is_none()) {
            return None;
        }
        Some(term.expr(|atom| self.atoms[atom].plain.clone().expect("it was just tested")))
    }
}

/// Every `a op b`, then perhaps `heap - that` or `that % modulus`, then perhaps `that ± 1`, with the number of its
/// operators. Some that plainly equal a simpler one are left out.
fn values(atoms: &[Atom]) -> Vec<(usize, Term)> {
    use {BinaryOp::*, Step::*};
    let is_operand = |&at: &usize| atoms[at].expr.ty == Type::Int && atoms[at].expr != number(0);
    let operands: Vec<usize> = (0..atoms.len()).filter(is_operand).collect();
    let mut terms: Vec<_> = (0..atoms.len()).map(|first| (first, Vec::new())).collect();
    for &a in &operands {
        for &b in &operands {
            if a == b || (atoms[a].is_literal() && atoms[b].is_literal()) {
                continue;
            }
            terms.push((a, vec![With(Sub, b)]));
            // Of the two orders of a sum, a person would write the one that starts with a heap or ends in a constant.
            let rank = |at: usize| (atoms[at].is_literal(), !atoms[at].is_heap, at);
            if rank(a) < rank(b) {
                terms.extend([Add, BitXor].map(|op| (a, vec![With(op, b)])));
            }
        }
    }
    let cores = terms.clone();
    for &outer in &operands {
        for (first, steps) in &cores {
            let (may_be_taken, may_be_divided) = match steps[..] {
                [With(Add, second)] if outer == *first || outer == second => (false, false),
                [With(op, _)] => (op != Sub || outer != *first, true),
                _ => (false, is_operand(first) && !atoms[*first].is_literal()),
            };
            if atoms[outer].is_heap && may_be_taken {
                terms.push((*first, [&steps[..], &[TakeFrom(outer)]].concat()));
            }
            if atoms[outer].is_modulus && may_be_divided {
                terms.push((*first, [&steps[..], &[With(Mod, outer)]].concat()));
            }
        }
    }
    let one = atoms.iter().position(|atom| atom.expr == number(1));
    for (first, steps) in terms.clone() {
        // An atom plus or minus 1 is there already.
        if let Some(one) = one
            && !steps.is_empty()
        {
            terms.extend([Sub, Add].map(|op| (first, [&steps[..], &[With(op, one)]].concat())));
        }
    }
    let counted = |(first, steps): (usize, Vec<Step>)| (steps.len(), Term::Value(first, steps));
    terms.into_iter().map(counted).collect()
}

impl Term {
    pub fn is_window(&self) -> bool {
        matches!(self, Self::Window { .. })
    }

    /// The atoms that it reads.
    pub fn atoms(&self) -> impl Iterator<Item = usize> {
        let (first, steps): (usize, &[Step]) = match self {
            Self::Value(first, steps) => (*first, steps),
            Self::Window { end, .. } => (*end, &[]),
        };
        let atom = |&(Step::With(_, at) | Step::TakeFrom(at)): &Step| at;
        std::iter::once(first).chain(steps.iter().map(atom))
    }

    /// Its values, given those of the atoms; `None` if it has none.
    pub fn values(&self, atoms: &[Option<Value>]) -> Option<Vec<Value>> {
        let int = |at: usize| atoms[at].as_ref()?.as_int();
        match *self {
            Self::Window { end, is_high, len } => {
                let end = int(end)?;
                let at = |step: i64| end + &Int::from(if is_high { -step } else { step });
                Some((0..len).map(at).map(Value::Int).collect())
            }
            Self::Value(first, ref steps) => {
                let mut value = atoms[first].clone()?;
                for &step in steps {
                    let n = value.as_int()?;
                    value = Value::Int(match step {
                        Step::TakeFrom(heap) => int(heap)? - n,
                        Step::With(BinaryOp::Add, at) => n + int(at)?,
                        Step::With(BinaryOp::Sub, at) => n - int(at)?,
                        Step::With(BinaryOp::BitXor, at) => n ^ int(at)?,
                        Step::With(_, at) => n.mod_floor(int(at)?)?,
                    });
                }
                Some(vec![value])
            }
        }
    }

    fn expr(&self, atom: impl Fn(usize) -> Expr) -> Expr {
        match *self {
            Self::Window { end, is_high, len } => {
                let moved = |op| binary(atom(end), op, number(len - 1));
                if is_high {
                    binary(moved(BinaryOp::Sub), BinaryOp::Range, atom(end))
                } else {
                    binary(atom(end), BinaryOp::Range, moved(BinaryOp::Add))
                }
            }
            Self::Value(first, ref steps) => {
                steps.iter().fold(atom(first), |so_far, step| match *step {
                    Step::With(op, at) => binary(so_far, op, atom(at)),
                    Step::TakeFrom(heap) => binary(atom(heap), BinaryOp::Sub, so_far),
                })
            }
        }
    }
}
