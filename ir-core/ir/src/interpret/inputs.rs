//! Made-up values: the arguments of a trial, and the answers of code whose meaning is not known.

use super::value::{lane_count, words};
use super::{Fill, Memory, Run, Stop, Value, View};
use crate::num::{ApFloat, ApInt, FloatKind};
use crate::types::DYNAMIC;
use crate::{Type, joined};
use std::hash::BuildHasher;
use std::rc::Rc;

/// The sizes that dynamic dimensions get are at most this.
const MAX_SIZE: u64 = 6;

/// How the numbers of one trial are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Small enough to serve as an index or a trip count.
    Small,
    Boundary,
    Random,
}

/// The SplitMix64 generator.
struct Random(u64);

impl Random {
    fn new(seed: u64, stream: u64) -> Random {
        Random(Random(seed).next() ^ stream.wrapping_mul(0xD6E8_FEB8_6659_FD93))
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    fn below(&mut self, bound: u64) -> u64 {
        self.next() % bound
    }

    fn bits(&mut self, width: u32) -> ApInt {
        let words = (0..width.div_ceil(64)).flat_map(|_| self.next().to_le_bytes());
        ApInt::from_le_bytes(width, &words.collect::<Vec<u8>>())
    }

    fn int(&mut self, width: u32, style: Style) -> ApInt {
        match (style, self.below(6)) {
            (Style::Small, small) => ApInt::from_u64(width, small),
            (Style::Boundary, 0) => ApInt::signed_min(width),
            (Style::Boundary, 1) => ApInt::signed_max(width),
            (Style::Boundary, near_zero) => ApInt::from_i64(width, near_zero as i64 - 3),
            (Style::Random, 0..3) => ApInt::from_i64(width, self.below(200) as i64 - 100),
            (Style::Random, _) => self.bits(width),
        }
    }

    fn float(&mut self, kind: FloatKind, style: Style) -> ApFloat {
        let magnitude = match (style, self.below(6)) {
            (Style::Small, small) => return ApFloat::from_f64(kind, small as f64),
            (Style::Boundary, 0) => ApFloat::nan(kind),
            (Style::Boundary, 1) => ApFloat::infinity(kind),
            (Style::Boundary, 2) => ApFloat::largest(kind),
            (Style::Boundary, 3) => ApFloat::from_bits(kind, 1),
            (Style::Boundary, 4) => ApFloat::one(kind),
            (Style::Boundary, _) => ApFloat::zero(kind),
            (Style::Random, _) => ApFloat::from_f64(kind, self.below(100_000) as f64 / 997.0),
        };
        if self.below(2) == 0 { magnitude } else { -magnitude }
    }

    /// A value of any type but a memref.
    fn value(&mut self, ty: &Type, style: Style) -> Run<Value> {
        if let Some(kind) = ty.as_float() {
            Ok(Value::Float(self.float(kind, style)))
        } else if let Some(width) = ty.storage_width() {
            words(ty).map(|_| Value::Int(self.int(width, style)))
        } else if let Some(kind) = ty.as_complex().and_then(Type::as_float) {
            Ok(Value::Complex(Rc::new([self.float(kind, style), self.float(kind, style)])))
        } else if let Some(element) = ty.element().filter(|_| !ty.is_memref()) {
            let lanes = (0..lane_count(ty)?).map(|_| self.value(element, style));
            Ok(Value::Lanes(lanes.collect::<Run<_>>()?))
        } else {
            Err(Stop::unsupported(format!("no value of type '{ty}' can be made up")))
        }
    }

    /// A view with no buffer yet. Each dynamic dimension gets `size`, or else a size of its own.
    fn view(&mut self, ty: &Type, size: Option<i64>) -> Run<View> {
        let shape = ty.shape().unwrap_or(&[DYNAMIC]);
        let mut made_up = || size.unwrap_or_else(|| 1 + self.below(MAX_SIZE) as i64);
        View::of_type(ty, shape.iter().map(|&s| if s == DYNAMIC { made_up() } else { s }).collect())
    }
}

/// The element at `cell` of a buffer whose contents are [`Fill::Seeded`].
pub(super) fn seeded_element(seed: u64, cell: i64, ty: &Type) -> Run<Value> {
    let style = match seed % 4 {
        _ if ty.is_index() => Style::Small,
        0 => Style::Small,
        1 => Style::Boundary,
        _ => Style::Random,
    };
    Random::new(seed, cell as u64).value(ty, style)
}

/// The arguments of one trial.
pub(super) struct Arguments {
    pub(super) values: Vec<Value>,
    /// For each memref, the earlier argument whose buffer it shares.
    pub(super) shares: Vec<Option<usize>>,
}

impl Arguments {
    /// Trials take turns in the style of their numbers, and in whether buffers overlap.
    pub(super) fn new(
        memory: &mut Memory,
        types: &[Type],
        may_alias: &dyn Fn(usize) -> bool,
        seed: u64,
        trial: u32,
    ) -> Run<Arguments> {
        let mut random = Random::new(seed, trial.into());
        let style = [Style::Small, Style::Random, Style::Boundary][trial as usize % 3];
        let overlaps = trial % 2 == 1;
        // Sizes that agree, and indices within them, are what most functions need to be defined.
        let size = (trial % 8 < 6).then_some(MAX_SIZE as i64);
        let mut views: Vec<Option<View>> = Vec::new();
        let mut shares = vec![None; types.len()];
        for (position, ty) in types.iter().enumerate() {
            let mut view = ty.is_memref().then(|| random.view(ty, size)).transpose()?;
            if let Some(view) = view.as_mut().filter(|_| overlaps && may_alias(position)) {
                shares[position] = (0..position).find(|&other| {
                    types[other].is_memref()
                        && may_alias(other)
                        && types[other].element() == ty.element()
                        && types[other].memory_space() == ty.memory_space()
                });
                view.base = i64::from(shares[position].is_some() && trial % 4 == 3);
            }
            views.push(view);
        }
        let mut values: Vec<Value> = Vec::new();
        for (position, view) in views.iter().enumerate() {
            let Some(view) = view else {
                let ty = &types[position];
                let is_small = ty.is_index() && trial % 12 < 9;
                values.push(random.value(ty, if is_small { Style::Small } else { style })?);
                continue;
            };
            let buffer = match shares[position] {
                Some(owner) => values[owner].view()?.buffer,
                None => {
                    let sharers = views.iter().zip(&shares).filter(|(_, s)| **s == Some(position));
                    let extents = sharers.flat_map(|(view, _)| view).chain([view]);
                    let len = extents.map(|view| view.extent().saturating_add(view.base)).max();
                    let whole = Type::memref(vec![len.unwrap_or(0)], view.element.clone());
                    let fill = Fill::Seeded(random.next());
                    memory.allocate(&whole, vec![len.unwrap_or(0)], fill)?.buffer
                }
            };
            values.push(Value::Memref(Rc::new(View { buffer, ..view.clone() })));
        }
        Ok(Arguments { values, shares })
    }

