// What a visitor downloads.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { ROOT, figure, row } from "./harness.js";

export function sizes() {
  const parts = { "First screen": /^(?!worker|workbook|sample|touchstone|service|site)/, "CPU engine": /^worker(?!-)/, "Studies' engine": /^worker-studies/, "WebGPU engine": /^worker-gpu/, "Excel writer": /^workbook/ };
  for (const [part, pattern] of Object.entries(parts)) {
    const names = readdirSync(join(ROOT, "dist")).filter((name) => pattern.test(name));
    const bytes = names.reduce((sum, name) => sum + gzipSync(readFileSync(join(ROOT, "dist", name))).length, 0);
    row(`${part}, gzipped`, `${figure(bytes / 1000)} KB`);
  }
}
