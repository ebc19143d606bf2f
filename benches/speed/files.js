// From a file on disk to an answer, beside PapaParse only parsing that file.
import { statSync } from "node:fs";
import { figure, logOf, medians, row } from "./harness.js";

/** @typedef {import("./harness.js").Bench} Bench */

/** @param {Bench} bench */
export async function reading(bench) {
  const times = [];
  for (const rows of [600_000, 6_000_000]) {
    const path = await logOf(rows);
    const [own, papa] = await medians(5, [() => bench.job("analyze", path, { models: ["last_touch"] }), () => bench.job("parseWithPapa", path)]);
    row(`${figure(rows)} rows to last-touch credit`, `${figure(own)} s`, `PapaParse: ${figure(papa)} s`, `${figure(papa / own)} × as fast`);
    times.push(own);
  }
  row("Ten times the rows", "", "", `${figure(times[1] / times[0])} × the time`);
}

/** @param {Bench} bench */
export async function endToEnd(bench) {
  const path = await logOf(600_000);
  const analyze = (/** @type {boolean} */ checks) => () => bench.job("analyze", path, { device: "cpu", checks });
  const [papa, credit, checked] = await medians(3, [() => bench.job("parseWithPapa", path), analyze(false), analyze(true)]);
  row("600,000 rows to every model's credit", `${figure(credit)} s`, `PapaParse: ${figure(papa)} s`, `${figure(credit / papa)} × its time`);
  row("The same, with evidence and intervals", `${figure(checked)} s`, "The row above", `${figure(checked / credit)} × its time`);
}

/**
 * Through the page, which is first cancelled part-way.
 * @param {Bench} bench
 */
export async function largeFile(bench) {
  const path = await logOf(20_000_000);
  await bench.inTab("/dist/", async (page) => {
    const secondsUntil = async (/** @type {string} */ text) => {
      const start = performance.now();
      await page.getByText(text).waitFor();
      return `${figure((performance.now() - start) / 1000)} s`;
    };
    // Starting wasm-bindgen again gives the exports of the module that is running.
    const megabytes = () => page.workers()[0].evaluate("wasm_bindgen().then(({ memory }) => memory.buffer.byteLength / 1e6)");
    const memory = async () => `${figure(Number(await megabytes()))} MB of wasm memory`;
    await page.getByLabel("Choose files").setInputFiles(path);
    await page.waitForFunction(() => Number(document.querySelector("progress")?.value) > 0.1);
    await page.getByRole("button", { name: "Cancel" }).click();
    await page.getByRole("button", { name: "Carry on" }).click();
    const work = `20,000,000 rows (${figure(statSync(path).size / 1e6)} MB), in the page`;
    row(`${work}, to the classic models`, `${await secondsUntil("By last touch")}; ${await memory()}`);
    row("From there to the network's credit", `${await secondsUntil("earns the most")}; ${await memory()}`);
    const start = performance.now();
    await page.locator("main[aria-busy=false]").waitFor();
    row("From there to every screen", `${figure((performance.now() - start) / 1000)} s; ${await memory()}`);
  });
}
