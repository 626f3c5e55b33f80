import type { Environment } from "../system/call";
import { StatusError, unsupported } from "../system/endings";
import { ENTRY_BYTES, type Limits } from "../system/limits";

export const NAME = /^[a-z_]\w*$/i;

export interface Variable {
  kind: "scalar" | "array" | "map";
  /** A scalar's value is under "0", and it is unset without one. */
  values: Map<string, string>;
  /** One past an array's highest index. */
  end: number;
  /** The letters of `declare`: x, r, i, l, u and n. */
  flags: string;
  /** A subshell shares its parent's variables until it changes one. */
  owner: Variables;
}

interface Scope {
  variables: Map<string, Variable>;
  /** Otherwise it holds what was set in front of one command. */
  isFunction: boolean;
}

const COMPUTED = new Map([
  ["BASH_VERSION", () => "5.2.0"],
  ["BASH_VERSINFO", () => "5"],
  ["OSTYPE", () => "linux-gnu"],
  ["HOSTNAME", () => "localhost"],
  ["UID", () => "1000"],
  ["EUID", () => "1000"],
  ["RANDOM", () => `${Math.floor(Math.random() * 32768)}`],
  ["EPOCHSECONDS", () => `${Math.floor(Date.now() / 1000)}`],
  ["EPOCHREALTIME", () => (Date.now() / 1000).toFixed(6)],
]);

const sizeOf = (value?: string): number => (value === undefined ? 0 : value.length + ENTRY_BYTES);

export class Variables {
  #scopes: Scope[] = [{ variables: new Map(), isFunction: true }];
  #bytes = 0;
  /** When SECONDS was 0. */
  #startedAt = Date.now();
  /** `set -u`. */
  isStrict = false;

  constructor(private readonly limits: Limits) {}

  /** With `apart`, the copy is safe from later changes here too. */
  fork(apart = false): Variables {
    const copy = new Variables(this.limits);
    copy.#bytes = this.#bytes;
    copy.#startedAt = this.#startedAt;
    copy.isStrict = this.isStrict;
    copy.#scopes = this.#scopes.map((scope) => ({ ...scope, variables: new Map(scope.variables) }));
    for (const { variables } of apart ? copy.#scopes : [])
      for (const name of variables.keys()) copy.#own(variables, name);
    return copy;
  }

  get inFunction(): boolean {
    return this.#scopes.findLastIndex(({ isFunction }) => isFunction) > 0;
  }

  async scoped<T>(isFunction: boolean, act: () => Promise<T>): Promise<T> {
    const variables = new Map<string, Variable>();
    this.#scopes.push({ variables, isFunction });
    try {
      return await act();
    } finally {
      for (const variable of variables.values()) this.#forget(variable);
      this.#scopes.pop();
    }
  }

  names(): string[] {
    return [...new Set(this.#scopes.flatMap(({ variables }) => [...variables.keys()]))].sort();
  }

  /** Follows references. */
  find(name: string): Variable | undefined {
    const target = this.#target(name);
    return this.#holder(target)?.get(target);
  }

  get(name: string, key = "0"): string | undefined {
    if (name === "SECONDS") return `${Math.floor((Date.now() - this.#startedAt) / 1000)}`;
    return this.find(name)?.values.get(key) ?? COMPUTED.get(name)?.();
  }

  /** What an unset variable gives, if that is allowed. */
  whenUnset(name: string): string {
    if (this.isStrict) throw new StatusError(`${name}: unbound variable`, 1);
    return "";
  }

  entries(name: string): [key: string, value: string][] {
    const { kind, values = [] } = this.find(name) ?? {};
    return kind === "map" ? [...values] : [...values].sort(([a], [b]) => Number(a) - Number(b));
  }

  scalars(onlyExported: boolean): Environment {
    const entries = this.names().flatMap((name) => {
      const { kind, flags = "", values } = this.find(name) ?? {};
      const value = kind === "scalar" ? values?.get("0") : undefined;
      return value !== undefined && (!onlyExported || flags.includes("x")) ? [[name, value]] : [];
    });
    return Object.fromEntries(entries);
  }

  /** Makes the name belong to the innermost function, or to the innermost scope of any kind. */
  makeLocal(name: string, anyScope = false): void {
    const { variables } = this.#scopes.findLast((scope) => anyScope || scope.isFunction) ?? {};
    const { flags = "" } = this.#holder(name)?.get(name) ?? {};
    if (flags.includes("r")) throw new Error(`${name}: readonly variable`);
    if (variables && !variables.has(name))
      this.#own(variables, name).flags = /x/.test(flags) ? "x" : "";
  }

  /** The variable, made if need be, for changing its kind or flags. */
  declare(name: string): Variable {
    const target = this.#target(name);
    if (!NAME.test(target)) throw new Error(`'${target}': not a valid identifier`);
    return this.#own(this.#holder(target) ?? this.#scopes[0]?.variables ?? new Map(), target);
  }

  /** With a key, a scalar becomes an array. */
  set(name: string, value: string, key?: string): void {
    if (name === "RANDOM") throw unsupported("a seed for RANDOM");
    if (name === "SECONDS") this.#startedAt = Date.now() - Number(value) * 1000;
    const variable = this.#writable(name);
    if (key !== undefined && variable.kind === "scalar") variable.kind = "array";
    const at = key ?? "0";
    this.#bytes += sizeOf(value) - sizeOf(variable.values.get(at));
    this.limits.hold(this.#bytes);
    variable.values.set(at, value);
    if (variable.kind !== "map") variable.end = Math.max(variable.end, Number(at) + 1);
  }

  setArray(name: string, values: string[]): void {
    const variable = this.#writable(name);
    this.#forget(variable);
    Object.assign(variable, { values: new Map(), end: 0 });
    if (variable.kind === "scalar") variable.kind = "array";
    for (const [index, value] of values.entries()) this.set(name, value, `${index}`);
  }

  unset(name: string, key?: string): void {
    if (!this.find(name)) return;
    const variable = this.#writable(name);
    if (key === undefined) {
      this.#forget(variable);
      // A local one stays local.
      Object.assign(variable, { kind: "scalar", values: new Map(), end: 0, flags: "" });
      if (this.#holder(name) === this.#scopes[0]?.variables) this.#holder(name)?.delete(name);
      return;
    }
    this.#bytes -= sizeOf(variable.values.get(key));
    variable.values.delete(key);
    if (variable.values.size === 0) variable.end = 0;
    while (variable.end > 0 && !variable.values.has(`${variable.end - 1}`)) variable.end--;
  }

  #writable(name: string): Variable {
    const variable = this.declare(name);
    if (variable.flags.includes("r")) throw new Error(`${name}: readonly variable`);
    return variable;
  }

  #holder(name: string): Scope["variables"] | undefined {
    return this.#scopes.findLast(({ variables }) => variables.has(name))?.variables;
  }

  #target(name: string, hops = 0): string {
    const variable = this.#holder(name)?.get(name);
    const target = variable?.flags.includes("n") ? variable.values.get("0") : undefined;
    if (hops > 8) throw new Error(`${name}: circular name reference`);
    return target === undefined ? name : this.#target(target, hops + 1);
  }

  #own(variables: Scope["variables"], name: string): Variable {
    const found = variables.get(name);
    if (found?.owner === this) return found;
    const { kind = "scalar", values, end = 0, flags = "" } = found ?? {};
    const variable = { kind, values: new Map(values), end, flags, owner: this };
    variables.set(name, variable);
    return variable;
  }

  #forget({ values }: Variable): void {
    for (const value of values.values()) this.#bytes -= sizeOf(value);
  }
}
