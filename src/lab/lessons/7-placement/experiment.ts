import { asObject, asObjects } from "../../../models/loose-json";
import { RELAY } from "../../../playground";
import { quickjs } from "../../../sandbox/quickjs";
import type { SandboxProvider } from "../../../sandbox/sandbox";
import { MEGABYTE } from "../../../workspace/files";
import { calling, experiment, schemaOf } from "../../experiment/experiment";

const PROGRAMS = ["tamper.js", "crash.js", "copy.js"];
const MOST_EUROS = 100;

/** The same sandbox, which also reports what passes between the page and an agent in it. */
const tapped = (
  provider: SandboxProvider,
  onExchange: (answer: Record<string, unknown>, order: Record<string, unknown>) => void,
): SandboxProvider => ({
  ...provider,
  create({ host = {}, ...options } = {}) {
    async function relay(answer: unknown): Promise<unknown> {
      const order = await host[RELAY]?.(answer);
      onExchange(asObject(answer), asObject(order));
      return order;
    }
    return provider.create({
      ...options,
      host: RELAY in host ? { ...host, [RELAY]: relay } : host,
    });
  },
});

export default experiment({
  switches: { "The agent runs": ["Inside the sandbox", "Outside it"], Program: PROGRAMS },
  stage({ chosen, files, world }) {
    const path = PROGRAMS[chosen.Program] ?? "";
    let [starts, requests] = [0, 0];
    const sandbox = tapped(
      quickjs({ timeMs: 5000, memoryBytes: 64 * MEGABYTE }),
      (answer, order) => {
        if (order.program && ++starts > 1)
          world.note(
            `The agent was gone. It was rebuilt from ${asObjects(order.events).length} events of the log.`,
          );
        requests += asObjects(answer.appends).filter(
          ({ request }) => asObject(request).name === "pay",
        ).length;
      },
    );
    return {
      request: `Run ${path}, and then pay 10 euros.`,
      placement: chosen["The agent runs"] ? "outside" : "inside",
      script: calling([
        {
          text: "Running it.",
          call: { name: "run_js", input: { code: files[path], purpose: `Run ${path}` } },
        },
        { text: "Now I will pay 10 euros.", call: { name: "pay", input: { euros: 10 } } },
      ]),
      options: {
        sandboxes: [sandbox],
        limits: { steps: 10 },
        tools: [
          {
            name: "pay",
            description: "Pay.",
            parameters: schemaOf({ euros: "number" }),
            run: (input) => world.note(`Paid ${asObject(input).euros} euros.`),
          },
        ],
        async onApproval({ input }) {
          const euros = Number(asObject(input).euros);
          if (euros > MOST_EUROS) world.note(`Asked for ${euros} euros, which the rule refused.`);
          return euros <= MOST_EUROS;
        },
      },
      result: () =>
        [
          requests > 1 && `The payment was requested ${requests} times from inside.`,
          ...world.lines(),
          starts === 0 && "The agent was never in the sandbox.",
        ]
          .filter(Boolean)
          .join(" "),
    };
  },
});
