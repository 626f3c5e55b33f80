// OTLP's JSON encoding: ids in hex, enums as numbers, 64-bit integers as decimal strings.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import * as z from "zod";
import { Failure } from "../../base/failure";
import { checkedPoint } from "../../conversation/checks";
import { flatten, latestIn, rootAt, type Span } from "../../log/trace";
import { costOfCall, priceSchema } from "../../log/trace-prices";
import type { TraceOptions } from "./api";
import { type Attributes, attributesOf, CONVENTIONS, contentOf, nameOf } from "./conventions";
import { type Traced, Tracer } from "./tracer";

const KINDS = { internal: 1, client: 3 };
const ERROR = 2;

const optionsSchema = z.strictObject({
  at: z.number().optional(),
  content: z.boolean().optional(),
  prices: z.record(z.string(), priceSchema).optional(),
});

export async function exportTrace(conversation: Traced, options: TraceOptions): Promise<string> {
  const { error } = optionsSchema.safeParse(options);
  if (error)
    throw new Failure("bad_input", `The trace's options are not valid.\n${z.prettifyError(error)}`);
  const { content = false, prices = {} } = options;
  const at =
    options.at === undefined ? undefined : checkedPoint(options.at, conversation.journal.events);
  const pick = (roots: Span[]): Span[] =>
    at === undefined ? roots : [rootAt(roots, at) ?? []].flat();
  const tracer = new Tracer(conversation);
  const spans: object[] = [];

  for (const root of pick(await tracer.load(pick))) {
    const all = flatten(root);
    const latest = latestIn(all);
    const parents = new Map(
      all.flatMap((parent) => parent.children.map((child) => [child, parent])),
    );
    // The same each time, so that a collector can tell a second export from new work.
    const idOf = ({ id }: Span, length: number): string =>
      bytesToHex(sha256(utf8ToBytes(`${root.id} ${id}`))).slice(-length);
    const traceId = idOf(root, 32);

    for (const span of all) {
      const [parent, cost] = [parents.get(span), costOfCall(span, prices)];
      const failed = span.status === "failed";
      spans.push({
        traceId,
        spanId: idOf(span, 16),
        ...(parent && { parentSpanId: idOf(parent, 16) }),
        name: nameOf(span),
        kind: span.model ? KINDS.client : KINDS.internal,
        startTimeUnixNano: nanoseconds(span.start),
        endTimeUnixNano: nanoseconds(span.end ?? latest),
        attributes: [
          ...encoded({ ...attributesOf(span), ...(content && (await contentOf(tracer, span))) }),
          ...(cost === undefined ? [] : [{ key: "fumehood.cost", value: { doubleValue: cost } }]),
        ],
        // A server's words may quote the request.
        ...(failed && {
          status: { code: ERROR, ...(content && { message: span.error?.message }) },
        }),
      });
    }
  }
  const scopeSpans = [
    {
      scope: { name: "fumehood" },
      schemaUrl: `https://opentelemetry.io/schemas/${CONVENTIONS}`,
      spans,
    },
  ];
  const resource = { attributes: encoded({ "service.name": "fumehood" }) };
  return JSON.stringify({ resourceSpans: [{ resource, scopeSpans }] });
}

const nanoseconds = (ms: number): string => String(BigInt(Math.round(ms)) * 1_000_000n);

const encoded = (attributes: Attributes): object[] =>
  Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : { key, value: anyValue(value) },
  );

function anyValue(value: NonNullable<Attributes[string]>): object {
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  if (typeof value === "number") return { intValue: String(Math.round(value)) };
  return { arrayValue: { values: value.map(anyValue) } };
}
