// Serves one version of the site from a cache, so that it works offline and never mixes old files with new.
/* global importScripts */

// The build writes this: the version, and the SHA-256 of every file.
importScripts("site-files.js");

/** @type {{ VERSION: string, DIGESTS: Record<string, string> }} */
const { VERSION, DIGESTS } = Object(self).site;
const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PREFIX = `touchstone ${scope.registration.scope} `;
const CACHE = PREFIX + VERSION;

/**
 * Fails if the host has moved on to another version.
 * @param {string} name
 */
async function fetchAndKeep(name) {
  const digest = DIGESTS[name].replace(/../g, (pair) => String.fromCharCode(parseInt(pair, 16)));
  const response = await fetch(name === "index.html" ? "./" : name, { cache: "no-cache", integrity: `sha256-${btoa(digest)}` });
  await (await caches.open(CACHE)).put(name, response.clone());
  return response;
}

scope.addEventListener("install", (event) => {
  // The WebGPU engine is kept once it has been used.
  event.waitUntil(Promise.all(Object.keys(DIGESTS).filter((name) => !name.startsWith("worker-gpu")).map(fetchAndKeep)));
});

scope.addEventListener("activate", (event) => {
  const takeOver = async () => {
    const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
    await Promise.all([...old.map((name) => caches.delete(name)), scope.clients.claim()]);
  };
  event.waitUntil(takeOver());
});

// A tab that has just loaded asks for this version. Another open tab would be left with half of each.
scope.addEventListener("message", (event) => {
  const ifAlone = async () => {
    const tabs = await scope.clients.matchAll({ type: "window", includeUncontrolled: true });
    if (tabs.filter(({ url }) => url.startsWith(scope.registration.scope)).length <= 1) await scope.skipWaiting();
  };
  event.waitUntil(ifAlone());
});

scope.addEventListener("fetch", (event) => {
  const name = event.request.url.split(/[?#]/)[0].replace(scope.registration.scope, "") || "index.html";
  if (!Object.hasOwn(DIGESTS, name)) return;
  event.respondWith(caches.match(name, { cacheName: CACHE }).then((kept) => kept ?? fetchAndKeep(name)));
});
