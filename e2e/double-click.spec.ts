// A double click acts once. The model is scripted.
import { expect, test } from "./support/app";
import { test as widgetTest } from "./support/host-page";

const answers = Array(6).fill({ text: "Answered." });

/** As from a keyboard or a touch screen, where the second press does not say that it is one. */
const pressTwice = (button) =>
  button.evaluate((element) => {
    element.click();
    element.click();
  });

for (const [how, twice] of [
  ["a double click", (button) => button.dblclick()],
  ["a second press", pressTwice],
]) {
  test(`${how} makes one starter, and one fork`, async ({ app, page, model }) => {
    await app.start();
    await twice(page.locator(".starters button").first());
    await expect(app.field("Message")).not.toHaveValue("");
    model.script(...Array(3).fill({ text: "Answered. ".repeat(400) }));
    await app.say("Hello");
    await expect(app.chat).toContainText("Answered.");
    await expect(app.listed).toHaveCount(1);

    await twice(app.button("Ask again"));
    await expect(app.chat).toContainText(/Forked here.*Answered/s);
    await app.button("Edit").click();
    await app.field("New wording").fill("Goodbye");
    await twice(app.button("Ask in a fork"));
    await expect(app.field("New wording")).toBeHidden();
    await expect(app.chat).toContainText(/Goodbye.*Answered/s);
    await expect(app.listed).toHaveCount(3);
    expect(model.requests).toHaveLength(3);

    // What is behind a dialog is not selected, unless the double click begins on it.
    const selected = () => page.evaluate(() => String(getSelection()));
    await page.setViewportSize({ width: 1280, height: 1100 });
    await app.button("Model settings").click();
    await app.button("Save").dblclick({ delay: 80, position: { x: 5, y: 16 } });
    await expect(page.getByRole("dialog")).toBeHidden();
    expect(await selected()).toBe("");
    await app.chat.getByText("Goodbye").dblclick();
    expect(await selected()).toBe("Goodbye");
  });

  test(`${how} runs a trigger once`, async ({ app, page, model }) => {
    await app.start();
    await app.choose("Agents");
    await app.button("Add an agent").click();
    await app.field("Name").fill("Clerk");
    await app.button("Add a schedule").click();
    await app.field("Title").fill("Digest");
    await app.field("What to do").fill("Write the digest.");
    await twice(app.button("Save"));
    model.script(...answers);
    await twice(app.button("Run Digest now"));
    await expect(page.getByRole("article", { name: "Clerk" })).toContainText("finished");
    expect(model.requests).toHaveLength(1);
  });
}

test("a held Enter presses a button once", async ({ app, page }) => {
  await app.start();
  await app.choose("Evals");
  await app.button("Add a variant").focus();
  for (let press = 0; press < 3; press++) await page.keyboard.down("Enter");
  await expect(page.getByRole("group", { name: /^Variant/ })).toHaveCount(2);
});

widgetTest("in the widget, a double click opens the launcher once", async ({ host, page }) => {
  await host.open("launcher");
  await page.locator(".launcher").dblclick();
  await expect(host.box).toBeVisible();
});
