//! Pipelines, which must print as text that means the same.
#![no_main]

use ir::pass::Pipeline;

fuzz::target!(|text| match Pipeline::parse(text, &fuzz::REGISTRY) {
    Ok(pipeline) => {
        let printed = format!("{pipeline:#}");
        let again = Pipeline::parse(&printed, &fuzz::REGISTRY).map(|it| format!("{it:#}"));
        assert!(again.is_ok_and(|it| it == printed), "the pipeline reads differently\n{printed}");
    }
    Err(error) => assert!(text.get(error.span.range()).is_some(), "the error is outside the text"),
});
