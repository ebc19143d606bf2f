import AxeBuilder from "@axe-core/playwright";
import { expect, file, test } from "./app.js";
import { shop } from "./shop.js";

test("no screen has a serious accessibility fault or scrolls sideways, light or dark, wide or narrow", async ({ app, page }) => {
  const check = async () => {
    for (const [colorScheme, width] of [["dark", 390], ["light", 1440]]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 900 });
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ preload: false }).analyze();
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    }
  };
  await check();
  await app.open(file("shop.csv", shop(2_000)));
  for (const screen of ["Data", "Channels", "Customers", "Model"]) {
    await app.show(screen);
    for (const summary of await page.locator("main > details > summary").all()) await summary.click();
    await check();
  }
});
