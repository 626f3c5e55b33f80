// What a person could use on the page, and what they would call it.
const CONTROLS =
  "a[href], button, input, select, textarea, summary, [contenteditable], [onclick], [tabindex]:not([tabindex^='-']), [role=button], [role=link], [role=tab], [role=checkbox], [role=switch], [role=menuitem], [role=option]";

export const tidy = (text?: string | null): string => (text ?? "").replace(/\s+/g, " ").trim();

export const shownText = (element: Element): string =>
  // biome-ignore lint/performance/useDomNodeTextContent: what is rendered is what is wanted
  element instanceof HTMLElement ? element.innerText : element.textContent;

const textOf = (element: Element): string => tidy(shownText(element));

export const isField = (
  element: Element,
): element is HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement =>
  element.matches("input, textarea, select");

export function isVisible(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return (
    width + height > 0 &&
    element.checkVisibility({ visibilityProperty: true }) &&
    !isFadedOut(element)
  );
}

/** As a closed dialog often is. What is only transparent may be waiting to be scrolled to. */
export const isFadedOut = (element: Element): boolean =>
  !element.checkVisibility({ opacityProperty: true }) &&
  element.checkVisibility() &&
  getComputedStyle(element).pointerEvents === "none";

/** Those in shadow roots too. */
export function everyElement(root: ParentNode = document): Element[] {
  return [...root.querySelectorAll("*")].flatMap((element) =>
    element.shadowRoot ? [element, ...everyElement(element.shadowRoot)] : element,
  );
}

/** A styled checkbox is often hidden behind its label. */
export const controls = (): Element[] =>
  everyElement().filter(
    (element) =>
      (element.matches(CONTROLS) ||
        (element instanceof HTMLElement && element.onclick && isPointed(element))) &&
      [element, ...((isField(element) && element.labels) || [])].some(isVisible),
  );

/** React gives its root a handler too. */
const isPointed = (element: Element): boolean =>
  !Object.keys(element).some((key) => key.startsWith("__reactContainer"));

export function kindOf(element: Element): string {
  if (element instanceof HTMLInputElement) return element.type;
  return element.getAttribute("role") ?? (element.localName === "a" ? "link" : element.localName);
}

/** The best first. There is always one. */
export function namesOf(element: Element): string[] {
  const attribute = (name: string): string | null => element.getAttribute(name);
  const labels = [
    ...(attribute("aria-labelledby")?.split(" ") ?? []).map((id) => document.getElementById(id)),
    ...((isField(element) && element.labels) || []),
  ];
  const own = isField(element) ? "" : textOf(element);
  return [
    attribute("aria-label"),
    // A label around a list also holds the text of its options.
    ...labels.map(
      (label) => label && textOf(label).replace(isField(element) ? textOf(element) : "", ""),
    ),
    own,
    element.matches("[type=submit], [type=button], [type=reset]") ? attribute("value") : "",
    attribute("placeholder"),
    attribute("title"),
    element.querySelector("img")?.alt,
    element.id && `#${element.id}`,
    attribute("name"),
    kindOf(element),
  ]
    .map((name) => tidy(name).slice(0, 80))
    .filter(Boolean);
}

function select(selector: string): Element[] {
  try {
    return [...document.querySelectorAll(selector)].filter(isVisible);
  } catch {
    // It was meant as text.
    return [];
  }
}

/** What a target may mean, by the first rule that finds anything. "Delete #2" is the second. */
export function find(target: string, fits: (element: Element) => boolean): Element[] {
  const wanted = tidy(target).toLowerCase();
  const usable = controls();
  const named = (matches: (name: string) => boolean, count?: number): Element[] =>
    usable.filter((control) =>
      namesOf(control)
        .slice(0, count)
        .some((name) => matches(name.toLowerCase())),
    );
  const showing = (matches: (text: string) => boolean): Element[] => {
    const all = everyElement(document.body).filter(
      (element) => matches(tidy(element.textContent).toLowerCase()) && isVisible(element),
    );
    return all.filter((element, index) => !element.contains(all[index + 1] ?? null));
  };
  const numbered = (): Element[] => {
    const [, name, number] = /^(.+) #(\d+)$/.exec(target) ?? [];
    return name ? find(name, fits).slice(Number(number) - 1, Number(number)) : [];
  };
  const rules = [
    () => named((name) => name === wanted, 1),
    () => named((name) => name === wanted),
    () => showing((text) => text === wanted),
    () =>
      usable
        .flatMap((control) => (control instanceof HTMLSelectElement ? [...control.options] : []))
        .filter(({ text }) => tidy(text).toLowerCase() === wanted),
    numbered,
    () => select(target),
    () => named((name) => name.includes(wanted), 1),
    () => showing((text) => text.includes(wanted)),
  ];
  for (const rule of wanted ? rules : []) {
    const found = rule().filter(fits);
    if (found.length > 0) return found;
  }
  return [];
}
