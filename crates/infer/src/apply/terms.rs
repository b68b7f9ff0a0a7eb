//! Guesses at a `for` variable, made of the formula's own pieces and of the numbers that the rule mentions.

use std::collections::BTreeSet;

use grundy_lang::build::{Defs, binary, binding, builtin, choice, index, list, node, number};
use grundy_lang::tree::{BinaryOp, Clause, Def, Expr, ExprKind};
use grundy_lang::{Builtin, Formula, Int, Rules, Type};

use crate::apply::columns;
use crate::apply::way::{Domain, Way};

/// The most pieces that are taken from a formula.
const PIECES: usize = 10;
/// The lengths of the runs that are tried at each end of a range.
const WINDOWS: [i64; 2] = [8, 256];

/// A number that guesses are made of.
#[derive(Clone)]
pub(crate) struct Atom {
    pub expr: Expr,
    /// How a person would write it, if it can be written.
    pub text: Option<String>,
    /// Whether it is a heap that something may be taken from.
    is_heap: bool,
}

/// A guess. The first two atoms are the ends of the range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Term {
    /// `heap - (first op second) + offset`, where all but `first` may be left out.
    Value {
        heap: Option<usize>,
        first: usize,
        second: Option<(BinaryOp, usize)>,
        offset: i32,
    },
    /// So many numbers at the low end, or at the high end.
    Window { is_high: bool, len: i64 },
    /// This atom, which is a whole list.
    List(usize),
}

impl Term {
    /// All guesses from these atoms, the simplest first.
    pub fn all(atoms: &[Atom]) -> Vec<Self> {
        if atoms.iter().all(|atom| atom.expr.ty != Type::Int) {
            return (0..atoms.len()).map(Self::List).collect();
        }
        let pairs = (0..atoms.len())
            .flat_map(|a| (0..atoms.len()).map(move |b| (a, b)))
            .filter(|(a, b)| a != b);
        let joined = pairs.flat_map(|(a, b)| {
            let ops = [BinaryOp::Sub, BinaryOp::Add, BinaryOp::BitXor]
                .into_iter()
                .filter(move |&op| op == BinaryOp::Sub || a < b);
            ops.map(move |op| (a, Some((op, b))))
        });
        let cores: Vec<_> = (0..atoms.len()).map(|a| (a, None)).chain(joined).collect();
        let heaps = (0..atoms.len()).filter(|&at| atoms[at].is_heap).map(Some);
        let mut all = Vec::new();
        for (heap, offset) in [None]
            .into_iter()
            .chain(heaps)
            .flat_map(|heap| [0, -1, 1].map(|offset| (heap, offset)))
        {
            all.extend(cores.iter().map(|&(first, second)| Self::Value {
                heap,
                first,
                second,
                offset,
            }));
        }
        all.extend(
            WINDOWS
                .into_iter()
                .flat_map(|len| [false, true].map(|is_high| Self::Window { is_high, len })),
        );
        all.sort_by_key(|term| match *term {
            Self::Value {
                heap,
                second,
                offset,
                ..
            } => {
                2 * i64::from(heap.is_some())
                    + 2 * i64::from(second.is_some())
                    + i64::from(offset != 0)
            }
            Self::Window { len, .. } => len / 2,
            Self::List(_) => 0,
        });
        all
    }

    /// Its numbers, given those of the atoms.
    pub fn numbers(self, atoms: &[Option<Int>]) -> Option<Vec<Int>> {
        match self {
            Self::List(_) => None,
            Self::Window {
                is_high: false,
                len,
            } => atoms[0]
                .as_ref()
                .map(|low| (0..len).map(|step| low + &step.into()).collect()),
            Self::Window { len, .. } => atoms[1]
                .as_ref()
                .map(|high| (0..len).map(|step| high - &step.into()).collect()),
            Self::Value {
                heap,
                first,
                second,
                offset,
            } => {
                let mut n = atoms[first].clone()?;
                if let Some((op, second)) = second {
                    let second = atoms[second].as_ref()?;
                    n = match op {
                        BinaryOp::Add => &n + second,
                        BinaryOp::Sub => &n - second,
                        _ => &n ^ second,
                    };
                }
                if let Some(heap) = heap {
                    n = atoms[heap].as_ref()? - &n;
                }
                Some(vec![&n + &offset.into()])
            }
        }
    }

