import { toBytes } from "../workspace/files";
import { hashOf } from "../workspace/objects";
import type { Tool } from "./tool";

/** 128 bits, so that a server cannot make two tools that pass for one. */
const LENGTH = 32;

/** Some servers list a schema's keys in another order each time. */
const sorted = (_: string, value: unknown): unknown =>
  typeof value === "object" && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** Changes with anything that a person or a model is told about the tool, but for its server's name. */
export async function fingerprintOf({
  name,
  key = name,
  description,
  parameters,
  source,
}: Tool): Promise<string> {
  const told = JSON.stringify([source?.address, key, description, parameters], sorted);
  return (await hashOf(toBytes(told))).slice(0, LENGTH);
}
