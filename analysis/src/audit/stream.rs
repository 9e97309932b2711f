//! Reads what `kubectl get events -o json` prints, one event at a time: a list, or a watch's objects.

use std::fmt;
use std::io::{BufReader, Read};

use evcat_core::Error;
use evcat_core::files::decoding;
use evcat_core::observed::Observed;
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{
    self, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};

type Sink<'a> = &'a mut dyn FnMut(&Observed);

/// What kubectl says in place of an empty list, on standard error.
const NOTHING_FOUND: [&[u8]; 2] = [b"No events found", b"No resources found"];

/// Gives each event of `input` to `sink`, and says whether there was any JSON. `name` is what errors call the input.
pub fn read_events(input: impl Read, name: &str, sink: Sink<'_>) -> Result<bool, Error> {
    let (mut input, mut start) = (decoding(input), Vec::new());
    let read = input.by_ref().take(NOTHING_FOUND[1].len() as u64).read_to_end(&mut start);
    read.map_err(|error| Error::usage(format!("cannot read {name}: {error}")))?;
    if NOTHING_FOUND.iter().any(|notice| start.starts_with(notice)) {
        return Ok(false);
    }
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(start.chain(input)));
    if json.end().is_ok() {
        return Ok(false);
    }
    loop {
        let read = Events(&mut *sink).deserialize(&mut json);
        // `end` only looks ahead: it fails while there is more to read.
        match read.map(|()| json.end()) {
            Ok(Ok(())) => return Ok(true),
            Ok(Err(more)) if !more.is_io() => {}
            Ok(Err(error)) | Err(error) => return Err(describe(&error, name)),
        }
    }
}

fn describe(error: &serde_json::Error, name: &str) -> Error {
    let text = error.to_string();
    let problem = text.rsplit_once(" at line ").map_or(&*text, |(problem, _)| problem);
    let problem = if error.is_eof() { "the input ends too early" } else { problem };
    let (line, column) = (error.line(), error.column().max(1));
    Error::usage(format!(
        "{name}:{line}:{column}: {problem}; give it the output of `kubectl get events -o json`"
    ))
}

/// An event, an array of them, or an object that has them under `items` or one under `object`.
struct Events<'a>(Sink<'a>);

impl<'de> DeserializeSeed<'de> for Events<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Events<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an Event or a list of them")
    }

    /// Go writes an empty list as `null`.
    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Events(&mut *self.0))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        let mut fields = OwnFields { map, sink: self.0, is_wrapper: false };
        let event = Observed::deserialize(MapAccessDeserializer::new(&mut fields))?;
        match event.kind.as_deref() {
            _ if fields.is_wrapper => {}
            Some("Event") => (fields.sink)(&event),
            None if event.involved_object.is_some() => (fields.sink)(&event),
            Some(kind) => {
                return Err(de::Error::custom(format_args!("this is a {kind}, not an Event")));
            }
            None => return Err(de::Error::custom("this object is not an Event")),
        }
        Ok(())
    }
}

/// Passes on an object's keys, except those that hold events, which it streams to the sink.
struct OwnFields<'a, A> {
    map: A,
    sink: Sink<'a>,
    is_wrapper: bool,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for OwnFields<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        while let Some(key) = self.map.next_key::<String>()? {
            if key != "items" && key != "object" {
                return seed.deserialize(key.into_deserializer()).map(Some);
            }
            self.is_wrapper = true;
            self.map.next_value_seed(Events(&mut *self.sink))?;
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}