    /// Each argument in words. `memory` must not have been written yet.
    pub(super) fn describe(&self, memory: &Memory, names: &[String]) -> Vec<String> {
        const SHOWN: i64 = 8;
        let describe = |(position, value): (usize, &Value)| {
            let name = &names[position];
            let Value::Memref(view) = value else { return format!("{name} = {value}") };
            let count = view.element_count();
            let first =
                (0..count.min(SHOWN)).flat_map(|at| memory.load(view, &view.indices_of(at)));
            let more = if count > SHOWN { ", ..." } else { "" };
            let sharing = match (self.shares[position], view.base) {
                (Some(owner), 0) => format!(", the same memory as {}", names[owner]),
                (Some(owner), _) => format!(", starting one element into {}", names[owner]),
                (None, _) => String::new(),
            };
            format!(
                "{name} = [{}{more}] of shape [{}]{sharing}",
                joined(first),
                joined(&view.sizes)
            )
        };
        self.values.iter().enumerate().map(describe).collect()
    }
}

/// A call to code whose meaning is not known, with the contents of its memrefs.
pub(super) struct OutsideCall {
    pub(super) name: String,
    pub(super) arguments: Vec<Value>,
}

/// Plays unknown code: records each call, overwrites the buffers passed, and makes up results.
pub(super) struct Outside {
    pub(super) seed: u64,
    pub(super) is_reference: bool,
    pub(super) calls: Vec<OutsideCall>,
}

impl Outside {
    pub(super) fn contents(&self, name: &str) -> Fill {
        Fill::Seeded(Random::new(self.seed, rustc_hash::FxBuildHasher.hash_one(name)).next())
    }

    /// Gives the results, and the steps that this took.
    pub(super) fn call(
        &mut self,
        memory: &mut Memory,
        name: &str,
        arguments: &[Value],
        results: &[Type],
    ) -> Run<(Vec<Value>, u64)> {
        let mut random = Random::new(!self.seed, self.calls.len() as u64);
        let snapshots = arguments.iter().map(|value| memory.snapshot(value)).collect::<Run<_>>()?;
        self.calls.push(OutsideCall { name: name.into(), arguments: snapshots });
        let mut steps = 0;
        for view in arguments.iter().flat_map(Value::view) {
            steps += view.element_count() as u64;
            let seed = random.next();
            for at in 0..if memory.is_writable(&view) { view.element_count() } else { 0 } {
                memory.store(
                    &view,
                    &view.indices_of(at),
                    seeded_element(seed, at, &view.element)?,
                )?;
            }
        }
        let result = |ty: &Type| {
            if !ty.is_memref() {
                return random.value(ty, Style::Small);
            }
            let sizes = random.view(ty, Some(MAX_SIZE as i64))?.sizes;
            Ok(Value::Memref(Rc::new(memory.allocate(ty, sizes, Fill::Seeded(random.next()))?)))
        };
        Ok((results.iter().map(result).collect::<Run<_>>()?, steps))
    }
}
