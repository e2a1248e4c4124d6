//! The one filter that all pages share.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::day::Day;
use crate::event::Agent;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    pub dates: Dates,
    pub project: Option<String>,
    pub agent: Option<Agent>,
    pub model: Option<String>,
}

impl From<Dates> for Filter {
    fn from(dates: Dates) -> Self {
        Self { dates, ..Self::default() }
    }
}

/// Prints and parses as `auto`, `all`, `7` or `2026-03-01..2026-03-31`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dates {
    /// The usual window, widened until it holds enough turns.
    #[default]
    Auto,
    All,
    /// This many local days, today among them.
    Last(u32),
    /// Both days are included.
    Between(Day, Day),
}

impl fmt::Display for Dates {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::All => f.write_str("all"),
            Self::Last(days) => write!(f, "{days}"),
            Self::Between(first, last) => write!(f, "{first}..{last}"),
        }
    }
}

impl FromStr for Dates {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((first, last)) = text.split_once("..") {
            let (first, last): (Day, Day) = (first.parse()?, last.parse()?);
            return Ok(Self::Between(first.min(last), first.max(last)));
        }
        match (text, text.parse()) {
            ("auto", _) => Ok(Self::Auto),
            ("all", _) => Ok(Self::All),
            (_, Ok(days @ 1..=36_500)) => Ok(Self::Last(days)),
            _ => Err(format!("\"{text}\" is not a number of days, a range of dates or \"all\"")),
        }
    }
}

/// The days that [`Dates`] came to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// Never `Auto`.
    pub dates: Dates,
    /// The usual window held too few turns.
    pub widened: bool,
    /// The first and last day, or `None` for all dates.
    pub days: Option<(Day, Day)>,
}

impl Window {
    pub(super) fn new(dates: Dates, today: Day) -> Self {
        let days = match dates {
            Dates::Auto | Dates::All => None,
            Dates::Last(days) => Some((today + (1 - days as i32), today)),
            Dates::Between(first, last) => Some((first, last)),
        };
        Self { dates, widened: false, days }
    }

    /// What has no date is only among all dates. The last days have no end, since clocks can run ahead.
    pub fn contains(self, day: Option<Day>) -> bool {
        let is_open = matches!(self.dates, Dates::Last(_));
        self.days.is_none_or(|(first, last)| day.is_some_and(|day| first <= day && (day <= last || is_open)))
    }

    pub fn length(self) -> Option<u32> {
        self.days.map(|(first, last)| (last - first + 1) as u32)
    }

    /// As many days again, just before these.
    pub fn previous(self) -> Option<Dates> {
        self.days.map(|(first, last)| Dates::Between(first + (first - last - 1), first + -1))
    }
}
