//! A message either parses and prints as it was written, or has errors at places in it.
#![no_main]

use evcat_core::model::Template;

libfuzzer_sys::fuzz_target!(|text: &str| match Template::parse(text) {
    Ok(template) => assert_eq!(template.to_string(), text),
    Err(errors) => assert!(errors.into_iter().all(|error| text.get(error.range).is_some())),
});
