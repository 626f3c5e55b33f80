import { type ReactNode, useEffect } from "react";
import type { EventOf } from "../log/events";
import { savedOutputPath } from "../log/saved-output";
import type { OpenConversation } from "../playground";
import { publicCall } from "./announce";
import type { Renderer } from "./api";

interface Props {
  element: HTMLElement;
  conversation: OpenConversation;
  request: EventOf<"tool_request">;
  render: Renderer;
}

/** The page's own view of a result. It is slotted in from outside, so the page's styles reach it. */
export function Rendered({ element, conversation, request, render }: Props): ReactNode {
  const slot = `result-${request.seq}`;
  useEffect(() => {
    const left = new AbortController();
    const holder = Object.assign(document.createElement("div"), { slot });
    conversation.files
      .savedOutput(savedOutputPath(request.seq))
      .then((output = "") => {
        if (left.signal.aborted) return;
        const result = { ...publicCall(request), output, failed: false };
        const shown = render(result, { signal: left.signal });
        if (!shown) return;
        holder.append(shown);
        element.append(holder);
      })
      .catch((error: unknown) =>
        console.error(`Fumehood: the renderer for ${request.name} threw.`, error),
      );
    return () => {
      left.abort();
      holder.remove();
    };
  }, [element, conversation, request, render, slot]);
  return <slot name={slot} />;
}
