//! The units of a document in the order of the text. They are kept in shared pages, so that an edit
//! or a snapshot touches little however long the document is.

use crate::lowering::Settled;
use crate::split::Shape;
use crate::unit::Unit;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

const PAGE: usize = 128;

#[derive(Clone)]
pub(crate) struct Slot {
    /// The length of its text now, which differs from the unit's after an edit.
    pub length: usize,
    pub shape: Shape,
    pub unit: Arc<Unit>,
}

#[derive(Clone)]
struct Page {
    slots: Arc<Vec<Slot>>,
    length: usize,
    /// False only if no unit in it has a diagnostic. It is shared, since snapshots run the pipeline.
    may_report: Arc<AtomicBool>,
    settled: Arc<Mutex<Settled>>,
}

impl Page {
    fn new(slots: Vec<Slot>) -> Page {
        let length = slots.iter().map(|slot| slot.length).sum();
        let may_report = Arc::new(AtomicBool::new(slots.iter().any(|slot| slot.unit.reports())));
        Page { slots: Arc::new(slots), length, may_report, settled: Arc::default() }
    }
}

/// A slot with its index and its offset in the text.
pub(crate) type Placed<'a> = (usize, usize, &'a Slot);

#[derive(Clone, Default)]
pub(crate) struct Slots {
    pages: Vec<Page>,
}

impl Slots {
    pub fn new(slots: &[Slot]) -> Slots {
        Slots { pages: slots.chunks(PAGE).map(|page| Page::new(page.to_vec())).collect() }
    }

    pub fn len(&self) -> usize {
        self.pages.last().map_or(0, |last| (self.pages.len() - 1) * PAGE + last.slots.len())
    }

    pub fn get(&self, index: usize) -> &Slot {
        &self.pages[index / PAGE].slots[index % PAGE]
    }

    pub fn offset(&self, index: usize) -> usize {
        let pages = self.pages[..index / PAGE].iter().map(|page| page.length);
        let rest = self.pages.get(index / PAGE).map_or(&[][..], |page| &page.slots[..index % PAGE]);
        pages.chain(rest.iter().map(|slot| slot.length)).sum()
    }

    pub fn set_length(&mut self, index: usize, length: usize) {
        let page = &mut self.pages[index / PAGE];
        let slot = &mut Arc::make_mut(&mut page.slots)[index % PAGE];
        page.length = page.length - std::mem::replace(&mut slot.length, length) + length;
    }

    /// `units` are sorted by index.
    pub fn set_units(&mut self, units: Vec<(usize, Arc<Unit>)>) {
        for changes in units.chunk_by(|a, b| a.0 / PAGE == b.0 / PAGE) {
            let page = &mut self.pages[changes[0].0 / PAGE];
            let mut slots = Arc::unwrap_or_clone(std::mem::take(&mut page.slots));
            for (index, unit) in changes {
                slots[index % PAGE].unit = unit.clone();
            }
            *page = Page::new(slots);
        }
    }

    pub fn mark_reporting(&self, index: usize) {
        self.pages[index / PAGE].may_report.store(true, Ordering::Relaxed);
    }

    /// The units of each page, and what is known of them once the pipeline has run on all.
    pub fn pages(&self) -> impl Iterator<Item = (Range<usize>, &Mutex<Settled>)> {
        let pages = self.pages.iter().enumerate();
        pages
            .map(|(number, page)| (number * PAGE..number * PAGE + page.slots.len(), &*page.settled))
    }

    fn in_pages(&self, wanted: impl Fn(&Page, usize) -> bool) -> impl Iterator<Item = Placed<'_>> {
        let starts = self
            .pages
            .iter()
            .scan(0, |next, page| Some(std::mem::replace(next, *next + page.length)));
        let pages = self.pages.iter().zip(starts).enumerate();
        pages.filter(move |(_, (page, start))| wanted(page, *start)).flat_map(
            |(number, (page, start))| {
                page.slots.iter().enumerate().scan(start, move |next, (at, slot)| {
                    Some((number * PAGE + at, std::mem::replace(next, *next + slot.length), slot))
                })
            },
        )
    }

    pub fn iter(&self) -> impl Iterator<Item = Placed<'_>> {
        self.in_pages(|_, _| true)
    }

    /// At least the slots that have diagnostics.
    pub fn reporting(&self) -> impl Iterator<Item = Placed<'_>> {
        self.in_pages(|page, _| page.may_report.load(Ordering::Relaxed))
    }

    /// The slots from the first that ends at or after `offset`.
    pub fn reaching(&self, offset: usize) -> impl Iterator<Item = Placed<'_>> {
        let pages = self.in_pages(move |page, start| start + page.length >= offset);
        pages.skip_while(move |(_, start, slot)| start + slot.length < offset)
    }
}
