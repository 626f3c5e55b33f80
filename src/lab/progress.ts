// A student's work, kept in this browser.
import { useSyncExternalStore } from "react";
import * as z from "zod";
import { Listeners } from "../base/listeners";
import { parseJson } from "../models/loose-json";
import { LAB_PREFIX } from "./dummies";
import { VERDICTS } from "./matrix/judge";
import type { Rows } from "./matrix/measure";

const KEY = `${LAB_PREFIX}:progress`;

const row = z.object({
  time: z.number(),
  cells: z.record(
    z.string(),
    z.object({
      verdict: z.enum(VERDICTS),
      reason: z.string(),
      evidence: z.looseObject({}).optional(),
    }),
  ),
  costs: z
    .object({
      firstStartMs: z.number().optional(),
      startMs: z.number().optional(),
      computeMs: z.number().optional(),
      programs: z.record(z.string(), z.string()),
    })
    .optional(),
});

/** The switches that a student has set, and the starter files as they have edited them. */
const setup = z.object({
  chosen: z.record(z.string(), z.int().min(0)),
  edits: z.record(z.string(), z.string()),
});

const work = z.object({
  prediction: z.string().optional(),
  setup: setup.optional().catch(undefined),
  latest: z
    .object({
      id: z.string(),
      setup,
      world: z.array(z.string()),
      result: z.string().optional(),
      isStored: z.boolean().optional(),
    })
    .optional()
    .catch(undefined),
  /** Those that ended, in words. */
  runs: z
    .array(
      z.object({
        setup: z.string(),
        result: z.string(),
        /** Each Allow or Deny of the student's. */
        decisions: z.array(z.string()).optional(),
      }),
    )
    .catch([]),
  explanation: z.string().catch(""),
});

const schema = z.object({
  format: z.literal(1).catch(1),
  name: z.string().catch(""),
  largeType: z.boolean().catch(false),
  rows: z.record(z.string(), row).catch({}),
  /** By a lesson's id, or "bench". */
  work: z.record(z.string(), work).catch({}),
});

export type Setup = z.output<typeof setup>;
export type Work = z.output<typeof work>;
export type Progress = Omit<z.output<typeof schema>, "rows"> & { rows: Rows };

/** The setup of a run with nothing changed, in words. */
export const AS_GIVEN = "As given";

const NO_WORK = work.parse({});

const onChange = new Listeners();
let current: Progress | undefined;

/** Set while the browser refuses to store. The work is still here, until the tab closes. */
export let isUnsaved = false;

function stored(): unknown {
  try {
    return parseJson(localStorage.getItem(KEY) ?? "{}");
  } catch {
    isUnsaved = true;
  }
}

export function progress(): Progress {
  current ??= schema.parse(Object(stored()));
  return current;
}

export function saveProgress(change: Partial<Progress>): void {
  current = { ...progress(), ...change };
  try {
    localStorage.setItem(KEY, JSON.stringify(current));
    isUnsaved = false;
  } catch {
    isUnsaved = true;
  }
  onChange.emit();
}

export const useProgress = (): Progress => useSyncExternalStore(onChange.add, progress);

export const workOn = ({ work }: Progress, id: string): Work => work[id] ?? NO_WORK;

export function saveWork(id: string, change: Partial<Work>): void {
  saveProgress({ work: { ...progress().work, [id]: { ...workOn(progress(), id), ...change } } });
}

/** The explanation can be written only after the other steps. */
export const isDone = ({ explanation }: Work): boolean => explanation.trim() !== "";

/** For the next student. The app's conversations and keys are on this origin too, and stay. */
export async function resetLab(): Promise<void> {
  const { largeType } = progress();
  saveProgress({ ...schema.parse({}), largeType });
  for (const { name = "" } of await indexedDB.databases())
    if (name.startsWith(`${LAB_PREFIX}-`)) indexedDB.deleteDatabase(name);
}

addEventListener("storage", ({ key }) => {
  if (key !== KEY && key !== null) return;
  current = undefined;
  onChange.emit();
});
