// A model's Markdown is untrusted: raw HTML stays text, and nothing in it is fetched.
import {
  type ComponentProps,
  createContext,
  Fragment,
  type FunctionComponent,
  lazy,
  memo,
  type ReactNode,
  use,
  useEffect,
  useState,
} from "react";
import ReactMarkdown, {
  type Components,
  defaultUrlTransform,
  type ExtraProps,
} from "react-markdown";
import remarkGfm from "remark-gfm";
import { CodeBlock } from "../code";
import { Enhanced } from "../enhanced";
import { Label } from "../labels";
import { citationIn, OpenMemory } from "../memory/open-memory";
import { OpenFile } from "../open-file";
import { EmbedFile } from "./embed-file";
import { masked, unmask, unmasked } from "./markdown-masks";
import { piecesOf } from "./markdown-pieces";

const Maths = lazy(() => import("../figures/maths"));
const Diagram = lazy(() => import("../figures/diagram"));

/** Models name files as other chats taught them to. */
const LOCAL = /^sandbox:(?:\/mnt\/data\/|\/+(?=\/))?|^file:\/*(?=\/workspace\/)/;

/** A place in a file, as in `report.pdf#page=3`. */
const PLACE = /(?<=\.\w+)#[\w=%-]+$/;

/** What `unmask` gives a formula. */
type MathProps = { alttext: string; display: string; children: ReactNode };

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
    <button
      type="button"
      className="link"
      onClick={() => openFile(pathIn(href.replace(PLACE, "")))}
    >
      {children}
    </button>
  );
}

function Image({ src = "", alt = "" }: { src?: string; alt?: string }): ReactNode {
  const embed = use(EmbedFile);
  return embed && !/^(https?:|\/\/)/i.test(src) ? (
    embed(pathIn(src), alt)
  ) : (
    <Link href={src}>
      <Label>Image: {alt || src}</Label>
    </Link>
  );
}

function Formula(props: ComponentProps<typeof Maths>): ReactNode {
  return (
    <Enhanced plain={props.children}>
      <Maths {...props} />
    </Enhanced>
  );
}

/** The text of the piece that is being drawn. */
const Source = createContext("");

function Fenced({ node }: ExtraProps): ReactNode {
  const source = use(Source).slice(node?.position?.start.offset, node?.position?.end.offset);
  const [code] = node?.children ?? [];
  if (code?.type !== "element") return null;
  const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
  const language = String(code.properties.className).replace("language-", "");
  const plain = <CodeBlock code={text} language={language} />;
  // Until its fence closes, a reply may still add to it.
  const isWhole = /\n[\s>]*(```+|~~~+)\s*$/.test(source);
  if (!isWhole) return plain;
  if (language === "math")
    return (
      <Formula tex={text} isDisplay>
        {plain}
      </Formula>
    );
  if (language.toLowerCase() !== "mermaid") return plain;
  return (
    <Enhanced plain={plain}>
      <Diagram source={text}>{plain}</Diagram>
    </Enhanced>
  );
}

const components: Components & { math: FunctionComponent<MathProps> } = {
  a: Link,
  img: Image,
  pre: Fenced,
  math: ({ alttext, display, children }) => (
    <Formula tex={alttext} isDisplay={display === "block"}>
      {children}
    </Formula>
  ),
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div className="table" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
};

const Piece = memo(function Piece({ text }: { text: string }): ReactNode {
  return (
    <Source value={text}>
      <ReactMarkdown
        remarkPlugins={[[remarkGfm, { singleTilde: false }], unmask]}
        components={components}
        urlTransform={(url) => defaultUrlTransform(url.replace(LOCAL, ""))}
      >
        {text}
      </ReactMarkdown>
    </Source>
  );
});

interface Props {
  text: string;
  /** It is read from its end, so a long one is drawn from there, a piece a frame. */
  fromEnd?: boolean;
}

export default function Markdown({ text, fromEnd }: Props): ReactNode {
  const pieces = piecesOf(masked(text));
  const [waiting, setWaiting] = useState(fromEnd ? pieces.length - 2 : 0);
  useEffect(() => {
    if (waiting <= 0) return;
    const frame = requestAnimationFrame(() => setWaiting(waiting - 1));
    return () => cancelAnimationFrame(frame);
  }, [waiting]);
  return [...pieces.entries()].map(([at, piece]) => (
    <Fragment key={at}>
      {at > 0 && "\n"}
      {at < waiting ? <p className="verbatim">{unmasked(piece)}</p> : <Piece text={piece} />}
    </Fragment>
  ));
}