    /// Builds a value up from its atoms; `None` for a window.
    fn written<T>(
        self,
        atom: impl Fn(usize) -> T,
        one: T,
        join: impl Fn(T, BinaryOp, T) -> T,
    ) -> Option<T> {
        let Self::Value {
            heap,
            first,
            second,
            offset,
        } = self
        else {
            return None;
        };
        let core = second.into_iter().fold(atom(first), |first, (op, second)| {
            join(first, op, atom(second))
        });
        let taken = heap
            .into_iter()
            .fold(core, |core, heap| join(atom(heap), BinaryOp::Sub, core));
        Some(if offset == 0 {
            taken
        } else {
            join(
                taken,
                if offset < 0 {
                    BinaryOp::Sub
                } else {
                    BinaryOp::Add
                },
                one,
            )
        })
    }

    /// A value as an expression, or a window as a range.
    pub fn expr(self, atoms: &[Atom]) -> Expr {
        let atom = |at: usize| atoms[at].expr.clone();
        match self {
            Self::Window {
                is_high: false,
                len,
            } => binary(
                atom(0),
                BinaryOp::Range,
                binary(atom(0), BinaryOp::Add, number(len - 1)),
            ),
            Self::Window { len, .. } => binary(
                binary(atom(1), BinaryOp::Sub, number(len - 1)),
                BinaryOp::Range,
                atom(1),
            ),
            Self::List(at) => atom(at),
            Self::Value { .. } => self.written(atom, number(1), binary).unwrap_or(number(0)),
        }
    }

    /// A value as a person would write it.
    pub fn text(self, atoms: &[Atom]) -> Option<String> {
        let operand = |text: String| {
            if is_compound(&text) {
                format!("({text})")
            } else {
                text
            }
        };
        let join = |a: Option<String>, op, b: Option<String>| {
            let symbol = [(BinaryOp::Add, '+'), (BinaryOp::Sub, '-')]
                .iter()
                .find(|known| known.0 == op)
                .map_or('^', |known| known.1);
            Some(format!("{} {symbol} {}", operand(a?), operand(b?)))
        };
        self.written(|at| atoms[at].text.clone(), Some("1".into()), join)?
    }
}

fn is_compound(text: &str) -> bool {
    let depths = text.chars().scan(0, |depth, c| {
        *depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
        Some((*depth, c))
    });
    depths
        .into_iter()
        .any(|(depth, c)| depth == 0 && !c.is_alphanumeric() && !"_)]".contains(c))
}

/// A number inside a formula, as a def over the fields.
pub(crate) struct Piece {
    def: usize,
    text: Option<String>,
    /// Whether it has a value at all numbers, legal or not.
    is_total: bool,
}

/// The numbers inside an expression, each wrapped in the `let`s and the conditions that it stands under.
fn pieces_of<'e>(expr: &'e Expr, wrap: &dyn Fn(Expr) -> Expr, found: &mut Vec<(&'e Expr, Expr)>) {
    let is_leaf = matches!(
        expr.kind,
        ExprKind::Literal(_) | ExprKind::Local(_) | ExprKind::Param(_) | ExprKind::Let(..)
    );
    if expr.ty == Type::Int && !is_leaf && found.len() < PIECES {
        found.push((expr, wrap(expr.clone())));
    }
    let mut under = |condition: &Expr, holds: bool, inner: &'e Expr| {
        let guarded = |piece| {
            if holds {
                choice(condition.clone(), piece, number(0))
            } else {
                choice(condition.clone(), number(0), piece)
            }
        };
        pieces_of(inner, &|piece| wrap(guarded(piece)), found);
    };
    match &expr.kind {
        ExprKind::Let(bound, value, body) => {
            pieces_of(
                body,
                &|piece| wrap(binding(bound.clone(), (**value).clone(), piece)),
                found,
            );
            pieces_of(value, wrap, found);
        }
        ExprKind::If(condition, yes, no) => {
            under(condition, true, yes);
            under(condition, false, no);
        }
        ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
            under(left, *op == BinaryOp::And, right);
            pieces_of(left, wrap, found);
        }
        ExprKind::Comprehension(..) => {}
        _ => expr
            .children()
            .into_iter()
            .for_each(|child| pieces_of(child, wrap, found)),
    }
}

