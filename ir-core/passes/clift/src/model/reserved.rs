//! Words that the C emitted by rev.ng already gives a meaning.

const KEYWORDS: &str = "auto break case char const continue default do double else enum extern \
    float for goto if inline int long register restrict return short signed sizeof static struct \
    switch typedef union unsigned void volatile while \
    alignas alignof asm bool complex imaginary noreturn static_assert thread_local typeof \
    _Alignas _Alignof _Atomic _Bool _Complex _Decimal32 _Decimal64 _Decimal128 _Generic _Imaginary \
    _Noreturn _Pragma _Static_assert _Thread_local __typeof__";
const LIBRARY_NAMES: &str = "NULL assert max_align_t nullptr_t offsetof ptrdiff_t size_t wchar_t";
const SUPPORT_NAMES: &str = "assign_array bit_cast bit_cast_to_array break_to continue_to undef \
    undef_value static_assert_typedef \
    _ABI _ALWAYS_INLINE _CAN_CONTAIN_CODE _NO_RETURN _REG _STACK";
const ATOMIC_TYPES: &str = "bool char schar uchar short ushort int uint long ulong llong ullong \
    char16_t char32_t wchar_t size_t ptrdiff_t";

pub(super) fn is_reserved_word(name: &str) -> bool {
    let listed = |list: &str, name: &str| list.split(' ').any(|word| word == name);
    [KEYWORDS, LIBRARY_NAMES, SUPPORT_NAMES].iter().any(|list| listed(list, name))
        || is_primitive_name(name)
        || is_integer_type(name)
        || is_integer_macro(name)
        || name
            .strip_prefix("atomic_")
            .is_some_and(|t| listed(ATOMIC_TYPES, t) || is_integer_type(t))
}

/// `generic64_t` and its kin.
fn is_primitive_name(name: &str) -> bool {
    let Some(stem) = name.strip_suffix("_t") else { return false };
    ["generic", "pointer_or_number", "number", "float"].iter().any(|kind| {
        matches!(stem.strip_prefix(kind), Some("8" | "16" | "32" | "64" | "80" | "96" | "128"))
    })
}

/// `uint8_t`, `int_fast16_t` and the other types of `stdint.h`.
fn is_integer_type(name: &str) -> bool {
    name.strip_suffix("_t").is_some_and(is_integer_stem)
}

/// `INT8_MAX` and the other macros of `stdint.h`.
fn is_integer_macro(name: &str) -> bool {
    let Some((stem, "MIN" | "MAX" | "WIDTH" | "C")) = name.rsplit_once('_') else { return false };
    !stem.bytes().any(|b| b.is_ascii_lowercase()) && is_integer_stem(&stem.to_ascii_lowercase())
}

fn is_integer_stem(stem: &str) -> bool {
    let Some(rest) = stem.strip_prefix('u').unwrap_or(stem).strip_prefix("int") else {
        return false;
    };
    let width = rest.strip_prefix("_fast").or(rest.strip_prefix("_least")).unwrap_or(rest);
    matches!(rest, "max" | "ptr") || matches!(width, "8" | "16" | "32" | "64" | "128")
}
