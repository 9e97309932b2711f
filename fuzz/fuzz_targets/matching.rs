//! A message matches its own renderings, and no text makes matching panic or hang.
#![no_main]

use evcat_core::model::Template;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut parts = input.split('\n');
    let Some(Ok(template)) = parts.next().map(Template::parse) else { return };
    for text in parts.clone() {
        template.match_message(text, &|name| name.starts_with('n'));
    }
    let rendered = template.render(|_| parts.next().unwrap_or_default().to_owned());
    assert!(template.match_message(&rendered, &|_| false).is_some());
});
