import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "./scripts/lib/browsers.ts";

export default defineConfig({
  testDir: "tests/browser",
  // The page itself uses every core.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    launchOptions: chromiumOptions(),
    viewport: { width: 1440, height: 900 },
    locale: "en-GB",
    timezoneId: "UTC",
    actionTimeout: 15_000,
    screenshot: "only-on-failure",
  },
});
