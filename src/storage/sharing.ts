// The seam between the storage and a server that shares conversations. `src/sync/` fills it.
import { Failure } from "../base/failure";
import type { ConversationRecord, Storage, TabMessage } from "./storage";

/** What a server does differently for the conversations that it shares. */
const SHARED = [
  "addConversations",
  "updateConversation",
  "lock",
  "isLocked",
  "untilUnlocked",
  "tellTabs",
  "readEvents",
  "append",
  "readObject",
  "missingObjects",
] as const;

export type SharedStorage = Pick<Storage, (typeof SHARED)[number]>;

export type ServerState =
  | { kind: "connecting" }
  | { kind: "connected"; canWrite: boolean }
  | { kind: "failed"; problem: Failure };

export interface Sharing {
  readonly storage: SharedStorage;
  /** Replaced on each change, which is told as a message of type "server". */
  readonly state: ServerState;
  /** Who others see. */
  readonly name: string;
  /** Resolves once connected, or rejects with the reason. */
  check(): Promise<{ canWrite: boolean }>;
  checkWritable(): Promise<void>;
  /** Of those that are followed. */
  isShared(id: string): boolean;
  /** What the server has, or last had. Never rejects. */
  list(): Promise<ConversationRecord[]>;
  /** If the server has it, makes a copy here and keeps that up to date. A copy opens offline too. */
  follow(id: string): Promise<void>;
  /** With its forks and children. The caller has its lock. */
  share(id: string): Promise<void>;
  /** Takes it off the server, with all that were shared with it. Each keeps a whole copy here. */
  unshare(id: string): Promise<void>;
  /** Takes it off the server's list. Gives the ids that nothing needs any more, without their children. */
  remove(id: string): Promise<string[]>;
  /** Rejects unless a runner is connected. */
  findRunner(): Promise<void>;
  /** Makes this a runner. `take` hears of conversations that may have a turn which nobody runs. */
  serve(take: (record: ConversationRecord, length: number) => void): Promise<void>;
  /** After the copies were erased. */
  forget(): void;
  close(): Promise<void>;
}

export interface SharingOptions {
  /** The standing agents that the server may name as a conversation's owner. */
  agents?: string[];
}

/** What `nats()` gives. */
export interface Connector {
  open(
    local: Storage,
    tell: (message: TabMessage) => void,
    options: SharingOptions,
  ): Promise<Sharing>;
}

export interface ShareableStorage extends Storage {
  /** It never asks the server. */
  readonly local: Storage;
  sharing(): Sharing | undefined;
  /** In place of the last one, if any. */
  connect(connector: Connector | undefined, options?: SharingOptions): Promise<void>;
}

export const cutOff = (why = "The server that shares it cannot be reached."): Failure =>
  new Failure("cut_off", `This conversation is shared, and cannot be changed now. ${why}`);

/** Until it is connected, it is `local`, where the copy of a shared conversation can only be read. */
export function shareable(local: Storage): ShareableStorage {
  const listeners: ((message: TabMessage) => void)[] = [];
  const tell = (message: TabMessage): void => {
    for (const listener of listeners) listener(message);
  };
  const alone: SharedStorage = {
    ...local,
    async lock(id) {
      const [unlock, record] = await Promise.all([
        local.lock(id),
        local.getConversation(id).catch(() => {}),
      ]);
      if (!record?.shared) return unlock;
      unlock();
      throw cutOff("Its server is not connected.");
    },
  };
  let sharing: Sharing | undefined;
  let latest = 0;
  const current = (): SharedStorage => sharing?.storage ?? alone;
  const methods = SHARED.map((name) => [
    name,
    (...given: unknown[]) => Reflect.apply(current()[name], undefined, given),
  ]);
  /** The locks that this tab has. One is stranded once the connection that claimed its log is closed. */
  const locks = new Map<string, { isStranded: boolean }>();
  return {
    ...local,
    ...(Object.fromEntries(methods) as SharedStorage),
    async lock(id) {
      const unlock = await current().lock(id);
      locks.set(id, { isStranded: false });
      return () => {
        locks.delete(id);
        unlock();
      };
    },
    // Or its turn would go on in the copy alone, while a runner goes on with the same turn.
    append: (id, ...rest) =>
      locks.get(id)?.isStranded
        ? Promise.reject(cutOff("Its server was disconnected."))
        : current().append(id, ...rest),
    local,
    sharing: () => sharing,
    onTabMessage(listener) {
      listeners.push(listener);
      local.onTabMessage(listener);
    },
    async connect(connector, options = {}) {
      const turn = ++latest;
      const next = await connector?.open(local, tell, options);
      if (turn !== latest) return next?.close();
      const before = sharing;
      for (const [id, lock] of locks) if (before?.isShared(id)) lock.isStranded = true;
      sharing = next;
      await before?.close();
      if (before || next) tell({ type: "server" });
    },
  };
}
