// Gives workspace files to the elements and styles that a script makes.
import { FILE_ATTRIBUTES, locate, NOTHING, replaceCssReferences } from "../addresses";
import { urlFor } from "./files";
import { launch } from "./owner";
import { DEFUSED_SRCDOC } from "./seal";

export function provideElements(): void {
  const { setAttribute } = Element.prototype;
  const latest = new WeakMap<Element, Record<string, string>>();

  const awaitingFile = new WeakSet<EventTarget>();

  // An element from `innerHTML` tries its own address first, and the page must not see that fail.
  const hush = (event: Event): void => {
    if (event.target && awaitingFile.has(event.target)) event.stopImmediatePropagation();
  };
  addEventListener("error", hush, true);

  function point(element: Element, name: string, reference: string): void {
    latest.set(element, { ...latest.get(element), [name]: reference });
    const url = urlFor(reference);
    if (typeof url === "string") setAttribute.call(element, name, url);
    else {
      awaitingFile.add(element);
      void url.then((found = NOTHING) => {
        awaitingFile.delete(element);
        if (latest.get(element)?.[name] === reference) setAttribute.call(element, name, found);
      });
    }
  }

  Element.prototype.setAttribute = function (name, value) {
    if (FILE_ATTRIBUTES[this.localName]?.includes(name)) point(this, name, String(value));
    else setAttribute.call(this, name, value);
  };
  for (const [{ prototype }, name] of [
    [HTMLImageElement, "src"],
    [HTMLMediaElement, "src"],
    [HTMLSourceElement, "src"],
    [HTMLScriptElement, "src"],
    [HTMLLinkElement, "href"],
  ] as const) {
    Object.defineProperty(prototype, name, {
      set(value) {
        point(this, name, String(value));
      },
    });
  }
  window.Audio = new Proxy(Audio, {
    construct: (Audio, [src]) => Object.assign(new Audio(), src === undefined ? {} : { src }),
  });

  async function restyle(holder: Node): Promise<void> {
    const css = holder.textContent ?? "";
    if (!css.includes("url(")) return;
    const changed = await replaceCssReferences(css, async (reference) => {
      const url = (await urlFor(reference)) ?? NOTHING;
      return url === reference ? undefined : url;
    });
    if (changed !== css && holder.textContent === css) holder.textContent = changed;
  }

  function repair(element: Element): void {
    const style = element.localName === "style" ? element : element.getAttributeNode("style");
    if (style) void restyle(style);
    const content = element.getAttribute(DEFUSED_SRCDOC);
    if (content !== null && !element.hasAttribute("srcdoc"))
      element.setAttribute("srcdoc", content);
    for (const name of FILE_ATTRIBUTES[element.localName] ?? []) {
      const reference = element.getAttribute(name) ?? "";
      if (reference.startsWith("data:")) continue;
      if (locate(reference, launch.page).type === "file") point(element, name, reference);
    }
  }

  // What `innerHTML` and styles name passes through none of the above.
  new MutationObserver((changes) => {
    for (const { target, addedNodes } of changes) {
      if (target instanceof Element) repair(target);
      for (const node of addedNodes) {
        if (node instanceof Element) [node, ...node.querySelectorAll("*")].forEach(repair);
      }
    }
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["style"] });
}
