//! Sets Cranelift up, and holds what the functions of one compilation share.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Signature};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};
use grundy_base::Budget;
use grundy_lang::{Interpreter, Rules};

use super::runtime::Call;

/// Expressions that may be copied by inlining defs.
const INLINING: usize = 2_000;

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

/// What the functions of one compilation share.
pub(super) struct Compiler<'a> {
    pub rules: &'a Rules,
    /// Folds expressions that depend on params alone.
    pub interpreter: Interpreter<'a>,
    pub storage: Storage,
    /// The defs that are called rather than inlined.
    pub called: Vec<(usize, FuncId)>,
    pub inlining_left: usize,
}

/// A module for this processor; `None` if Cranelift does not know it, where `JITBuilder::new` would panic.
fn host_module() -> Option<JITModule> {
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", "speed"),
        (
            "enable_verifier",
            if cfg!(debug_assertions) {
                "true"
            } else {
                "false"
            },
        ),
        ("enable_probestack", "false"),
        // `JITModule` needs these two.
        ("use_colocated_libcalls", "false"),
        ("is_pic", "false"),
    ] {
        flags.set(name, value).expect("Cranelift has this setting");
    }
    let isa = cranelift_native::builder()
        .ok()?
        .finish(settings::Flags::new(flags))
        .ok()?;
    // Compiled code keeps addresses in 64-bit words.
    if isa.pointer_type() != I64 {
        return None;
    }
    Some(JITModule::new(JITBuilder::with_isa(
        isa,
        default_libcall_names(),
    )))
}

impl<'a> Compiler<'a> {
    /// `None` if there is no compiled code for this processor.
    pub fn new(rules: &'a Rules, budget: &'a Budget) -> Option<Self> {
        Some(Self {
            rules,
            interpreter: Interpreter::new(rules, budget),
            storage: Storage {
                module: Some(host_module()?),
                constants: Vec::new(),
                calls: Vec::new(),
            },
            called: Vec::new(),
            inlining_left: INLINING,
        })
    }

    pub fn signature(&mut self, arguments: usize) -> Signature {
        let mut signature = self.storage.module().make_signature();
        signature.params = vec![AbiParam::new(I64); arguments];
        signature.returns.push(AbiParam::new(I64));
        signature
    }

    pub fn declare(&mut self, arguments: usize) -> Option<FuncId> {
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
}
