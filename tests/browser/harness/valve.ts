// Holds back the page's orders to read, so that a test can act at an exact moment in the middle of a drop.

import type { Page } from "@playwright/test";

export interface Valve {
  isShut: boolean;
  held: { reader: Worker; send: () => void }[];
  corpusWorker?: Worker;
}

declare global {
  var valve: Valve;
}

/** Runs in the page, before its own scripts. */
export function installValve(): void {
  globalThis.valve = { isShut: false, held: [] };
  globalThis.Worker = class extends Worker {
    override postMessage(message: unknown[], transfer?: unknown): void {
      const send = (): void => super.postMessage(message, transfer as Transferable[]);
      if (message[1] instanceof Uint8Array) valve.corpusWorker = this;
      if (valve.isShut && message[1] instanceof File) valve.held.push({ reader: this, send });
      else send();
    }
  };
}

/** Runs in the page. */
export function openValve(): void {
  valve.isShut = false;
  for (const { send } of valve.held.splice(0)) send();
}

/** Ends once `start` has led to an order to read, which no reader has been given. */
export async function stall(page: Page, start: () => Promise<void>): Promise<void> {
  await page.evaluate(() => (valve.isShut = true));
  await start();
  await page.waitForFunction(() => valve.held.length > 0);
}
