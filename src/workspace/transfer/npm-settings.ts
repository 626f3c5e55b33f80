// An .npmrc is a secret, but without it a private package's name would go to the public registry.
import { toBytes } from "../files";
import type { Incoming } from "./incoming";

const HEADING =
  "# The project's own .npmrc was left out. These are its settings that hold no secret.";
const SETTING =
  /^[ \t]*((?:@[^:\s]+:)?registry|legacy-peer-deps|save-exact)[ \t]*=[ \t]*["']?([^\s"']+)/gm;

/** Some registries take a token in the path, so only the host is kept. */
function hostOnly(address: string): string {
  if (!/^https?:/.test(address) || !URL.canParse(address)) return "left-out";
  const { origin, pathname } = new URL(address);
  return pathname === "/" ? `${origin}/` : `${origin}/left-out/`;
}

/** What comes in for a secret that is left out. Only an .npmrc that steers an install has one. */
export async function standInFor({
  path,
  read,
}: Pick<Incoming, "path" | "read">): Promise<Incoming | undefined> {
  if (!/(^|\/)\.npmrc$/.test(path)) return undefined;
  const text = new TextDecoder().decode(await read().catch(() => undefined));
  const lines = [...text.matchAll(SETTING)].map(
    ([, name = "", value = ""]) =>
      `${name}=${name.endsWith("registry") ? hostOnly(value) : value === "true"}`,
  );
  if (lines.length === 0) return undefined;
  const bytes = toBytes([HEADING, ...lines, ""].join("\n"));
  return { path, size: bytes.length, read: async () => bytes };
}
