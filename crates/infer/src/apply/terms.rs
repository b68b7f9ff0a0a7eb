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

/// A guess. It names atoms by their places.
#[derive(Clone, Copy)]
pub(crate) enum Term {
    /// `first op second`, then `heap - that` or `that % modulus`, then plus `offset`. All but `first` may be left out.
    Value {
        first: usize,
        second: Option<(BinaryOp, usize)>,
        outer: Option<(BinaryOp, usize)>,
        offset: i32,
    },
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

    pub fn term(&self, at: usize) -> Term {
        self.terms[at].1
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

/// Every [`Term::Value`], with the number of its operators, but for some that plainly equal a simpler one.
fn values(atoms: &[Atom]) -> Vec<(usize, Term)> {
    let is_operand = |&at: &usize| atoms[at].expr.ty == Type::Int && atoms[at].expr != number(0);
    let operands: Vec<usize> = (0..atoms.len()).filter(is_operand).collect();
    let mut cores: Vec<_> = (0..atoms.len()).map(|first| (first, None)).collect();
    let mut outers = vec![None];
    for &a in &operands {
        for &b in &operands {
            if a == b || (atoms[a].is_literal() && atoms[b].is_literal()) {
                continue;
            }
            cores.push((a, Some((BinaryOp::Sub, b))));
            // Of the two orders of a sum, a person would write the one that starts with a heap or ends in a constant.
            let rank = |at: usize| (atoms[at].is_literal(), !atoms[at].is_heap, at);
            if rank(a) < rank(b) {
                cores.extend([BinaryOp::Add, BinaryOp::BitXor].map(|op| (a, Some((op, b)))));
            }
        }
        if atoms[a].is_heap {
            outers.push(Some((BinaryOp::Sub, a)));
        }
        if atoms[a].is_modulus {
            outers.push(Some((BinaryOp::Mod, a)));
        }
    }
    let mut terms = Vec::new();
    for outer in outers {
        for &(first, second) in &cores {
            let is_redundant = match (outer, second) {
                (Some((BinaryOp::Sub, _)), None) => true,
                (Some((_, outer)), Some((BinaryOp::Add, second))) => {
                    outer == first || outer == second
                }
                (Some((BinaryOp::Sub, heap)), Some((BinaryOp::Sub, _))) => heap == first,
                (Some(_), None) => atoms[first].is_literal() || !is_operand(&first),
                _ => false,
            };
            if is_redundant {
                continue;
            }
            let offsets: &[i32] = if is_operand(&first) {
                &[0, -1, 1]
            } else {
                &[0]
            };
            for &offset in offsets {
                let operators = second.iter().chain(&outer).count() + usize::from(offset != 0);
                let term = Term::Value {
                    first,
                    second,
                    outer,
                    offset,
                };
                terms.push((operators, term));
            }
        }
    }
    terms
}

impl Term {
    pub fn is_window(self) -> bool {
        matches!(self, Self::Window { .. })
    }

    /// The atoms that it reads.
    pub fn atoms(self) -> impl Iterator<Item = usize> {
        let (first, others) = match self {
            Self::Value {
                first,
                second,
                outer,
                ..
            } => (first, [second, outer]),
            Self::Window { end, .. } => (end, [None, None]),
        };
        std::iter::once(first).chain(others.into_iter().flatten().map(|(_, atom)| atom))
    }

    /// Its values, given those of the atoms; `None` if it has none.
    pub fn values(self, atoms: &[Option<Value>]) -> Option<Vec<Value>> {
        let int = |at: usize| atoms[at].as_ref()?.as_int();
        match self {
            Self::Window { end, is_high, len } => {
                let (end, sign) = (int(end)?, if is_high { -1 } else { 1 });
                let at = |step: i64| Value::Int(end + &Int::from(sign * step));
                Some((0..len).map(at).collect())
            }
            Self::Value { first, .. } if int(first).is_none() => Some(vec![atoms[first].clone()?]),
            Self::Value {
                first,
                second,
                outer,
                offset,
            } => {
                let first = int(first)?;
                let core = match second {
                    None => first.clone(),
                    Some((BinaryOp::Add, second)) => first + int(second)?,
                    Some((BinaryOp::Sub, second)) => first - int(second)?,
                    Some((_, second)) => first ^ int(second)?,
                };
                let whole = match outer {
                    None => core,
                    Some((BinaryOp::Sub, heap)) => int(heap)? - &core,
                    Some((_, modulus)) => core.mod_floor(int(modulus)?)?,
                };
                Some(vec![Value::Int(&whole + &Int::from(offset))])
            }
        }
    }

    fn expr(self, atom: impl Fn(usize) -> Expr) -> Expr {
        match self {
            Self::Window { end, is_high, len } => {
                let moved = |op| binary(atom(end), op, number(len - 1));
                if is_high {
                    binary(moved(BinaryOp::Sub), BinaryOp::Range, atom(end))
                } else {
                    binary(atom(end), BinaryOp::Range, moved(BinaryOp::Add))
                }
            }
            Self::Value {
                first,
                second,
                outer,
                offset,
            } => {
                let core = match second {
                    None => atom(first),
                    Some((op, second)) => binary(atom(first), op, atom(second)),
                };
                let whole = match outer {
                    None => core,
                    Some((BinaryOp::Sub, heap)) => binary(atom(heap), BinaryOp::Sub, core),
                    Some((op, modulus)) => binary(core, op, atom(modulus)),
                };
                match offset {
                    0 => whole,
                    1.. => binary(whole, BinaryOp::Add, number(offset)),
                    _ => binary(whole, BinaryOp::Sub, number(-offset)),
                }
            }
        }
    }
}
