//! The trait that lets evcat-runtime's recorder take the events.

use evcat_core::model::Catalog;
use evcat_core::source::Text;
use proc_macro2::Literal;
use quote::{format_ident, quote};

use super::event::{marker_arm, pattern};
use super::format::{File, List};
use super::tokens::table_lints;

pub fn write(catalog: &Catalog, file: &mut File) {
    let messages: Vec<_> = catalog.variants().enumerate().collect();
    let specs = messages.iter().map(|(_, (event, variant))| {
        let (controller, reason) = (variant.controller().as_str(), event.reason.as_str());
        let event_type = format_ident!("{}", variant.event_type.as_str());
        let (action, kinds) = (variant.action.as_str(), variant.kinds.iter().map(Text::as_str));
        quote! {
            ::evcat_runtime::EventSpec::new(
                #controller, ::evcat_runtime::EventType::#event_type, #reason, #action, &[#(#kinds),*],
            )
        }
    });
    let arms = file.list(List::Arms, &messages, |(index, (_, variant))| {
        let (pattern, index) = (pattern(variant), Literal::usize_unsuffixed(*index));
        quote!(Event::#pattern => &Self::EVENTS[#index],)
    });
    let (marker_arm, table_lints) = (marker_arm(catalog, &quote!(Event)), table_lints());
    file.item(&quote! {
        #table_lints
        impl ::evcat_runtime::Catalog for Reason {
            type Event<'a> = Event<'a>;

            const EVENTS: &'static [::evcat_runtime::EventSpec] = &[#(#specs),*];

            fn spec(event: &Event<'_>) -> &'static ::evcat_runtime::EventSpec {
                match *event { #arms #marker_arm }
            }
        }
    });
}
