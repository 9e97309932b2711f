use k8s_openapi::api::core::v1::ObjectReference;

use super::*;
use crate::{EventSpec, EventType};

static NORMAL: EventSpec = EventSpec::new("c", EventType::Normal, "Fine", "a", &[""]);
static WARNING: EventSpec = EventSpec::new("c", EventType::Warning, "Bad", "a", &[""]);
static OTHER_WARNING: EventSpec = EventSpec::new("c", EventType::Warning, "Worse", "a", &[""]);

struct Rig {
    queue: Queue,
    now: Instant,
}

impl Rig {
    fn new(config: Config) -> Self {
        let metrics = Metrics::new(&[], &config);
        Self { queue: Queue::new(config, metrics), now: Instant::now() }
    }

    fn push(&mut self, spec: &'static EventSpec, object: &str, message: &str) -> bool {
        let object =
            ObjectReference { name: Some(object.to_owned()), ..ObjectReference::default() }.into();
        self.queue.push(Topic { object, spec }, message.into(), Timestamp::now(), self.now).is_ok()
    }

    /// Delivers what is due after `seconds`, as `object message count`.
    fn drain(&mut self, seconds: u64) -> Vec<String> {
        self.now += Duration::from_secs(seconds);
        self.queue.advance(self.now);
        let deliver = || {
            let write = self.queue.take()?;
            self.queue.delivered(&write, self.now);
            Some(format!("{} {} {}", write.key.topic.object.name, write.message, write.count))
        };
        std::iter::from_fn(deliver).collect()
    }

    fn dropped(&self, cause: &str, event_type: &str) -> u64 {
        let text = self.queue.metrics.to_string();
        let (_, rest) =
            text.split_once(&format!("cause=\"{cause}\",type=\"{event_type}\"}} ")).unwrap();
        rest.lines().next().unwrap().parse().unwrap()
    }
}

#[test]
fn repeats_are_coalesced_and_old_events_forgotten() {
    let mut rig = Rig::new(Config::default());
    rig.push(&NORMAL, "a", "m");
    assert_eq!(rig.drain(0), ["a m 1"]);
    (0..9).for_each(|_| assert!(rig.push(&NORMAL, "a", "m")));
    assert_eq!(rig.drain(2), [""; 0]);
    assert_eq!(rig.drain(1), ["a m 10"]);
    assert_eq!(rig.drain(3600), [""; 0]);
    assert!(rig.queue.entries.is_empty() && rig.queue.topics.is_empty());
}

#[test]
fn a_flood_of_one_reason_or_object_does_not_delay_another() {
    let mut rig = Rig::new(Config::default());
    for n in 0..40 {
        rig.push(&WARNING, "noisy", &n.to_string());
        rig.push(&OTHER_WARNING, &n.to_string(), "everywhere");
    }
    rig.push(&WARNING, "quiet", "same reason");
    rig.push(&NORMAL, "noisy", "same object");
    let first = &rig.drain(0)[..5];
    assert!(first.contains(&"quiet same reason 1".to_owned()), "{first:?}");
    assert!(first.contains(&"noisy same object 1".to_owned()), "{first:?}");
}

#[test]
fn messages_past_the_allowance_are_counted_on_one_event() {
    let mut rig = Rig::new(Config { distinct_messages: 2, ..Config::default() });
    assert!(["1", "2", "3", "4", "1", "5"].iter().all(|message| rig.push(&WARNING, "a", message)));
    assert_eq!(rig.drain(0), ["a 1 2", "a 2 1", "a (combined from similar events): 3 3"]);
    rig.drain(600);
    rig.push(&WARNING, "a", "6");
    assert_eq!(rig.drain(0), ["a 6 1"]);
}

#[test]
fn a_full_queue_drops_normal_first_then_the_busiest_reason_and_counts_each() {
    let mut rig = Rig::new(Config { capacity: 3, ..Config::default() });
    assert!(rig.push(&NORMAL, "n", "m") && rig.push(&NORMAL, "n", "m"));
    assert!(["a", "b", "c"].iter().all(|object| rig.push(&WARNING, object, "m")));
    assert!(!rig.push(&NORMAL, "late", "m"));
    assert_eq!((rig.dropped("queue_full", "Normal"), rig.dropped("queue_full", "Warning")), (3, 0));

    assert!(rig.push(&OTHER_WARNING, "rare", "m"));
    assert_eq!(rig.drain(0), ["a m 1", "rare m 1", "b m 1"]);
    assert!(rig.push(&NORMAL, "delivered events make room", "m"));
    assert_eq!((rig.dropped("queue_full", "Normal"), rig.dropped("queue_full", "Warning")), (3, 1));
}

#[test]
fn retrying_ends_and_the_loss_is_counted() {
    let mut rig = Rig::new(Config::default());
    rig.push(&WARNING, "a", "m");
    for minutes in [0, 59, 61] {
        let now = rig.now + Duration::from_mins(minutes);
        rig.queue.advance(now);
        let write = rig.queue.take().unwrap();
        rig.queue.retry(&write, None, &Error::Unavailable(String::new()), now);
    }
    assert!(!rig.queue.has_pending());
    assert_eq!(rig.dropped("unavailable", "Warning"), 1);
}
