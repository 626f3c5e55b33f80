import { lacking } from "../../../scripts/extras.js";
import { startDaytona } from "./server.js";

/** Gives `test` a stand-in, to which the page's requests for Daytona's own address are led. */
export const withStandIn = (test) =>
  test.extend({
    daytona: [
      async ({ context }, use) => {
        test.skip(...lacking("Linux"));
        const daytona = await startDaytona();
        await context.addInitScript((baseURL) => {
          const { fetch } = window;
          const real = "https://app.daytona.io/api";
          window.fetch = (url, options) =>
            fetch(typeof url === "string" ? url.replace(real, baseURL) : url, options);
        }, daytona.baseURL);
        await use(daytona);
        daytona.close();
      },
      { auto: true },
    ],
    account: ({ daytona: { apiKey, baseURL } }, use) => use({ apiKey, baseURL }),
  });

/** The page's `fumehood.daytona()` then needs no key. `test` must have an `account`. */
export const signedIn = (test) =>
  test.extend({
    library: async ({ library, account }, use) => {
      function signIn(account) {
        const load = window.loadLibrary;
        window.loadLibrary = async () => {
          await load();
          const { daytona } = fumehood;
          window.fumehood = { ...fumehood, daytona: (more) => daytona({ ...account, ...more }) };
        };
      }
      await library.addInitScript(signIn, account);
      await library.reload();
      await library.evaluate(() => loadLibrary());
      await use(library);
    },
  });
