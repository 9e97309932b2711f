use std::fmt;

use serde::{Serialize, Serializer};

const UNITS: [(&str, u64); 7] = [
    ("y", 365 * 86_400_000),
    ("w", 7 * 86_400_000),
    ("d", 86_400_000),
    ("h", 3_600_000),
    ("m", 60_000),
    ("s", 1000),
    ("ms", 1),
];
/// Prometheus keeps durations as signed nanoseconds; this leaves room to add offsets.
const MAX_MILLIS: u64 = 50 * UNITS[0].1;

/// A duration as Prometheus writes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Duration {
    millis: u64,
}

impl Duration {
    pub const fn from_secs(seconds: u64) -> Self {
        Self { millis: seconds * 1000 }
    }

    /// Rounded up to whole seconds.
    pub fn as_secs(self) -> u64 {
        self.millis.div_ceil(1000)
    }

    pub fn parse(text: &str) -> Option<Self> {
        if text == "0" {
            return Some(Self::default());
        }
        let mut units = UNITS.iter();
        let mut millis = 0_u64;
        let mut rest = text;
        loop {
            let (digits, tail) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
            let (unit, tail) = tail.split_at(tail.find(char::is_numeric).unwrap_or(tail.len()));
            // Consuming the iterator is what keeps units in falling order.
            let (_, size) = units.find(|(name, _)| *name == unit)?;
            millis = millis.checked_add(digits.parse::<u64>().ok()?.checked_mul(*size)?)?;
            if tail.is_empty() {
                return (millis <= MAX_MILLIS).then_some(Self { millis });
            }
            rest = tail;
        }
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.millis == 0 {
            return f.write_str("0m");
        }
        let mut rest = self.millis;
        for (name, size) in UNITS {
            if rest >= size {
                write!(f, "{}{name}", rest / size)?;
                rest %= size;
            }
        }
        Ok(())
    }
}

impl Serialize for Duration {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::Duration;

    #[test]
    fn reads_what_prometheus_reads() {
        for (text, shown) in [("0", "0m"), ("5m", "5m"), ("90m", "1h30m"), ("1s500ms", "1s500ms")] {
            assert_eq!(Duration::parse(text).unwrap().to_string(), shown);
        }
        for text in ["", "5", "m", "5 m", "1.5h", "5m1h", "5m5m", "-5m", "5min", "999999999999y"] {
            assert_eq!(Duration::parse(text), None, "{text}");
        }
    }
}
