//! Whether the wording in the code is the wording in the catalog.

use evcat_core::model::{Segment, Template, Variant};
use evcat_core::source::Text;
use evcat_scan::{Message, Site};

/// Stands for a value that is known only at run time.
const VALUE: &str = "\u{fffc}";

/// Whether `variant` describes `site`. Names of parameters do not count.
pub fn fits(site: &Site, variant: &Variant) -> bool {
    site.event_type == variant.event_type
        && (variant.message.is_none()
            || site.message.is_free()
            || is_instance(&site.message.template, &variant.template))
}

/// The code may know more of a parameter than the catalog, as with a constant, or with
/// `{namespace}/{name}` for `{object}`. Values with words between them are a new message.
fn is_instance(code: &Template, catalog: &Template) -> bool {
    let text = code.render(|_| VALUE.to_owned());
    let is_one_value = |value: &str| !value.contains(VALUE) || !value.contains(char::is_whitespace);
    text == catalog.render(|_| VALUE.to_owned())
        || catalog.match_message(&text, &|_| false).is_some_and(|found| {
            found.values.iter().all(|(_, value)| is_one_value(value))
                || matches!(catalog.segments(), [Segment::Param(_)])
        })
}

/// The message among `variants` that is most like `message`.
pub fn nearest<'a>(message: &Message, variants: &[&'a Variant]) -> Option<&'a Text> {
    let wording = message.template.shape();
    let nearest =
        variants.iter().min_by_key(|v| strsim::levenshtein(&wording, &v.template.shape()));
    nearest?.message.as_ref()
}
