//! The dialects, passes and other extensions that are available.

use crate::advice::{Advisor, InputInfo};
use crate::parse::Parsed;
use crate::pass::PassInfo;
use crate::spec::{Dialect, OpSpec, ParamSpec};
use crate::{Body, Checked, VerifyOptions, builtin};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::Cell;
use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A translation between MLIR and another language.
#[derive(Clone, Copy)]
pub struct Translation {
    /// The flag of `translate`, without dashes.
    pub name: &'static str,
    pub summary: &'static str,
    pub direction: Direction,
}

#[derive(Clone, Copy)]
pub enum Direction {
    /// Reads the files with this extension. Origins and diagnostics refer to the bytes given.
    Import { extension: &'static str, read: fn(&[u8], &Registry) -> Parsed },
    /// Writes a body that has verified.
    Export(fn(&Body) -> Checked<String>),
}

impl Translation {
    /// What an importing translation makes of the text, with the verifier's diagnostics too.
    pub fn import(&self, text: &str, registry: &Registry) -> Option<Parsed> {
        let Direction::Import { read, .. } = self.direction else { return None };
        let mut parsed = read(text.as_bytes(), registry);
        if !parsed.has_errors() {
            let options = VerifyOptions { registry: Some(registry), ..VerifyOptions::default() };
            parsed.diagnostics.extend(crate::verify(&parsed.body, parsed.body.root(), &options));
        }
        Some(parsed)
    }
}

/// A step of the pipeline that runs when the user names none.
#[derive(Clone, Copy, Debug)]
pub struct AutomaticStep {
    /// Steps run in this order: 100 for source-level dialects, 500 for loops, 900 for `llvm`.
    pub order: u32,
    pub pass: &'static str,
    /// The step is taken if the IR holds an op of one of these dialects, or of one of these full
    /// names, at that point; always, if empty.
    pub dialects: &'static [&'static str],
}

#[derive(Clone)]
pub struct Registry {
    dialects: FxHashMap<&'static str, &'static Dialect>,
    revision: u64,
    passes: Vec<Arc<PassInfo>>,
    pub translations: Vec<Translation>,
    pub automatic: Vec<AutomaticStep>,
    pub advisors: Vec<Arc<dyn Advisor>>,
    pub inputs: Vec<InputInfo>,
}

impl Default for Registry {
    fn default() -> Registry {
        Registry::new()
    }
}

impl Registry {
    /// Knows the `builtin` dialect alone.
    pub fn new() -> Registry {
        Registry {
            dialects: [("builtin", &builtin::DIALECT)].into_iter().collect(),
            revision: 0,
            passes: Vec::new(),
            translations: Vec::new(),
            automatic: Vec::new(),
            advisors: Vec::new(),
            inputs: Vec::new(),
        }
    }

    /// Replaces any dialect of the same name.
    pub fn add_dialect(&mut self, dialect: &'static Dialect) {
        static NEXT_REVISION: AtomicU64 = AtomicU64::new(1);
        self.dialects.insert(dialect.name, dialect);
        self.revision = NEXT_REVISION.fetch_add(1, Ordering::Relaxed);
    }

    /// Registries with the same revision have the same dialects.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    #[inline]
    pub fn dialect(&self, name: &str) -> Option<&'static Dialect> {
        self.dialects.get(name).copied()
    }

    /// Sorted by name.
    pub fn dialects(&self) -> Vec<&'static Dialect> {
        let mut dialects: Vec<&Dialect> = self.dialects.values().copied().collect();
        dialects.sort_by_key(|dialect| dialect.name);
        dialects
    }

    /// The op with a full name such as `arith.addi`.
    pub fn op(&self, name: &str) -> Option<&'static OpSpec> {
        const SLOTS: usize = 256;
        /// An op that was found, with the revision of the registry.
        type Found = Cell<Option<(u64, &'static OpSpec)>>;
        thread_local!(static FOUND: [Found; SLOTS] = const { [const { Cell::new(None) }; SLOTS] });
        let slot = FxBuildHasher.hash_one(name.as_bytes()) as usize % SLOTS;
        match FOUND.with(|found| found[slot].get()) {
            Some((revision, spec)) if revision == self.revision && spec.name == name => Some(spec),
            _ => {
                let (dialect, mnemonic) = name.split_once('.')?;
                let spec = self.dialect(dialect)?.op(mnemonic)?;
                FOUND.with(|found| found[slot].set(Some((self.revision, spec))));
                Some(spec)
            }
        }
    }

    /// The type or attribute with a name such as `!llvm.ptr` or `#arith.fastmath`.
    pub fn param(&self, name: &str) -> Option<&'static ParamSpec> {
        let (dialect, mnemonic) = name.strip_prefix(['!', '#'])?.split_once('.')?;
        self.dialect(dialect)?.param_entry(name.starts_with('!'), mnemonic)?.spec()
    }

    /// The translation that reads files with this name.
    pub fn importer(&self, file_name: &str) -> Option<Translation> {
        let wanted = file_name.rsplit_once('.')?.1;
        self.translations.iter().copied().find(|translation| {
            matches!(translation.direction, Direction::Import { extension, .. } if extension.trim_start_matches('.') == wanted)
        })
    }

    pub fn add_pass(&mut self, pass: PassInfo) {
        self.passes.push(Arc::new(pass));
    }

    pub fn passes(&self) -> impl Iterator<Item = &PassInfo> {
        self.passes.iter().map(|pass| &**pass)
    }

    /// The pass with this name or alias.
    pub fn pass(&self, name: &str) -> Option<&PassInfo> {
        self.passes().find(|pass| pass.name == name || pass.aliases.contains(&name))
    }

    /// The faulty declarations and unbound hooks of all dialects.
    pub fn problems(&self) -> Vec<String> {
        self.dialects().into_iter().flat_map(Dialect::problems).collect()
    }
}
