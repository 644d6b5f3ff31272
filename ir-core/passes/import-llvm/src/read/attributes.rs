//! The syntax of parameter and function attributes, and of calling conventions.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::lexer::Kind;
use super::parser::Parser;
use super::tree::*;
use super::{Result, fail, numbers};

/// Every attribute keyword, in the order in which LLVM keeps a set of them.
const KEYWORDS: &str = "allocalign allocptr alwaysinline builtin cold convergent \
    coro_only_destroy_when_complete coro_elide_safe dead_on_return dead_on_unwind \
    disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable immarg inreg \
    inlinehint jumptable minsize mustprogress naked nest noalias nobuiltin nocallback nocapture \
    nocf_check nocreateundeforpoison nodivergencesource noduplicate noext nofree noimplicitfloat \
    noinline nomerge noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage \
    nosync noundef nounwind nonlazybind nonnull null_pointer_is_valid optforfuzzing optdebug \
    optsize optnone presplitcoroutine readnone readonly returned returns_twice signext safestack \
    sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memtag sanitize_memory \
    sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread \
    sanitize_type shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq \
    sspstrong strictfp swiftasync swifterror swiftself willreturn writable writeonly zeroext \
    byref byval elementtype inalloca preallocated sret align allockind allocsize captures \
    dereferenceable dereferenceable_or_null memory nofpclass alignstack uwtable vscale_range \
    range initializes argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly";

/// The place of an attribute keyword in LLVM's order.
pub(crate) fn keyword_rank(word: &str) -> Option<usize> {
    static RANKS: LazyLock<FxHashMap<&str, usize>> =
        LazyLock::new(|| KEYWORDS.split_whitespace().zip(0..).collect());
    RANKS.get(word).copied()
}

const MEMORY_KINDS: [&str; 6] =
    ["other", "argmem", "inaccessiblemem", "errnomem", "target_mem0", "target_mem1"];
const ALLOCATION_KINDS: [&str; 6] =
    ["alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"];

#[rustfmt::skip]
const CONVENTIONS: [(&str, u32); 55] = [
    ("ccc", 0), ("fastcc", 8), ("coldcc", 9), ("ghccc", 10), ("anyregcc", 13),
    ("preserve_mostcc", 14), ("preserve_allcc", 15), ("swiftcc", 16), ("cxx_fast_tlscc", 17),
    ("tailcc", 18), ("cfguard_checkcc", 19), ("swifttailcc", 20), ("preserve_nonecc", 21),
    ("x86_stdcallcc", 64), ("x86_fastcallcc", 65), ("arm_apcscc", 66), ("arm_aapcscc", 67),
    ("arm_aapcs_vfpcc", 68), ("msp430_intrcc", 69), ("x86_thiscallcc", 70), ("ptx_kernel", 71),
    ("ptx_device", 72), ("spir_func", 75), ("spir_kernel", 76), ("intel_ocl_bicc", 77),
    ("x86_64_sysvcc", 78), ("win64cc", 79), ("x86_vectorcallcc", 80), ("hhvmcc", 81),
    ("hhvm_ccc", 82), ("x86_intrcc", 83), ("avr_intrcc", 84), ("avr_signalcc", 85),
    ("amdgpu_vs", 87), ("amdgpu_gs", 88), ("amdgpu_ps", 89), ("amdgpu_cs", 90),
    ("amdgpu_kernel", 91), ("x86_regcallcc", 92), ("amdgpu_hs", 93), ("amdgpu_ls", 95),
    ("amdgpu_es", 96), ("aarch64_vector_pcs", 97), ("aarch64_sve_vector_pcs", 98),
    ("amdgpu_gfx", 100), ("aarch64_sme_preservemost_from_x0", 102),
    ("aarch64_sme_preservemost_from_x2", 103), ("amdgpu_cs_chain", 104),
    ("amdgpu_cs_chain_preserve", 105), ("m68k_rtdcc", 106), ("graalcc", 107),
    ("riscv_vector_cc", 110), ("aarch64_sme_preservemost_from_x1", 111),
    ("amdgpu_gfx_whole_wave", 124), ("cheriot_compartmentcallcc", 125),
];

impl<'a> Parser<'a> {
    pub fn calling_convention(&mut self) -> Result<u32> {
        if self.eat_word("cc") {
            return self.unsigned();
        }
        let word = self.word();
        let numbered = word.strip_prefix("cc").and_then(|digits| digits.parse().ok());
        let named = || CONVENTIONS.iter().find(|known| known.0 == word).map(|known| known.1);
        let convention = numbered.or_else(named);
        if convention.is_some() {
            self.bump();
        }
        Ok(convention.unwrap_or(0))
    }

