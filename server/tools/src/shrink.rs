//! Delta debugging: the fewest items of a list that still have a property.

/// Drops ever smaller runs of `items` while `holds` stays true of the rest. It must hold at the start.
pub(crate) fn fewest<T: Clone>(mut items: Vec<T>, mut holds: impl FnMut(&[T]) -> bool) -> Vec<T> {
    let mut length = items.len().div_ceil(2);
    while length > 0 {
        let before = items.len();
        // From the end, since later items use earlier ones.
        let mut end = items.len();
        while end > 0 {
            let start = end.saturating_sub(length);
            let rest = [&items[..start], &items[end..]].concat();
            if holds(&rest) {
                items = rest;
            }
            end = start;
        }
        length = match length {
            1 if items.len() < before => items.len().min(1),
            _ => (length / 2).min(items.len().div_ceil(2)),
        };
    }
    items
}

#[test]
fn finds_the_items_that_matter_in_few_tries() {
    let mut tries = 0;
    let kept = fewest((0..1000).collect(), |items| {
        tries += 1;
        items.contains(&17) && items.contains(&803)
    });
    assert_eq!(kept, [17, 803]);
    assert!(tries < 60, "{tries}");
}
