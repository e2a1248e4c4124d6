//! Unpacks `.zip` and `.zst` files, within stated limits. A `.zst` may lie in a `.zip`, and nothing nests deeper.

use std::io::{self, Cursor, Read};

use ruzstd::decoding::StreamingDecoder;
use zip::ZipArchive;

use super::{Fate, FileReader, Reading, fate_by_name, is_pruned};
use crate::text::grouped;

/// The largest archive that is read, in bytes. It is held in memory.
pub const ARCHIVE_LIMIT: usize = 512 << 20;
const MEMBER_LIMIT: usize = 50_000;
/// Transcripts shrink to about a tenth. An archive may expand this many times, within the range below.
const RATIO_LIMIT: u64 = 200;
const EXPANDED_LIMITS: (u64, u64) = (64 << 20, 4 << 30);
/// A line costs time however short it is, so each counts as this many bytes more.
const LINE_COST: usize = 64;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Packing {
    Zstd,
    Zip,
}

/// How many bytes an archive may expand to, and how many it has.
pub struct Allowance {
    limit: u64,
    used: u64,
}

impl Allowance {
    pub fn for_archive(bytes: u64) -> Self {
        Self { limit: (bytes * RATIO_LIMIT).clamp(EXPANDED_LIMITS.0, EXPANDED_LIMITS.1), used: 0 }
    }

    fn check(&self, more: u64) -> io::Result<()> {
        if self.used.saturating_add(more) <= self.limit {
            return Ok(());
        }
        Err(io::Error::other(format!("it expands past its limit of {} MiB", self.limit >> 20)))
    }
}

pub fn unpack(packing: Packing, path: &str, bytes: &[u8], allowance: &mut Allowance) -> Vec<Reading> {
    let unpacked = match packing {
        Packing::Zstd => zstd(path, bytes, allowance),
        Packing::Zip => zip(path, bytes, allowance),
    };
    let mut readings = unpacked.unwrap_or_else(|error| vec![failed(path, &error)]);
    readings.iter_mut().for_each(|reading| reading.source.is_compressed = true);
    readings
}

fn failed(path: &str, error: &io::Error) -> Reading {
    Reading::unread(path, Fate::Failed(format!("could not be unpacked: {error}")))
}

/// A file that was appended to holds several frames.
fn zstd(path: &str, mut bytes: &[u8], allowance: &mut Allowance) -> io::Result<Vec<Reading>> {
    let mut reader = FileReader::inside(Packing::Zstd, path);
    let mut damage = None;
    while !bytes.is_empty() && damage.is_none() {
        let frame = StreamingDecoder::new(&mut bytes).map_err(|error| io::Error::other(error.to_string()));
        damage = frame.and_then(|frame| pour(frame, &mut reader, allowance)).err();
    }
    allowance.check(0)?;
    let mut readings = reader.finish_within(allowance);
    match (damage, &mut readings[..]) {
        (Some(_), [Reading { source, .. }]) if matches!(source.fate, Fate::Read(_)) => {
            source.note_damage(source.records as u32 + 1, "and all after it could not be unpacked");
        }
        (Some(error), _) => return Err(error),
        (None, _) => {}
    }
    Ok(readings)
}

fn zip(path: &str, bytes: &[u8], allowance: &mut Allowance) -> io::Result<Vec<Reading>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    if archive.len() > MEMBER_LIMIT {
        let limit = grouped(MEMBER_LIMIT as u64);
        return Err(io::Error::other(format!("it holds more than the limit of {limit} files")));
    }
    let (mut readings, mut wanted, mut declared) = (Vec::new(), Vec::new(), 0_u64);
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index)?;
        let name = member.name()?.replace('\\', "/");
        if !member.is_file() || name.rsplit('/').skip(1).any(is_pruned) {
            continue;
        }
        let inner = format!("{path}/{name}");
        match fate_by_name(&inner) {
            Some(fate) => readings.push(Reading::unread(&inner, fate)),
            None => {
                declared = declared.saturating_add(member.size());
                wanted.push((index, inner));
            }
        }
    }
    allowance.check(declared)?;
    if wanted.is_empty() && readings.iter().all(|reading| matches!(reading.source.fate, Fate::Skipped(_))) {
        return Ok(vec![Reading::unread(
            path,
            Fate::Skipped("holds nothing named like a transcript".into()),
        )]);
    }
    for (index, inner) in wanted {
        let mut reader = FileReader::inside(Packing::Zip, &inner);
        let member = archive.by_index(index).map_err(io::Error::from);
        match member.and_then(|member| pour(member, &mut reader, allowance)) {
            Ok(()) => readings.extend(reader.finish_within(allowance)),
            Err(error) => readings.push(failed(&inner, &error)),
        }
        // Declared sizes can lie.
        allowance.check(0)?;
    }
    Ok(readings)
}

fn pour(mut source: impl Read, reader: &mut FileReader, allowance: &mut Allowance) -> io::Result<()> {
    let mut buffer = [0; 32 << 10];
    while let filled @ 1.. = source.read(&mut buffer)? {
        let lines = memchr::memchr_iter(b'\n', &buffer[..filled]).count();
        allowance.used += (filled + lines * LINE_COST) as u64;
        allowance.check(0)?;
        reader.feed(&buffer[..filled]);
    }
    Ok(())
}