    /// Reads as many attributes as follow.
    pub fn attributes(&mut self) -> Result<AttributesId> {
        let first = self.token.span;
        let mut attributes = Vec::new();
        while let Some(attribute) = self.attribute()? {
            attributes.push(attribute);
        }
        if attributes.is_empty() {
            return Ok(AttributesId::default());
        }
        let text = self.text_of(self.since(first));
        let sets = &mut self.module.attribute_sets;
        Ok(*self.attribute_sets.entry(text).or_insert_with(|| {
            sets.push(attributes);
            AttributesId(sets.len() as u32 - 1)
        }))
    }

    fn attribute(&mut self) -> Result<Option<Attribute<'a>>> {
        Ok(Some(match self.token.kind {
            Kind::Word if keyword_rank(self.word()).is_some() => {
                let keyword = self.bump();
                Attribute::Keyword(keyword, self.attribute_value(keyword)?)
            }
            Kind::String => {
                let key = self.string()?;
                let value = if self.eat(b'=') { self.string()? } else { Bytes::default() };
                Attribute::String(key, value)
            }
            Kind::Sigil(b'#') => match self.spelling()[1..].parse() {
                Ok(number) => {
                    self.bump();
                    Attribute::Group(number)
                }
                // A debug record.
                Err(_) => return Ok(None),
            },
            _ => return Ok(None),
        }))
    }

    fn attribute_value(&mut self, keyword: &str) -> Result<AttributeValue<'a>> {
        use AttributeValue::*;
        Ok(match keyword {
            "align" | "alignstack" if self.at(b'(') => Number(self.parenthesized(Self::alignment)?),
            "align" | "alignstack" => {
                self.eat(b'=');
                Number(self.alignment()?)
            }
            "dereferenceable" | "dereferenceable_or_null" => {
                Number(self.parenthesized(Self::unsigned)?)
            }
            "byref" | "byval" | "elementtype" | "inalloca" | "preallocated" | "sret" => {
                Type(self.parenthesized(Self::ty)?)
            }
            "allocsize" | "vscale_range" => Number(self.parenthesized(|parser| {
                let first: u32 = parser.unsigned()?;
                let default = if keyword == "allocsize" { u32::MAX } else { first };
                let second = if parser.eat(b',') { parser.unsigned()? } else { default };
                Ok(u64::from(first) << 32 | u64::from(second))
            })?),
            "allockind" => Number(self.parenthesized(Self::allocation_kind)?),
            "uwtable" if self.at(b'(') => {
                let kind =
                    |parser: &mut Self| parser.choice(&["sync", "async"], "'sync' or 'async'");
                Number(u64::from(self.parenthesized(kind)?) + 1)
            }
            "uwtable" => Number(2),
            "memory" => Memory(self.memory_effects()?),
            "range" => self.parenthesized(Self::range)?,
            "captures" | "nofpclass" | "initializes" => Text(self.skip_parentheses()?),
            "dead_on_return" if self.at(b'(') => Text(self.skip_parentheses()?),
            _ => None,
        })
    }

    fn allocation_kind(&mut self) -> Result<u64> {
        let span = self.string_span()?;
        self.text_of(span).split(',').try_fold(0, |bits, part| {
            match ALLOCATION_KINDS.iter().position(|kind| *kind == part) {
                Some(bit) => Ok(bits | 1 << bit),
                None => fail(span, format!("unknown allockind '{part}'")),
            }
        })
    }

    fn memory_effects(&mut self) -> Result<[u8; 6]> {
        let mut effects = [0; 6];
        self.expect(b'(')?;
        self.list(b')', |parser| {
            let mut affected = 0..effects.len();
            if parser.token.kind == Kind::Label {
                let label = parser.spelling().trim_end_matches(':');
                let Some(kind) = MEMORY_KINDS.iter().position(|kind| *kind == label) else {
                    return parser.error("unknown kind of memory");
                };
                affected = kind..kind + 1;
                parser.bump();
            }
            let accesses = ["none", "read", "write", "readwrite"];
            effects[affected].fill(parser.choice(&accesses, "none, read, write or readwrite")?);
            Ok(())
        })?;
        Ok(effects)
    }

    fn range(&mut self) -> Result<AttributeValue<'a>> {
        let first = self.token.span;
        let ty = self.ty()?;
        let super::types::Type::Int(width) = self.module.types[ty] else {
            return fail(first, "the range must have integer type");
        };
        let bound = |parser: &mut Self| {
            let span = parser.token.span;
            numbers::integer(parser.bump()).map_or_else(|| fail(span, "expected integer"), Ok)
        };
        let lower = bound(self)?;
        self.expect(b',')?;
        Ok(AttributeValue::Range(width, Box::new([lower, bound(self)?])))
    }

    /// Reads `attributes #0 = { ... }` after its keyword.
    pub fn attribute_group(&mut self) -> Result<()> {
        let Some(Attribute::Group(number)) = self.attribute()? else {
            return self.error("expected attribute group id");
        };
        self.expect(b'=')?;
        self.expect(b'{')?;
        let set = self.attributes()?;
        if !self.eat(b'}') {
            return self.error("expected an attribute or '}'");
        }
        self.module.attribute_groups.insert(number, set);
        Ok(())
    }
}
