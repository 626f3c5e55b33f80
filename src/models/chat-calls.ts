// Servers disagree on what `index` and `id` mean in a streamed call, so neither is trusted alone.
// What decides is the content: whether a fragment names a tool, and whether the JSON so far is whole.
import { asArguments, asCount, asObject, asText, type Fields, parseJson } from "./loose-json";

interface Fragment {
  index?: number;
  id: string;
  name: string;
  arguments: string;
}

interface Call extends Omit<Fragment, "arguments"> {
  pieces: string[];
  /** Signatures, which must come back on this call. */
  extra: Fields;
}

export class ChatCalls {
  readonly #calls: Call[] = [];

  constructor(private readonly toolNames: readonly string[]) {}

  /** Gives the text that the fragment added. */
  add(fields: Fields): string {
    const inner = asObject(fields.function ?? fields);
    const fragment: Fragment = {
      index: asCount(fields.index),
      id: typeof fields.id === "number" ? String(fields.id) : asText(fields.id),
      name: asText(inner.name),
      arguments: asArguments(inner.arguments),
    };
    let call = this.#continuedBy(fragment);
    if (!call) {
      call = { index: fragment.index, id: "", name: "", pieces: [], extra: {} };
      this.#calls.push(call);
    }
    call.id ||= fragment.id;
    call.name = fragment.name.startsWith(call.name) ? fragment.name : call.name + fragment.name;
    if (fragment.arguments !== "") call.pieces.push(fragment.arguments);
    if (fields.extra_content) call.extra = { extra_content: fields.extra_content };
    return fragment.arguments;
  }

  /** In a reply that was cut off, pieces that do not join are not read in any other way. */
  list(cutOff = false): (Omit<Fragment, "index"> & { extra: Fields })[] {
    return this.#calls
      .filter((call, at) => !isAfterthought(call, this.#calls[at - 1]))
      .map((call) => ({
        id: call.id,
        name: call.name,
        arguments: cutOff ? call.pieces.join("") : argumentsOf(call),
        extra: call.extra,
      }));
  }

  #continuedBy(fragment: Fragment): Call | undefined {
    const { index, id, name } = fragment;
    const sameIndex = this.#calls.filter((call) => index === undefined || call.index === index);
    const sameId = (call: Call): boolean => id !== "" && call.id === id;
    const call = sameIndex.findLast(sameId) ?? sameIndex.at(-1);
    const opensJson = fragment.arguments.trimStart().startsWith("{");

    if (!call) {
      // A new index starts a call, unless the server counts fragments instead of calls.
      const last = this.#calls.findLast(sameId) ?? (id === "" ? this.#calls.at(-1) : undefined);
      return last && name === "" && !isWhole(last) ? last : undefined;
    }
    if (name === "" || call.name === "") return call;

    const newId = id !== "" && call.id !== "" && id !== call.id;
    if (call.pieces.length === 0) {
      const named =
        this.toolNames.includes(call.name) && !this.toolNames.includes(call.name + name);
      const restOfName = !newId && (name === call.name || !(opensJson || named));
      return restOfName ? call : undefined;
    }
    if (name !== call.name) return undefined;
    if (!isWhole(call)) {
      const startsAnother = fragment.arguments === "" || (opensJson && !endsInString(call));
      return newId && startsAnother ? undefined : call;
    }

    // The call looks finished. Either this is the next one, or the server is repeating itself.
    if (newId) return undefined;
    const repeats = ["", argumentsOf(call)].includes(fragment.arguments);
    const placeholder = argumentsOf(call) === "{}";
    // A server that gives calls ids would have given the next one its own.
    const identified = sameId(call) || (id === "" && call.id !== "" && fragment.arguments !== "");
    return (identified && (repeats || placeholder)) || (fragment.arguments !== "" && !opensJson)
      ? call
      : undefined;
  }
}

/** An empty fragment at the end of a call, which at most names that call again. */
function isAfterthought({ id, name, index, pieces }: Call, previous: Call | undefined): boolean {
  const namesPrevious = id === "" && name === previous?.name && index === previous.index;
  return pieces.length === 0 && (name === "" || namesPrevious);
}

function isWhole(call: Call): boolean {
  const last = call.pieces.findLast((piece) => piece.trim() !== "");
  return last?.trimEnd().endsWith("}") === true && parseJson(argumentsOf(call)) !== undefined;
}

function endsInString({ pieces }: Call): boolean {
  const quotes = pieces.join("").replace(/\\.|[^"]/gs, "");
  return quotes.length % 2 === 1;
}

/** The pieces should join into JSON. Some servers add a "{}", or resend all that came before. */
function argumentsOf({ pieces }: Call): string {
  const joined = pieces.join("");
  const last = pieces.at(-1) ?? "";
  const earlier = pieces.slice(0, -1);
  const resends = last === earlier.join("") || earlier.every((piece) => last.startsWith(piece));
  const readings = [joined, joined.replace(/^\{\}|\{\}$/, ""), ...(resends ? [last] : [])];
  return readings.find((text) => parseJson(text) !== undefined) ?? joined;
}
