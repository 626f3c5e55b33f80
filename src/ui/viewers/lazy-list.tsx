import { type ReactNode, useEffect, useRef, useState } from "react";

/** A longer list is made of groups, so that what is drawn does not grow with its length. */
const GROUP = 16;

interface Props {
  from?: number;
  count: number;
  /** Of an item that has not been drawn yet: its width over its height. */
  shape: number;
  children(index: number): ReactNode;
}

/** Draws only the items that are near the view of the `.document-view` around it. */
export function LazyList({ from = 0, count, shape, children }: Props): ReactNode {
  let size = 1;
  while (count > size * GROUP) size *= GROUP;
  return Array.from({ length: Math.ceil(count / size) }, (_, index) => {
    const start = from + index * size;
    const length = Math.min(size, from + count - start);
    return (
      <WhenNear key={start} shape={shape / length} isFirst={start === 0}>
        {() =>
          size === 1 ? (
            children(start)
          ) : (
            <LazyList from={start} count={length} shape={shape}>
              {children}
            </LazyList>
          )
        }
      </WhenNear>
    );
  });
}

function WhenNear({
  shape,
  isFirst,
  children,
}: {
  shape: number;
  isFirst: boolean;
  children(): ReactNode;
}): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  // Once it has been drawn, it keeps that shape, so that nothing jumps.
  const [{ isNear, known }, setState] = useState({ isNear: isFirst, known: shape });
  useEffect(() => {
    const element = box.current;
    if (!element) return;
    const observer = new IntersectionObserver(
      (entries) => {
        const isNear = entries.at(-1)?.isIntersecting ?? false;
        const { width, height } = element.getBoundingClientRect();
        setState((before) => ({ isNear, known: height > 0 ? width / height : before.known }));
      },
      { root: element.closest(".document-view"), rootMargin: "100% 0px" },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={box} className="when-near" style={isNear ? undefined : { aspectRatio: `${known}` }}>
      {isNear && children()}
    </div>
  );
}
