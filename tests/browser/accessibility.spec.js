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
  test.slow();
  await check();
  await app.button("See the sample").click();
  await expect(app.headline).toContainText("earns the most");
  await app.settled();
  for (const view of ["Segments and trend", "How channels work"]) {
    await app.button(view).click();
    await expect(page.getByRole("img", { name: /Credit over time|How a touch fades/ })).toBeVisible();
    await check();
  }
  await app.show("Customers");
  await app.button("Who converts next").click();
  await expect(page.getByRole("table", { name: "Ranked list" })).toBeVisible();
  await check();
  for (const screen of ["Data", "Channels", "Customers", "Paths", "Budget", "Factors", "Forecast", "Model", "Report"]) {
    await app.show(screen);
    await app.settled();
    if (screen === "Customers") {
      await app.unfold("What if");
      await app.button("Compare").click();
    }
    for (const summary of await page.locator("main > details > summary").all()) await summary.click();
    await check();
  }
});

test("long names do not widen a phone's screen", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 900 });
  const name = "Контекстная реклама, брендовая кампания 検索連動型広告";
  await app.open(file("shop.csv", shop(3_000).replaceAll("Email", `"${name}"`).replaceAll("loyal", `"${name}"`)));
  for (const screen of ["Data", "Channels", "Customers", "Paths", "Budget", "Factors", "Forecast", "Model", "Report"]) {
    await app.show(screen);
    await app.settled();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), screen).toBeLessThanOrEqual(390);
  }
});

test("the whole job can be done by keyboard", async ({ app, page }) => {
  const reach = async (control) => {
    await expect(control).toBeEnabled();
    for (let presses = 0; !(await control.evaluate((element) => element === document.activeElement)); presses++) {
      expect(presses, `Tab never reached ${control}`).toBeLessThan(200);
      await page.keyboard.press("Tab");
    }
  };
  const press = (control, key = "Enter") => reach(control).then(() => page.keyboard.press(key));
  const go = (screen) => press(page.getByRole("navigation").getByRole("link", { name: screen }));

  const chooser = page.waitForEvent("filechooser");
  await press(page.getByLabel("Choose files"), "Space");
  await (await chooser).setFiles(file("shop.csv", shop(9_000)));
  await expect(app.headline).toContainText("Email earns the most");
  await app.settled();
  await go("Paths");
  await press(page.getByRole("table", { name: "Commonest paths" }).getByRole("button").first());
  await expect(page.getByText(/^The path [A-Z]/)).toBeVisible();
  await press(page.locator("summary", { hasText: "What if" }));
  await press(app.button("Remove touch 1"));
  await expect(page.getByText("With your changes")).toBeVisible();
  await go("Budget");
  for (const channel of ["Email", "Banner"]) {
    await reach(app.field(`Spend on ${channel}`));
    await page.keyboard.type("1000\n");
  }
  await expect(app.headline).toHaveText("Move 300 from Banner to Email");
  await go("Report");
  const download = page.waitForEvent("download");
  await press(app.button("Download report"));
  expect((await download).suggestedFilename()).toBe("Attribution report.html");
});
