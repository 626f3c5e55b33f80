// What triggers keep. They share the store of memory records, in a scope of their own.
import type { Outcome } from "../log/events";

/** No standing agent has the empty name. */
export const TRIGGERS_SCOPE = "";

/** Every slot of a schedule or a heartbeat up to `upTo` has been dealt with. */
export interface ClockRecord {
  kind: "clock";
  id: string;
  upTo: number;
}

/** Its id is made of the agent, the trigger and the slot or the event's id, so there is only one. */
export interface FiringRecord {
  kind: "firing";
  id: string;
  /** When it was recorded. */
  time: number;
  standingAgent: string;
  trigger: string;
  /** The slot, of a schedule or a heartbeat. */
  due?: number;
  /** `data` goes once the log has it. */
  event?: { id?: string; data?: unknown };
  /** Chosen before the conversation exists, so that after a crash the same one is found or made. */
  conversation: string;
  state: "due" | "started" | "over";
  /** How often its turn was begun or taken up again since it last waited for the user. */
  tries: number;
  /** What its turn has spent, as far as its agent's `SpentRecord` has been told. */
  tokens?: number;
  /** With "silent", there was nothing to do, and no conversation is left. */
  result?: Outcome["status"] | "silent" | "interrupted";
}

/** What an agent's triggered turns took on the last day that it had any. */
export interface SpentRecord {
  kind: "spent";
  id: string;
  /** In local time. */
  day: string;
  tokens: number;
}

export type TriggerRecord = ClockRecord | FiringRecord | SpentRecord;

export const isTriggerRecord = (record: { kind: string }): record is TriggerRecord =>
  ["clock", "firing", "spent"].includes(record.kind);
