//! TableGen's JSON, through to compiled declarations.
#![no_main]

fuzz::target!(|text| {
    if let Ok(dialects) = dialects_tablegen::convert(text.as_bytes(), &[]) {
        for dialect in dialects_tablegen::load(&dialects, &fuzz::REGISTRY) {
            dialect.problems();
        }
    }
});
