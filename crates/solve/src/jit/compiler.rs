//! Sets Cranelift up, and owns the code and the constants that it produces.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, InstBuilder, Signature};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};
use grundy_base::Budget;
use grundy_lang::tree::Expr;
use grundy_lang::{Interpreter, Rules};

use super::interval::Interval;
use super::runtime::{Call, Context};
use super::writer::{Env, Writer};

/// Rules of more expressions than this are interpreted: compiling them would take seconds.
const MOST_EXPRESSIONS: usize = 20_000;
/// Expressions that may be copied by inlining defs.
const INLINING: usize = 2_000;
/// The compiler recurses over expressions, as deep as the language lets them nest.
const STACK: usize = 4 << 20;

/// Takes the context, the fields of a position, and one more argument.
type Entry = unsafe extern "C" fn(*mut Context, *mut i64, i64) -> i64;

/// Executable memory, and the data whose addresses are written into it.
pub(super) struct Storage {
    /// `None` only while it is being dropped.
    module: Option<JITModule>,
    pub constants: Vec<Box<[i64]>>,
    #[expect(clippy::vec_box, reason = "compiled code holds their addresses")]
    pub calls: Vec<Box<Call>>,
}

impl Storage {
    pub fn module(&mut self) -> &mut JITModule {
        self.module
            .as_mut()
            .expect("the module lives as long as its storage")
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: the only pointer into the module is the entry in the `Code` that owns this storage.
            unsafe { module.free_memory() };
        }
    }
}

/// A compiled function.
pub(super) struct Code {
    pub entry: Entry,
    _storage: Storage,
}

/// What the functions of one compilation share.
pub(super) struct Compiler<'a> {
    pub rules: &'a Rules,
    /// Folds expressions that depend on params alone.
    pub interpreter: Interpreter<'a>,
    pub storage: Storage,
    /// The defs that are called rather than inlined.
    called: Vec<(usize, FuncId)>,
    pub inlining_left: usize,
}

pub(super) fn size(expr: &Expr) -> usize {
    1 + expr.children().into_iter().map(size).sum::<usize>()
}

/// Compiles the function that `write` writes. `None` if the rules are huge or this machine allows no compiled code.
pub(super) fn compile(rules: &Rules, write: impl FnOnce(&mut Writer)) -> Option<Code> {
    let program = rules.program();
    let moves = program.moves.iter().flat_map(|rule| {
        rule.clauses
            .iter()
            .map(|clause| clause.expr())
            .chain([&rule.target])
    });
    let conditions = program
        .endings
        .iter()
        .map(|ending| &ending.condition)
        .chain(&program.condition);
    let bodies = program
        .defs
        .iter()
        .map(|def| &def.body)
        .chain(conditions)
        .map(|body| &body.expr);
    if moves.chain(bodies).map(size).sum::<usize>() > MOST_EXPRESSIONS || size_of::<usize>() != 8 {
        return None;
    }
    let verify = if cfg!(debug_assertions) {
        "true"
    } else {
        "false"
    };
    let flags = [
        ("opt_level", "speed"),
        ("enable_verifier", verify),
        ("enable_probestack", "false"),
    ];
    let module = Some(JITModule::new(
        JITBuilder::with_flags(&flags, default_libcall_names()).ok()?,
    ));
    let storage = Storage {
        module,
        constants: Vec::new(),
        calls: Vec::new(),
    };
    let budget = Budget::unlimited();
    let interpreter = Interpreter::new(rules, &budget);
    let mut compiler = Compiler {
        rules,
        interpreter,
        storage,
        called: Vec::new(),
        inlining_left: INLINING,
    };
    let main = compiler.declare(3)?;
    grundy_base::with_stack(STACK, || {
        compiler
            .define(main, 3, write)
            .and_then(|()| compiler.define_defs())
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
    pub fn signature(&mut self, arguments: usize) -> Signature {
        let mut signature = self.storage.module().make_signature();
        signature.params = vec![AbiParam::new(I64); arguments];
        signature.returns.push(AbiParam::new(I64));
        signature
    }

    fn declare(&mut self, arguments: usize) -> Option<FuncId> {
        let signature = self.signature(arguments);
        self.storage
            .module()
            .declare_anonymous_function(&signature)
            .ok()
    }

    /// The function for a def. It takes the context, the depth of calls, and the def's arguments.
    pub fn def(&mut self, index: usize) -> Option<FuncId> {
        if let Some(&(_, id)) = self.called.iter().find(|(known, _)| *known == index) {
            return Some(id);
        }
        let id = self.declare(2 + self.rules.program().defs[index].arity)?;
        self.called.push((index, id));
        Some(id)
    }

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
                let load = |(word, local): (_, &grundy_lang::tree::Local)| {
                    writer.unpack(word, &local.ty, Interval::ANY)
                };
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
