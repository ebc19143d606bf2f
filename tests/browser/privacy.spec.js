import { expect, file, test } from "./app.js";
import { serve } from "./server.js";

test("neither the page nor the worker can reach another server", async ({ app, page }) => {
  app.expectedErrors.push(/Content Security Policy/);
  const other = await serve({});
  await app.open(file("paths.csv", "path,conversions\nA > B,3"));
  const reach = (url) => fetch(url, { mode: "no-cors" }).then(() => "reached", () => "barred");
  expect(await page.evaluate(reach, other.origin)).toBe("barred");
  expect(await (await app.engineWorker()).evaluate(reach, other.origin)).toBe("barred");
  expect(other.requests).toEqual([]);
  expect((await fetch(other.origin)).status, "the other server was there to be reached").toBe(404);
  other.close();
});

test("markup in a file stays text", async ({ app, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await app.open(file(`${markup}.csv`, `user,time,channel,conversion,${markup}\n${markup},2026-01-01,${markup},1,x\nb,2026-01-01,__proto__,0,y`));
  for (const screen of ["Channels", "Data", "Customers"]) {
    await app.show(screen);
    await expect(page.getByRole("main")).toContainText(markup);
    await expect(page.getByRole("main").locator("img")).toHaveCount(0);
  }
});
