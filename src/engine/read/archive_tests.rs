//! Archives, and their limits.

use std::io::{Cursor, Write};

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::conformance_tests::FIXTURES;
use super::{FileReader, read_bytes};
use crate::export::Export;
use crate::testing::{all_dates, load, prompts};

const CODEX: &[u8] = FIXTURES[1].2.as_bytes();

fn zstd(bytes: &[u8]) -> Vec<u8> {
    compress_to_vec(bytes, CompressionLevel::Fastest)
}

fn zip(members: &[(impl AsRef<str>, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        let method = if bytes.is_empty() { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        archive.start_file(name.as_ref(), SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A few kilobytes that expand to 128 MiB of spaces.
fn bomb() -> Vec<u8> {
    let block = [0x02, 0x00, 0x10, b' '];
    [&[0x28, 0xB5, 0x2F, 0xFD, 0x00, 0x38][..], &block.repeat(1024)].concat()
}

fn complaints(path: &str, bytes: &[u8]) -> Vec<String> {
    read_bytes(path, bytes).iter().filter_map(|reading| reading.source.complaint()).collect()
}

#[test]
fn a_zip_reads_like_its_folder() {
    let files: Vec<_> = FIXTURES.iter().map(|&(_, path, text)| (path, text.as_bytes())).collect();
    let turns = |files: &[(&str, &[u8])]| Export::TurnsJsonl.write(&load(files), &all_dates());
    assert_eq!(turns(&[("all.zip", &zip(&files))]), turns(&files));
}

#[test]
fn members_go_through_triage_and_only_zstd_nests() {
    let (packed, nested) = (zstd(CODEX), zip(&[("a.jsonl", CODEX)]));
    let archive = zip(&[
        (".codex/auth.json", CODEX),
        ("node_modules/a.jsonl", CODEX),
        ("old.zip", &nested),
        ("b.jsonl.zst", &packed),
    ]);
    assert_eq!(
        complaints("all.zip", &archive),
        [
            "all.zip/.codex/auth.json may hold a login or settings, so it was not opened",
            "all.zip/old.zip is an archive inside an archive: unpack it first",
        ]
    );
    let workspace = load(&[("all.zip", archive)]);
    assert_eq!(prompts(&workspace).len(), 2);
    assert!(workspace.sources().all(|source| source.is_compressed));
}

#[test]
fn every_frame_is_read_and_a_cut_one_is_reported() {
    let (first, second) = CODEX.split_at(CODEX.len() / 2);
    let frames = [zstd(first), zstd(second)].concat();
    assert_eq!(read_bytes("a.zst", &frames)[0].threads, read_bytes("a.zst", CODEX)[0].threads);
    let cut = [&zstd(CODEX), &frames[..20]].concat();
    assert!(complaints("a.zst", &cut)[0].contains("could not be unpacked"));
    assert_eq!(prompts(&load(&[("a.zst", cut)])).len(), 2);
}

#[test]
fn what_expands_without_end_is_refused() {
    let refusal = "could not be unpacked: it expands past its limit of 64 MiB";
    assert_eq!(complaints("a.zst", &bomb()), [format!("a.zst {refusal}")]);
    assert_eq!(complaints("a.zip", &zip(&[("a.jsonl.zst", &bomb()[..])])), [format!("a.zip {refusal}")]);

    let mut boastful = zip(&[("a.jsonl", CODEX)]);
    let directory = memchr::memmem::rfind(&boastful, b"PK\x01\x02").unwrap();
    boastful[directory + 24..][..4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert_eq!(complaints("a.zip", &boastful), [format!("a.zip {refusal}")]);
}

#[test]
fn too_many_members_are_refused() {
    let members: Vec<_> = (0..50_001).map(|n| (n.to_string(), &[][..])).collect();
    assert!(complaints("a.zip", &zip(&members))[0].ends_with("more than the limit of 50,000 files"));
}

#[test]
fn an_endless_archive_is_refused() {
    let (mut reader, chunk) = (FileReader::new("a.zip"), b"PK\x03\x04".repeat(1 << 20));
    while !reader.has_refused() {
        reader.feed(&chunk);
    }
    let complaint = reader.finish()[0].source.complaint();
    assert_eq!(complaint.unwrap(), "a.zip is larger than the limit of 512 MiB for an archive");
}

#[test]
fn a_flood_of_empty_lines_is_refused_early() {
    let flood = zip(&[("a.jsonl", &vec![b'\n'; 2 << 20][..])]);
    assert!(complaints("a.zip", &flood)[0].ends_with("it expands past its limit of 64 MiB"));
}
