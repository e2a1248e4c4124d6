//! Numbers, times and names as the page writes them.

use debrief::analyse::Dates;
use debrief::analyse::stuck::StuckRun;
use debrief::classify::Theme;
use debrief::day::Day;
use debrief::event::Millis;
pub use debrief::stats::{percent, percent_range};
pub use debrief::text::{counted, grouped};
use js_sys::Date;

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// "12,345".
pub fn count(number: usize) -> String {
    grouped(number as u64)
}

/// "950", "1.5k", "84k", "2.1M".
pub fn compact(number: u64) -> String {
    scaled(number, ["", "k", "M", "B"])
}

pub fn bytes(size: u64) -> String {
    scaled(size, [" B", " kB", " MB", " GB"])
}

fn scaled(number: u64, units: [&str; 4]) -> String {
    let (mut value, mut unit) = (number as f64, 0);
    while value >= 999.5 && unit + 1 < units.len() {
        (value, unit) = (value / 1000.0, unit + 1);
    }
    format!("{}{}", rounded(value), units[unit])
}

/// One decimal below ten, and none from there.
fn rounded(value: f64) -> f64 {
    if value < 10.0 { (value * 10.0).round() / 10.0 } else { value.round() }
}

/// A typed number. The browser reads it, since Rust's own parser would add 15 kB to the page.
pub fn read_number(typed: &str) -> Option<f64> {
    Some(wasm_bindgen::JsValue::from(typed).unchecked_into_f64())
        .filter(|number| number.is_finite() && !typed.trim().is_empty())
}

/// As [`percent`], with a decimal below 10%.
pub fn fine_percent(share: f64) -> String {
    if share < 0.001 { percent(share) } else { format!("{}%", rounded(share * 100.0)) }
}

/// A difference of shares in percentage points, with a decimal where rounding would hide its side of zero.
pub fn points(share: f64) -> String {
    let size = (share * 100.0).abs();
    let sign = if share < 0.0 { '−' } else { '+' };
    if size < 0.95 { format!("{sign}{size:.1}") } else { format!("{sign}{}", count(size.round() as usize)) }
}

/// "40 s", "3.5 min", "2.1 h".
pub fn minutes(minutes: f64) -> String {
    match minutes {
        ..1.0 => format!("{:.0} s", minutes * 60.0),
        ..90.0 => format!("{} min", rounded(minutes)),
        _ => format!("{} h", rounded(minutes / 60.0)),
    }
}

/// "3 Mar", with the year unless it is this one.
pub fn day(day: Day) -> String {
    let year = day.date().year();
    let this_year = Date::new_0().get_full_year() as i16;
    if year == this_year { short_day(day) } else { format!("{} {year}", short_day(day)) }
}

/// Under a run of days on an axis. Long runs make a long axis, where the year matters more than the day.
pub fn tick(first: Day, last: Day) -> String {
    let date = first.date();
    if last - first < 13 {
        short_day(first)
    } else {
        format!("{} {}", MONTHS[date.month() as usize - 1], date.year())
    }
}

/// "3 Mar".
fn short_day(day: Day) -> String {
    let date = day.date();
    format!("{} {}", date.day(), MONTHS[date.month() as usize - 1])
}

/// "3 Mar", or "3 Mar to 9 Mar".
pub fn days(first: Day, last: Day) -> String {
    match first.date().year() == last.date().year() {
        _ if first == last => day(first),
        true => format!("{} to {}", short_day(first), day(last)),
        false => format!("{} to {}", day(first), day(last)),
    }
}

/// "3 Mar, 14:05", in the person's time zone.
pub fn moment(at: Millis) -> String {
    const MINUTES_A_DAY: i64 = 24 * 60;
    let local = at.div_euclid(60_000) - Date::new(&(at as f64).into()).get_timezone_offset() as i64;
    let minute = local.rem_euclid(MINUTES_A_DAY);
    format!("{}, {:02}:{:02}", day(Day(local.div_euclid(MINUTES_A_DAY) as i32)), minute / 60, minute % 60)
}

/// Words that follow "you pushed back", such as "in the last 7 days".
pub fn period(dates: Dates) -> String {
    match dates {
        Dates::Auto | Dates::All => "over all dates".to_owned(),
        Dates::Last(1) => "today".to_owned(),
        Dates::Last(days) => format!("in the last {days} days"),
        Dates::Between(first, last) if first == last => format!("on {}", day(first)),
        Dates::Between(first, last) => format!("from {}", days(first, last)),
    }
}

/// "Stuck in turns 4–9: 12 min, 1.2M tokens".
pub fn stuck_run(run: &StuckRun) -> String {
    let tokens = run.tokens.map(|tokens| format!("{} tokens", compact(tokens)));
    let cost: Vec<_> = run.minutes.map(minutes).into_iter().chain(tokens).collect();
    let colon = if cost.is_empty() { "" } else { ": " };
    format!("Stuck in turns {}–{}{colon}{}", run.numbers.0, run.numbers.1, cost.join(", "))
}

/// What a correction is about, in the words of the page.
pub fn theme(theme: Theme) -> &'static str {
    match theme {
        Theme::Visible => "not working",
        Theme::Length => "too long",
        Theme::Misread => "misunderstood",
        Theme::Ignored => "instruction ignored",
        Theme::Overreach => "did too much",
        Theme::Incomplete => "unfinished",
        Theme::Doubt => "claim doubted",
        Theme::Tweak => "adjustment",
        Theme::Other => "other",
    }
}
