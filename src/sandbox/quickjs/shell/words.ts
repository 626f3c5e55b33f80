import type { WordNode } from "just-bash";

export function word(value: string): WordNode {
  return { type: "Word", parts: [{ type: "Literal", value }] };
}

/** The text of a word that has no quotes or expansions. */
export function literal(node: WordNode | null | undefined): string | undefined {
  const [part, ...rest] = node?.parts ?? [];
  return part?.type === "Literal" && rest.length === 0 ? part.value : undefined;
}

export function quote(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