fn can_fail(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary(BinaryOp::Div | BinaryOp::Mod, _, by) => {
            !matches!(by.kind, ExprKind::Literal(_))
        }
        ExprKind::Binary(op, ..) => matches!(op, BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Pow),
        ExprKind::Builtin(builtin, _) => !matches!(
            builtin,
            Builtin::Abs | Builtin::Min | Builtin::Max | Builtin::Isqrt
        ),
        ExprKind::Index(..) | ExprKind::Call(..) => true,
        _ => false,
    }
}

/// The text of a part of a formula, in the names that a rule has for the fields. A rule sees a symmetric pair in
/// either order, where the formula sees it ascending.
fn as_a_rule_reads(rules: &Rules, formula: &Formula, part: &Expr) -> String {
    let mut text = formula.source.slice(part.span).to_string();
    let (true, [a, b]) = (rules.program().symmetric, &rules.program().fields[..]) else {
        return text;
    };
    let mut mentions = BTreeSet::new();
    part.parts().for_each(|inner| {
        if let ExprKind::Local(slot @ (0 | 1)) = inner.kind {
            mentions.insert((
                inner.span.start - part.span.start,
                inner.span.end - part.span.start,
                slot,
            ));
        }
    });
    for (from, to, slot) in mentions.into_iter().rev() {
        text.replace_range(
            from as usize..to as usize,
            &format!("{}({}, {})", ["min", "max"][slot], a.name, b.name),
        );
    }
    text
}

/// Adds a def for each of the first numbers inside the def `judge`, which is `formula` linked.
pub(crate) fn add_pieces(
    rules: &Rules,
    defs: &mut Defs,
    judge: usize,
    formula: &Formula,
) -> Vec<Piece> {
    let (whole, mut found) = (defs.0[judge].clone(), Vec::new());
    pieces_of(&whole.body.expr, &|piece| piece, &mut found);
    let piece = |(inner, expr): (&Expr, Expr)| {
        let is_closed = !inner
            .any(&mut |part| matches!(part.kind, ExprKind::Local(slot) if slot >= whole.arity))
            || !expr.any(&mut |part| matches!(part.kind, ExprKind::Let(..)));
        let text = is_closed.then(|| as_a_rule_reads(rules, formula, inner));
        let is_total = !expr.any(&mut can_fail);
        let body = grundy_lang::tree::Body {
            expr,
            locals: whole.body.locals.clone(),
        };
        let def = if std::ptr::eq(inner, &whole.body.expr) {
            judge
        } else {
            defs.add(Def {
                name: "piece".into(),
                body,
                ..whole.clone()
            })
        };
        Piece {
            def,
            text,
            is_total,
        }
    };
    found.into_iter().map(piece).collect()
}

/// The atoms for a `for` over lists whose items are at most `tops`. `balanced` is the def of [`columns`].
pub(crate) fn list_atoms(defs: &Defs, judge: usize, balanced: usize, tops: &Expr) -> Vec<Atom> {
    let atom = |modulus| Atom {
        expr: defs.call(balanced, vec![tops.clone(), modulus]),
        text: None,
        is_heap: false,
    };
    columns::moduli(&defs.0[judge].body.expr)
        .into_iter()
        .map(atom)
        .collect()
}

