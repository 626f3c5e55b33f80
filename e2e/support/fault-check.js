// Checks a conversation from the server's raw messages, with none of Fumehood's own code.
import { isDeepStrictEqual } from "node:util";
import { jetstreamManager } from "@nats-io/jetstream";
import { connectTo } from "./nats.js";

/** The commits of a conversation, as they are stored. */
export async function readCommits(login, id) {
  const connection = await connectTo(login);
  try {
    const { streams } = await jetstreamManager(connection, { checkAPI: false, timeout: 2000 });
    const entry = await streams.getMessage("FUMEHOOD_LIST", {
      last_by_subj: `fumehood.list.${id}`,
    });
    const subject = `fumehood.log.${entry.json().family}.${entry.json().log}`;
    const commits = [];
    for (let seq = 1; ; ) {
      const found = await streams.getMessage("FUMEHOOD_LOG", { seq, next_by_subj: subject });
      if (!found) return commits;
      commits.push(found.json());
      seq = found.seq + 1;
    }
  } finally {
    await connection.close();
  }
}

/** A name is added on the way to the server, and a heap snapshot stays behind. */
const bare = ({ by: _, image: __, ...event }) => JSON.parse(JSON.stringify(event));

export const isSameLog = (one, other) => isDeepStrictEqual(one.map(bare), other.map(bare));

/**
 * `saved` are the events that subscribers were given, and `receipts` the results that any writer
 * sent to the model, which it may do only once they are stored. `effects` has each payment made.
 */
export function breachesOf(commits, { saved, receipts, effects }) {
  const log = commits.flatMap(({ events }) => events);
  const results = log.filter(({ type }) => type === "tool_result").map(({ output }) => output);
  const hasStarted = (payment) => {
    const at = log.findLastIndex(
      (event) => event.type === "tool_request" && JSON.stringify(event).includes(payment),
    );
    return (
      at >= 0 &&
      log.slice(at).find(({ type }) => /^tool_(start|result)$/.test(type))?.type === "tool_start"
    );
  };
  return {
    lost: [
      ...saved
        .filter(
          (event) => !log.some((each) => each.seq === event.seq && isSameLog([each], [event])),
        )
        .map(({ seq, type }) => `event ${seq}, ${type}`),
      ...[...receipts].filter((receipt) => !results.some((output) => output.includes(receipt))),
      ...effects.filter((payment) => !hasStarted(payment)).map((each) => `the start of ${each}`),
    ],
    doubled: log.flatMap(({ seq }, at) =>
      seq === (log[at - 1]?.seq ?? 0) + 1 ? [] : `event ${seq} follows ${log[at - 1]?.seq}`,
    ),
    repeated: effects.filter((payment, at) => effects.indexOf(payment) < at),
  };
}
