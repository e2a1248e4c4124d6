// Runs in the browser. The yardstick: the quickest known way to read a folder's transcripts, doing nothing with them.
// Each worker opens its share of the files, joins them in one blob, and streams that through one buffer.

type Source = File | FileSystemFileHandle;

function serve(): void {
  const held: unknown[] = [];
  onmessage = async ({ data }: MessageEvent<Source[]>) => {
    const files = await Promise.all(data.map(async (source) => (source instanceof File ? source : source.getFile())));
    const reader = new Blob(files).stream().getReader({ mode: "byob" });
    // Chromium never ends a pending read whose reader was collected.
    held.push(reader);
    let bytes = 0;
    let result = await reader.read(new Uint8Array(2 << 20));
    while (!result.done) {
      bytes += result.value.length;
      result = await reader.read(new Uint8Array(result.value.buffer));
    }
    postMessage(bytes);
  };
}

const script = URL.createObjectURL(new Blob([`(${serve.toString()})()`]));
const workers = Array.from(
  { length: Math.min(6, Math.max(2, navigator.hardwareConcurrency)) },
  () => new Worker(script),
);
const isTranscript = ({ name }: { name: string }): boolean => name.endsWith(".jsonl");

async function read(find: () => Source[] | Promise<Source[]>): Promise<void> {
  performance.mark("intake");
  const sources = await find();
  const shares = workers.map((worker, index) => {
    worker.postMessage(sources.filter((_, position) => position % workers.length === index));
    return new Promise<number>((resolve) => (worker.onmessage = ({ data }: MessageEvent<number>) => resolve(data)));
  });
  const bytes = (await Promise.all(shares)).reduce((sum, share) => sum + share);
  performance.mark("ready");
  Object.assign(document.body.dataset, { status: "ready", bytes, files: sources.length });
}

async function walk(handle: FileSystemHandle): Promise<Source[]> {
  if (handle instanceof FileSystemFileHandle) return isTranscript(handle) ? [handle] : [];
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
