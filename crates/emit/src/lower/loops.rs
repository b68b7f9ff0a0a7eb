//! Comprehensions and ranges, as loops or as Python's generators.

use grundy_lang::tree::{BinaryOp, Clause, Expr, ExprKind, Pattern};
use grundy_lang::{Builtin, Type, Value};

use super::{Lowering, held};
use crate::code::{Code, Hold};
use crate::plan::node_number;

/// Writes what is done with one item.
pub(super) type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Lowering<'a>, Code);

/// The ends of a range.
struct Ends {
    from: Code,
    to: Code,
    /// Whether `to` is left out.
    below: bool,
}

impl<'a> Lowering<'a> {
    fn ends(&mut self, list: &Expr) -> Option<Ends> {
        match &list.kind {
            ExprKind::Builtin(Builtin::Indices, of) => {
                let of = self.expr(&of[0]);
                Some(Ends {
                    from: Code::small(0),
                    to: self.form("len", &[&of]),
                    below: true,
                })
            }
            ExprKind::Binary(BinaryOp::Range, from, to) => {
                let (to, below) = match &to.kind {
                    ExprKind::Binary(BinaryOp::Sub, end, one) if matches!(&one.kind, ExprKind::Literal(one) if *one == Value::from(1)) => {
                        (end, true)
                    }
                    _ => (to, false),
                };
                Some(Ends {
                    from: self.expr(from),
                    to: self.expr(to),
                    below,
                })
            }
            _ => None,
        }
    }

    /// Writes code that visits each item of a list, and that ends once `stop` is true.
    pub(super) fn each(&mut self, list: &Expr, stop: Option<&Code>, visit: Visit<'_, 'a>) {
        match &list.kind {
            ExprKind::Comprehension(item, clauses) => self.clauses(clauses, stop, &mut |this| {
                let item = this.expr(item);
                visit(this, item);
            }),
            ExprKind::Binary(BinaryOp::Concat, left, right) if Self::has_loops(list) => {
                self.each(left, stop, visit);
                match stop {
                    Some(stop) => {
                        self.when(&self.not(stop), |this| this.each(right, Some(stop), visit))
                    }
                    None => self.each(right, None, visit),
                }
            }
            ExprKind::List(items) if items.len() == 1 => {
                let item = self.expr(&items[0]);
                visit(self, item);
            }
            _ => self.over(None, list, stop, visit),
        }
    }

    /// Writes the loops and tests of some clauses around what `inside` writes.
    pub(super) fn clauses(
        &mut self,
        clauses: &[Clause],
        stop: Option<&Code>,
        inside: &mut dyn FnMut(&mut Self),
    ) {
        let Some((clause, rest)) = clauses.split_first() else {
            return inside(self);
        };
        match clause {
            Clause::For(pattern, list) => self.over(Some(pattern), list, stop, &mut |this, _| {
                this.clauses(rest, stop, inside)
            }),
            Clause::Let(pattern, value) => {
                self.bind_expr(pattern, value);
                self.clauses(rest, stop, inside);
            }
            Clause::If(condition) => {
                let condition = self.expr(condition);
                self.when(&condition, |this| this.clauses(rest, stop, inside));
            }
        }
    }

    /// One loop over a list, which binds `pattern` if there is one, and otherwise hands the item on.
    fn over(
        &mut self,
        pattern: Option<&Pattern>,
        list: &Expr,
        stop: Option<&Code>,
        visit: Visit<'_, 'a>,
    ) {
        let item_type = list.ty.item().unwrap_or(&Type::Int);
        if let (Some(Pattern::Local(slot)), ExprKind::Builtin(Builtin::Indices, of)) =
            (pattern, &list.kind)
            && let ExprKind::Local(of) = of[0].kind
        {
            self.body.indices.insert(*slot, of);
        }
        let ends = self.ends(list).map(|ends| {
            // C++ evaluates the end at every turn.
            let repeats = self.is_cpp()
                && !(ends.to.text.starts_with("len(") && ends.to.text.matches('(').count() == 1);
            let to = if repeats {
                self.named("end", &Type::Int, ends.to)
            } else {
                ends.to
            };
            Ends {
                from: if to.narrow && !self.is_cpp() {
                    self.dialect.widened(&ends.from)
                } else {
                    ends.from
                },
                to,
                ..ends
            }
        });
        let items = if ends.is_none() {
            self.expr(list)
        } else {
            Code::atom("")
        };
        self.nest(|this| {
            let declared = if this.is_cpp() {
                this.shared_type(item_type).0
            } else {
                Code::atom("")
            };
            let (head, item) = match (pattern, item_type) {
                (Some(whole @ Pattern::Tuple(members)), Type::Tuple(types))
                    if this.is_used(whole) =>
                {
                    let names = this.receivers(members, types);
                    let head = this.form(
                        "for_tuples",
                        &[&declared, &Code::commas(names.clone()), &items],
                    );
                    this.unpack_members(members, types, names);
                    (head, Code::atom(""))
                }
                _ => {
                    let (name, declared) = match pattern {
                        Some(pattern) => this.receiver(pattern, item_type, declared),
                        None => (held(this.fresh("x"), item_type, Hold::Place), declared),
                    };
                    if let Some(pattern) = pattern {
                        this.unpack(pattern, item_type, name.clone());
                    }
                    let head = match &ends {
                        Some(ends) => this.form(
                            if ends.below { "for_below" } else { "for_range" },
                            &[&name, &ends.from, &ends.to],
                        ),
                        None => this.form("for_items", &[&declared, &name, &items]),
                    };
                    (head, name)
                }
            };
            visit(this, item);
            if let Some(stop) = stop {
                this.break_if(stop);
            }
            head
        });
    }

