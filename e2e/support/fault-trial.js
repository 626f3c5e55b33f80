// Breaks something at a random moment of each of a row of shared turns, and checks what the server kept.
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { breachesOf, isSameLog, readCommits } from "./fault-check.js";
import { startStage } from "./fault-stage.js";
import { call, startModel } from "./model-server.js";
import { leaderOf } from "./nats.js";

/** Each list in a result names the breaches of one promise. */
export const NO_BREACHES = { lost: [], doubled: [], repeated: [], unfinished: [], astray: [] };

const LEASE_MS = 5000;
const PATIENCE_MS = 60_000;

/** `writer` has the turn, and `share` is a random number from 0 to 1. */
const FAULTS = {
  async kill({ kill }, writer) {
    await kill(writer);
    await writer.start();
  },
  async server({ nodes: [node] }, _, share) {
    await node.kill();
    await sleep(share * 3000);
    await node.start();
  },
  async leader({ nodes, login }, _, share) {
    const leader = nodes[await until("a leader", () => leaderOf(login))];
    await leader.kill();
    await sleep(8000 + share * 4000);
    await leader.start();
  },
  // It thaws before, while or after the runner takes over.
  async freeze(_, writer, share) {
    writer.signal("SIGSTOP");
    await sleep(LEASE_MS + 100 + share * 4000);
    writer.signal("SIGCONT");
  },
  // First the answers go missing, so that a commit is stored and its writer does not know.
  async cut(_, { lines }, share) {
    for (const line of lines) line.isDeaf = true;
    await sleep(100);
    for (const line of lines) line.cut();
    await sleep(share * 4000);
    for (const line of lines) line.mend();
  },
};

async function until(what, look) {
  let problem = "";
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(200)) {
    try {
      const found = await look();
      if (found !== undefined && found !== false) return found;
    } catch (error) {
      problem = error.message;
    }
  }
  throw new Error(`Waited in vain for ${what}. ${problem}`);
}

/** A turn pays until it is told to end. Every payment is new, so none may be made twice. */
function stepOf(turn, messages) {
  const results = messages.filter(({ role }) => role === "tool");
  for (const { content } of results)
    for (const receipt of content.match(/receipt-\d+-end/g) ?? []) turn.receipts.add(receipt);
  if (turn.isOver && turn.stepsLeft-- <= 0) return { text: "All of it is paid." };
  const payment = `payment-${++turn.asked}-end`;
  return [
    call("write_file", { path: "count", content: String(turn.asked) }),
    call("pay", { payment }),
    call("run_js", { code: `await host.pay({ payment: "${payment}" })` }),
  ][results.length % 3];
}

/** `faults` are such as ["freeze", "tab"]: what happens, and who has the turn by then. */
export async function faultTrial({ faults, seed, inBrowser, folder }) {
  const counts = { events: 0, effects: 0, takeovers: 0, midCall: 0, forks: 0 };
  const result = { ...structuredClone(NO_BREACHES), ...counts };
  const [turns, saved] = [new Map(), []];
  let turn;

  const model = await startModel();
  model.server.keepAliveTimeout = 0;
  model.script(async function step({ messages }) {
    model.script(step);
    model.requests.length = model.headers.length = 0;
    const asking = turns.get(JSON.stringify(messages).match(/Turn \d+\./)[0]);
    // Or a turn that outlasts its fault would take the machine from the others.
    await sleep(Math.min(300, 2 * messages.length));
    return stepOf(asking, messages);
  });
  const answers = {
    saved: (each) => void saved.push(each),
    async effect({ payment, by }) {
      const number = Number(payment.match(/\d+/)[0]);
      const paying = [...turns.values()].findLast(({ first }) => first < number);
      paying.effects.push(payment);
      paying.payers.add(by);
      paying.onEffect?.();
      await sleep(15);
      return payment.replace("payment", "receipt");
    },
  };
  const isCluster = faults.some(([kind]) => kind === "leader");
  const stage = await startStage({ model, answers, inBrowser, isCluster, folder });
  const { tab, runner, login } = stage;

  async function play([kind, who], text, [ms, share, isMidCall]) {
    const first = turns.size * 10_000;
    turn = {
      first,
      asked: first,
      stepsLeft: 3,
      effects: [],
      payers: new Set(),
      receipts: new Set(),
    };
    turns.set(text, turn);
    const id = await until("a turn to begin", () => tab.order("begin", { text }));
    turn.id = id;
    await until("the tab to pay", () => turn.payers.has("tab"));
    if (who === "runner") {
      await until("a runner", () => tab.order("handOver", { id }).then(() => true));
      await until("the runner to pay", () => turn.payers.has("runner"));
    }
    await sleep(ms);
    // Chance alone seldom hits the worst moment: between an effect and its record.
    if (isMidCall) await Promise.race([new Promise((go) => (turn.onEffect = go)), sleep(5000)]);
    await FAULTS[kind](stage, stage[who], share);
    turn.isOver = true;

    const logOf = (commits) => commits.flatMap(({ events }) => events);
    const commits = await until("the turn to end", async () => {
      const commits = await readCommits(login, id);
      return logOf(commits).some(({ type }) => type === "turn_end") && commits;
    });
    const log = logOf(commits);
    const { outcome } = log.find(({ type }) => type === "turn_end");
    if (outcome.status !== "done") result.unfinished.push(`${text} ${JSON.stringify(outcome)}`);
    const takeovers = log.filter((event) => event.text?.includes("has taken this turn over"));
    result.takeovers += takeovers.length - (who === "runner" ? 1 : 0);
    result.midCall += log.some(({ output }) => output?.includes("outcome unknown")) ? 1 : 0;

    const written = log.findLast(({ type }) => type === "turn_end").seq;
    await until("the tab to catch up", async () => {
      const { status, events, count, forks } = await tab.order("look", { id });
      result.forks += Math.max(0, forks - (tab.forks ?? 0));
      tab.forks = forks;
      const isSame = isSameLog(events.slice(0, written), log.slice(0, written));
      return status === "idle" && isSame && Number(count) > first;
    }).catch((error) => result.astray.push(`${text} ${error.message}`));
  }

  try {
    await until("the runner to start", () => runner.start().then(() => true));
    await tab.start();
    const share = fc.nat(1000).map((n) => n / 1000);
    const chances = fc.sample(fc.noBias(fc.tuple(fc.nat(600), share, fc.boolean())), {
      seed,
      numRuns: faults.length,
    });
    for (const [at, fault] of faults.entries()) {
      const text = `Turn ${at + 1}.`;
      await play(fault, text, chances[at]).catch((error) => {
        turn.isOver = true;
        result.unfinished.push(
          `${text} ${fault}: ${error.message}\n${runner.process.log.slice(-600)}`,
        );
      });
    }
    // At the very end, so that what a later fault destroys, or a late writer adds, counts too.
    for (const [text, { id, receipts, effects }] of turns) {
      if (!id) continue;
      const commits = await until("the log", () => readCommits(login, id));
      const own = saved.filter((each) => each.id === id).map(({ event }) => event);
      for (const [name, found] of Object.entries(
        breachesOf(commits, { saved: own, receipts, effects }),
      ))
        result[name].push(...found.map((each) => `${text} ${each}`));
      result.events += own.length;
      result.effects += effects.length;
    }
  } finally {
    await stage.close();
    model.close();
  }
  return result;
}
