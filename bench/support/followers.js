// A process of followers, each a playground with its own connection. Its parent says what to follow.
import { nats, openPlayground } from "../../dist/lib/assets/node.js";

const { count, login, baseURL } = JSON.parse(process.argv[2]);
const playgrounds = [];
while (playgrounds.length < count) {
  const playground = await openPlayground({
    model: { baseURL, name: "instant" },
    sync: nats(login),
  });
  await playground.list();
  playgrounds.push(playground);
}

/** Answers once all are following, and again when each that follows `awaited` has seen its turn end. */
process.on("message", async ({ ids, awaited }) => {
  const open = await Promise.all(playgrounds.map((each, at) => each.open(ids[at % ids.length])));
  const ends = open
    .filter(({ id }) => id === awaited)
    .map(
      (each) => new Promise((end) => each.subscribe(({ type }) => type === "turn_end" && end())),
    );
  process.send("following");
  await Promise.all(ends);
  process.send("seen");
});
process.on("disconnect", () => process.exit());
process.send("ready");
