// Serves dist/ until it is interrupted.

import { serveFolder } from "./server.ts";

/** Always the same, since a browser keeps labels and settings by address. */
const USUAL_PORT = 8417;

const port = Number(process.env.PORT ?? USUAL_PORT);
try {
  console.log(`Debrief is at ${(await serveFolder("dist", "/", port)).url}`);
} catch (error) {
  console.error(`Could not serve on port ${String(port)}; set PORT to another. ${String(error)}`);
  process.exitCode = 1;
}
