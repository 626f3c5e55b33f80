import { test as base, expect } from "./fixtures";
import { listen } from "./site.js";

export { expect };

/** Every record in the page's database of that name. */
export const storedUnder = (page, key) =>
  page.evaluate(async (key) => {
    const result = (request) =>
      new Promise((done) => (request.onsuccess = () => done(request.result)));
    const database = await result(indexedDB.open(key));
    const stores = [...database.objectStoreNames];
    const all = stores.map((name) => result(database.transaction(name).objectStore(name).getAll()));
    return (await Promise.all(all)).flat();
  }, key);

export const test = base.extend({
  /** Somebody else's page, with no isolation headers, that loads the widget from another origin. */
  host: async ({ page, site, model }, use) => {
    const served = { html: "", policy: undefined };
    const server = await listen((_, response) => {
      response.setHeader("content-type", "text/html; charset=utf-8");
      if (served.policy) response.setHeader("content-security-policy", served.policy);
      response.end(
        `<!doctype html><html lang="en"><title>Shop</title><link rel="icon" href="data:,"><meta name="viewport" content="width=device-width"><main><h1>Shop</h1>${served.html}</main>`,
      );
    });
    const script = `<script type="module" src="${site.url}/lib/widget.js"></script>`;
    const logged = [];
    page.on("console", (message) => message.type() === "error" && logged.push(message.text()));
    page.on("pageerror", (error) => logged.push(`Uncaught: ${error.message}`));

    const button = (name) => page.getByRole("button", { name, exact: true });
    const box = page.getByLabel("Message", { exact: true });
    await use({
      logged,
      script,
      button,
      box,
      chat: page.getByRole("region", { name: "Chat", exact: true }),
      tag: (attributes = "", id = "agent") =>
        `<fumehood-agent id="${id}" base-url="${model.options.baseURL}" model="scripted" ${attributes}></fumehood-agent>`,
      async serve(html, policy) {
        served.html = html;
        served.policy = policy
          ?.replaceAll("WIDGET", site.url)
          .replaceAll("MODEL", model.url)
          .replaceAll("\n", " ");
        await page.goto(server.url);
      },
      open(attributes, policy) {
        return this.serve(script + this.tag(attributes), policy);
      },
      async say(text) {
        await box.fill(text);
        await button("Send").click();
      },
    });
    server.close();
  },
});
