import { LIMITS } from "../app";
import type { Reading } from "../messages";
import {
  controls,
  everyElement,
  isFadedOut,
  isField,
  isVisible,
  kindOf,
  namesOf,
  shownText,
  tidy,
} from "./controls";

const MAX_IMAGES = 10;
const quote = (text: string): string => JSON.stringify(text.slice(0, 100));

export function read(loading: string[]): Reading {
  const shown = everyElement().filter(isVisible);
  const shadowed = shown.filter(({ parentNode }) => parentNode instanceof ShadowRoot);
  // Of an element that is not rendered, `innerText` gives the hidden text.
  const body = document.body?.checkVisibility({ opacityProperty: true })
    ? withoutFadedOut(() => shownText(document.body))
    : "";
  const text = [body, ...shadowed.map(shownText)]
    .join("\n")
    .replace(/\s*\n\s*/g, "\n")
    .trim();

  const counts = new Map<string, number>();
  const all = controls();
  const listed = all.slice(0, LIMITS.controls).map((control) => {
    const [name = ""] = namesOf(control);
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return [
      kindOf(control),
      quote(count > 1 ? `${name} #${count}` : name),
      ...stateOf(control),
    ].join(" ");
  });
  if (all.length > listed.length) listed.push(`and ${all.length - listed.length} more`);

  const pictures = shown.flatMap((element) => describeImage(element) ?? []);
  const painted = text === "" && pictures.length === 0 ? shown.filter(isPainted).length : 0;
  return {
    title: tidy(document.title).slice(0, 200),
    text: text.slice(0, LIMITS.text),
    loading: loading.slice(0, LIMITS.controls).map(quote),
    controls: listed,
    graphics: painted > 0 ? [`${painted} coloured boxes`] : pictures.slice(0, MAX_IMAGES),
  };
}

/** Chart libraries measure text far outside the page, where nobody sees or hears it. */
function isParked(element: Element): boolean {
  if (element.getAttribute("aria-hidden") !== "true") return false;
  const { bottom, right } = element.getBoundingClientRect();
  return bottom + scrollY < 0 || right + scrollX < 0;
}

/** `innerText` holds transparent text too. An animation hides that without changing the page. */
function withoutFadedOut(read: () => string): string {
  const hiding = everyElement()
    .filter((element) => isFadedOut(element) || isParked(element))
    .map((element) => element.animate({ visibility: "hidden" }, { fill: "forwards" }));
  const text = read();
  for (const animation of hiding) animation.cancel();
  return text;
}

function stateOf(control: Element): string[] {
  const state = control.matches(":disabled") ? ["(disabled)"] : [];
  if (control.matches("[type=checkbox], [type=radio]")) {
    state.push(control.matches(":checked") ? "(checked)" : "(unchecked)");
  } else if (control instanceof HTMLSelectElement) {
    const options = [...control.options].slice(0, 10).map(({ text }) => quote(text));
    state.push(`= ${quote(control.selectedOptions[0]?.text ?? "")} of ${options.join(", ")}`);
  } else if (isField(control) && control.value && control.value !== namesOf(control)[0]) {
    state.push(`= ${quote(control.value)}`);
  }
  return state;
}

function describeImage(element: Element): string | undefined {
  if (!element.matches("img, svg, canvas, video") || element.closest("a, button")) return;
  const { width, height } = element.getBoundingClientRect();
  const name = element.getAttribute("alt") ?? element.getAttribute("aria-label");
  const picture = `${element.localName} ${name ? `${quote(name)} ` : ""}${Math.round(width)}×${Math.round(height)}`;
  if (element instanceof HTMLImageElement && element.complete && element.naturalWidth === 0) {
    return `${picture} (did not load)`;
  }
  return element instanceof HTMLCanvasElement && isEmpty(element)
    ? `${picture} (nothing drawn)`
    : picture;
}

function isEmpty(canvas: HTMLCanvasElement): boolean {
  const { width, height } = canvas;
  // WebGL clears its canvas once it is shown, and gives no 2D context.
  if (canvas.getContext("2d") === null) return false;
  const unused = Object.assign(document.createElement("canvas"), { width, height });
  return canvas.toDataURL() === unused.toDataURL();
}

function isPainted(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  if (element.matches("html, body") || width * height === 0) return false;
  const { backgroundColor, backgroundImage, borderTopWidth } = getComputedStyle(element);
  return (
    backgroundColor !== "rgba(0, 0, 0, 0)" || backgroundImage !== "none" || borderTopWidth !== "0px"
  );
}
