// A model's Markdown is untrusted: raw HTML stays text, and nothing in it is fetched.
import { Fragment, memo, type ReactNode, use, useEffect, useState } from "react";
import ReactMarkdown, { type Components, defaultUrlTransform } from "react-markdown";
import remarkGfm from "remark-gfm";
import { CodeBlock } from "../code";
import { citationIn, OpenMemory } from "../memory/open-memory";
import { OpenFile } from "../open-file";
import { EmbedFile } from "./embed-file";
import { piecesOf } from "./markdown-pieces";

/** Undoes the link's percent-encoding. Unlike `decodeURI`, this does not throw on a bad escape. */
const pathIn = (href: string): string =>
  new URLSearchParams(`p=${href.replace(/[+&]/g, encodeURIComponent)}`).get("p") ?? href;

function Link({ href = "", children }: { href?: string; children?: ReactNode }): ReactNode {
  const openFile = use(OpenFile);
  const [memory, citation] = [use(OpenMemory), citationIn(href)];
  if (memory && citation) {
    return (
      <button type="button" className="link" onClick={() => memory.show(citation)}>
        {children}
      </button>
    );
  }
  if (/^(https?|mailto):/i.test(href)) {
    return (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    );
  }
  if (href === "" || /^(#|\/\/|[a-z]+:)/i.test(href)) return children;
  return (
    <button type="button" className="link" onClick={() => openFile(pathIn(href))}>
      {children}
    </button>
  );
}

function Image({ src = "", alt = "" }: { src?: string; alt?: string }): ReactNode {
  const embed = use(EmbedFile);
  return embed && !/^(https?:|\/\/)/i.test(src) ? (
    embed(pathIn(src), alt)
  ) : (
    <Link href={src}>Image: {alt || src}</Link>
  );
}

const components: Components = {
  a: Link,
  img: Image,
  pre({ node }) {
    const [code] = node?.children ?? [];
    if (code?.type !== "element") return null;
    const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
    return (
      <CodeBlock
        code={text}
        language={String(code.properties.className).replace("language-", "")}
      />
    );
  },
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div className="table" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
};

const Piece = memo(function Piece({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown
      remarkPlugins={[[remarkGfm, { singleTilde: false }]]}
      components={components}
      urlTransform={(url) => defaultUrlTransform(url.replace(/^sandbox:/, ""))}
    >
      {text}
    </ReactMarkdown>
  );
});

interface Props {
  text: string;
  /** It is read from its end, so a long one is drawn from there, a piece a frame. */
  fromEnd?: boolean;
}

export default function Markdown({ text, fromEnd }: Props): ReactNode {
  const pieces = piecesOf(text);
  const [waiting, setWaiting] = useState(fromEnd ? pieces.length - 2 : 0);
  useEffect(() => {
    if (waiting <= 0) return;
    const frame = requestAnimationFrame(() => setWaiting(waiting - 1));
    return () => cancelAnimationFrame(frame);
  }, [waiting]);
  return [...pieces.entries()].map(([at, piece]) => (
    <Fragment key={at}>
      {at > 0 && "\n"}
      {at < waiting ? <p className="verbatim">{piece}</p> : <Piece text={piece} />}
    </Fragment>
  ));
}
