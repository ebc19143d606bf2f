import { defineConfig } from "@playwright/test";
import { BROWSER } from "./server.js";

export default defineConfig({
  outputDir: "../../test-results",
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 60_000 },
  forbidOnly: true,
  reporter: "list",
  use: { launchOptions: BROWSER, viewport: { width: 1440, height: 900 }, actionTimeout: 60_000, screenshot: "only-on-failure" },
});
