// The widget keeps its size, place and colours under other pages' styles. The model is scripted.
import { readFileSync } from "node:fs";
import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/host-page";

const RESETS = {
  "no reset": "",
  Bootstrap: readFileSync("node_modules/bootstrap/dist/css/bootstrap.min.css", "utf8"),
  Tailwind: readFileSync("node_modules/tailwindcss/preflight.css", "utf8"),
  "position: relative": "* { position: relative }",
  "all: unset": "main * { all: unset } main :is(script, style) { display: none }",
};
const PARENTS = [
  "display: block",
  "display: flex",
  "display: flex; flex-direction: column; align-items: center",
  "display: flex; justify-content: center; align-items: center",
  "display: grid; place-items: center",
  "display: grid; place-content: center",
  "display: grid; grid-template-columns: 1fr",
  "display: inline-block",
];
const HOLDERS = [
  "display: block",
  "display: block; transform: scale(0.9); overflow: hidden; width: 200px; height: 100px",
  "display: block; filter: blur(0)",
  "display: flex; contain: paint",
];

/** Serves a page with the widget in a parent. Gives a function that restyles the two. */
async function serve(host, page, attributes) {
  await host.serve(
    `${host.script}<style id="reset"></style><div id="holder">${host.tag(attributes)}</div>`,
  );
  await page.locator(".widget").waitFor({ state: "attached" });
  return (reset, parent) =>
    page.evaluate(
      ([css, style]) => {
        document.getElementById("reset").textContent = css;
        holder.style.cssText = style;
        holder.append(agent);
      },
      [reset, parent],
    );
}

const boxOf = (locator) => locator.evaluate((it) => it.getBoundingClientRect().toJSON());

test("inline, it has a usable size in any parent, and fits a phone", async ({ host, page }) => {
  const restyle = await serve(host, page, "");
  for (const width of [1000, 320]) {
    await page.setViewportSize({ width, height: 700 });
    for (const [name, reset] of Object.entries(RESETS))
      for (const parent of PARENTS) {
        await restyle(reset, parent);
        const [box, about] = [await boxOf(page.locator(".panel")), `${width}, ${name}, ${parent}`];
        expect.soft(box.width, about).toBeGreaterThanOrEqual(Math.min(480, width - 32));
        expect.soft(box.right, about).toBeLessThanOrEqual(width);
        expect.soft(box.height, about).toBe(600);
      }
  }
  await restyle("fumehood-agent { height: 300px; width: 250px }", "display: flex");
  expect(await boxOf(page.locator(".panel"))).toMatchObject({ width: 250, height: 300 });
});

test("a launcher is in the window's corner, and its chat opens above it", async ({
  host,
  page,
}) => {
  await page.setViewportSize({ width: 1000, height: 800 });
  const restyle = await serve(host, page, "launcher");
  const launcher = host.button("Assistant");
  await launcher.click();
  for (const [name, reset] of Object.entries(RESETS))
    for (const parent of HOLDERS) {
      await restyle(reset, parent);
      const message = `${name}, ${parent}`;
      await expect
        .poll(() => boxOf(launcher), { message })
        .toMatchObject({ right: 980, bottom: 780 });
      expect(await boxOf(page.locator(".panel")), message).toMatchObject({
        left: 580,
        top: 76,
        height: 640,
      });
      await host.box.click({ trial: true });
    }
  await host.box.press("Escape");
  await expect(host.box).toBeHidden();

  // The page still places it, and can cover it or hide it.
  const cover = "html::after { content: ''; position: fixed; inset: 0; z-index: 6 }";
  await restyle(`fumehood-agent { right: 50px; bottom: 0; z-index: 5 } ${cover}`, "");
  await expect.poll(() => boxOf(launcher)).toMatchObject({ right: 950, bottom: 800 });
  await expect
    .poll(() => page.evaluate(() => document.elementFromPoint(924, 774).tagName))
    .toBe("HTML");
  await page.evaluate(() => agent.toggleAttribute("hidden"));
  await expect(launcher).toBeHidden();
});

test("any accent stays readable, in both themes", async ({ host, page, model }) => {
  await host.open();
  model.script({ text: "See [the manual](https://a.example/)." });
  await host.say("Hello");
  await host.box.fill("More");
  await expect(host.chat.getByRole("link")).toBeVisible();
  for (const [accent, colorScheme, onAccent] of [
    ["#ffee00", "light", "lch(0 0 0)"],
    ["#7fffd4", "light", "lch(0 0 0)"],
    ["#000080", "dark", "lch(100 0 0)"],
  ]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.evaluate((it) => agent.style.setProperty("--fumehood-accent", it), accent);
    await expect(host.button("Send")).toHaveCSS("color", onAccent);
    await page.evaluate((it) => (document.documentElement.style.colorScheme = it), colorScheme);
    await expectAccessible(page);
  }
});
