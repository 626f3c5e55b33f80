// A link to read a shared conversation. It is all in the fragment, which a browser sends nowhere.
import * as z from "zod";
import { parseJson } from "../../models/loose-json";
import { READING_LINK } from "../route";
import { type Login, loginSchema } from "./logins";

const linkSchema = z.object({
  id: z.string().regex(/^[\w-]+$/),
  login: loginSchema.refine(({ secret }) => secret !== ""),
});

export function readingLink(id: string, { name: _, ...login }: Login): string {
  const bytes = new TextEncoder().encode(JSON.stringify({ id, login }));
  const text = btoa(String.fromCharCode(...bytes)).replaceAll("=", "");
  return new URL(READING_LINK + text.replaceAll("+", "-").replaceAll("/", "_"), location.href).href;
}

/** Undefined if it is damaged. */
export function readLink(fragment: string): z.output<typeof linkSchema> | undefined {
  try {
    const text = fragment.slice(READING_LINK.length).replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(text), (each) => each.charCodeAt(0));
    return linkSchema.parse(parseJson(new TextDecoder().decode(bytes)));
  } catch {
    return undefined;
  }
}
