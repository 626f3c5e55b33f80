import {
  createContext,
  createElement,
  memo,
  type ReactNode,
  use,
  useEffect,
  useState,
} from "react";
import type { Block, Cell, Mark, OfficeView, Part, Span } from "../../documents/office/blocks";
import { Label, useLabel } from "../labels";
import { LazyList } from "./lazy-list";

const Pictures = createContext<OfficeView["pictures"]>(new Map());

const TAGS: Record<Mark, string> = {
  bold: "b",
  italic: "i",
  raised: "sup",
  lowered: "sub",
  struck: "s",
  hidden: "small",
  inserted: "ins",
  deleted: "del",
};

export function OfficeParts({
  view: { parts, pictures, isSlides },
}: {
  view: OfficeView;
}): ReactNode {
  return (
    <Pictures value={pictures}>
      <div className={isSlides ? "office slides" : "office paper"}>
        <LazyList count={parts.length} shape={isSlides ? 16 / 9 : 1 / 4}>
          {(index) => <PartView json={parts[index] ?? ""} />}
        </LazyList>
      </div>
    </Pictures>
  );
}

const PartView = memo(({ json }: { json: string }): ReactNode => {
  const { name, blocks }: Part = JSON.parse(json);
  const label = useLabel();
  return (
    <div className="part">
      {name && <p className="part-name">{name.replace("Slide", label("Slide"))}</p>}
      <Blocks blocks={blocks} />
    </div>
  );
});

const Blocks = ({ blocks }: { blocks: Block[] }): ReactNode =>
  blocks.map((block, index) => <BlockView key={index} block={block} />);

function BlockView({ block }: { block: Block }): ReactNode {
  switch (block.type) {
    case "paragraph": {
      const { spans, heading, marker, depth = 0 } = block;
      // The workbench's own heading is the second level.
      const tag = heading ? `h${Math.min(6, heading + 2)}` : "p";
      const style =
        marker && !heading ? { marginInlineStart: `${(depth + 1) * 1.6}em` } : undefined;
      return createElement(
        tag,
        { dir: "auto", style, className: style && "item" },
        marker && <span className="marker">{marker} </span>,
        ...spans.map(spanView),
      );
    }
    case "table":
      return <Table rows={block.rows} />;
    case "picture":
      return <EmbeddedPicture {...block} />;
    case "aside":
      return (
        <div className="aside" role="note">
          <span className="part-name">
            <Label>{block.label}</Label> {block.detail}
          </span>
          <Blocks blocks={block.blocks} />
        </div>
      );
  }
}

/** A link shows where it leads, and goes nowhere. */
const spanView = ({ text, marks, link }: Span): ReactNode =>
  marks.reduce<ReactNode>(
    (inner, mark) => createElement(TAGS[mark], null, inner),
    link ? <u title={link}>{text}</u> : text,
  );

function Table({ rows }: { rows: Cell[][] }): ReactNode {
  const runOf = (isPart: (step: number) => boolean): number => {
    let length = 1;
    while (isPart(length)) length++;
    return length;
  };
  const isCovered = (y: number, x: number, from: Cell["merged"]): boolean =>
    rows[y]?.[x]?.merged === from &&
    rows[y]?.[x]?.blocks.length === 0 &&
    (from === "left" ? x : y) > 0;
  const cellView = ({ blocks }: Cell, y: number, x: number): ReactNode =>
    !isCovered(y, x, "left") &&
    !isCovered(y, x, "above") && (
      <td
        key={x}
        colSpan={runOf((step) => isCovered(y, x + step, "left"))}
        rowSpan={runOf((step) => isCovered(y + step, x, "above"))}
      >
        <Blocks blocks={blocks} />
      </td>
    );
  return (
    <table>
      <tbody>
        {rows.map((row, y) => (
          <tr key={y}>{row.map((cell, x) => cellView(cell, y, x))}</tr>
        ))}
      </tbody>
    </table>
  );
}

function EmbeddedPicture({ part, description }: { part?: string; description: string }): ReactNode {
  const blob = use(Pictures).get(part ?? "");
  const [url, setUrl] = useState<string>();
  const [isBroken, setBroken] = useState(false);
  const label = useLabel();
  useEffect(() => {
    if (!blob) return;
    const made = URL.createObjectURL(blob);
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [blob]);
  if (blob && !isBroken)
    return (
      <img
        src={url}
        alt={description || label("Picture")}
        decoding="async"
        onError={() => setBroken(true)}
      />
    );
  return (
    <p className="aside part-name">
      {label(blob ? "A picture that the browser cannot show" : "A picture that is not in the file")}{" "}
      {description}
    </p>
  );
}
