import { strToU8, zipSync } from "fflate";
import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";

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
  await expect(page.getByLabel("Keep secrets: .env, .npmrc")).not.toBeChecked();
  await expectAccessible(page);
  await app.button("Add").click();
  await expect(page.getByRole("dialog", { name: "Added 2 files" })).toContainText(
    /holds secrets.\.env\s\.npmrc/,
  );
  await app.button("Done").click();
  await expect(fileNamed(app, ".env.example")).toBeVisible();
  await expect(fileNamed(app, ".env")).toBeHidden();

  await app.addFile("shop.zip", zipOf({ ...PROJECT, "shop/.gitignore": ".env" }));
  await page.getByLabel("Keep secrets").check();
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
