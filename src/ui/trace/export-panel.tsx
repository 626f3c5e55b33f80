import { type ReactNode, useState } from "react";
import type { Span } from "../../log/trace";
import type { Prices } from "../../log/trace-prices";
import type { Conversation } from "../../playground";
import { Button, Checkbox, Spinner } from "../controls";
import { download } from "../download";
import { problemOf } from "../problem";

export function ExportPanel({
  conversation,
  root,
  prices,
}: {
  conversation: Conversation;
  root: Span;
  prices: Prices;
}): ReactNode {
  const [content, setContent] = useState(false);
  const [state, setState] = useState<{ isBusy?: true; error?: string }>({});

  async function save(at?: number): Promise<void> {
    setState({ isBusy: true });
    try {
      const json = await conversation.exportTrace({ at, content, prices });
      download("trace.otlp.json", new TextEncoder().encode(json));
      setState({});
    } catch (error) {
      setState({ error: `The trace could not be exported. ${problemOf(error)}` });
    }
  }

  return (
    <section className="trace-panel" aria-label="Export">
      <p className="note">
        OpenTelemetry JSON (OTLP), with times, tokens and the names of models and tools.
      </p>
      <Checkbox
        checked={content}
        hint="Prompts, replies, and what tools were given and returned."
        onChange={setContent}
      >
        Include message content
      </Checkbox>
      <div className="actions">
        <Button
          kind="primary"
          onClick={() => save(root.first.seq)}
        >{`Download this ${root.kind}`}</Button>
        <Button onClick={() => save()}>Download all</Button>
        {state.isBusy && <Spinner />}
      </div>
      {state.error && <p role="alert">{state.error}</p>}
    </section>
  );
}
