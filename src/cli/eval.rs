//! `debrief eval`: scores every classifier on a file of labelled rows.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Error, Result, anyhow, bail};
use debrief::corpus::OwnedExchange;
use debrief::evaluate::adaptation::Learnt;
use debrief::evaluate::rows::{self, Row};
use debrief::evaluate::{Label, cases, report};
use debrief::local_model::Server;
use debrief::text::counted;
use debrief::workspace::Workspace;

use crate::input::{self, Input};
use crate::{d1, output};

#[derive(clap::Args)]
#[command(mut_arg("root", |root| root.help("Transcripts that hold the words of rows with only an id; may repeat")))]
pub struct Args {
    /// JSON Lines with `label`, and `text` or a turn's `id`
    file: PathBuf,
    /// Also write each row's predicted label, theme and gate here
    #[arg(long, value_name = "OUT")]
    predictions: Option<PathBuf>,
    /// Score only the rows of this set
    #[arg(long, value_parser = ["dev", "holdout", "test"])]
    set: Option<String>,
    /// Also ask the local d1 server
    #[arg(long)]
    d1: bool,
    #[command(flatten)]
    input: Input,
}

type Worded<'a> = (&'a Label, OwnedExchange);

pub fn run(args: &Args) -> Result<()> {
    let name = args.file.display();
    let rows = rows::parse(&input::read_text(&args.file)?, 0).map_err(|cause| anyhow!("{name}{cause}"))?;
    let replaced = args.predictions.as_ref().and_then(|out| out.canonicalize().ok());
    if replaced.is_some() && replaced == args.file.canonicalize().ok() {
        bail!("--predictions would overwrite {name}");
    }
    let mut workspace = args.input.load_if_named()?;
    d1::switch(&mut workspace, args.d1)?;
    let words: Vec<_> =
        rows.iter().map(|row| cases::words(&workspace, row.label.id).or_else(|| row.words.clone())).collect();
    // A turn that several people labelled counts once, by its first row.
    let worded = |is_wanted: &dyn Fn(&Row) -> bool| -> Vec<Worded> {
        let mut ids = HashSet::new();
        let wanted = rows.iter().zip(&words).filter(|(row, _)| ids.insert(row.label.id) && is_wanted(row));
        wanted.filter_map(|(row, words)| Some((&row.label, words.clone()?))).collect()
    };
    let scored = worded(&|row| args.set.as_ref().is_none_or(|set| set == row.label.set.name()));
    let lacking = rows.iter().zip(&words).filter(|(_, words)| words.is_none()).map(|(row, _)| row.line);
    match (&lacking.collect::<Vec<_>>()[..], &args.set) {
        ([line, ..], _) if scored.is_empty() => {
            bail!("{name}, line {line}: has no \"text\", and no transcript under --root holds its turn")
        }
        (_, Some(set)) if scored.is_empty() => bail!("{name} has no rows in the {set} set"),
        (lines @ [line, ..], _) => eprintln!(
            "debrief: {name}: left out {} with no text and no turn under --root, the first on line {line}",
            counted(lines.len(), "row")
        ),
        _ => {}
    }
    // Only rows that say they are dev rows train, or a plain file would score a model that had learnt it.
    if let Some(learnt) = Learnt::from(&worded(&|row| row.names_set), workspace.learnt()) {
        workspace.set_learnt(learnt);
    }
    if args.d1 {
        ask_d1(&mut workspace, &scored)?;
    }
    if let Some(out) = &args.predictions {
        let all = rows.iter().zip(&words).filter_map(|(row, words)| Some((&row.label, words.clone()?)));
        let cases = cases::judge(&workspace, all.collect());
        let mut cases = cases.iter();
        let by_row: Vec<_> = words.iter().map(|words| words.as_ref().and_then(|_| cases.next())).collect();
        fs::write(out, report::predictions(&by_row))
            .with_context(|| format!("cannot write {}", out.display()))?;
    }
    output::print(&report::scores(&workspace, &cases::judge(&workspace, scored)))
}

fn ask_d1(workspace: &mut Workspace, rows: &[Worded]) -> Result<()> {
    let settings = workspace.settings();
    let mut rows: Vec<_> = rows.iter().collect();
    // The page's order, so that a capped run asks about the same rows.
    rows.sort_by_key(|(label, _)| label.id);
    let call = |(label, words): &Worded| Ok((label.id, Server::D1.request(words, settings)?));
    let calls: Result<Vec<_>, String> = rows.into_iter().take(settings.local_max_calls).map(call).collect();
    d1::ask(workspace, &calls.map_err(Error::msg)?);
    Ok(())
}
