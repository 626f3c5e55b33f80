import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useDeferredValue, useEffect, useRef, useState } from "react";
import { IconButton } from "./controls";
import { useLabel } from "./labels";

interface Props<Item> {
  items: readonly Item[];
  perPage: number;
  /** Names the pager, as "Pages of files" does. */
  label: string;
  /** The index of an item, whose page is turned to when it moves to another or `turnOn` changes. */
  current?: number;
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
  const home = Math.floor(current / perPage);
  const [chosen, choose] = useState(home);
  const [seen, see] = useState({ home, turnOn });
  if (home !== seen.home || turnOn !== seen.turnOn) {
    see({ home, turnOn });
    if (home >= 0) choose(home);
  }

  const last = Math.ceil(items.length / perPage) - 1;
  const page = Math.max(0, Math.min(chosen, last));
  // React then draws the rows in slices, and the tab answers meanwhile.
  const drawn = useDeferredValue(page);
  const first = drawn * perPage;

  const drawnBefore = useRef(drawn);
  useEffect(() => {
    if (drawn === drawnBefore.current) return;
    drawnBefore.current = drawn;
    const list = pager.current?.previousElementSibling;
    const rows = list instanceof HTMLTableElement ? list.rows : list?.children;
    (rows?.[current - first] ?? rows?.[0])?.scrollIntoView({ block: "nearest" });
  });

  const step = (to: number) =>
    to < 0 || to > last ? { "aria-disabled": true } : { onClick: () => choose(to) };
  const number = (n: number): string => Math.min(n, items.length).toLocaleString("en");
  return (
    <>
      {render(items.slice(first, first + perPage))}
      {last > 0 && (
        <fieldset ref={pager} className="pager" aria-label={text(label)}>
          <IconButton label="Previous page" icon={ChevronLeft} {...step(page - 1)} />
          <select
            aria-label={text("Page")}
            value={page}
            onChange={({ target }) => choose(target.selectedIndex)}
          >
            {[...Array(last + 1).keys()].map((each) => (
              <option key={each} value={each}>
                {number(each * perPage + 1)}–{number((each + 1) * perPage)} / {number(items.length)}
              </option>
            ))}
          </select>
          <IconButton label="Next page" icon={ChevronRight} {...step(page + 1)} />
        </fieldset>
      )}
    </>
  );
}
