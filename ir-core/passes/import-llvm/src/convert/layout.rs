//! The data layout string: its `#dlti.dl_spec`, and the alignments that instructions leave unstated.

use dialects_llvm::{dlti, types as llvm};
use indexmap::IndexMap;
use ir::types::Signedness;
use ir::{Attr, FloatKind, Type};
use rustc_hash::FxHashMap;

use super::Importer;
use crate::read::types::{Type as Source, TypeId};
use crate::read::{Result, fail};

const DEFAULTS: &str = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:32:64-f16:16:16-\
                        f64:64:64-f128:128:128";

/// Required and preferred alignment, in bytes.
pub(super) type Alignments = (u64, u64);

#[derive(Default)]
pub(super) struct Layout {
    /// By letter, and by width or address space.
    stated: FxHashMap<(u8, u64), Alignments>,
    pointer_widths: FxHashMap<u64, u64>,
    known: FxHashMap<TypeId, Alignments>,
}

#[derive(Default)]
struct Entries {
    types: IndexMap<Type, Attr>,
    keys: IndexMap<&'static str, Attr>,
}

fn numbers(text: &str) -> Option<Vec<u64>> {
    text.split(':').map(|part| part.parse().ok().filter(|&value| value < 1 << 24)).collect()
}

fn bits_vector(values: &[u64]) -> Option<Attr> {
    let values: Vec<i64> = values.iter().map(|&value| value as i64).collect();
    Attr::dense_ints(Type::vector(vec![values.len() as i64], Type::i64()), &values)
}

impl Layout {
    fn state(&mut self, letter: u8, key: u64, bits: &[u64]) -> Option<[u64; 2]> {
        let (required, preferred) = (*bits.first()?, *bits.get(1).unwrap_or(bits.first()?));
        let bytes = |bits: u64| (bits / 8).max(1);
        self.stated.entry((letter, key)).or_insert((bytes(required), bytes(preferred)));
        (bytes(required).is_power_of_two() && bytes(preferred).is_power_of_two())
            .then_some([required, preferred])
    }

    /// Takes in one token. Tells whether MLIR has an entry for it, or `None` if it is malformed.
    fn add(&mut self, token: &str, entries: &mut Entries) -> Option<bool> {
        let (letter, rest) = (token.bytes().next()?, token.get(1..)?);
        let mut keyed = |key, value| _ = entries.keys.entry(key).or_insert(value);
        match letter {
            b'e' | b'E' if rest.is_empty() => {
                keyed(
                    "dlti.endianness",
                    Attr::string(if letter == b'e' { "little" } else { "big" }),
                );
            }
            b'm' => keyed("dlti.mangling_mode", Attr::string(rest.strip_prefix(':')?)),
            b'n' if rest.starts_with('i') => return Some(false),
            b'n' => {
                let widths: Vec<i32> = numbers(rest)?.iter().map(|&width| width as i32).collect();
                keyed("dlti.legal_int_widths", Attr::i32_array(&widths));
            }
            b'F' => {
                let (kind, bits) = rest.split_at_checked(1)?;
                let alignment = dlti::function_pointer_alignment(bits.parse().ok()?, kind == "n");
                keyed("dlti.function_pointer_alignment", alignment);
            }
            b'S' | b'A' | b'P' | b'G' => {
                let value = i64::from(rest.parse::<u32>().ok()?);
                let space = Attr::int(value, Type::integer(64, Signedness::Unsigned));
                match letter {
                    _ if value == 0 => {}
                    b'S' => keyed("dlti.stack_alignment", Attr::i64(value)),
                    b'A' => keyed("dlti.alloca_memory_space", space),
                    b'P' => keyed("dlti.program_memory_space", space),
                    _ => keyed("dlti.global_memory_space", space),
                }
            }
            b'p' if rest.starts_with(char::is_alphabetic) => return Some(false),
            b'p' | b'i' | b'f' | b'v' | b'a' => {
                let (key, values) = rest.split_once(':')?;
                let key = if key.is_empty() { 0 } else { numbers(key)?[0] };
                let Some((ty, bits)) = self.add_type(letter, key, &numbers(values)?)? else {
                    return Some(false);
                };
                entries.types.entry(ty).or_insert(bits_vector(&bits)?);
            }
            b's' => return Some(false),
            _ => return None,
        }
        Some(true)
    }

