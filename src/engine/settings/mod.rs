//! Every constant of the analysis, with its default, its range and the words that the Settings page shows.

mod field;

use serde::{Deserialize, Serialize};

use crate::analyse::audit::defaults::{self as audit, list};
use crate::classify::{DetectorSettings, GateVerdict};
use crate::stats::round_to;
use field::Kind::{Address, Lines, Number, Share, Switch, Text, Whole};
pub use field::{Field, Kind};

macro_rules! settings {
    ($($group:literal { $($key:ident: $type:ty = $default:expr, $kind:expr, $label:literal;)* })*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Settings {
            $($(#[doc = $label] pub $key: $type,)*)*
            pub detector: DetectorSettings,
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($($key: $default,)*)* detector: DetectorSettings::default() }
            }
        }

        const SPECS: &[field::Spec] =
            &[$($(field::Spec { group: $group, key: stringify!($key), kind: $kind, label: $label },)*)*];
    };
}

const COUNT: Kind = Whole(1, 100_000);

fn lines(items: &[&str]) -> Vec<String> {
    items.iter().map(|&item| item.to_owned()).collect()
}

settings! {
    "Turns" {
        window_days: u32 = 7, Whole(1, 36_500), "Days that the report covers";
        wider_window_days: u32 = 30, Whole(1, 36_500), "Days that the page widens to, before all dates";
        widen_below_turns: usize = 30, Whole(0, 100_000), "Widen when the dates hold fewer turns than";
        idle_minutes: u32 = 60, COUNT, "Minutes of silence that count as idle, not as work";
        automated_prefixes: Vec<String> = lines(&["Autonudge heartbeat", "Resumed by another session"]), Lines,
            "Messages that start with one of these are automated";
        count_scripted_prompts: bool = false, Switch, "Count prompts sent through an SDK as yours";
    }
    "Reply length" {
        target_prior_words: u32 = 120, COUNT, "Words to aim for before there is any evidence";
        prior_n: u32 = 10, COUNT, "Replies that this first guess is worth";
        tolerance: f64 = 0.25, Share, "Tolerance on either side of the target";
        min_reply_words: u32 = 15, COUNT, "Lowest target, in words";
        complaint_min_length: f64 = 0.5, Share, "Share of the target that a reply must reach for a complaint to count";
        complaint_min_share: f64 = 0.005, Share, "Share of replies that must draw a complaint to cap the target";
    }
    "Nudges" {
        long_reply_share: f64 = 0.3, Share, "Long replies: share of turns";
        visible_repeat_min: usize = 2, COUNT, "Result not working: corrections";
        visible_model_share: f64 = 0.05, Share, "Result not working: share of turns, under the model";
        length_complaints_min: usize = 1, COUNT, "Length complaints: complaints";
        long_chain_tools: u32 = 15, COUNT, "Long runs: tool calls that make a run long";
        long_chain_min: usize = 2, COUNT, "Long runs: times that you stopped one";
        ask_back_min: usize = 3, COUNT, "Asking back: replies that end in a question";
        ask_back_share: f64 = 0.25, Share, "Asking back: share of replies";
        more_share: f64 = 0.15, Share, "Too short: share of turns after which you ask for more";
        dismissed_nudges: Vec<String> = Vec::new(), Lines, "Nudges that you dismissed";
    }
    "Changes" {
        change_period_days: u32 = 90, Whole(7, 3_650), "Most days to compare on each side of a change";
        change_min_turns: usize = 30, COUNT, "Turns that each side needs for a verdict";
        mix_shift_share: f64 = 0.25, Share, "Shift in the mix of projects or models that is pointed out";
    }
    "Your words and rules" {
        template_min_sessions: usize = 3, Whole(2, 100_000), "Sessions that must share a message's lines to make it a template";
        habit_min_briefs: usize = 30, COUNT, "Briefs needed to say that you lack a habit";
        habit_rare_share: f64 = 0.03, Share, "Share of briefs under which you lack a habit";
        rule_min_messages: usize = 3, Whole(2, 100_000), "Times that you must say something for it to be a rule";
        rule_min_sessions: usize = 2, COUNT, "Sessions that you must say it in";
        rules_in_block: usize = 20, Whole(0, 50), "Rules of yours that the block starts with";
    }
    "Workers" {
        worker_min: usize = 3, COUNT, "Workers that a nudge or a rate needs";
        partial_rate_max: f64 = 0.2, Share, "Highest acceptable share of unfinished work";
        over_budget_rate_max: f64 = 0.2, Share, "Highest acceptable share over budget";
        gaps_rate_max: f64 = 0.3, Share, "Highest acceptable share of reports with gaps";
        followup_p50_max: f64 = 2.0, Number(0.0, 1_000.0), "Highest acceptable median of calls after a report";
        followup_many: u32 = 3, COUNT, "Calls after a report that count against a worker";
        worker_examples: usize = 3, Whole(0, 100), "Worst examples to show";
    }
    "Audit" {
        stuck_pushbacks: usize = 4, COUNT, "Stuck run: turns pushed back on";
        stuck_window: u32 = 5, COUNT, "Stuck run: within this many turns";
        intervention_commands: Vec<String> = list("/automate-me, /thrash"), Lines, "Commands with which you step in";
        automate_commands: usize = 2, COUNT, "Stepped in repeatedly: commands";
        automate_interventions: usize = 2, COUNT, "Stepped in repeatedly: interventions in words";
        resend_chars: usize = 12, COUNT, "Re-sent message: fewest characters";
        resend_min_seconds: u32 = 5, Whole(0, 100_000), "Re-sent message: fewest seconds later";
        resend_max_minutes: u32 = 10, COUNT, "Re-sent message: most minutes later";
        tone_chars: usize = 600, COUNT, "Frustration: characters read from the start of a message";
        shouting_words: usize = 3, COUNT, "Shouting: words in capitals in one sentence";
        question_marks: usize = 3, COUNT, "Frustration: question marks in a row";
        recurring_failures: usize = 2, Whole(2, 100_000), "Same error again: failures";
        unverified_edits: usize = 3, COUNT, "Untested edits: edits to code";
        count_late_checks: bool = false, Switch, "Untested edits: count them even if a check follows in the same turn";
        spike_tokens: u64 = 50_000, Whole(1, 100_000_000), "Cache spike: fewest tokens";
        spike_factor: f64 = 5.0, Number(1.0, 1_000.0), "Cache spike: times the session's median";
        lookup_words: u32 = 40, Whole(0, 100_000), "Lookups: most words beside the calls";
        bytes_per_token: f64 = 4.0, Number(1.0, 20.0), "Bytes in a token, for estimates of waste";
        long_session_turns: usize = 5, COUNT, "Background: turns that make a session long";
        background_share: f64 = 0.7, Share, "Background: share of long sessions that raise the flag";
        background_min_sessions: usize = 5, COUNT, "Background: long sessions needed to tell";
    }
    "Audit phrases" {
        shouted_words: Vec<String> = list(audit::SHOUTED_WORDS), Lines, "Shouting: everyday words, one of which it must hold";
        profanity_phrases: Vec<String> = list(audit::PROFANITY), Lines, "Profanity, where (a|b) stands for either";
        waiting_phrases: Vec<String> = list(audit::WAITING), Lines, "Waiting";
        told_you_phrases: Vec<String> = list(audit::TOLD_YOU), Lines, "Told-you";
        accusation_phrases: Vec<String> = list(audit::ACCUSATION), Lines, "Accusation";
        blame_phrases: Vec<String> = list(audit::BLAME), Lines, "Blaming the agent";
        restating_phrases: Vec<String> = list(audit::RESTATING), Lines, "Restating the request";
        proof_phrases: Vec<String> = list(audit::DEMANDS_PROOF), Lines, "Demanding proof";
        probe_openings: Vec<String> = list(audit::PROBES), Lines, "Openings of connection tests, which are not re-sends";
        retraction_phrases: Vec<String> = list(audit::RETRACTIONS), Lines, "The agent takes back a claim";
        not_failures: Vec<String> = list(audit::NOT_FAILURES), Lines, "Errors that are not the tool's failure";
    }
    "Audit tools" {
        code_extensions: Vec<String> = list(audit::CODE_EXTENSIONS), Lines, "Extensions of code files";
        changing_files: Vec<String> = list(audit::CHANGING_FILES), Lines, "Endings of files that change by themselves";
        read_commands: Vec<String> = list(audit::READ_COMMANDS), Lines, "Commands that read a file";
        search_commands: Vec<String> = list(audit::SEARCH_COMMANDS), Lines, "Commands that search or filter";
        check_commands: Vec<String> = list(audit::CHECK_COMMANDS), Lines, "Commands that test, build or lint";
        check_words: Vec<String> = list(audit::CHECK_WORDS), Lines, "Words that make any other command a check";
        check_tools: Vec<String> = list(audit::CHECK_TOOLS), Lines, "Words that make a tool a check";
        changing_commands: Vec<String> = list(audit::CHANGING_COMMANDS), Lines, "Commands that may change any file";
        harmless_commands: Vec<String> = list(audit::HARMLESS_COMMANDS), Lines, "Commands that do none of these";
        wrapper_commands: Vec<String> = list(audit::WRAPPER_COMMANDS), Lines, "Commands that only run another";
        small_models: Vec<String> = list("haiku, mini, nano, flash"), Lines, "Words in the names of models that are small already";
    }
    "Live hook" {
        hook_lines: usize = 2, Whole(1, 5), "Most lines for one prompt";
        hook_tail_kb: u64 = 1_500, COUNT, "Kilobytes read from the end of the transcript";
        hook_stop_tools: u32 = 8, COUNT, "A stop: tool calls before it";
        hook_replies: usize = 8, COUNT, "Long replies: latest replies looked at";
        hook_min_replies: usize = 3, COUNT, "Long replies: fewest replies";
        hook_question_replies: usize = 4, COUNT, "Asking back: latest replies looked at";
        hook_questions: usize = 2, COUNT, "Asking back: those that end in a question";
        hook_worker_minutes: u32 = 60, COUNT, "Minutes for which a worker counts as recent";
    }
    "Labelling" {
        test_sample_size: usize = 100, Whole(20, 5_000), "Turns in a random test sample";
    }
    "Second opinion" {
        gate_threshold: f64 = round_to(GateVerdict::DEFAULT_THRESHOLD.into(), 3), Share, "Score from which a prompt is promoted";
        gate_cooldown: u32 = 2, Whole(0, 100), "Turns not promoted after a promotion that was not taken";
        gate_band_low: f64 = 0.08, Share, "Conversations that should have a promotion: lowest share";
        gate_band_high: f64 = 0.12, Share, "Conversations that should have a promotion: highest share";
        gate_precision: f64 = 0.6, Share, "Precision that a recommended threshold must exceed";
        gate_lift_clicks: usize = 10, COUNT, "Offers taken before the lift is shown";
    }
    "Local model" {
        d1_address: String = "http://localhost:6975/ask".into(), Address, "d1: address";
        d1_enabled: bool = false, Switch, "d1: send it neutral turns, which it may turn into “asked for more”";
        d1_more_confidence: f64 = 0.65, Share, "d1: confidence that this takes";
        d1_timeout_seconds: f64 = 2.0, Number(0.1, 600.0), "d1: seconds to wait for an answer";
        chat_address: String = "http://localhost:8080/v1".into(), Address, "Chat model: address of an OpenAI-compatible server";
        chat_model: String = String::new(), Text, "Chat model: name, which Ollama needs and llama.cpp does not";
        chat_enabled: bool = false, Switch, "Chat model: let me ask it";
        chat_timeout_seconds: u32 = 60, Whole(1, 3_600), "Chat model: seconds to wait for an answer";
        gate_by_chat: bool = false, Switch, "Chat model: use it as the gate, in place of the bundled one";
        panel_models: Vec<String> = Vec::new(), Lines, "Chat models for a panel: a name, and then an address if its server is another";
        local_max_calls: usize = 500, COUNT, "Most calls to a local model in one run";
    }
}

impl Settings {
    pub fn is_gate_local(&self) -> bool {
        self.gate_by_chat && self.chat_enabled
    }
}
