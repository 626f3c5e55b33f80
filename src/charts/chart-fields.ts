// Vega takes a field that is missing for an empty one. So the fields are followed through each view.
import { read } from "vega";
import { isJsonObject } from "../log/events";
import { objectsIn, partsOf, type Spec, unescaped, viewsIn } from "./chart";

const MAX_NAMED = 40;
/** The keys of a transform whose text is the name of a field that it reads. */
const READS =
  "field groupby regression loess on density quantile pivot fold flatten impute stack extent lookup".split(
    " ",
  );
const IN_EXPRESSION = /\bdatum(?:\.([\p{L}\d_$]+)|\[\s*(["'])((?:(?!\2)[^\\])*)\2\s*\])/gu;

/** The rows that a view starts from, and its fields after transforms, with the values of those that were
 * `made`, where they are known. Undefined if the fields cannot be told. */
type Flow = { rows: Spec[]; fields: Set<string>; made?: Map<string, string[]> } | undefined;

const textsIn = (...values: unknown[]): string[] =>
  values.flat().filter((value) => typeof value === "string");

export function checkFields(spec: Spec): void {
  function flowOf(data: Spec): Flow {
    const given = data.values ?? Object(spec.datasets)[String(data.name)];
    const { type, property, delimiter } = Object(data.format);
    const isPacked = given && type !== "topojson" && (property || typeof given === "string");
    const values = isPacked ? read(given, { type: type ?? "json", property, delimiter }) : given;
    const rows = Array.isArray(values) ? values.filter(isJsonObject) : [];
    const fields = new Set<string>();
    for (const row of rows) for (const key in row) fields.add(key);
    return rows.length > 0 ? { rows, fields } : undefined;
  }

  /** Gives what the view's marks are drawn from. */
  function check(view: Spec, inherited: Flow, repeated: Spec): Flow {
    let flow = isJsonObject(view.data) ? flowOf(view.data) : inherited;
    for (const transform of objectsIn(view.transform)) {
      checkInputs(transform, flow);
      const from = objectsIn(transform.from)[0];
      if (from && isJsonObject(from.data)) {
        for (const field of textsIn(from.key, from.fields)) checkField(field, flowOf(from.data));
      }
      flow = after(transform, flow);
    }
    const repeats = Array.isArray(view.repeat) ? { repeat: view.repeat } : Object(view.repeat);
    const inner = viewsIn(view).map((each) => check(each, flow, { ...repeated, ...repeats }));
    // Layers share an encoding, and one of them having its field is enough.
    const drawn = inner.length === 0 ? flow : joined(inner);
    for (const [part, source] of [
      [view.facet, joined([flow, drawn])],
      [view.encoding, drawn],
    ] as const) {
      for (const [, { field, aggregate, op, test }] of partsOf(part)) {
        checkExpressions(test, source);
        // A count reads no field.
        if (aggregate === "count" || op === "count") continue;
        const names = isJsonObject(field) ? repeated[String(field.repeat)] : field;
        for (const name of textsIn(names)) checkField(name, source);
      }
    }
    return drawn;
  }
  check(spec, undefined, {});
}

const joined = (flows: Flow[]): Flow =>
  flows.includes(undefined)
    ? undefined
    : {
        rows: flows.flatMap((flow) => flow?.rows ?? []),
        fields: new Set(flows.flatMap((flow) => [...(flow?.fields ?? [])])),
      };

function checkInputs({ from: _, ...transform }: Spec, flow: Flow): void {
  const read = [
    ...("pivot" in transform ? textsIn(transform.value) : []),
    ...("impute" in transform ? textsIn(transform.key) : []),
    ...[...partsOf(transform)].flatMap(([, part]) =>
      part.op === "count" ? [] : textsIn(...READS.map((key) => part[key])),
    ),
  ];
  for (const field of read) checkField(field, flow);
  checkExpressions([transform.calculate, transform.filter], flow);
}

/** An expression that asks whether a field is there may do without it. */
function checkExpressions(value: unknown, flow: Flow): void {
  const nested = [...partsOf(value)].flatMap(([, { and, or, not }]) => textsIn(and, or, not));
  const code = [...textsIn(value), ...nested].join("\n");
  for (const [whole, plain, , inQuotes] of code.matchAll(IN_EXPRESSION)) {
    const name = plain ?? inQuotes ?? "";
    const isAsked = ["isValid", "isDefined"].some((ask) => code.includes(`${ask}(${whole})`));
    if (flow && !flow.fields.has(name) && !isAsked) throw missing(name, flow.fields);
  }
}

function after(transform: Spec, flow: Flow): Flow {
  if (!flow) return undefined;
  const { as, groupby, on, regression, loess, pivot, from } = transform;
  const has = (...keys: string[]) => keys.some((key) => key in transform);
  const named = (...usual: unknown[]) => (as === undefined ? textsIn(...usual) : textsIn(as));
  const inner = [transform.aggregate, transform.joinaggregate, transform.window]
    .flatMap(objectsIn)
    .flatMap(({ as, op, field }) => textsIn(as ?? [op, field].filter(Boolean).join("_")));
  const [key = "key"] = textsIn(as);
  const keys = has("fold") ? [[key, textsIn(transform.fold).map(unescaped)] as const] : [];
  const only = (made: string[]): Flow => ({
    rows: flow.rows,
    made: new Map([
      ...(flow.made ?? []),
      ...textsIn(as).map((name) => [name, []] as [string, string[]]),
      ...keys,
    ]),
    fields: new Set([...textsIn(groupby), ...made].flatMap((name) => [name, unescaped(name)])),
  });

  if (has("aggregate")) return only(inner);
  if (has("regression") && transform.params) return only(["coef", "rSquared", "keys"]);
  if (has("regression", "loess")) return only(named(on, regression, loess));
  if (has("density")) return only(named("value", "density"));
  if (has("quantile")) return only(named("prob", "value"));
  if (has("pivot")) {
    const values =
      flow.made?.get(String(pivot)) ??
      flow.rows.flatMap((row) => row[String(pivot)] ?? []).map(String);
    return values.length > 0 ? only(values) : undefined;
  }
  const looked = textsIn(Object(from).fields);
  if (has("lookup") && as === undefined && looked.length === 0) return undefined;
  const made = has("fold") ? named("key", "value") : named(looked);
  const ends = has("bin", "stack", "timeUnit") ? made.map((name) => `${name}_end`) : [];
  return only([...flow.fields, ...made, ...ends, ...inner]);
}

function checkField(field: string, flow: Flow): void {
  if (!flow || field === "*") return;
  const { fields } = flow;
  // To Vega-Lite, a dot, a bracket or a quote leads into an object.
  const [first = ""] = /^(?:\\.|[^.['"])*/.exec(field) ?? [];
  const isColumn = first !== field && flow.rows.some((row) => field in row);
  if (first === "" || (!isColumn && (fields.has(unescaped(first)) || fields.has(field)))) return;
  if (!isColumn) throw missing(field, fields);
  const escaped = JSON.stringify(field.replace(/[.[\]'"]/g, "\\$&"));
  throw new Error(`Write the field ${JSON.stringify(field)} as ${escaped}.`);
}

function missing(field: string, fields: Set<string>): Error {
  const known = [...fields].slice(0, MAX_NAMED).map((name) => JSON.stringify(name));
  return new Error(`Its data has no field ${JSON.stringify(field)}. It has ${known.join(", ")}.`);
}
