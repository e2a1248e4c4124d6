//! Each reader's bytes per second on one core, with the files in memory: `cargo bench --bench readers -- DIR...`

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Instant;

use debrief::read::{Agent, Fate, fate_by_name, read_bytes};
use walkdir::WalkDir;

const RUNS: usize = 20;
/// Small files hold little tool output, which is the quickest part to read. So they are also compared apart.
const SMALL_BYTES: usize = 32_000;

fn main() -> anyhow::Result<()> {
    let mut by_agent: BTreeMap<Agent, Vec<(String, Vec<u8>)>> = BTreeMap::new();
    for entry in std::env::args().skip(1).filter(|word| !word.starts_with("--")).flat_map(WalkDir::new) {
        let location = entry?.into_path();
        let path = location.to_string_lossy().into_owned();
        if location.is_file() && fate_by_name(&path).is_none() {
            let bytes = std::fs::read(location)?;
            if let [reading] = &read_bytes(&path, &bytes)[..]
                && let Fate::Read(agent) = reading.source.fate
                && !reading.source.is_compressed
            {
                by_agent.entry(agent).or_default().push((path, bytes));
            }
        }
    }
    println!("{:12} {:>35} {:>35}", "", "all files", "files under 32 kB");
    for (agent, files) in by_agent {
        let speed = |largest| speed(files.iter().filter(move |(_, bytes)| bytes.len() < largest));
        println!("{:12} {:>35} {:>35}", agent.name(), speed(usize::MAX), speed(SMALL_BYTES));
    }
    Ok(())
}

fn speed<'a>(files: impl Iterator<Item = &'a (String, Vec<u8>)> + Clone) -> String {
    let run = |_| {
        let start = Instant::now();
        files.clone().for_each(|(path, bytes)| drop(black_box(read_bytes(path, bytes))));
        start.elapsed().as_secs_f64()
    };
    let fastest = (0..RUNS).map(run).fold(f64::INFINITY, f64::min);
    let megabytes = files.clone().map(|(_, bytes)| bytes.len()).sum::<usize>() as f64 / 1e6;
    format!("{} files, {megabytes:.2} MB, {:.0} MB/s", files.count(), megabytes / fastest)
}
