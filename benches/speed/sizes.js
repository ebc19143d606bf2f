// The size of each download.
import { join } from "node:path";
import { downloadKilobytes } from "../../tests/browser/downloads.js";
import { ROOT, figure, row } from "./harness.js";

export function sizes() {
  for (const [part, kilobytes] of Object.entries(downloadKilobytes(join(ROOT, "dist")))) row(`${part}, gzipped`, `${figure(kilobytes)} KB`);
}
