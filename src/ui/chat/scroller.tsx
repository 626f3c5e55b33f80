import { ArrowDown } from "lucide-react";
import { Component, type ReactNode, type RefObject, useEffect, useRef, useState } from "react";
import { Button, IconButton } from "../controls";
import { useLabel } from "../labels";
import { useDrawnRows } from "./use-drawn-rows";

const NEAR_END_PX = 40;

interface Props<Row> {
  rows: readonly Row[];
  render(row: Row): ReactNode;
  jumpOn: unknown;
  /** When it changes, it is drawn, and the element marked `data-linked` is brought into view. */
  revealed: Row | undefined;
  /** After the rows. */
  children: ReactNode;
}

/** Follows its growing content until the reader scrolls up or opens something. */
export function Scroller<Row>({ rows, render, jumpOn, revealed, children }: Props<Row>): ReactNode {
  const label = useLabel();
  const viewport = useRef<HTMLDivElement>(null);
  const follow = useRef({ on: true, top: 0 });
  const [away, setAway] = useState(false);
  const { range, hasEarlier, hasLater, ...drawn } = useDrawnRows(rows, revealed);

  function setFollowing(on: boolean): void {
    follow.current.on = on;
    drawn.follow(on);
  }

  function turn(pages: 1 | -1): void {
    follow.current.on = false;
    drawn.turn(pages);
  }

  function onScroll(element: HTMLElement): void {
    const { scrollTop, clientHeight } = element;
    const { on, top } = follow.current;
    const follows = (isNearEnd(element) && range[1] === rows.length) || (on && scrollTop >= top);
    follow.current.top = scrollTop;
    if (follows !== on) setFollowing(follows);
    setAway(!follows);
    if (follows) return;
    if (hasEarlier && scrollTop < clientHeight) turn(-1);
    else if (hasLater && isNearEnd(element, clientHeight)) turn(1);
  }

  function jump(): void {
    setFollowing(true);
    viewport.current?.scrollTo({ top: viewport.current.scrollHeight });
  }

  useEffect(() => {
    const element = viewport.current;
    if (!element?.firstElementChild) return;
    const observer = new ResizeObserver(() => {
      if (follow.current.on) element.scrollTop = element.scrollHeight;
      setAway(!isNearEnd(element));
    });
    observer.observe(element);
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, []);

  useEffect(jump, [jumpOn]);
  useEffect(() => {
    if (!revealed) return;
    setFollowing(false);
    viewport.current?.querySelector("[data-linked]")?.scrollIntoView({ block: "center" });
  }, [revealed]);

  return (
    <div className="scroller">
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: a key on a summary clicks it */}
      <section
        ref={viewport}
        part="chat"
        aria-label={label("Chat")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        onScroll={({ currentTarget }) => onScroll(currentTarget)}
        onClick={({ target }) => {
          if (target instanceof Element && target.closest("summary")) setFollowing(false);
        }}
      >
        <div className="transcript">
          {hasEarlier && (
            <Button kind="quiet" onClick={() => turn(-1)}>
              Show earlier messages
            </Button>
          )}
          <Steady viewport={viewport} first={range[0]} follow={follow}>
            {rows.slice(...range).map(render)}
          </Steady>
          {hasLater && (
            <Button kind="quiet" onClick={() => turn(1)}>
              Show later messages
            </Button>
          )}
          {children}
        </div>
      </section>
      {(away || hasLater) && (
        <IconButton className="jump" label="Go to the latest" icon={ArrowDown} onClick={jump} />
      )}
    </div>
  );
}

const isNearEnd = (element: HTMLElement, pixels = NEAR_END_PX): boolean =>
  element.scrollHeight - element.scrollTop - element.clientHeight < pixels;

interface SteadyProps {
  viewport: RefObject<HTMLElement | null>;
  first: number;
  follow: RefObject<{ on: boolean }>;
  children: ReactNode;
}

type Place = { row: Element; top: number } | null;

/** Keeps what the reader is looking at in place. Only a class can measure just before a change. */
class Steady extends Component<SteadyProps> {
  override getSnapshotBeforeUpdate(before: SteadyProps): Place {
    const { viewport, first, follow } = this.props;
    if (follow.current.on || first === before.first || !viewport.current) return null;
    const { top } = viewport.current.getBoundingClientRect();
    const row = [...viewport.current.querySelectorAll(".transcript > :not(button)")].find(
      (each) => each.getBoundingClientRect().bottom > top,
    );
    return row ? { row, top: row.getBoundingClientRect().top } : null;
  }

  override componentDidUpdate(_props: SteadyProps, _state: unknown, place: Place): void {
    if (place?.row.isConnected)
      this.props.viewport.current?.scrollBy(0, place.row.getBoundingClientRect().top - place.top);
  }

  override render(): ReactNode {
    return this.props.children;
  }
}
