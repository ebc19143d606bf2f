// A file of its own, because the content security policy allows no inline script.
// @ts-expect-error wasm-bindgen writes this file during the build.
import start from "./page.js";

start().then(workOffline, (/** @type {unknown} */ error) => {
  const note = document.getElementById("starting");
  if (note) note.textContent = `Touchstone could not start (${error}). It needs Chrome or Edge 123, Firefox 126, Safari 17.5, or later.`;
});

// There is no service worker without HTTPS or in some private windows, and the site works on regardless.
function workOffline() {
  navigator.serviceWorker?.register("service-worker.js", { updateViaCache: "none" }).catch(() => undefined);
}
