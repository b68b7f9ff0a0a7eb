//! Turns a function, and the defs that it calls, into machine code.

use cranelift_codegen::ir::InstBuilder;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_module::{FuncId, Module};
use grundy_base::{Budget, with_stack};
use grundy_lang::Rules;
use grundy_lang::tree::{Expr, Local};

use super::bounds::WORD;
use super::compiler::{Compiler, Storage};
use super::runtime::Context;
use super::writer::{Env, Writer};

/// Rules of more expressions than this are interpreted: compiling them would take seconds.
const MOST_EXPRESSIONS: usize = 20_000;
/// The compiler recurses over expressions, as deep as the language lets them nest.
const STACK: usize = 4 << 20;

/// Takes the context, the fields of a position, and one more argument.
type Entry = unsafe extern "C" fn(*mut Context, *mut i64, i64) -> i64;

/// A compiled function.
pub(super) struct Code {
    pub entry: Entry,
    _storage: Storage,
}

/// Compiles the function that `write` writes. `None` if the rules are huge or this machine allows no compiled code.
pub(super) fn compile(rules: &Rules, write: impl FnOnce(&mut Writer)) -> Option<Code> {
    let expressions = rules
        .program()
        .expressions()
        .into_iter()
        .flat_map(Expr::parts);
    if expressions.count() > MOST_EXPRESSIONS {
        return None;
    }
    let budget = Budget::unlimited();
    let mut compiler = Compiler::new(rules, &budget)?;
    let main = compiler.declare(3)?;
    with_stack(STACK, || {
        compiler.define(main, 3, write)?;
        compiler.define_defs()
    })?;
    let module = compiler.storage.module();
    module.finalize_definitions().ok()?;
    // SAFETY: `main` was declared with three word arguments and a word result, in the C calling convention.
    let entry =
        unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(main)) };
    Some(Code {
        entry,
        _storage: compiler.storage,
    })
}

impl Compiler<'_> {
    fn define(
        &mut self,
        id: FuncId,
        arguments: usize,
        write: impl FnOnce(&mut Writer),
    ) -> Option<()> {
        let mut context = self.storage.module().make_context();
        context.func.signature = self.signature(arguments);
        let mut scratch = FunctionBuilderContext::new();
        let mut writer = Writer::new(FunctionBuilder::new(&mut context.func, &mut scratch), self);
        write(&mut writer);
        writer.finish();
        let defined = self.storage.module().define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()
    }

    fn define_defs(&mut self) -> Option<()> {
        let mut done = 0;
        while let Some(&(index, id)) = self.called.get(done) {
            let def = &self.rules.program().defs[index];
            self.define(id, 2 + def.arity, |writer| {
                writer.enter_def();
                let words = writer.arguments[2..].to_vec();
                let load = |(word, local): (_, &Local)| writer.unpack(word, &local.ty, WORD);
                let inputs = words.into_iter().zip(&def.body.locals).map(load).collect();
                let result = writer.expr(&def.body.expr, &mut Env::new(&def.body.locals, inputs));
                let word = writer.word(&result);
                writer.builder.ins().return_(&[word]);
            })?;
            done += 1;
        }
        Some(())
    }
}
