import { defineConfig } from "@playwright/test";
import { BROWSER } from "./server.js";

// Mozilla's own build, which cannot be told to emulate any preference.
const FIREFOX = {
  browserName: "firefox",
  channel: "moz-firefox",
  launchOptions: { executablePath: process.env.FIREFOX },
  colorScheme: null,
  contextOptions: { contrast: null, forcedColors: null, reducedMotion: null },
};

export default defineConfig({
  outputDir: "../../test-results",
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 60_000 },
  forbidOnly: true,
  reporter: "list",
  projects: [
    { name: "chromium", use: { launchOptions: BROWSER } },
    { name: "firefox", grep: /@firefox/, use: FIREFOX },
  ],
  // A service worker would hide requests from the tests that tamper with them; those of offline use allow it.
  use: { serviceWorkers: "block", viewport: { width: 1440, height: 900 }, actionTimeout: 60_000, screenshot: "only-on-failure" },
});
