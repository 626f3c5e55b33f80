import { Coins, Download } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { isScripted } from "../../log/events";
import { flatten, latestIn, type Span } from "../../log/trace";
import type { Price, Prices } from "../../log/trace-prices";
import { totalsOf } from "../../log/trace-totals";
import type { OpenConversation } from "../../playground";
import { Button, Spinner } from "../controls";
import { Dialog } from "../dialog";
import { formatDuration } from "../format";
import { useConversation } from "../use-conversation";
import { describeSpan, describeTotals, KINDS } from "./describe-span";
import { ExportPanel } from "./export-panel";
import { Facts } from "./facts";
import { PriceEditor } from "./price-editor";
import { SpanDetails } from "./span-details";
import { useTrace } from "./use-trace";
import { Waterfall } from "./waterfall";

interface Props {
  conversation: OpenConversation;
  /** An event of the turn to show. The latest turn by default. */
  at?: number;
  loadPrices(): Prices;
  savePrices(prices: Prices): void;
  onClose(): void;
}

export default function TraceDialog({
  conversation,
  loadPrices,
  savePrices,
  onClose,
  ...given
}: Props): ReactNode {
  const [at, setAt] = useState(given.at);
  const { tracer, roots, root, now, error } = useTrace(conversation, at);
  const [selectedId, select] = useState<string>();
  const [panel, setPanel] = useState<"prices" | "export">();
  const [prices, setPrices] = useState(loadPrices);
  const pricesButton = useRef<HTMLButtonElement>(null);
  const spans = useMemo(() => (root ? flatten(root) : []), [root]);
  const totals = useMemo(() => root && totalsOf(root, prices), [root, prices]);
  const isActive = useConversation(
    conversation,
    ({ status }) => status === "running" || status === "waiting",
  );

  if (!root || !roots || !totals) {
    const empty = roots ? (
      "Each turn's model calls and tools will show here, once you send a message."
    ) : (
      <Spinner />
    );
    return (
      <Dialog title="Trace" full onClose={onClose}>
        <p className="dialog-body">{error ?? empty}</p>
      </Dialog>
    );
  }

  function closePrices(): void {
    setPanel(undefined);
    pricesButton.current?.focus();
  }

  function changePrices(edited: [string, Price?][]): void {
    // Another tab may have priced other models meanwhile.
    const all = [
      ...new Map([
        ...Object.entries(loadPrices()),
        ...edited.map(([name, price]) => [name, price] as const),
      ]),
    ];
    savePrices(Object.fromEntries(all.flatMap(([name, price]) => (price ? [[name, price]] : []))));
    setPrices(loadPrices());
    closePrices();
  }

  const toggle = (name: typeof panel) => ({
    "aria-expanded": panel === name,
    onClick: () => setPanel(panel === name ? undefined : name),
  });
  const selected = spans.find(({ id }) => id === selectedId) ?? root;
  const isRunning = isActive === true && root.end === undefined;
  const until = root.end ?? (isRunning ? now : latestIn(spans));

  return (
    <Dialog title="Trace" full onClose={onClose}>
      <div className="trace-top">
        <div className="trace-bar">
          <select
            aria-label="Turn"
            value={root.first.seq}
            onChange={({ target }) => setAt(Number(target.value))}
          >
            {roots.map((each, index) => (
              <option key={each.id} value={each.first.seq}>
                {optionFor(each, index)}
              </option>
            ))}
          </select>
          <Button ref={pricesButton} icon={Coins} {...toggle("prices")}>
            Prices
          </Button>
          <Button icon={Download} {...toggle("export")}>
            Export
          </Button>
        </div>
        {panel === "prices" && (
          <PriceEditor
            models={modelsOf(spans, prices)}
            prices={prices}
            onSave={changePrices}
            onCancel={closePrices}
          />
        )}
        {panel === "export" && (
          <ExportPanel conversation={conversation} root={root} prices={prices} />
        )}
        <section aria-label="Totals">
          <Facts
            facts={[
              ["Time", formatDuration(until - root.start)],
              ["Model calls", totals.calls.toLocaleString("en")],
              ...describeTotals(totals),
            ]}
          />
        </section>
      </div>
      <div className="trace-body">
        <Waterfall
          key={root.id}
          root={root}
          until={until}
          isRunning={isRunning}
          selected={selected}
          onSelect={({ id }) => {
            select(id);
            // A new turn must not take away what the user is reading.
            setAt(root.first.seq);
          }}
        />
        <SpanDetails
          key={`details of ${selected.id}`}
          tracer={tracer}
          span={selected}
          until={until}
          isRunning={isRunning}
          prices={prices}
        />
      </div>
    </Dialog>
  );
}

function optionFor(span: Span, index: number): string {
  const kind = span.kind === "goal" ? `${KINDS.goal}: ` : "";
  return `${index + 1}. ${kind}${describeSpan(span).title}${span.undone ? " (rewound)" : ""}`;
}

/** Those that were called, and then the others that have a price. */
const modelsOf = (spans: Span[], prices: Prices): string[] => [
  ...new Set([
    ...spans.flatMap(({ model }) => (model && !isScripted(model) ? model.name : [])),
    ...Object.keys(prices),
  ]),
];
