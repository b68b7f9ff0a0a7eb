//! The `main` function: reads the cases, and prints a line for each.

use grundy_lang::Type;
use grundy_lang::interval::Interval;
use grundy_lang::tree::{Clause, ExprKind};

use super::{Lowering, held};
use crate::code::{Code, Hold, Level, Statement};
use crate::plan::{LARGEST_INPUT, Origin, Task};
use crate::shape::Shape;
use crate::{Input, Options, Print};

impl Lowering<'_> {
    /// `main`, and whatever starts it.
    pub(super) fn main(&mut self, options: &Options) -> Vec<String> {
        self.enter(self.plan.case);
        let (body, ()) = self.apart(|this| {
            let is_silent = options.input == Input::Single && !this.plan.reads_anything();
            this.say(
                if is_silent && this.dialect.has("silent_prologue") {
                    "silent_prologue"
                } else {
                    "prologue"
                },
                &[],
            );
            for index in this.params_read(&Origin::Once) {
                this.read_param(index);
            }
            this.prepare(&Origin::Once);
            if options.input == Input::Single {
                return this.case(options);
            }
            this.nest(|this| {
                let counter = this.fresh("cases");
                this.case(options);
                match options.input {
                    Input::Eof | Input::Zero => this.form("until_end", &[]),
                    _ => this.form("for_times", &[&counter, &this.form("read_number", &[])]),
                }
            });
        });
        // A program that recurses may have to start on a larger stack.
        let variant = |form: &str| {
            let deep = format!("deep_{form}");
            if !self.plan.recursive.is_empty() && self.dialect.has(&deep) {
                Some(self.form(&deep, &[]).text)
            } else if self.dialect.has(form) {
                Some(self.form(form, &[]).text)
            } else {
                None
            }
        };
        let main = Statement {
            head: variant("main").unwrap_or_default(),
            body: Some(body),
        };
        let mut items = vec![self.source(&main)];
        if let Some(launch) = variant("launch") {
            items.push(launch);
        }
        items
    }

    fn params_read(&self, origin: &Origin) -> Vec<usize> {
        let params = self.plan.params.iter().enumerate();
        params
            .filter(|(_, param)| param.origin == *origin && param.derived.is_none())
            .map(|(index, _)| index)
            .collect()
    }

    fn is_needed(&self, param: usize) -> bool {
        self.plan
            .roots()
            .iter()
            .any(|&root| self.needs[root].contains(&param))
    }

    fn read_param(&mut self, index: usize) -> Code {
        let param = &self.plan.params[index];
        let variable = self.read_into(&param.name, &param.ty, &param.shape, self.is_needed(index));
        self.body.params.insert(index, variable.clone());
        variable
    }

    /// Does what can be done once the params of one origin are read.
    fn prepare(&mut self, origin: &Origin) {
        for preparation in self
            .plan
            .preparations
            .iter()
            .filter(|preparation| preparation.origin == *origin)
        {
            match preparation.task {
                Task::Derive(index) => {
                    let param = &self.plan.params[index];
                    let value = self.call(preparation.def, &[]);
                    let variable = self.keep(&param.name, &param.ty, &value, self.is_needed(index));
                    self.body.params.insert(index, variable);
                }
                Task::Check(index) => {
                    // The condition stands in `main`, though its variables are those of its own def.
                    let case = std::mem::take(&mut self.body);
                    self.enter(preparation.def);
                    self.body.params = case.params.clone();
                    let holds = self.expr(&self.plan.defs.0[preparation.def].body.expr);
                    self.fail_unless(
                        &holds,
                        &format!("{} breaks its condition", self.plan.params[index].name),
                    );
                    self.body = case;
                }
                Task::FillTable => {
                    let call = self.call(preparation.def, &[]);
                    self.say("statement", &[&call]);
                }
            }
        }
    }

    /// Reads the params and the axes of one case, and leaves the loop if that is the line of zeros.
    fn read_case(&mut self, options: &Options) {
        let plan = self.plan;
        let case = &plan.defs.0[plan.case];
        let params = self.params_read(&Origin::EachCase).into_iter();
        let params = params.map(|index| {
            (
                &plan.params[index].name,
                &plan.params[index].ty,
                true,
                index,
            )
        });
        let axes = case.body.locals[..case.arity]
            .iter()
            .enumerate()
            .map(|(slot, axis)| (&axis.name, &axis.ty, false, slot));
        let mut inputs: Vec<_> = params.chain(axes).collect();
        inputs.sort_by_key(|(name, ..)| options.order.iter().position(|listed| listed == *name));
        let mut tests = Vec::new();
        for (name, ty, is_param, at) in inputs {
            let variable = if is_param {
                self.read_param(at)
            } else {
                let variable =
                    self.read_into(name, ty, &plan.inputs[at], self.body.used.contains(&at));
                self.body.variables.insert(at, variable.clone());
                variable
            };
            if options.input == Input::Zero {
                let number = if *ty == Type::Int {
                    variable
                } else {
                    self.form("len", &[&variable])
                };
                tests.push(number.infix("==", Level::Compare, &Code::small(0)));
            }
        }
        let and = self.form("and", &[]).text;
        if let Some(is_end) = tests
            .into_iter()
            .reduce(|all, test| all.infix(&and, Level::And, &test))
        {
            self.when(&is_end, |this| this.keyword("break"));
        }
    }

    fn case(&mut self, options: &Options) {
        self.read_case(options);
        self.prepare(&Origin::EachCase);
        let case = &self.plan.defs.0[self.plan.case];
        let ExprKind::Comprehension(answer, steps) = &case.body.expr.kind else {
            return;
        };
        for step in steps {
            if let Clause::Let(pattern, value) = step {
                self.bind_expr(pattern, value);
            } else {
                let condition = self.expr(step.expr());
                self.fail_unless(&condition, "a position is illegal or out of range");
            }
        }
        let answer = self.expr(answer);
        match options.print {
            Print::Winner => {
                let [first, second] = [&options.first_wins, &options.second_wins]
                    .map(|word| self.dialect.quoted(word));
                self.say(
                    "print",
                    &[&self.form("choice", &[&answer, &second, &first])],
                );
            }
            Print::Value => self.say("print_number", &[&answer]),
            Print::Move => self.say("print", &[&answer]),
        }
    }

    fn keep(&mut self, wanted: &str, ty: &Type, value: &Code, used: bool) -> Code {
        let (name, declared) = self.maybe_unused(wanted, self.ty(ty), used);
        self.say("let", &[&declared, &name, value]);
        held(name, ty, Hold::Place)
    }

    fn read_into(&mut self, wanted: &str, ty: &Type, shape: &Shape, used: bool) -> Code {
        match self.read(wanted, ty, shape) {
            variable if variable.is_cheap() => held(variable, ty, Hold::Place),
            value => self.keep(wanted, ty, &value, used),
        }
    }

    fn read_number(&self, bounds: Interval) -> Code {
        if bounds == Interval::new(0, LARGEST_INPUT) {
            self.form("read_number", &[])
        } else if bounds == Interval::new(-LARGEST_INPUT, LARGEST_INPUT) {
            self.form("read_signed", &[])
        } else {
            self.form(
                "read_between",
                &[&Code::small(bounds.lo), &Code::small(bounds.hi)],
            )
        }
    }

    /// Code for the next value of the input: a variable, or an expression to be used at once.
    /// It stops the program unless the value is within `shape`, from which all other bounds follow.
    fn read(&mut self, wanted: &str, ty: &Type, shape: &Shape) -> Code {
        match ty {
            Type::Bool => {
                self.read_number(Interval::BIT)
                    .infix("!=", Level::Compare, &Code::small(0))
            }
            Type::Str => self.form("read_text", &[&Code::small(shape.len)]),
            Type::Tuple(members) => {
                let member = |(at, ty)| Code {
                    hold: Hold::Copy,
                    ..self.read_into("member", ty, &shape.part(at), true)
                };
                let members = members.iter().enumerate().map(member).collect();
                self.aggregate(ty, members)
            }
            Type::List(item) if self.dialect.has("read_numbers") && **item == Type::Int => {
                let [len, item] = [Interval::new(0, shape.len), shape.part(0).ints]
                    .map(|bounds| self.read_number(bounds));
                self.form("read_numbers", &[&len, &item])
            }
            Type::List(item) => {
                let list = self.declare("empty_variable", wanted, ty, &Code::atom(""));
                self.nest(|this| {
                    let counter = this.fresh("left");
                    let value = this.read("item", item, &shape.part(0));
                    this.say(
                        "push",
                        &[
                            &list,
                            &Code {
                                hold: Hold::Fresh,
                                ..value
                            },
                        ],
                    );
                    this.form(
                        "for_times",
                        &[&counter, &this.read_number(Interval::new(0, shape.len))],
                    )
                });
                list
            }
            _ => self.read_number(shape.ints),
        }
    }
}
