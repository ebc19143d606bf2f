// A plain static server that sets no header but the content type, as the simplest host would.
import { once } from "node:events";
import { createReadStream, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".webmanifest": "application/manifest+json",
  ".wasm": "application/wasm",
};

/**
 * @param {Record<string, string>} mounts The folder behind each path prefix, such as `/tools/`.
 * @returns {Promise<{ origin: string, requests: string[], close: () => void }>}
 */
export async function serve(mounts) {
  /** @type {string[]} */
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    const path = normalize(decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname));
    const prefix = Object.keys(mounts).find((prefix) => path.startsWith(prefix));
    const file = prefix && join(mounts[prefix], path.slice(prefix.length), path.endsWith("/") ? "index.html" : "");
    if (!file || !statSync(file, { throwIfNoEntry: false })?.isFile()) return response.writeHead(404).end();
    response.setHeader("content-type", Object(TYPES)[extname(file)] ?? "application/octet-stream");
    createReadStream(file).pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { origin: `http://127.0.0.1:${Object(server.address()).port}`, requests, close };
}

/** Chromium, kept from calling home, and with a software WebGPU adapter where there is no GPU. */
export const BROWSER = {
  executablePath: process.env.CHROMIUM,
  args: ["--enable-unsafe-webgpu", "--disable-quic"],
};
