import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useDeferredValue, useLayoutEffect, useRef, useState } from "react";
import { IconButton } from "./controls";
import { useLabel } from "./labels";

interface Props<Item> {
  items: readonly Item[];
  perPage: number;
  /** Names the pager, as "Pages of files" does. */
  label: string;
  /** The index of an item, or -1. A reader who is on its page follows it to another. */
  current?: number;
  /** When it changes, that page is turned to. */
  turnOn?: unknown;
  /** Gives one element: a table, or the parent of the rows. */
  children(shown: Item[]): ReactNode;
}

/** One page of a list, so that what is drawn does not grow with what is stored. */
export function Paged<Item>({
  items,
  perPage,
  label,
  current = 0,
  turnOn,
  children: render,
}: Props<Item>): ReactNode {
  const text = useLabel();
  const pager = useRef<HTMLFieldSetElement>(null);
  const home = Math.max(0, Math.floor(current / perPage));
  const [chosen, choose] = useState(home);
  const [seen, see] = useState({ home, turnOn });
  if (current >= 0 && (home !== seen.home || turnOn !== seen.turnOn)) {
    see({ home, turnOn });
    if (turnOn !== seen.turnOn || chosen === seen.home) choose(home);
  }

  const last = Math.max(0, Math.ceil(items.length / perPage) - 1);
  const page = Math.min(chosen, last);
  // React then draws the rows in slices, and the tab answers meanwhile.
  const first = Math.min(useDeferredValue(page), last) * perPage;

  // Only the reader's own turn scrolls: any other could move the page that embeds the widget.
  const turnedTo = useRef<number>(undefined);
  function turn(to: number): void {
    choose(to);
    turnedTo.current = to * perPage;
  }
  useLayoutEffect(() => {
    if (turnedTo.current !== first) return;
    turnedTo.current = undefined;
    const list = pager.current?.previousElementSibling;
    const rows = list instanceof HTMLTableElement ? list.rows : list?.children;
    rows?.[0]?.scrollIntoView({ block: "nearest" });
  }, [first]);

  const step = (to: number) =>
    to < 0 || to > last ? { "aria-disabled": true } : { onClick: () => turn(to) };
  const number = (n: number): string => Math.min(n, items.length).toLocaleString("en");
  return (
    <>
      {render(items.slice(first, first + perPage))}
      {last > 0 && (
        <fieldset ref={pager} className="pager" data-repeats aria-label={text(label)}>
          <IconButton label="Previous page" icon={ChevronLeft} {...step(page - 1)} />
          <select
            aria-label={text("Page")}
            value={page}
            onChange={({ target }) => turn(target.selectedIndex)}
          >
            {[...Array(last + 1).keys()].map((each) => (
              <option key={each} value={each}>
                {text(
                  `${number(each * perPage + 1)}–${number((each + 1) * perPage)} / ${number(items.length)}`,
                )}
              </option>
            ))}
          </select>
          <IconButton label="Next page" icon={ChevronRight} {...step(page + 1)} />
        </fieldset>
      )}
    </>
  );
}
