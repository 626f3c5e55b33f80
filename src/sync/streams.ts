// What Fumehood keeps in an account. docs/sharing.md describes it.
import {
  DiscardPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamManager,
  type StreamConfig,
} from "@nats-io/jetstream";
import { PermissionViolationError } from "@nats-io/nats-core";
import { Failure } from "../base/failure";

/** A family is what was shared together: a conversation, its forks and their children. */
export const SUBJECTS = {
  entry: (id: string): string => `fumehood.list.${id}`,
  log: (family: string, log: string): string => `fumehood.log.${family}.${log}`,
  file: (family: string, hash: string): string => `fumehood.file.${family}.${hash}`,
  /** The server repeats there what it has stored in the list or a log. */
  newsOf: (subject: string): string => subject.replace(".", ".news."),
  /** These three are not stored. */
  tell: (log: string): string => `fumehood.tell.${log}`,
  writer: (writer: string): string => `fumehood.ping.${writer}`,
  runners: "fumehood.ping.runners",
} as const;

/** Where the readers' account imports the part of JetStream's API that only reads. */
export const READERS_API = "fumehood.read";

export const streamOf = (subject: string): string =>
  `FUMEHOOD_${subject.split(".")[1]?.toUpperCase()}`;

const REPLICAS = 3;

function configOf(kind: "list" | "log" | "file"): Partial<StreamConfig> & { name: string } {
  const src = `fumehood.${kind}.>`;
  return {
    name: streamOf(src),
    subjects: [src],
    description: `Fumehood ${crypto.randomUUID()}`,
    // A full stream must refuse what is new, and not drop what is old.
    discard: DiscardPolicy.New,
    ...(kind !== "log" && { max_msgs_per_subject: 1 }),
    ...(kind !== "file" && { republish: { src, dest: SUBJECTS.newsOf(src) } }),
  };
}

/** Makes those that are missing. Gives the account's identity, which is the log's description. */
export async function ensureStreams(
  { streams }: JetStreamManager,
  canWrite: boolean,
  isCluster: boolean,
): Promise<string> {
  async function ensure(kind: "list" | "log" | "file"): Promise<string> {
    const config = { ...configOf(kind), num_replicas: isCluster ? REPLICAS : 1 };
    const info = await streams.info(config.name).catch((error: unknown) => {
      if (!canWrite && (error as Error).cause instanceof PermissionViolationError)
        throw new Failure(
          "bad_credentials",
          `These credentials can neither write nor read. A reader's account must import ${READERS_API}, as in the example's nats.conf.`,
        );
      if (!(error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamNotFound))
        throw error;
      if (!canWrite) throw new Failure("not_found", "Nothing has been shared on this server yet.");
      // Someone else may be making it too.
      return streams
        .add(config)
        .catch((error: unknown) => streams.info(config.name).catch(() => Promise.reject(error)));
    });
    return info.config.description ?? "";
  }
  const [identity] = await Promise.all([ensure("log"), ensure("list"), ensure("file")]);
  return identity;
}
