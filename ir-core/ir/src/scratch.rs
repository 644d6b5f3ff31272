//! A home for state whose type only a dialect knows.

use std::any::Any;

/// Holds at most one value of each type.
#[derive(Default)]
pub struct Scratch(Vec<Box<dyn Any>>);

impl Scratch {
    pub fn get<T: Any + Default>(&mut self) -> &mut T {
        let at = self.0.iter().position(|value| value.is::<T>()).unwrap_or_else(|| {
            self.0.push(Box::new(T::default()));
            self.0.len() - 1
        });
        self.0[at].downcast_mut().expect("the slot was found by its type")
    }
}
