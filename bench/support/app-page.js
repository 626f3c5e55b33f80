// Drives the built app in a tab. It waits by polling, which costs the page next to nothing.

const PATIENCE = { timeout: 300_000, polling: 50 };

/** With the model chosen, and the app stored by its service worker, as on any visit but the first. */
export async function openApp({ browser, site }, model, hash = "") {
  const page = await browser.newPage();
  await page.setViewport({ width: 1400, height: 900 });
  await page.goto(site.url);
  await page.evaluate(
    (model) => localStorage.setItem("fumehood:settings", JSON.stringify({ model })),
    model.options,
  );
  await page.goto(`${site.url}/app/${hash}`);
  await page.evaluate(() => navigator.serviceWorker.ready);
  await page.waitForSelector(".composer textarea", PATIENCE);
  return page;
}

/** Sends what is in the box, and waits for the end of the turn. */
export async function send(page, model) {
  const lastWords = `Answer ${model.answers + 1}.`;
  await page.keyboard.press("Enter");
  await page.waitForFunction(
    (words) =>
      [...document.querySelectorAll(".reply")].at(-1)?.textContent.endsWith(words) &&
      !document.querySelector(".composer .stop"),
    PATIENCE,
    lastWords,
  );
}

/** Gives a function that reloads, and says how long the latest reply took to be drawn as Markdown. */
export async function reloader(page, lastWords) {
  await page.evaluateOnNewDocument((words) => {
    window.shownAt = new Promise((resolve) => {
      requestAnimationFrame(function look() {
        const reply = [...document.querySelectorAll(".reply")].at(-1);
        // A timer set in a frame runs once that is painted.
        if (reply?.querySelector("table") && reply.textContent.endsWith(words))
          setTimeout(() => resolve(performance.now()));
        else requestAnimationFrame(look);
      });
    });
  }, lastWords);
  return async () => {
    await page.bringToFront();
    await page.reload();
    const ms = await page.evaluate(() => window.shownAt);
    // What it goes on to load must not fall into the next one's time.
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 1000)));
    return ms;
  };
}

/** Runs in the page. Scrolls up, two screens a frame, until the chat's first message is drawn. */
export async function scrollBack(words) {
  const chat = document.querySelector(".scroller > section");
  while (chat.querySelector(".user-message").textContent !== words || chat.scrollTop > 0) {
    chat.scrollTop -= 2 * chat.clientHeight;
    await new Promise(requestAnimationFrame);
  }
}

/** Runs in the page. Scrolls down a list, and turns its pages until it has passed `count` rows. */
export async function scrollList(selector, count) {
  const frame = () => new Promise(requestAnimationFrame);
  const list = document.querySelector(selector);
  const rows = list.getElementsByTagName("li");
  for (let passed = 0; ; ) {
    const top = list.scrollTop;
    list.scrollTop += 2 * list.clientHeight;
    await frame();
    if (list.scrollTop > top) continue;
    passed += rows.length;
    if (passed >= count) return;
    const next = list.parentElement.querySelector("[aria-label='Next page']:not([aria-disabled])");
    if (!next) throw new Error(`${selector} ends after ${passed} rows.`);
    const first = rows[0];
    next.click();
    while (first.isConnected) await frame();
  }
}
