/** Where a click is tried, as shares of the width and the height. */
const SPOTS = [0.5, 0.15, 0.85];

/** Scrolls to an element, as a person would, and names what then lies over all of it. */
export function coverOf(element: Element): string | undefined {
  const root = element.getRootNode() as Document | ShadowRoot;
  const modals = [...root.querySelectorAll("dialog:modal")];
  if (modals.length > 0 && !modals.some((modal) => modal.contains(element))) return "a dialog";

  element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const { x, y, width, height } = element.getBoundingClientRect();
  const labels = [...((element as HTMLInputElement).labels ?? [])];
  const covers = SPOTS.flatMap((across) =>
    SPOTS.map((down) => {
      const layers = root.elementsFromPoint(x + width * across, y + height * down);
      const [top] = layers;
      if (!top || !layers.includes(element) || top.contains(element)) return undefined;
      return [element, ...labels].some((own) => own.contains(top)) ? undefined : top;
    }),
  );
  const [cover] = covers;
  if (!cover || covers.includes(undefined)) return undefined;
  const name = cover.id ? `#${cover.id}` : [...cover.classList].map((each) => `.${each}`).join("");
  return (cover.localName + name).slice(0, 100);
}
