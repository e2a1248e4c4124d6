//! A summary as one HTML file, with no script and nothing to fetch.

use super::{Summary, cite};
use crate::stats::Rate;
use crate::text::counted;

const STYLE: &str = include_str!("report.css");
const CHART_WIDTH: f64 = 640.0;
const CHART_HEIGHT: f64 = 120.0;

pub fn html(summary: &Summary) -> String {
    let figure = |(name, value): &(String, String)| format!("<tr><th>{name}<td>{}\n", escape(value));
    let project = |(name, rate): &(String, Rate)| {
        let share = rate.value().unwrap_or_default();
        format!("<tr><th>{}<td>{}<td><meter value=\"{share:.3}\"></meter>\n", escape(name), cite(*rate))
    };
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>Debrief summary</title>\n<style>\n{STYLE}</style>\n\
         <main>\n<p>Debrief summary{invented}</p>\n<h1>Pushback on {percent} of {answered}.</h1>\n\
         <p>Pushback is a correction, an interrupt or a rejected tool call. Corrections are a classifier's \
         estimate. This file holds no prompt, reply or file path.</p>\n\
         <h2>Pushback over time</h2>\n{chart}\n<h2>Figures</h2>\n<table>\n{figures}</table>\n\
         <h2>Pushback by project</h2>\n<table>\n{projects}</table>\n</main>\n</html>\n",
        invented = if summary.invented { " of invented sample data" } else { "" },
        percent = summary.pushback.percent(),
        answered = counted(summary.pushback.of, "answered turn"),
        chart = chart(&summary.over_time),
        figures = summary.rows().iter().map(figure).collect::<String>(),
        projects = summary.projects.iter().map(project).collect::<String>(),
    )
}

/// A column for each run of days that had an answered turn.
fn chart(periods: &[(String, Rate)]) -> String {
    let (Some((first, _)), Some((last, _))) = (periods.first(), periods.last()) else {
        return "<p>No turn has a date.</p>".to_owned();
    };
    let share = |rate: &Rate| rate.value().unwrap_or_default();
    let top = (periods.iter().map(|(_, rate)| share(rate)).fold(0.1, f64::max) * 10.0).ceil() / 10.0;
    let step = CHART_WIDTH / periods.len() as f64;
    let column = |(index, (day, rate)): (usize, &(String, Rate))| {
        let height = (share(rate) / top * CHART_HEIGHT).max(1.0);
        let (x, y, width) = (step * (index as f64 + 0.1), CHART_HEIGHT - height, step * 0.8);
        let tip = format!("{}: {}", escape(day), cite(*rate));
        format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}"><title>{tip}</title></rect>"#
        )
    };
    format!(
        r#"<svg viewBox="-40 -10 680 150" role="img" aria-label="Pushback over time"><path d="M0 0H640M0 120H640"/>{}
<text x="-6" y="4" text-anchor="end">{:.0}%</text><text x="-6" y="124" text-anchor="end">0%</text>
<text y="136">{}</text><text x="640" y="136" text-anchor="end">{}</text></svg>
<p>Each column is a day or a run of days. Those with no answered turn are left out.</p>"#,
        periods.iter().enumerate().map(column).collect::<String>(),
        top * 100.0,
        escape(first),
        escape(last),
    )
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
