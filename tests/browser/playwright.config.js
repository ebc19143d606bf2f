import { defineConfig } from "@playwright/test";
import { BROWSER } from "./server.js";

export default defineConfig({
  outputDir: "../../test-results",
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 60_000 },
  forbidOnly: true,
  reporter: "list",
  // A service worker would hide requests from the tests that tamper with them; those of offline use allow it.
  use: { serviceWorkers: "block", launchOptions: BROWSER, viewport: { width: 1440, height: 900 }, actionTimeout: 60_000, screenshot: "only-on-failure" },
});
