// Serves one version of the site from a cache, so that it works offline and never mixes old files with new.
//
// The caches say which version that is, whichever worker is running. `skipWaiting` is not used: a browser may put it
// off for minutes, and the files would then change under someone's work.
/* global importScripts */

// The build writes this: the version, and the SHA-256 of every file.
importScripts("site-files.js");

/** @typedef {{ cacheName: string, digests: Record<string, string> }} Version */

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PREFIX = `touchstone ${scope.registration.scope} `;
/** @type {Version} */
const OWN = { cacheName: PREFIX + Object(self).site.VERSION, digests: Object(self).site.DIGESTS };
/** Written last, so that a cache which has it is complete. */
const RECORD = "version.json";

const cacheNames = async () => (await caches.keys()).filter((name) => name.startsWith(PREFIX));

/**
 * The one in use, and then any that is ready to replace it.
 * @returns {Promise<Version[]>}
 */
async function versions() {
  const record = async (/** @type {string} */ cacheName) => (await caches.match(RECORD, { cacheName }))?.json();
  const complete = (await Promise.all((await cacheNames()).map(record))).filter(Boolean);
  return complete.length > 0 ? complete : [OWN];
}

/** @param {Version[]} kept */
async function keepOnly(...kept) {
  const others = (await cacheNames()).filter((name) => kept.every(({ cacheName }) => cacheName !== name));
  await Promise.all(others.map((name) => caches.delete(name)));
}

/**
 * Fails if the host has moved on to another version.
 * @param {string} name
 * @param {Version} version
 */
async function fetchAndKeep(name, { cacheName, digests }) {
  const digest = digests[name].replace(/../g, (pair) => String.fromCharCode(parseInt(pair, 16)));
  const response = await fetch(name === "index.html" ? "./" : name, { cache: "no-cache", integrity: `sha256-${btoa(digest)}` });
  await (await caches.open(cacheName)).put(name, response.clone());
  return response;
}

async function install() {
  // The WebGPU engine is kept once it has been used.
  await Promise.all(Object.keys(OWN.digests).filter((name) => !name.startsWith("worker-gpu")).map((name) => fetchAndKeep(name, OWN)));
  await (await caches.open(OWN.cacheName)).put(RECORD, Response.json(OWN));
  await keepOnly((await versions())[0], OWN);
}

/**
 * Another open tab would be left with half of each version.
 * @param {Request} request
 */
async function reloadsTheOnlyTab({ mode, cache }) {
  if (mode !== "navigate" || !["no-cache", "reload"].includes(cache)) return false;
  const tabs = await scope.clients.matchAll({ type: "window", includeUncontrolled: true });
  return tabs.filter(({ url }) => url.startsWith(scope.registration.scope)).length <= 1;
}

/** @param {Request} request */
async function respond(request) {
  const name = request.url.split(/[?#]/)[0].replace(scope.registration.scope, "") || "index.html";
  const [present, next] = await versions();
  const version = next && (await reloadsTheOnlyTab(request)) ? next : present;
  if (version === next) await keepOnly(next);
  if (!Object.hasOwn(version.digests, name)) return fetch(request);
  return (await caches.match(name, { cacheName: version.cacheName })) ?? fetchAndKeep(name, version);
}

scope.addEventListener("install", (event) => event.waitUntil(install()));
scope.addEventListener("activate", (event) => event.waitUntil(Promise.all([keepOnly(OWN), scope.clients.claim()])));
scope.addEventListener("fetch", (event) => {
  if (event.request.url.startsWith(scope.registration.scope)) event.respondWith(respond(event.request));
});
