// Runs in the browser. The yardstick: the quickest known way to read a folder's transcripts, doing nothing with them.
// Each worker joins its share of the files in one blob, and streams that through one buffer.

/** TypeScript's own types lack the options. */
interface FillingReader {
  read(buffer: Uint8Array, options: { min: number }): Promise<ReadableStreamReadResult<Uint8Array<ArrayBuffer>>>;
}

function serve(): void {
  const held: unknown[] = [];
  onmessage = async ({ data: files }: MessageEvent<File[]>) => {
    const reader = new Blob(files).stream().getReader({ mode: "byob" }) as FillingReader;
    // Chromium never ends a pending read whose reader was collected.
    held.push(reader);
    const options = { min: 1 << 20 };
    let result = await reader.read(new Uint8Array(2 << 20), options);
    while (!result.done) result = await reader.read(new Uint8Array(result.value.buffer), options);
    postMessage("done");
  };
}

const script = URL.createObjectURL(new Blob([`(${serve.toString()})()`]));
const workers = Array.from(
  { length: Math.min(6, Math.max(2, navigator.hardwareConcurrency)) },
  () => new Worker(script),
);
const isTranscript = ({ name }: { name: string }): boolean => name.endsWith(".jsonl");

async function read(find: () => File[] | Promise<File[]>): Promise<void> {
  performance.mark("intake");
  const files = await find();
  const shares = workers.map((worker, index) => {
    worker.postMessage(files.filter((_, position) => position % workers.length === index));
    return new Promise((resolve) => (worker.onmessage = resolve));
  });
  await Promise.all(shares);
  performance.mark("ready");
  document.body.dataset.status = "ready";
}

async function walk(handle: FileSystemHandle): Promise<File[]> {
  if (handle instanceof FileSystemFileHandle) return isTranscript(handle) ? [await handle.getFile()] : [];
  const children = [];
  for await (const child of (handle as FileSystemDirectoryHandle).values()) children.push(walk(child));
  return (await Promise.all(children)).flat();
}

const picker = document.querySelector("input")!;
picker.onchange = () => read(() => [...picker.files!].filter(isTranscript));
ondragover = (event) => event.preventDefault();
ondrop = (event) => {
  event.preventDefault();
  const item = event.dataTransfer!.items[0] as unknown as { getAsFileSystemHandle(): Promise<FileSystemHandle> };
  return read(() => item.getAsFileSystemHandle().then(walk));
};
document.body.dataset.status = "empty";

export {};