/// The atoms for the `for` over a range that stands at `place` in a way; none for any other clause.
pub(crate) fn atoms(
    rules: &Rules,
    defs: &Defs,
    judge: usize,
    pieces: &[Piece],
    way: &Way,
    place: usize,
) -> Vec<Atom> {
    let Some(Domain::Numbers(from, to)) = &way.domains[place] else {
        return Vec::new();
    };
    let count = rules.program().fields.len();
    let variable = |slot: usize| node(ExprKind::Local(slot), way.rule.locals[slot].ty.clone());
    let fields: Vec<_> = (0..count).map(variable).collect();
    let earlier = way.rule.clauses[..place]
        .iter()
        .flat_map(|clause| match clause {
            Clause::For(bound, _) | Clause::Let(bound, _) => bound.slots(),
            Clause::If(_) => Vec::new(),
        });
    let known: Vec<_> = (0..count).chain(earlier).collect();
    let quoted = |expr: &Expr| {
        Some(rules.source().slice(expr.span).to_string()).filter(|text| !text.is_empty())
    };
    let plain = |expr| Atom {
        expr,
        text: None,
        is_heap: false,
    };
    let mut atoms = vec![
        Atom {
            text: quoted(from),
            ..plain(from.clone())
        },
        Atom {
            expr: to.clone(),
            text: quoted(to),
            is_heap: true,
        },
    ];
    for &slot in known
        .iter()
        .filter(|&&slot| way.rule.locals[slot].ty == Type::Int)
    {
        atoms.push(Atom {
            expr: variable(slot),
            text: Some(way.rule.locals[slot].name.clone()),
            is_heap: slot < count,
        });
    }
    // Only what the range itself reads is certain to have a value here.
    to.parts().for_each(|part| {
        let is_known = !part.any(
            &mut |inner| matches!(inner.kind, ExprKind::Local(slot) if !known.contains(&slot)),
        );
        if matches!(part.kind, ExprKind::Index(..))
            && part.ty == Type::Int
            && is_known
            && !std::ptr::eq(part, to)
        {
            atoms.push(Atom {
                expr: part.clone(),
                text: quoted(part),
                is_heap: true,
            });
        }
    });
    // The formula sees the fields of a symmetric state in ascending order.
    let arranged = match &fields[..] {
        [_, _] if rules.program().symmetric => [Builtin::Min, Builtin::Max]
            .map(|end| builtin(end, fields.clone(), Type::Int))
            .to_vec(),
        _ => fields.clone(),
    };
    for piece in pieces
        .iter()
        .filter(|piece| piece.is_total || count < 3 || !rules.program().symmetric)
    {
        atoms.push(Atom {
            text: piece.text.clone(),
            ..plain(defs.call(piece.def, arranged.clone()))
        });
    }
    if defs.0[judge].body.expr.ty == Type::Int {
        let mut state = arranged;
        if rules.program().symmetric && count > 2 {
            // The whole formula may have no value at fields that are out of order.
            let sorted = builtin(
                Builtin::Sorted,
                vec![list(state, Type::Int)],
                Type::list(Type::Int),
            );
            state = (0..count)
                .map(|at| index(sorted.clone(), number(at)))
                .collect();
        }
        let (want, own) = (variable(count), defs.call(judge, state));
        let power = binary(
            number(1),
            BinaryOp::Shl,
            builtin(Builtin::Min, vec![want.clone(), number(60)], Type::Int),
        );
        atoms.extend([want.clone(), binary(own, BinaryOp::BitXor, want), power].map(plain));
    }
    atoms.push(plain(binary(
        binary(from.clone(), BinaryOp::Add, to.clone()),
        BinaryOp::Div,
        number(2),
    )));
    // A piece with one field at 0 is a function of the other alone, such as its partner in a Beatty pair.
    if let [a, b] = &fields[..]
        && a.ty == Type::Int
        && b.ty == Type::Int
    {
        for piece in pieces.iter().filter(|piece| piece.is_total).take(3) {
            atoms.extend(
                [a, b].map(|field| plain(defs.call(piece.def, vec![number(0), field.clone()]))),
            );
        }
    }
    atoms
}
