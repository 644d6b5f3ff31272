//! A home for state whose type only a dialect or a pass knows.

use std::any::Any;

/// Holds at most one value of each type.
#[derive(Default)]
pub struct Scratch {
    values: Vec<Box<dyn Any>>,
    uses: u64,
}

impl Scratch {
    pub fn get<T: Any + Default>(&mut self) -> &mut T {
        self.uses += 1;
        let at = self.values.iter().position(|value| value.is::<T>()).unwrap_or_else(|| {
            self.values.push(Box::new(T::default()));
            self.values.len() - 1
        });
        self.values[at].downcast_mut().expect("the slot was found by its type")
    }

    /// How often a value was asked for.
    pub(crate) fn uses(&self) -> u64 {
        self.uses
    }
}
