//! `convert-to-llvm`, and the passes that each do one dialect's part of it.

mod arith;
mod build;
mod cf;
mod complex;
mod descriptor;
mod elementwise;
mod func;
mod index;
mod math;
mod memref;
mod symbols;
mod types;
mod wrappers;

use crate::conversion::{self, CAST, Converter, Pattern, Target};
use dialects_llvm::dlti;
use ir::pass::{PassContext, PassInfo, PassOption, PassResult};
use ir::rewrite::Values;
use ir::{Attr, BlockId, FxHashSet, OpId, OpRef, Outline, Type, ValueId};
use types::Types;

pub(crate) const DIALECTS: &[&str] =
    &["arith", "cf", "complex", "func", "index", "math", "memref", "ub"];

/// The widest `index` that may be asked for.
const MAX_INDEX_WIDTH: i64 = 128;

type Cx<'c, 'a, 'o> = Converter<'c, 'a, Llvm<'o>>;
type Lowering = fn(&mut Cx<'_, '_, '_>, OpId, &[ValueId]) -> Option<Values>;

#[derive(Clone, Copy, Default)]
struct Settings {
    bare_pointers: bool,
    aligned_alloc: bool,
    generic_functions: bool,
    exact_log1p: bool,
}

struct Llvm<'o> {
    root: OpId,
    /// Those whose ops are converted.
    dialects: Vec<&'static str>,
    settings: Settings,
    types: Types,
    /// See [`cf::pinned_blocks`].
    pinned: FxHashSet<BlockId>,
    symbols: symbols::Tables,
    outline: Option<&'o dyn Outline>,
}

impl Target for Llvm<'_> {
    fn is_legal(&self, op: OpRef<'_>) -> bool {
        op.spec.dialect.name == "llvm" || op.is(CAST)
    }

    fn pattern(&self, op: OpRef<'_>) -> Option<Pattern<Self>> {
        let dialect = op.spec.dialect.name;
        let (_, name) = op.name().split_once('.').filter(|_| self.dialects.contains(&dialect))?;
        let lowering = match dialect {
            "arith" | "ub" => arith::pattern(name),
            "cf" => cf::pattern(name),
            "complex" => complex::pattern(name),
            "func" => func::pattern(name),
            "index" => index::pattern(name),
            "math" => math::pattern(name),
            _ => memref::pattern(name),
        }?;
        Some(lowering)
    }

    fn convert_type(&mut self, ty: &Type) -> Option<Type> {
        self.types.convert(ty)
    }

    fn assemble(
        cx: &mut Converter<'_, '_, Self>,
        original: &Type,
        parts: &[ValueId],
    ) -> Option<ValueId> {
        match *parts {
            _ if !original.is_memref() => None,
            [only] if !dialects_llvm::types::is_pointer(cx.rw.ty(only)) => None,
            [bare] => cx.static_descriptor(original, bare, bare),
            _ => cx.pack(original, parts),
        }
    }
}

/// The results of an op that has one.
fn one(value: ValueId) -> Option<Values> {
    Some(ir::smallvec![value])
}

/// The results of an op that has none.
fn done() -> Option<Values> {
    Some(Values::new())
}

pub(crate) fn passes() -> Vec<PassInfo> {
    let sized = |pass: PassInfo| {
        let doc = "The width of `index`; 0 takes it from the data layout, or else 64";
        pass.option(PassOption::int("index-bitwidth", 0, doc))
    };
    let flag = |name, doc| PassOption::flag(name, false, doc);
    vec![
        PassInfo::new("convert-to-llvm", "Lowers all it can to the llvm dialect", convert_all)
            .option(PassOption::text("filter-dialects", "", "Lowers only these dialects")),
        sized(PassInfo::new("convert-arith-to-llvm", "Lowers arith to llvm", |cx| {
            convert_one(cx, "arith", Settings::default())
        })),
        sized(PassInfo::new("convert-cf-to-llvm", "Lowers cf to llvm", |cx| {
            convert_one(cx, "cf", Settings::default())
        })),
        sized(PassInfo::new("convert-index-to-llvm", "Lowers index to llvm", |cx| {
            convert_one(cx, "index", Settings::default())
        })),
        sized(PassInfo::new("convert-ub-to-llvm", "Lowers ub to llvm", |cx| {
            convert_one(cx, "ub", Settings::default())
        })),
        PassInfo::new("convert-math-to-llvm", "Lowers math to llvm", |cx| {
            let exact_log1p = !cx.options.flag("approximate-log1p");
            run(cx, vec!["math"], 64, Settings { exact_log1p, ..Settings::default() })
        })
        .option(PassOption::flag(
            "approximate-log1p",
            true,
            "Lowers log1p(x) as log(1 + x)",
        )),
        sized(PassInfo::new("convert-func-to-llvm", "Lowers functions and calls to llvm", |cx| {
            let bare_pointers = cx.options.flag("use-bare-ptr-memref-call-conv");
            convert_one(cx, "func", Settings { bare_pointers, ..Settings::default() })
        }))
        .option(flag("use-bare-ptr-memref-call-conv", "Passes a static memref as one pointer")),
        sized(PassInfo::new("finalize-memref-to-llvm", "Lowers memref to llvm", |cx| {
            let settings = Settings {
                aligned_alloc: cx.options.flag("use-aligned-alloc"),
                generic_functions: cx.options.flag("use-generic-functions"),
                ..Settings::default()
            };
            convert_one(cx, "memref", settings)
        }))
        .option(flag("use-aligned-alloc", "Calls aligned_alloc instead of malloc"))
        .option(flag("use-generic-functions", "Calls _mlir_memref_to_llvm_alloc and its kin")),
    ]
}

fn convert_all(cx: &mut PassContext<'_>) -> PassResult {
    let wanted: Vec<&str> = cx.options.list("filter-dialects").collect();
    if let Some(other) = wanted.iter().find(|name| !DIALECTS.contains(name)) {
        let known = DIALECTS.join(", ");
        let message = format!("dialect '{other}' has no lowering to llvm; these have one: {known}");
        return Err(cx.rw.op(cx.root).plain_error(message).into());
    }
    let dialects = DIALECTS.iter().filter(|name| wanted.is_empty() || wanted.contains(name));
    run(cx, dialects.copied().collect(), 64, Settings::default())
}

fn convert_one(cx: &mut PassContext<'_>, dialect: &'static str, settings: Settings) -> PassResult {
    let laid_out = dlti::lookup(cx.rw.op(cx.root), &Attr::of_type(Type::index()))
        .filter(|_| matches!(dialect, "func" | "memref"))
        .and_then(Attr::as_i64);
    let given = Some(cx.options.int("index-bitwidth")).filter(|&width| width != 0);
    let width = given.or(laid_out).unwrap_or(64);
    let condition = format!("the width of index is from 1 to {MAX_INDEX_WIDTH}");
    cx.require(cx.root, (1..=MAX_INDEX_WIDTH).contains(&width), &condition)?;
    run(cx, vec![dialect], width as u32, settings)
}

fn run(
    cx: &mut PassContext<'_>,
    dialects: Vec<&'static str>,
    index_width: u32,
    settings: Settings,
) -> PassResult {
    let (mut types, symbols) = (Types::new(index_width), symbols::Tables::default());
    let pinned = cf::pinned_blocks(&cx.rw, cx.root, &mut types);
    let target =
        Llvm { root: cx.root, dialects, settings, types, pinned, symbols, outline: cx.outline };
    conversion::convert(&mut cx.rw, cx.root, &mut cx.budget, target)
}
