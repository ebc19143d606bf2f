// Times the built site beside its peers, in one run of headless Chromium. docs/performance.md explains each row.
// usage: ./run bench speed [GROUP...]
import { cpus } from "node:os";
import { endToEnd, largeFile, reading } from "./files.js";
import { Bench } from "./harness.js";
import { interaction } from "./interaction.js";
import { markov } from "./markov.js";
import { sizes } from "./sizes.js";
import { factors, forecasts, propensity } from "./studies.js";
import { cpuTraining, gpuTraining } from "./training.js";

const GROUPS = { reading, "large-file": largeFile, "end-to-end": endToEnd, cpu: cpuTraining, webgpu: gpuTraining, markov, interaction, factors, propensity, forecasts, sizes };

const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !(name in GROUPS));
if (unknown) throw new Error(`There is no group ${unknown}. The groups are ${Object.keys(GROUPS).join(", ")}.`);

const bench = await Bench.start();
console.log(`Chromium ${bench.browser.version()} on ${cpus().length} × ${cpus()[0].model}\n`);
console.log("| Work | Touchstone | Peer | Ratio |\n|---|---|---|---|");
try {
  for (const [name, group] of Object.entries(GROUPS)) {
    if (wanted.length === 0 || wanted.includes(name)) await group(bench);
  }
} finally {
  await bench.close();
}
