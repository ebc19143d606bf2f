// Runs the examples in the docs. warehouse.spec.js runs their SQL.
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { SITE, expect, file, test } from "./app.js";
import { shop } from "./shop.js";
import { adRows, eventRows, text, visitorRows } from "./tables.js";

const ROOT = join(SITE, "..");
const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`)];
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const blocks = (language) => PAGES.flatMap((page) => [...read(page).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(([, code]) => ({ page, code })));

test("every script runs, and prints something", async ({ app, page }) => {
  const files = { journeys: shop(3_000), visitors: text(visitorRows(2_000, 1)), events: text(eventRows(1_500, 1)), statistics: text(adRows([400], 1)) };
  expect(blocks("js").length).toBeGreaterThan(3);
  await expect(app.headline).toBeVisible();
  for (const { page: name, code } of blocks("js")) {
    const body = code.replace(/import (\{.*\}) from (".*");/, "const $1 = await import($2);");
    const make = Object.entries(files).map(([name, text]) => `const ${name} = new File([${JSON.stringify(text)}], "${name}.csv");`);
    const printed = await page.evaluate(`(async () => { const lines = [], console = { log: (...values) => lines.push(values) }; ${make.join("")} ${body}; return lines; })()`);
    expect(printed.flat().length > 0 && printed.flat().every((value) => value !== undefined && value !== null), name).toBe(true);
  }
});

test("every CSV example is read", async ({ app }) => {
  const examples = blocks("csv").map(({ code }) => code);
  const log = examples.find((code) => code.includes("Paid Social"));
  for (const code of examples) {
    const isSpend = code.includes(",spend");
    const { data, spend } = await app.analyze([file("a.csv", code), ...(isSpend ? [file("log.csv", log)] : [])]);
    expect([data.conversions > 0, data.rows_set_aside, spend.length > 0], code).toEqual([true, 0, isSpend]);
  }
});

test("every link between pages leads somewhere", () => {
  const anchor = (heading) => heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-");
  const links = PAGES.flatMap((page) => [...read(page).matchAll(/\]\(([^):#]*)#?([^):]*)\)/g)].map(([, path, part]) => [path ? join(dirname(page), path) : page, part]));
  const isBroken = ([path, part]) => !existsSync(join(ROOT, path)) || (part && ![...read(path).matchAll(/^#+ (.*)/gm)].some(([, heading]) => anchor(heading) === part));
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter(isBroken)).toEqual([]);
});
