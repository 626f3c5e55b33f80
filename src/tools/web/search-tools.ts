import { ZodError } from "zod";
import { withoutWebPage } from "../../base/failure";
import { asObject, parseJson } from "../../models/loose-json";
import type { HostTool } from "../api";
import { NotRun } from "../not-run";
import { webAddress } from "./address";
import { type Found, type Post, SERVICES, type Service } from "./services";

const RESULTS = 5;
const MAX_SNIPPET_LENGTH = 600;
/** Tavily refuses a longer one. */
const MAX_QUERY_LENGTH = 400;
const TIMEOUT_MS = 60_000;

const STATUSES: Record<number, string> = {
  401: "It refused the API key.",
  403: "It refused the API key.",
  429: "There were too many requests. Wait a minute.",
};

export function searchTools(id: keyof typeof SERVICES, name: string, apiKey: string): HostTool[] {
  const service: Service = SERVICES[id];
  // A service may quote the key that it refuses.
  const withoutKey = (text: string): string => text.replaceAll(apiKey, "[key]");

  async function ask<Result>(
    signal: AbortSignal,
    work: (post: Post) => Promise<Result>,
  ): Promise<Result> {
    const post: Post = async (url, body, headers) => {
      const response = await fetch(url, {
        method: "POST",
        headers: {
          "content-type": "application/json",
          accept: "application/json",
          authorization: `Bearer ${apiKey}`,
          ...headers,
        },
        body: JSON.stringify(body),
        redirect: "error",
        referrerPolicy: "no-referrer",
        signal,
      }).catch(() => {
        throw new NotRun(
          "server_down",
          `${name} could not be reached, or gave no answer that a page may read. Check the network and the API key.`,
        );
      });
      const answer = parseJson(withoutKey(await response.text()));
      if (response.ok) return answer;
      const { detail, readableMessage, message } = asObject(answer);
      const said = String(asObject(detail).error ?? readableMessage ?? message ?? "").slice(0, 300);
      const meaning = { ...STATUSES, ...service.statuses }[response.status];
      const told = [`${name} answered ${response.status}.`, meaning, withoutWebPage(said)]
        .filter(Boolean)
        .join(" ");
      throw meaning ? new NotRun("refused", told) : new Error(told);
    };
    return work(post).catch((error: unknown) => {
      throw error instanceof ZodError ? new Error(`${name}'s answer could not be read.`) : error;
    });
  }

  const brief = ({ title, url, text }: Found): Found => ({
    title: title.slice(0, 200).toWellFormed(),
    url,
    text: text.slice(0, MAX_SNIPPET_LENGTH).toWellFormed(),
  });
  return [
    {
      name: "web_search",
      description: "Search the web. Link the sources that you use.",
      parameters: {
        properties: { query: { type: "string", minLength: 1, maxLength: MAX_QUERY_LENGTH } },
        required: ["query"],
      },
      timeoutMs: TIMEOUT_MS,
      run: async (input, { signal }) =>
        (await ask(signal, (post) => service.search(post, Object(input).query, RESULTS))).map(
          brief,
        ),
    },
    {
      name: "read_page",
      description: "Read a public web page as text.",
      parameters: { properties: { url: { type: "string" } }, required: ["url"] },
      timeoutMs: TIMEOUT_MS,
      async run(input, { signal }) {
        const { href } = webAddress(Object(input).url);
        const { title, text } = await ask(signal, (post) => service.read(post, href));
        return `${title}\n${href}\n\n${text}`.trim();
      },
    },
  ];
}
