import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";

test("the user brings in a file from another conversation, beside one of the same name", async ({
  app,
  page,
}) => {
  await app.start();
  for (const name of ["sales 2026.txt", "notes.txt"]) {
    await app.addFile(name, `Yesterday's ${name}`);
    await expect(app.files).toContainText(name);
  }
  await app.open();
  await app.addFile("sales 2026.txt", "Today's");
  await app.button("Import").click();
  await app.button("From another conversation…").click();
  const dialog = page.getByRole("dialog", { name: "Files from another conversation" });
  await expect(dialog.getByRole("checkbox")).toHaveCount(2);
  await expectAccessible(page);
  await app.field("Find a file").fill("SALES");
  await dialog.getByRole("checkbox").check();
  await app.button("Add 1 file").dblclick();

  await app.files.getByRole("button", { name: /^sales 2026 \(2\)\.txt/ }).click();
  await expect(app.files).toContainText("Yesterday's sales 2026.txt");
  await expect(app.files).not.toContainText(/notes\.txt|\(3\)/);
});
