//! OpenStack release numbers.

use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release {
    year: u16,
    is_second: bool,
}

impl Release {
    /// The only release that this one can be upgraded to.
    pub fn next(self) -> Self {
        Self { year: self.year + u16::from(self.is_second), is_second: !self.is_second }
    }
}

impl FromStr for Release {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_year = |year: &str| year.len() == 4 && year.bytes().all(|b| b.is_ascii_digit());
        let parsed = match text.split_once('.') {
            Some((year, half @ ("1" | "2"))) if is_year(year) => {
                year.parse().ok().map(|year| Self { year, is_second: half == "2" })
            }
            _ => None,
        };
        parsed.ok_or("expected YYYY.N, where N is 1 or 2")
    }
}

#[cfg(test)]
mod tests {
    use super::Release;

    #[test]
    fn releases_come_two_a_year() {
        assert_eq!("2025.1".parse().map(Release::next), "2025.2".parse());
        assert_eq!("2025.2".parse().map(Release::next), "2026.1".parse());
        for text in ["2025.3", "25.1", "+025.1", "2025", "2025.10"] {
            assert!(text.parse::<Release>().is_err(), "{text}");
        }
    }
}
