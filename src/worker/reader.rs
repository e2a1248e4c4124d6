//! A worker of the pool: turns batches of files into readings, and delivers them to the corpus worker.
//!
//! Opening a stream costs a browser more than reading a small file, so a batch is joined into one blob.

use std::cell::OnceCell;

use debrief::read::{Fate, FileReader, Reading};
use js_sys::Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, MessagePort};

use crate::delivery::Delivery;
use crate::protocol::{self, Batch, Packet, Report};
use crate::{garbage, stream};

const BYTES_BETWEEN_REPORTS: u64 = 8 << 20;

thread_local! {
    static CORPUS: OnceCell<MessagePort> = const { OnceCell::new() };
}

pub fn start(corpus: MessagePort) {
    CORPUS.with(|port| port.set(corpus)).expect("a reader is started once");
}

pub async fn read(batch: Batch, paths: Vec<String>, files: Array, unread: Vec<(String, Fate)>) {
    let delivery = Delivery::new(batch);
    let read = match &paths[..] {
        [] => Ok(()),
        [path] => read_alone(batch, path, &files.get(0).unchecked_into(), &delivery).await,
        _ => read_joined(batch, &paths, &files, &delivery).await,
    };
    crate::report(&match read {
        Ok(()) => {
            unread.into_iter().for_each(|(path, fate)| delivery.add(&Reading::unread(&path, fate)));
            deliver(&delivery.0);
            Report::Delivered { batch: batch.id }
        }
        Err(error) => Report::Unreadable { batch: batch.id, cause: protocol::read_failure(&error) },
    });
    garbage::note_files(paths.len());
}

fn deliver(packet: &Packet) {
    let corpus = CORPUS.with(|port| port.get().cloned()).expect("a reader is started before it reads");
    corpus.post_message_with_transferable(&packet.message, &packet.transfer).expect("bytes can be posted");
}

/// Takes whatever the file holds now, whatever its `size` said.
async fn read_alone(batch: Batch, path: &str, file: &File, delivery: &Delivery) -> Result<(), JsValue> {
    let mut reader = FileReader::new(path);
    let feed = |chunk: &[u8]| {
        reader.feed(chunk);
        !reader.has_refused()
    };
    match stream_reporting(batch, file, feed).await {
        Ok(bytes) => {
            finish(reader, bytes != file.size() as u64 || is_newer(file, batch), delivery);
            Ok(())
        }
        // Chromium calls every failure of a stream a network error. A plain read names the cause.
        Err(error) => Err(JsFuture::from(file.slice_with_i32_and_i32(0, 1)?.array_buffer())
            .await
            .err()
            .unwrap_or(error)),
    }
}

async fn read_joined(
    batch: Batch,
    paths: &[String],
    files: &Array,
    delivery: &Delivery,
) -> Result<(), JsValue> {
    let sizes: Vec<u64> = files.iter().map(|file| file.unchecked_into::<Blob>().size() as u64).collect();
    let mut newer = files.iter().map(|file| is_newer(file.unchecked_ref(), batch));
    let mut members = paths.iter().zip(&sizes).map(|(path, &size)| (FileReader::new(path), size));
    let mut current = members.next();
    let mut feed = |mut chunk: &[u8]| {
        while let Some((reader, left)) = &mut current {
            let own;
            (own, chunk) = chunk.split_at((*left).min(chunk.len() as u64) as usize);
            reader.feed(own);
            *left -= own.len() as u64;
            if *left > 0 {
                break;
            }
            let finished = std::mem::replace(&mut current, members.next());
            if let Some(((reader, _), changing)) = finished.zip(newer.next()) {
                finish(reader, changing, delivery);
            }
        }
        true
    };
    // Files that are all empty give no chunk.
    feed(&[]);
    let total = stream_reporting(batch, &Blob::new_with_blob_sequence(files)?, feed).await?;
    // Firefox streams what a file holds now, so one that grew has shifted every boundary after it.
    let exact = total == sizes.iter().sum::<u64>() && current.is_none();
    if exact { Ok(()) } else { Err(JsValue::NULL) }
}

fn is_newer(file: &File, batch: Batch) -> bool {
    file.last_modified() >= batch.began as f64
}

fn finish(reader: FileReader, changing: bool, delivery: &Delivery) {
    for mut reading in reader.finish() {
        reading.source.changing = changing;
        delivery.add(&reading);
    }
}

/// Returns how many bytes there were.
async fn stream_reporting(
    batch: Batch,
    blob: &Blob,
    mut each: impl FnMut(&[u8]) -> bool,
) -> Result<u64, JsValue> {
    let (mut bytes, mut reported) = (0, 0);
    stream::for_each_chunk(blob, |chunk| {
        bytes += chunk.len() as u64;
        if bytes - reported >= BYTES_BETWEEN_REPORTS {
            reported = bytes;
            crate::report(&Report::Progress { batch: batch.id, bytes });
        }
        each(chunk)
    })
    .await?;
    Ok(bytes)
}
