// No content policy covers WebRTC, so it is taken away before the page's code runs. A frame within
// the page would have it afresh, so no such frame may run a script. Trusted Types make the browser
// pass all markup through here. The page can replace any built-in, so these checks call none of them.
import { policyTag } from "../policy";
import { report } from "./console";

const NO_SCRIPTS = `<!doctype html>${policyTag("script-src 'none'")}`;

/** What the attribute is called after `defused`. It does nothing until `repair` sets the real one. */
export const DEFUSED_SRCDOC = "srcdo&#99;";

const DOCUMENT = { lower: "srcdoc", upper: "SRCDOC" };
/** In XML, an entity could spell the attribute's name. */
const ENTITY = "<!ENTITY";

const { apply } = Reflect;
const { slice, includes } = String.prototype;
const { serializeToString } = XMLSerializer.prototype;
// biome-ignore lint/security/noGlobalEval: it runs a link's code in the page, which has `eval` itself
const runInPage = eval;

const REFERENCES: Record<string, string> = Object.fromEntries(
  [...DOCUMENT.lower, ...DOCUMENT.upper].map((letter) => [letter, `&#${letter.charCodeAt(0)};`]),
);

/**
 * Writes the last letter of each "srcdoc" as a character reference, which reads the same in text and
 * makes it another attribute. So too where the markup ends within the word, unless it `isWhole`.
 */
function defused(markup: string, isWhole: boolean): string {
  let [result, from, matched] = ["", 0, 0];
  for (let at = 0; at < markup.length; at++) {
    const letter = markup[at] as string;
    if (letter === DOCUMENT.lower[matched] || letter === DOCUMENT.upper[matched]) matched++;
    else matched = letter === "s" || letter === "S" ? 1 : 0;
    const mayGoOn = !isWhole && matched > 0 && at === markup.length - 1;
    if (matched < DOCUMENT.lower.length && !mayGoOn) continue;
    result += apply(slice, markup, [from, at]) + REFERENCES[letter];
    from = at + 1;
    matched = 0;
  }
  return result + apply(slice, markup, [from]);
}

function checkedMarkup(markup: string, _type: string, sink: string): string | null {
  if (sink === "HTMLIFrameElement srcdoc") {
    if (apply(includes, markup, ["<script"]))
      report("warning", "A frame within a preview runs no scripts. Put them in the page itself.");
    return NO_SCRIPTS + markup;
  }
  // `document.write` may add to it. A script or a style would not read a reference as its letter.
  const isWhole = sink === "Element innerHTML";
  return apply(includes, markup, [ENTITY]) ? null : defused(markup, isWhole);
}

function checkedScript(code: string, _type: string, sink: string): string {
  if (sink !== "Location href") return code;
  // What a javascript: address gives would become a new page, and a frame's would run in the frame.
  runInPage(code);
  return "";
}

function removeWebRtc(): void {
  function RTCPeerConnection(): never {
    report("blocked", "a WebRTC connection");
    throw new DOMException("A preview cannot use WebRTC.", "NotAllowedError");
  }
  for (const name of Object.getOwnPropertyNames(window))
    if (/^(webkit|moz)?RTC/.test(name)) Reflect.deleteProperty(window, name);
  Object.assign(window, { RTCPeerConnection, webkitRTCPeerConnection: RTCPeerConnection });
}

/** These two parse markup without asking Trusted Types. */
function guardParsers(): void {
  Reflect.deleteProperty(window, "XSLTProcessor");
  const serializer = new XMLSerializer();
  const request = XMLHttpRequest.prototype;
  const getter = (name: string) =>
    Reflect.getOwnPropertyDescriptor(request, name)?.get as () => unknown;
  const [typeOf, documentOf] = [getter("responseType"), getter("responseXML")];
  for (const name of ["response", "responseXML"]) {
    const read = getter(name);
    function get(this: XMLHttpRequest): unknown {
      const value = apply(read, this, []);
      if (!value || (read !== documentOf && apply(typeOf, this, []) !== "document")) return value;
      const markup = apply(serializeToString, serializer, [value]);
      return defused(markup, true) === markup ? value : null;
    }
    Object.defineProperty(request, name, { get });
  }
}

/** Whether the browser does ask, in each way that there is to give a frame a document. */
function holds(): boolean {
  const attribute = (): Attr => Object.assign(document.createAttribute("srcdoc"), { value: "?" });
  const ways: ((frame: HTMLIFrameElement) => unknown)[] = [
    (frame) => Object.assign(frame, { srcdoc: "?" }),
    (frame) => frame.setAttribute("srcdoc", "?"),
    (frame) => frame.setAttributeNS(null, "srcdoc", "?"),
    (frame) => frame.setAttributeNode(attribute()),
    (frame) => frame.attributes.setNamedItem(attribute()),
    ...["value", "nodeValue", "textContent"].map((name) => (frame: HTMLIFrameElement) => {
      frame.srcdoc = "";
      Object.assign(frame.attributes[0] as Attr, { [name]: "?" });
    }),
  ];
  return [document, document.implementation.createHTMLDocument()].every((owner) =>
    ways.every((give) => {
      const frame = owner.createElement("iframe");
      give(frame);
      return frame.srcdoc.startsWith(NO_SCRIPTS);
    }),
  );
}

/** Gives false if this browser leaves the page a way to WebRTC. */
export function seal(): boolean {
  removeWebRtc();
  guardParsers();
  Reflect.get(window, "trustedTypes")?.createPolicy("default", {
    createHTML: checkedMarkup,
    createScript: checkedScript,
    createScriptURL: (url: string) => url,
  });
  // A library that finds them makes a policy of its own, which would be refused.
  for (const name of ["trustedTypes", "TrustedHTML"]) Reflect.deleteProperty(window, name);
  return holds();
}
