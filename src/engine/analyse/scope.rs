//! The turns and workers that a filter selects.

use super::{Dates, Filter, Window};
use crate::corpus::{Corpus, Session, Turn, Worker};
use crate::day::Day;
use crate::settings::Settings;
use crate::stats::Rate;

pub struct Scope<'a> {
    pub corpus: &'a Corpus,
    pub settings: &'a Settings,
    pub filter: Filter,
    pub window: Window,
    /// Oldest first.
    pub turns: Vec<&'a Turn>,
    pub workers: Vec<&'a Worker>,
}

impl<'a> Scope<'a> {
    pub fn new(corpus: &'a Corpus, settings: &'a Settings, filter: &Filter, today: Day) -> Self {
        let is_narrowed = filter.project.is_some() || filter.agent.is_some() || filter.model.is_some();
        let sessions: Vec<bool> = corpus.sessions.iter().map(|session| filter.admits(session)).collect();
        let has_model =
            |turn: Option<&Turn>| filter.model.is_none() || turn.is_some_and(|t| t.model == filter.model);
        // Looking at every turn is slow, so a filter that lets all through does not.
        let mut turns: Vec<_> = corpus.oldest_first().collect();
        if is_narrowed {
            turns.retain(|turn| sessions[turn.session] && has_model(Some(turn)));
        }
        let window = match filter.dates {
            Dates::Auto => widen(&turns, settings, today),
            dates => Window::new(dates, today),
        };
        if window.days.is_some() {
            turns.retain(|turn| window.contains(turn.day));
        }
        let workers = (corpus.workers.iter())
            .filter(|worker| sessions[worker.session] && window.contains(worker.day))
            .filter(|worker| has_model(worker.turn.map(|turn| &corpus.turns[turn])))
            .collect();
        Self { corpus, settings, filter: filter.clone(), window, turns, workers }
    }

    /// The headline: of the turns that the person answered, those that they pushed back on.
    pub fn pushback(&self) -> Rate {
        self.turns.iter().filter_map(|turn| turn.pushback()).collect()
    }

    /// The turns that ended in a final reply.
    pub fn replies(&self) -> impl Iterator<Item = &'a Turn> {
        self.turns.iter().copied().filter(|turn| turn.has_reply())
    }

    /// Each session that has a turn here, with those turns, in the corpus's order.
    pub fn by_session(&self) -> Vec<(&'a Session, Vec<&'a Turn>)> {
        let mut groups = vec![Vec::new(); self.corpus.sessions.len()];
        self.turns.iter().for_each(|&turn| groups[turn.session].push(turn));
        self.corpus.sessions.iter().zip(groups).filter(|(_, turns)| !turns.is_empty()).collect()
    }
}

impl Filter {
    /// Whether the session's project and agent are wanted.
    pub fn admits(&self, session: &Session) -> bool {
        self.project.as_ref().is_none_or(|project| *project == session.project)
            && self.agent.is_none_or(|agent| agent == session.agent)
    }
}

/// The narrowest of the usual windows that holds enough turns, or else all dates.
fn widen(turns: &[&Turn], settings: &Settings, today: Day) -> Window {
    let enough = settings.widen_below_turns;
    let usual = Dates::Last(settings.window_days);
    let window = [usual, Dates::Last(settings.wider_window_days)]
        .map(|dates| Window::new(dates, today))
        .into_iter()
        .find(|window| turns.iter().filter(|turn| window.contains(turn.day)).count() >= enough)
        .unwrap_or(Window::new(Dates::All, today));
    Window { widened: window.dates != usual, ..window }
}
