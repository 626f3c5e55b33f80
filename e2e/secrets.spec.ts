import { strToU8, zipSync } from "fflate";
import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";
import { storedUnder } from "./support/host-page";

const PROJECT = {
  "shop/app.js": "",
  "shop/.env": "KEY=1",
  "shop/.env.example": "",
  "shop/.npmrc": "",
};

const zipOf = (files) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)]))),
  );

const fileNamed = (app, name) =>
  app.files.getByRole("button", { name: new RegExp(`^${name}(?![.\\w])`) });

test("a project's secrets are left out, and offered even if git ignores them", async ({
  app,
  page,
}) => {
  await app.start();
  await app.addFile("shop.zip", zipOf(PROJECT));
  await expect(page.getByLabel("Also add the secrets: .env, .npmrc")).not.toBeChecked();
  await expectAccessible(page);
  await app.button("Add").click();
  await expect(page.getByRole("dialog", { name: "Added 2 files" })).toContainText(
    /holds secrets.\.env\s\.npmrc/,
  );
  await app.button("Done").click();
  await expect(fileNamed(app, ".env.example")).toBeVisible();
  await expect(fileNamed(app, ".env")).toBeHidden();

  await app.addFile("shop.zip", zipOf({ ...PROJECT, "shop/.gitignore": ".env" }));
  await page.getByLabel("Also add the secrets").check();
  await app.button("Add").click();
  await expect(fileNamed(app, ".env")).toBeVisible();
});

test("a secret that is added by itself waits for a yes", async ({ app, page }) => {
  await app.start();
  const files = ["id_rsa", "notes.txt"].map((name) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from("1"),
  }));
  await app.field("Add files").setInputFiles(files);
  await expect(page.getByRole("dialog", { name: "Add id_rsa?" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(fileNamed(app, "notes.txt")).toBeVisible();
  await expect(fileNamed(app, "id_rsa")).toBeHidden();
  await app.addFile("id_rsa", "1");
  await app.button("Add anyway").click();
  await expect(fileNamed(app, "id_rsa")).toBeVisible();
});

test("a secret stays out of skills and documents, and is named", async ({ app, page }) => {
  const buffer = zipOf({
    "brew/SKILL.md": "---\nname: brew\ndescription: Tea\n---\nSteps.",
    "brew/.env": "KEY=made-up",
  });
  await app.start();
  await app.button("Memory").click();
  for (const [section, button, report] of [
    ["Skills", "Import a zip or file", "Imported 1 skill."],
    ["Documents", "Add documents", "Added 1 document."],
  ]) {
    await app.button(section).click();
    const choosing = page.waitForEvent("filechooser");
    await app.button(button).click();
    await (await choosing).setFiles({ name: "brew.zip", mimeType: "", buffer });
    await expect(page.getByText(report)).toBeVisible();
    await expect(page.getByRole("alert")).toContainText("brew/.env: Its name says");
  }
  expect(JSON.stringify(await storedUnder(page, "fumehood"))).not.toContain("made-up");
});
