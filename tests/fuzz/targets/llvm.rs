//! LLVM IR through the importer.
#![no_main]

use ir::registry::Direction;

fuzz::target!(|text| {
    for translation in &fuzz::REGISTRY.translations {
        if let Direction::Import { extension: "ll", read } = translation.direction {
            let imported = read(text.as_bytes(), &fuzz::REGISTRY);
            if !imported.has_errors() && fuzz::is_valid(&imported.body) {
                fuzz::assert_readable(&imported.body);
            }
        }
    }
});
