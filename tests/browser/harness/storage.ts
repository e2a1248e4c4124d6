// Reads and writes the page's storage from outside, as the browser's developer tools would.

import { expect } from "@playwright/test";
import type { Page } from "@playwright/test";

/** Every key of every database and of web storage, with its value as text. */
export async function stored(page: Page): Promise<Record<string, string>> {
  return page.evaluate(async () => {
    const done = <T>(request: IDBRequest<T>): Promise<T> =>
      new Promise((resolve) => {
        request.onsuccess = () => {
          resolve(request.result);
        };
      });
    const all = Object.fromEntries([...Object.entries(localStorage), ...Object.entries(sessionStorage)]);
    for (const { name = "" } of await indexedDB.databases()) {
      const database = await done(indexedDB.open(name));
      for (const table of Array.from(database.objectStoreNames)) {
        const store = database.transaction(table).objectStore(table);
        const [keys, values] = await Promise.all([done(store.getAllKeys()), done<unknown[]>(store.getAll())]);
        values.forEach((value, index) => {
          all[keys[index] as string] = typeof value === "string" ? value : JSON.stringify(value);
        });
      }
      database.close();
    }
    return all as Record<string, string>;
  });
}

/** Waits until storage holds this many records of a kind. Saving follows `ready`. */
export async function expectStored(page: Page, kind: string, count: number): Promise<void> {
  const ofKind = async (): Promise<string[]> => Object.keys(await stored(page)).filter((key) => key.startsWith(kind));
  await expect.poll(ofKind).toHaveLength(count);
}

export async function plant(page: Page, key: string, value: string): Promise<void> {
  await page.evaluate(
    (entry) =>
      new Promise((resolve) => {
        const request = indexedDB.open("debrief");
        request.onsuccess = () => {
          const transaction = request.result.transaction("entries", "readwrite");
          transaction.objectStore("entries").put(entry.value, entry.key);
          transaction.oncomplete = resolve;
        };
      }),
    { key, value },
  );
}
