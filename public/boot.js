// A file of its own, because the content security policy allows no inline script.
// @ts-expect-error wasm-bindgen writes this file during the build.
import start from "./page.js";

start().then(workOffline, (/** @type {unknown} */ error) => {
  const note = document.getElementById("starting");
  if (note) note.textContent = `Touchstone could not start (${error}). It needs a browser from 2024 or later.`;
});

/** A new version is fetched during one visit and taken up at the start of the next, so no work is interrupted. */
async function workOffline() {
  // There is no service worker without HTTPS or in some private windows, and the site works on regardless.
  const { serviceWorker } = navigator;
  const waiting = (await serviceWorker?.getRegistration().catch(() => undefined))?.waiting;
  if (waiting) {
    serviceWorker.addEventListener("controllerchange", () => location.reload());
    waiting.postMessage("take over");
  }
  await serviceWorker?.register("service-worker.js", { updateViaCache: "none" }).catch(() => undefined);
}
