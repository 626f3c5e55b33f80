import { Failure, messageOf } from "../../base/failure";
import { safariRemedy } from "../../base/loopback";
import { formatSize, MEGABYTE } from "../../workspace/files";
import type { HostTool } from "../api";
import { webAddress } from "./address";

const MAX_BYTES = 5 * MEGABYTE;

interface Input {
  url: string;
  method?: string;
  headers?: Record<string, string>;
  body?: string;
}

export const fetchTool = (origins: readonly string[]): HostTool => ({
  name: "fetch",
  description: `Make an HTTP request, best from code. Gives { status, headers, body }, with the body as text. Only to: ${origins.join(", ")}`,
  parameters: {
    properties: {
      url: { type: "string" },
      method: { enum: ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"] },
      headers: { type: "object", additionalProperties: { type: "string" } },
      body: { type: "string" },
    },
    required: ["url"],
  },
  async run(input, { signal }) {
    const { url: given, method, headers, body } = input as Input;
    const url = webAddress(given);
    if (!origins.includes(url.origin))
      throw new Error(
        `${url.origin} is not among the origins that the user allows: ${origins.join(", ")}.`,
      );

    const request = new Request(url, {
      method,
      headers,
      body,
      signal,
      credentials: "omit",
      referrerPolicy: "no-referrer",
      // A page learns where a redirect leads only after the browser has gone there.
      redirect: "manual",
    });
    const response = await fetch(request).catch(() => {
      const barred = safariRemedy(url);
      throw new Failure(
        "outcome_unknown",
        `${url.origin} is down, or does not allow requests from a page (CORS). It may have got the request, so: outcome unknown.${barred ? ` ${barred}` : ""}`,
      );
    });
    if (response.type === "opaqueredirect") {
      // A server often redirects after it has done what a POST asked for.
      const onlyReads = ["GET", "HEAD"].includes(request.method);
      const advice = onlyReads
        ? "Use the final address."
        : "It got the request and may have acted on it, so: outcome unknown.";
      throw new Failure(
        onlyReads ? "redirected" : "outcome_unknown",
        `${url.origin} answered with a redirect, which could lead anywhere and was not followed. ${advice}`,
      );
    }
    return {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      body: await textOf(response).catch((error: unknown) => {
        const fault = error instanceof TypeError ? "was cut short" : messageOf(error);
        throw new Error(`${url.origin} answered ${response.status}, but its answer ${fault}.`);
      }),
    };
  },
});

async function textOf({ body, headers }: Response): Promise<string> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let bytes = 0;
  // Not `for await`, which a stream takes only from Safari 27.
  await body?.pipeTo(
    new WritableStream({
      write(chunk: Uint8Array<ArrayBuffer>) {
        bytes += chunk.length;
        if (bytes > MAX_BYTES) throw new Error(`is over ${formatSize(MAX_BYTES)}`);
        chunks.push(chunk);
      },
    }),
  );
  const all = await new Blob(chunks).arrayBuffer();
  const [, charset = "UTF-8"] = /charset="?([\w-]+)/i.exec(headers.get("content-type") ?? "") ?? [];
  try {
    // Otherwise code would save an image or a zip with its bytes replaced, and not know.
    return new TextDecoder(charset, { fatal: true }).decode(all);
  } catch {
    throw new Error(`is not ${charset} text, and only text can be fetched`);
  }
}
