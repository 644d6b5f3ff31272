//! `RUN:` lines are read, and `CHECK` lines are matched against the rest of the text.
#![no_main]

fuzz::target!(|text| {
    tools::test_cases(text);
    fuzz::plan(text).native_pipeline();
    ir_driver::expected::Expectations::scan(text);

    let flags = text.lines().find_map(|line| line.split_once("FileCheck")).unwrap_or_default().1;
    let flags: Vec<String> = flags.split_whitespace().map(String::from).collect();
    let options = filecheck::Options::parse(&flags).unwrap_or_default().lenient();
    let output: String = text.split_inclusive('\n').filter(|line| !line.contains("//")).collect();
    for failure in filecheck::check(text, &output, &options) {
        let place = failure.directive.unwrap_or_default();
        assert!(text.get(place).is_some(), "the failure is outside the text");
    }
});
