"use client";
// The only file that imports the page's React. The element draws itself with a copy of its own.

import {
  Component,
  type CSSProperties,
  createElement,
  type ForwardRefExoticComponent,
  Fragment,
  forwardRef,
  type ReactNode,
  type RefAttributes,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { createPortal } from "react-dom";
import type { HostTool } from "../tools/api";
import "./index";
import type {
  FumehoodAgentElement,
  Renderer,
  ToolResult,
  WidgetEvents,
  WidgetOptions,
  WidgetProperties,
} from "./api";

export type { FumehoodAgentElement, ToolCall, ToolResult, WidgetOptions } from "./api";

const EVENTS = {
  onTurnStart: "fumehood-turn-start",
  onTurnEnd: "fumehood-turn-end",
  onToolCall: "fumehood-tool-call",
  onToolResult: "fumehood-tool-result",
  onFilesChange: "fumehood-files-change",
  onInboxChange: "fumehood-inbox-change",
  onOpenChange: "fumehood-open-change",
  onError: "fumehood-error",
} as const;

type Handlers = {
  [Name in keyof typeof EVENTS]?: (detail: WidgetEvents[(typeof EVENTS)[Name]]["detail"]) => void;
};

export interface FumehoodAgentProps extends Omit<WidgetProperties, "renderers">, Handlers {
  baseURL?: string;
  model?: string;
  storageKey?: string;
  instructions?: string;
  theme?: "light" | "dark" | "system";
  launcher?: boolean;
  /** Opens or closes a launcher when it changes. `onOpenChange` tells of what the visitor does. */
  open?: boolean;
  workbench?: boolean;
  /** What they give is part of your React tree, with its context and styles. */
  renderers?: Record<string, (result: ToolResult) => ReactNode>;
  className?: string;
  style?: CSSProperties;
}

export const FumehoodAgent: ForwardRefExoticComponent<
  FumehoodAgentProps & RefAttributes<FumehoodAgentElement>
> = forwardRef(function FumehoodAgent(props, ref) {
  const element = useRef<FumehoodAgentElement>(null);
  const latest = useRef(props);
  const [shown, setShown] = useState<{ key: number; node: Element; result: ToolResult }[]>([]);
  const { options, files, starters, labels } = props;

  const rendered = Object.keys(props.renderers ?? {}).join(" ");
  const renderers = useMemo(() => {
    const render: Renderer = (result, { signal }) => {
      const entry = { key: Math.random(), node: document.createElement("div"), result };
      setShown((all) => [...all, entry]);
      signal.addEventListener("abort", () => setShown((all) => all.filter((e) => e !== entry)));
      return entry.node;
    };
    return Object.fromEntries(rendered.split(" ").map((name) => [name, render]));
  }, [rendered]);

  useLayoutEffect(() => {
    latest.current = props;
  });
  useLayoutEffect(() => {
    Object.assign(element.current ?? {}, {
      options: options && upToDate(options, () => latest.current.options),
      files,
      starters,
      labels,
      renderers,
    });
  }, [options, files, starters, labels, renderers]);
  useLayoutEffect(() => {
    const mounted = new AbortController();
    for (const name of Object.keys(EVENTS) as (keyof Handlers)[]) {
      const handle = ({ detail }: CustomEvent): void => latest.current[name]?.(detail as never);
      element.current?.addEventListener(EVENTS[name], handle, { signal: mounted.signal });
    }
    return () => mounted.abort();
  }, []);
  useImperativeHandle(ref, () => element.current as FumehoodAgentElement, []);

  return createElement(
    Fragment,
    null,
    createElement("fumehood-agent", {
      ref: element,
      // React 18 does not turn `className` into `class` on a custom element.
      class: props.className,
      style: props.style,
      "base-url": props.baseURL,
      model: props.model,
      "storage-key": props.storageKey,
      instructions: props.instructions,
      theme: props.theme,
      launcher: props.launcher ? "" : undefined,
      open: props.open ? "" : undefined,
      workbench: props.workbench ? "" : undefined,
    }),
    shown.map(({ key, node, result }) => {
      const draw = (): ReactNode => props.renderers?.[result.name]?.(result);
      return createPortal(createElement(Guard, null, createElement(Drawn, { draw })), node, key);
    }),
  );
});

/** A turn keeps the options that it began with, but must not act on the state of an old render. */
function upToDate(options: WidgetOptions, now: () => WidgetOptions | undefined): WidgetOptions {
  const { tools, standingAgents, onApproval, model } = options;
  const modelFetch = model?.fetch;
  return {
    ...options,
    ...(Array.isArray(tools) && { tools: following(tools, () => now()?.tools) }),
    ...(Array.isArray(standingAgents) && {
      standingAgents: standingAgents.map((agent) => {
        const latest = () => now()?.standingAgents?.find(({ name }) => name === agent.name)?.tools;
        return Array.isArray(agent?.tools)
          ? { ...agent, tools: following(agent.tools, latest) }
          : agent;
      }),
    }),
    ...(onApproval && { onApproval: (request) => (now()?.onApproval ?? onApproval)(request) }),
    ...(modelFetch && {
      model: { ...model, fetch: (url, init) => (now()?.model?.fetch ?? modelFetch)(url, init) },
    }),
  };
}

type Tools = NonNullable<WidgetOptions["tools"]>;

const following = (tools: Tools, now: () => Tools | undefined): Tools =>
  tools.map((tool) => {
    if (!isHostTool(tool)) return tool;
    const current = (): typeof tool =>
      now()
        ?.filter(isHostTool)
        .find(({ name }) => name === tool.name) ?? tool;
    return { ...tool, run: (input, context) => current().run(input, context) };
  });

const isHostTool = (tool: unknown): tool is HostTool => typeof Object(tool).run === "function";

const Drawn = ({ draw }: { draw(): ReactNode }): ReactNode => draw();

/** A renderer that throws would otherwise take the whole page down. React logs the error. */
class Guard extends Component<{ children?: ReactNode }> {
  override state = { failed: false };

  static getDerivedStateFromError(): object {
    return { failed: true };
  }

  override render(): ReactNode {
    return this.state.failed ? null : this.props.children;
  }
}