    fn add_type(&mut self, letter: u8, key: u64, bits: &[u64]) -> Option<Option<(Type, Vec<u64>)>> {
        if letter == b'p' {
            let (size, [required, preferred]) = (bits[0], self.state(letter, key, &bits[1..])?);
            self.pointer_widths.entry(key).or_insert(size);
            let index = *bits.get(3).unwrap_or(&size);
            return Some(Some((
                llvm::pointer_in(key as u32),
                vec![size, required, preferred, index],
            )));
        }
        let alignments = self.state(letter, key, bits)?.to_vec();
        let ty = match (letter, key) {
            (b'i', _) => Type::int(key as u32),
            (b'f', 16) => Type::f16(),
            (b'f', 32) => Type::f32(),
            (b'f', 64) => Type::f64(),
            (b'f', 80) => Type::float(FloatKind::F80),
            (b'f', 128) => Type::float(FloatKind::F128),
            _ => return Some(None),
        };
        Some(Some((ty, alignments)))
    }
}

impl Importer<'_> {
    pub(super) fn data_layout(&mut self) -> Result<Attr> {
        let (span, text) = match &self.module.data_layout {
            Some((span, text)) => (*span, &**text),
            None => Default::default(),
        };
        let mut entries = Entries::default();
        for token in text.split_terminator('-').chain(DEFAULTS.split('-')) {
            match self.layout.add(token, &mut entries) {
                Some(true) => {}
                Some(false) => self.drop_at(span, &format!("the data layout token '{token}'")),
                None => return fail(span, format!("malformed data layout token '{token}'")),
            }
        }
        let types = entries.types.into_iter().map(|(ty, value)| (Attr::of_type(ty), value));
        let keys = entries.keys.into_iter().map(|(key, value)| (Attr::string(key), value));
        Ok(dlti::layout_spec(types.chain(keys)))
    }

    /// The bytes of a scalar or vector, rounded up to a power of two.
    pub(super) fn natural_size(&self, id: TypeId) -> u64 {
        self.width(id).div_ceil(8).next_power_of_two()
    }

    fn width(&self, id: TypeId) -> u64 {
        let types = &self.module.types;
        let scalar = match types.scalar(id) {
            Source::Pointer(space) => {
                let widths = &self.layout.pointer_widths;
                widths.get(&(*space).into()).or(widths.get(&0)).copied()
            }
            _ => types.scalar_width(id).map(u64::from),
        };
        scalar.unwrap_or(8) * types.shape(id).map_or(1, |(length, _)| u64::from(length))
    }

    /// The type must have been converted, which bounds its depth.
    pub(super) fn alignments(&mut self, id: TypeId) -> Alignments {
        if let Some(&known) = self.layout.known.get(&id) {
            return known;
        }
        let (types, width, natural) = (&self.module.types, self.width(id), self.natural_size(id));
        let stated = |letter, key| self.layout.stated.get(&(letter, key)).copied();
        let found = match &types[id] {
            Source::Int(_) => {
                // The next wider integer that is stated, or else the widest.
                let integers = self.layout.stated.iter().filter(|((letter, _), _)| *letter == b'i');
                let nearest =
                    integers.min_by_key(|((_, key), _)| (*key < width, key.abs_diff(width)));
                nearest.map(|(_, &alignments)| alignments)
            }
            Source::Float(_) => stated(b'f', width),
            Source::Vector { .. } => stated(b'v', width),
            Source::Pointer(space) => stated(b'p', (*space).into()).or(stated(b'p', 0)),
            Source::Array(_, element) => Some(self.alignments(*element)),
            _ => {
                let (required, preferred) = stated(b'a', 0).unwrap_or((1, 8));
                types.fields(id).map(|fields| {
                    if fields.packed {
                        return (1, preferred);
                    }
                    let members = fields.types.iter().map(|&field| self.alignments(field).0);
                    let strictest = members.max().unwrap_or(1);
                    (strictest.max(required), strictest.max(preferred))
                })
            }
        };
        *self.layout.known.entry(id).or_insert(found.unwrap_or((natural, natural)))
    }
}
