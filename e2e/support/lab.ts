import { test as base, expect } from "./fixtures";

export { expect };

export const test = base.extend({
  /** Every test of the lab also checks that it throws nothing and asks only its own server. */
  lab: async ({ page, site, standIn }, use) => {
    const errors = [];
    const elsewhere = [];
    /** The addresses that the server was really asked for. */
    const received = [];
    site.server.on("request", ({ url }) => received.push(new URL(url, site.url)));
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("request", (request) => {
      const url = request.url();
      if (/^(http|ws)/.test(url) && !url.startsWith(`${site.url}/app/`)) elsewhere.push(url);
    });
    await use({
      received,
      open: (route = "") => page.goto(`${site.url}/app/lab/${route && `#/${route}`}`),
      button: (name) => page.getByRole("button", { name, exact: true }),
      handIn: page.locator("code", { hasText: "Lessons done" }),
    });
    expect(errors).toEqual([]);
    expect(elsewhere.filter((url) => !(standIn && url.includes("//127.0.0.1:")))).toEqual([]);
  },
});
