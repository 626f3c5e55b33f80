import * as z from "zod";
import { loadFailure } from "../base/failure";
import { requirePage } from "../base/platform";
import { builtInTool } from "./tool";

const MAX_ACTIONS = 30;
const MAX_WAIT_MS = 10_000;

const RISK =
  "Here the browser cannot keep a page from sending out what the workspace's files say. Allow it only if you trust the page.";

/** Models write numbers where text belongs, and null for what they leave out. */
const loose = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => value ?? undefined, schema.optional()).optional();

const text = loose(z.coerce.string());

const parts = { click: text, type: text, into: text, press: text, wait: loose(z.coerce.number()) };

const action = z
  .preprocess(
    // Without its other key, {"type":"click","selector":"a"} would type "click".
    (given) => (Object.keys(given ?? {}).every((key) => key in parts) ? given : {}),
    z.object(parts),
  )
  .refine(
    ({ click, type, press, wait }) => [click, type, press, wait].some((part) => part !== undefined),
    'An action is {"click":"Save"}, {"type":"Ann","into":"Name"}, {"press":"Enter"} or {"wait":500}',
  )
  .refine(({ wait = 0 }) => wait <= MAX_WAIT_MS, `A wait is at most ${MAX_WAIT_MS} ms`)
  // Some models fill in every key. Only with `into` does empty text clear a field.
  .transform(({ click, type, into, press, wait }) => ({
    click: click || undefined,
    type: into ? type : type || undefined,
    into: into || undefined,
    press: press || undefined,
    wait: wait || undefined,
  }));

export const preview = builtInTool({
  name: "preview",
  description:
    "Load an HTML, TSX or JSX file afresh, do the actions, and get its text and errors. It has React, installed packages and @import 'tailwindcss'. fetch reads workspace files; no CDNs. click and into take text, a label or a selector; type also picks an option; wait ms.",
  input: z.object({
    path: z.string(),
    actions: z
      .array(action)
      .refine(({ length }) => length <= MAX_ACTIONS, `At most ${MAX_ACTIONS} actions a call`)
      .optional(),
    picture: z.boolean().optional(),
  }),
  risk: async () => ((await (await load()).wouldLeak()) ? RISK : undefined),
  async run(
    { path, actions = [], picture = false },
    { files, installed, signal, maxOutputLength, isRiskAccepted },
  ) {
    const options = {
      signal,
      maxLength: maxOutputLength,
      trusted: isRiskAccepted,
      wantsPicture: picture,
    };
    return (await load()).inspect({ files, installed }, path, actions, options);
  },
});

async function load(): Promise<typeof import("../preview/inspect")> {
  requirePage("preview", "Test the code with run_js or the shell.");
  return import("../preview/inspect").catch((cause: unknown) => {
    throw loadFailure(cause);
  });
}
