//! Turns the syntax tree into the llvm dialect, op for op as `mlir-translate` does.

mod attributes;
mod calls;
mod constants;
mod debug_info;
mod debug_records;
mod debug_schema;
mod function;
mod globals;
mod instructions;
mod intrinsics;
mod layout;
mod loops;
mod metadata;
mod module_metadata;
mod types;

use std::sync::LazyLock;

use indexmap::IndexMap;
use ir::spec::OpSpec;
use ir::{Attr, AttrKind, Body, InsertPoint, OpId, OpState, Origin, Registry, Type, ValueId};
use rustc_hash::FxHashMap;

use crate::read::tree::{Bodies, Module, Span, SymbolId};
use crate::read::{Problem, Result, fail};

/// A few bytes of text can stand for a huge uniform vector, which some ops must list lane by lane.
const SPARE_LANES: u64 = 1 << 20;

pub(crate) struct Importer<'m> {
    module: &'m Module<'m>,
    registry: &'m Registry,
    body: Body,
    /// Where the next op goes, and where it comes from.
    point: InsertPoint,
    origin: Origin,
    specs: FxHashMap<&'static str, &'static OpSpec>,
    layout: layout::Layout,
    types: types::Cache,
    /// The constants of the one region that is being filled.
    pool: constants::Pool,
    attributes: attributes::Cache,
    addresses: instructions::Addresses,
    intrinsics: FxHashMap<SymbolId, Option<intrinsics::Intrinsic>>,
    metadata: metadata::Cache,
    debug_info: debug_info::Cache,
    symbols: globals::Symbols<'m>,
    distinct_count: u64,
    /// How many more lanes of uniform vectors may be spelled out.
    lanes_left: u64,
    /// For each kind of thing that was left out, its first place and how often it occurs.
    dropped: IndexMap<String, (Span, usize)>,
}

/// The module, which is not yet verified, and a warning for each kind of thing left out of it.
pub(crate) fn convert(
    module: &Module,
    bodies: Bodies,
    registry: &Registry,
) -> Result<(Body, Vec<Problem>)> {
    let mut body = Body::module();
    let functions = || bodies.iter().flatten();
    // Constants, which each function repeats, add at most about as many ops again.
    let ops =
        2 * functions().map(|it| it.instructions.len()).sum::<usize>() + 2 * module.constants.len();
    body.reserve(ops, 2 * functions().map(|it| it.operands.len()).sum::<usize>() + ops);
    let top = body.op(body.root()).regions().first().and_then(|&it| body.entry_block(it));
    let Some(top) = top else { return fail(Span::default(), "internal error: no module block") };
    let mut importer = Importer {
        module,
        registry,
        body,
        point: InsertPoint::end(top),
        origin: Origin::default(),
        specs: FxHashMap::default(),
        layout: layout::Layout::default(),
        types: types::Cache::new(module),
        pool: constants::Pool::default(),
        attributes: attributes::Cache::default(),
        addresses: FxHashMap::default(),
        intrinsics: FxHashMap::default(),
        metadata: metadata::Cache::default(),
        debug_info: debug_info::Cache::default(),
        symbols: globals::Symbols::new(module, &bodies),
        distinct_count: 0,
        lanes_left: SPARE_LANES + module.text.len() as u64,
        dropped: IndexMap::new(),
    };
    importer.whole_module(bodies)?;
    let mut warnings: Vec<Problem> = (importer.dropped.into_iter())
        .map(|(what, (span, count))| {
            let elsewhere = match count {
                1 => String::new(),
                2 => ", here and in 1 other place".into(),
                _ => format!(", here and in {} other places", count - 1),
            };
            Problem { span, message: format!("dropped {what}{elsewhere}") }
        })
        .collect();
    warnings.sort_by_key(|warning| warning.span.start);
    Ok((importer.body, warnings))
}

impl<'m> Importer<'m> {
    fn whole_module(&mut self, bodies: Bodies) -> Result<()> {
        let module = self.module;
        for &(span, what) in &module.ignored {
            self.drop_at(span, what);
        }
        self.module_attributes()?;
        self.comdats()?;
        module.variables.iter().try_for_each(|variable| self.variable(variable))?;
        for is_ifunc in [false, true] {
            let mut aliases = module.aliases.iter().filter(|alias| alias.is_ifunc == is_ifunc);
            aliases.try_for_each(|alias| self.alias(alias))?;
        }
        self.named_metadata()?;
        module
            .functions
            .iter()
            .zip(bodies)
            .try_for_each(|(function, body)| self.function(function, body.as_deref()))
    }

    fn text(&self, span: Span) -> &'m str {
        &self.module.text[span.range()]
    }

    /// The source of what is being converted.
    fn span(&self) -> Span {
        self.origin.span
    }

    fn locate(&mut self, span: Span, location: Option<Attr>) {
        self.origin = Origin { span, location };
    }

    fn error<T>(&self, message: impl Into<String>) -> Result<T> {
        fail(self.span(), message)
    }

    fn drop_at(&mut self, span: Span, what: &str) {
        match self.dropped.get_mut(what) {
            Some((_, count)) => *count += 1,
            None => _ = self.dropped.insert(what.into(), (span, 1)),
        }
    }

    fn drop_here(&mut self, what: &str) {
        self.drop_at(self.span(), what);
    }

    fn spell_out(&mut self, lanes: u64) -> Result<()> {
        let Some(left) = self.lanes_left.checked_sub(lanes) else {
            return self
                .error(format!("uniform vectors expand past the limit of {SPARE_LANES} lanes"));
        };
        self.lanes_left = left;
        Ok(())
    }

    fn distinct(&mut self) -> Attr {
        self.distinct_count += 1;
        Attr::new(AttrKind::Distinct { id: self.distinct_count - 1, inner: Attr::unit() })
    }

    fn state(&mut self, name: &'static str) -> Result<OpState> {
        let spec = match self.specs.get(name) {
            Some(&spec) => spec,
            None => {
                let Some(spec) = self.registry.op(name) else {
                    return self.error(format!("'{name}' is not registered"));
                };
                self.specs.insert(name, spec);
                spec
            }
        };
        Ok(OpState::new(spec, self.origin.clone()))
    }

    fn insert(&mut self, state: OpState) -> OpId {
        let op = self.body.create_op(state);
        self.body.insert_op(op, self.point);
        op
    }

    /// Inserts an op that has one result.
    fn insert_value(&mut self, mut state: OpState, ty: Type) -> ValueId {
        state.result_types.push(ty);
        let op = self.insert(state);
        self.body.op(op).result(0)
    }
}

fn string(bytes: &[u8]) -> Attr {
    Attr::new(AttrKind::String(bytes.into(), None))
}

/// An `i64` with the bits of `value`.
fn number(value: u64) -> Attr {
    // Alignments and cases of enums are on most ops, and making an attribute costs a hash.
    static SMALL: LazyLock<[Attr; 65]> =
        LazyLock::new(|| std::array::from_fn(|it| Attr::i64(it as i64)));
    let small = usize::try_from(value).ok().and_then(|index| SMALL.get(index));
    small.cloned().unwrap_or_else(|| Attr::i64(value as i64))
}

/// Sets a unit attribute if `is_set`.
fn set_flag(attrs: &mut ir::Attrs, name: &'static str, is_set: bool) {
    if is_set {
        attrs.set(ir::Name::new_static(name), Attr::unit());
    }
}
