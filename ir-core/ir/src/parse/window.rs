//! Looks at sixteen bytes of text at once. A loop over the bytes of a name ends at a point that the
//! processor cannot foresee, which costs more than all its steps.

use wide::u8x16;

pub(super) const WIDTH: usize = 16;

/// Zeros stand for what lies past the end of the text.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Window(u8x16);

impl Window {
    #[inline(always)]
    pub fn at(text: &[u8], at: usize) -> Window {
        match text.get(at..at + WIDTH).and_then(<[u8]>::first_chunk) {
            Some(&bytes) => Window(bytes.into()),
            None => Window::near_end(text.get(at..).unwrap_or_default()),
        }
    }

    #[cold]
    fn near_end(rest: &[u8]) -> Window {
        Window(std::array::from_fn::<_, WIDTH, _>(|at| rest.get(at).copied().unwrap_or(0)).into())
    }

    /// With zeros after the first `length` bytes.
    #[inline(always)]
    pub fn first(self, length: usize) -> Window {
        static MASKS: [[u8; WIDTH]; 2] = [[0xFF; WIDTH], [0; WIDTH]];
        Window(self.0 & Window::at(MASKS.as_flattened(), WIDTH - length.min(WIDTH)).0)
    }

    #[inline(always)]
    pub fn bytes(self) -> [u8; WIDTH] {
        self.0.to_array()
    }

    #[inline(always)]
    pub fn words(self) -> [u64; 2] {
        let number = u128::from_le_bytes(self.bytes());
        [number as u64, (number >> 64) as u64]
    }

    /// How many bytes come before the first that is `wanted`.
    #[inline(always)]
    pub fn before(self, wanted: u8) -> usize {
        (self.is(wanted).to_bitmask() | 1 << WIDTH).trailing_zeros() as usize
    }

    /// How many bytes at the start are spaces.
    #[inline(always)]
    pub fn spaces(self) -> usize {
        leading(self.is(b' '))
    }

    #[inline(always)]
    pub fn digits(self) -> usize {
        leading(self.is_within(b'0', b'9'))
    }

    /// How many bytes at the start are letters, digits, `_`, `$` or `.`, or with `or_minus` also `-`.
    #[inline(always)]
    pub fn name_bytes(self, or_minus: bool) -> usize {
        let letters = Window(self.0 | u8x16::splat(0x20)).is_within(b'a', b'z');
        let marks = if or_minus { self.is_within(b'-', b'.') } else { self.is(b'.') };
        leading(letters | marks | self.is_within(b'0', b'9') | self.is(b'_') | self.is(b'$'))
    }

    /// How many bytes at the start are a name that follows a sigil: a number, or what starts otherwise.
    #[inline(always)]
    pub fn suffix_bytes(self) -> usize {
        match self.digits() {
            0 => self.name_bytes(true),
            digits => digits,
        }
    }

    #[inline(always)]
    fn is(self, wanted: u8) -> u8x16 {
        self.0.simd_eq(u8x16::splat(wanted))
    }

    #[inline(always)]
    fn is_within(self, low: u8, high: u8) -> u8x16 {
        let distance = self.0 - u8x16::splat(low);
        distance.min(u8x16::splat(high - low)).simd_eq(distance)
    }
}

#[inline(always)]
fn leading(chosen: u8x16) -> usize {
    chosen.to_bitmask().trailing_ones() as usize
}

/// Mixes two words into one, all of whose bits depend on both.
#[inline(always)]
pub(super) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// Neither is valid UTF-8, so no text cancels one and makes a product zero.
pub(super) const SALTS: [u64; 2] = [0x9E37_79B9_7F4A_FC15, 0xF39C_C060_5CED_F835];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_ends_at_the_first_other_byte() {
        for (byte, place) in (0..=255).flat_map(|byte| (0..WIDTH).map(move |place| (byte, place))) {
            let with = |filler: u8| {
                let mut text = [filler; WIDTH];
                text[place] = byte;
                Window::at(&text, 0)
            };
            let run = |goes_on: bool| if goes_on { WIDTH } else { place };
            let is_bare = byte.is_ascii_alphanumeric() || b"_$.".contains(&byte);
            assert_eq!(with(b'a').name_bytes(false), run(is_bare));
            assert_eq!(with(b'a').name_bytes(true), run(is_bare || byte == b'-'));
            assert_eq!(with(b'1').digits(), run(byte.is_ascii_digit()));
            assert_eq!(with(b' ').spaces(), run(byte == b' '));
            assert_eq!(with(b'a').before(b'%'), run(byte != b'%'));
        }
    }

    #[test]
    fn zeros_follow_the_text() {
        assert_eq!(Window::at(b"abc", 1).words(), [0x6362, 0]);
        assert_eq!(Window::at(b"abc", 4).words(), [0, 0]);
        assert_eq!(Window::at(&[b'a'; 20], 1).first(9).words(), [0x6161_6161_6161_6161, 0x61]);
    }
}
