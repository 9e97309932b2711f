//! The events of a widget controller, generated from `catalog/widget.yaml` by `build.rs`.
//!
//! ```
//! use widget_events::{Event, EventType, Reason};
//!
//! let event = Event::RolloutFailed { attempts: 3, error: &"image not found" };
//! assert_eq!(event.reason(), Reason::RolloutFailed);
//! assert_eq!(event.event_type(), EventType::Warning);
//! assert_eq!(event.to_string(), "Rollout failed after 3 attempts: image not found");
//! assert_eq!("WidgetReady".parse(), Ok(Reason::WidgetReady));
//! ```

include!(concat!(env!("OUT_DIR"), "/widget.rs"));
