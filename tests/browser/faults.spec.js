import { expect, file, test } from "./app.js";
import { HEADER, shop } from "./shop.js";

test("a file that cannot be analysed gets its cause and a way on", async ({ app, page }) => {
  for (const [bad, message] of [
    [file("empty.csv", ""), /is empty\. Export it again/],
    [file("header.csv", HEADER), /header but no rows\. Check/],
    [file("picture.png", await page.screenshot()), /is a picture.* Export your data/],
    [file("quiet.csv", shop(50).replaceAll(",1,", ",0,")), /no conversions.* export a period/],
  ]) {
    await app.open(bad);
    await expect(app.alert).toContainText(message);
    await expect(app.headline).toBeVisible();
  }
  await app.open(file("buyers.csv", "path,conversions\nEmail > Video,40\nVideo,20"));
  await expect(app.headline).toContainText("By last touch, Video leads");
  await expect(page.getByText("Every customer in this file converted")).toBeVisible();
});

test("the page asks about an encoding and a date order", async ({ app }) => {
  const log = "user,date,channel,conversion\na,03/04/2026,Vidéo,0\na,04/03/2026,Email,0\na,05/05/2026,,1";
  await app.open(file("log.csv", Buffer.from(log, "latin1")));
  await expect(app.alert).toContainText("Line 2 is not valid UTF-8");
  await app.field("Text encoding").selectOption("Western European (Windows)");
  await expect(app.alert).toContainText("could have the day or the month first");
  await app.field("03/04 means").selectOption("3 April (day first)");
  await app.settled();
  await app.show("Channels");
  await expect(app.headline).toContainText("Vidéo leads");
});

test("Cancel stops training, and the work can be carried on", async ({ app, page }) => {
  await app.choose(file("shop.csv", shop(60_000)));
  await expect(page.getByText("Training the network")).toBeVisible();
  await app.button("Cancel").click();
  await expect(page.getByText("Stopped.")).toBeVisible();
  await expect(app.headline).toContainText("By last touch");
  await app.button("Carry on").click();
  await expect(app.headline).toContainText("Email earns the most");
});

test("a crashed worker is restarted with the file and settings kept", async ({ app, page }) => {
  app.expectedErrors.push(/out of memory/);
  const crash = async () => (await app.engineWorker()).evaluate(() => void setTimeout(() => { throw new Error("out of memory"); }));
  await app.open(file("shop.csv", shop(3_000)));
  await app.show("Data");
  await app.unfold("Journey rules");
  await app.set("Lookback, in days", 9);
  await expect(page.getByText("Training the network")).toBeVisible();
  await crash();
  await expect(page.getByText("was restarted. Your files and settings were kept")).toBeVisible();
  await app.settled();
  await expect(app.field("Lookback, in days")).toHaveValue("9");

  await app.button("Dismiss").click();
  await crash();
  await app.show("Customers");
  await expect(page.getByText("was restarted")).toBeVisible();
  await expect(page.getByRole("img", { name: "From the average customer" })).toBeVisible();
});

test("the API rejects with the cause", async ({ app }) => {
  const log = file("shop.csv", shop(50));
  await expect(app.analyze([log], { modles: [] })).rejects.toThrow("`modles`");
  await expect(app.analyze([])).rejects.toThrow("one or more File objects");
  await expect(app.analyze([file("empty.csv", "")])).rejects.toThrow("empty.csv: The file is empty");
});