    /// Leaves the loop once `stop` is true: where it is set, if that has just happened.
    fn break_if(&mut self, stop: &Code) {
        let (leave, ()) = self.apart(|this| this.keyword("break"));
        if let Some(last) = self.block.last_mut()
            && let Some(body) = &mut last.body
            && matches!(&body[..], [only] if only.head.starts_with(&format!("{} = ", stop.text)))
        {
            body.extend(leave);
        } else {
            self.when(stop, |this| this.block.extend(leave));
        }
    }

    /// Builds a list that is stated by its items.
    pub(super) fn collect(&mut self, list: &Expr) -> Code {
        if let Some(items) = self.generator(list) {
            let form = if matches!(list.kind, ExprKind::Comprehension(..)) {
                "collect"
            } else {
                "collect_range"
            };
            return held(self.form(form, &[&items]), &list.ty, Hold::Fresh);
        }
        let items = self.declare("empty_variable", "items", &list.ty, &Code::atom(""));
        self.each(list, None, &mut |this, item| {
            this.say("push", &[&items, &item])
        });
        Code {
            hold: Hold::Fresh,
            ..items
        }
    }

    /// The items of a range or a comprehension as one lazy expression, where the language can say that.
    pub(super) fn generator(&mut self, list: &Expr) -> Option<Code> {
        if !self.dialect.has("generator") || self.not_generators.contains(&node_number(list)) {
            return None;
        }
        let ExprKind::Comprehension(item, clauses) = &list.kind else {
            return self.ends(list).map(|ends| {
                self.form(
                    if ends.below { "range_below" } else { "range" },
                    &[&ends.from, &ends.to],
                )
            });
        };
        let (statements, text) = self.apart(|this| {
            let mut written = Vec::new();
            // A generator must open with a loop.
            if !matches!(clauses.first(), Some(Clause::For(..) | Clause::Let(..))) {
                written.push("for _ in [0]".to_string());
            }
            written.extend(clauses.iter().map(|clause| this.clause(clause)));
            format!("{} {}", this.expr(item).text, written.join(" "))
        });
        // Without a loop, or with many tests, statements read better.
        if !statements.is_empty() || text.len() > 110 {
            self.not_generators.insert(node_number(list));
            return None;
        }
        Some(Code::atom(text))
    }

    fn clause(&mut self, clause: &Clause) -> String {
        let (form, pattern, value) = match clause {
            Clause::If(condition) => {
                let condition = self.expr(condition);
                return self.form("clause_if", &[&condition]).text;
            }
            Clause::For(pattern, list) if !Self::has_loops(list) => {
                ("clause_for", pattern, self.generator(list))
            }
            Clause::For(pattern, _) => ("clause_for", pattern, None),
            Clause::Let(pattern, _) => ("clause_let", pattern, None),
        };
        let value = value.unwrap_or_else(|| self.expr(clause.expr()));
        let target = self.target(pattern);
        self.form(form, &[&target, &value]).text
    }

    /// A pattern as Python writes it.
    fn target(&mut self, pattern: &Pattern) -> Code {
        match pattern {
            Pattern::Local(slot) => {
                let name = self.fresh(&self.body.locals[*slot].name);
                self.body.variables.insert(*slot, name.clone());
                name
            }
            Pattern::Tuple(members) => Code::atom(format!(
                "({})",
                Code::commas(members.iter().map(|member| self.target(member))).text
            )),
        }
    }
}
