// Elements go by their local names, since programs choose prefixes and the strict format has other namespaces.

import { parseXml, XmlElement, XmlText } from "@rgrove/parse-xml";

export interface Xml {
  name: string;
  attributes: Record<string, string>;
  children: Xml[];
  /** Its own, without its children's. */
  text: string;
}

export function readXml(bytes: Uint8Array): Xml {
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0] ?? 0];
  // Some libraries write control characters, which XML forbids.
  const text = new TextDecoder(encoding).decode(bytes).replace(/[^\t\n\r -\uFFFD]/g, " ");
  return converted(parseXml(text.trimStart()).root as XmlElement);
}

const local = (name: string): string => name.slice(name.indexOf(":") + 1);

function converted(element: XmlElement): Xml {
  const xml: Xml = { name: local(element.name), attributes: {}, children: [], text: "" };
  for (const [name, value] of Object.entries(element.attributes)) {
    // A slide has both `id` and `r:id`.
    const isLink = name.endsWith(":id") && "id" in element.attributes;
    xml.attributes[isLink ? "link" : local(name)] = value;
  }
  for (const node of element.children) {
    if (node instanceof XmlText) xml.text += node.text;
    if (!(node instanceof XmlElement)) continue;
    const inner = converted(node);
    // The same content, written once for new programs and once for old.
    if (inner.name === "AlternateContent") xml.children.push(...(chosen(inner)?.children ?? []));
    else xml.children.push(inner);
  }
  return xml;
}

/** Word writes an emoji, such as a tick in a table, as plain text only for old programs. */
const chosen = ({ children: [newer, older] }: Xml): Xml | undefined =>
  child(newer, "symEx") ? older : newer;

/** The element at the end of a path of names. */
export const child = (xml: Xml | undefined, ...path: string[]): Xml | undefined =>
  path.reduce((at, name) => at?.children.find((each) => each.name === name), xml);

export const children = (xml: Xml | undefined, name: string): Xml[] =>
  xml?.children.filter((each) => each.name === name) ?? [];

/** At any depth, but not inside one another. */
export const find = (xml: Xml | undefined, ...names: string[]): Xml[] =>
  xml?.children.flatMap((each) => (names.includes(each.name) ? each : find(each, ...names))) ?? [];

export const setting = (xml: Xml | undefined, ...path: string[]): string | undefined =>
  child(xml, ...path)?.attributes.val;

export const isTrue = (value: string | undefined): boolean => /^(1|true|on)$/.test(value ?? "");

/** A switch with no value is on. */
export const isOn = (xml: Xml | undefined): boolean => !!xml && isTrue(xml.attributes.val ?? "1");

export const wordsIn = (xml: Xml | undefined): string =>
  find(xml, "t")
    .map(({ text }) => text)
    .join("");
