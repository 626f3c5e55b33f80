// What a shadow root needs in order to get along with the page around it.

/** A sheet belongs to one document, and is dropped on a move to another, such as a pop-out window. */
export function adoptStyles(root: ShadowRoot, css: string): void {
  const view = root.ownerDocument.defaultView;
  if (!view || root.adoptedStyleSheets.length > 0) return;
  const sheet = new view.CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [sheet];
}

/** From outside, a text box in here looks like none, so the page's shortcuts would take its keys. */
export function keepTypingInside(root: ShadowRoot): void {
  for (const type of ["keydown", "keypress", "keyup"]) {
    root.addEventListener(type, (event) => {
      const { target, ctrlKey, metaKey, key } = event as KeyboardEvent;
      const isField = target instanceof HTMLElement && target.matches(":read-write");
      // What a renderer made is in the page's own document.
      const isOurs = isField && root.contains(target);
      if (isOurs && !ctrlKey && !metaKey && key !== "Escape" && key !== "Tab")
        event.stopPropagation();
    });
  }
}

/** A move in the DOM scrolls everything to the top. Gives a function that undoes that. */
export function rememberScrolling(root: ShadowRoot): () => void {
  const tops = new WeakMap<EventTarget, number>();
  const note = ({ target }: Event): unknown =>
    target instanceof Element && tops.set(target, target.scrollTop);
  root.addEventListener("scroll", note, { capture: true, passive: true });
  return () => {
    for (const element of root.querySelectorAll("*")) {
      const top = tops.get(element);
      if (top) element.scrollTop = top;
    }
  };
}
