// React as globals, which JSX compiles to, and as modules for the import map.
import type * as ReactTypes from "react";
import type * as Client from "react-dom/client";
import { REACT, SUPPORT } from "../app";
import { load } from "./common-js";

let React: typeof ReactTypes;
let client: typeof Client;

const roots = new Map<Client.Container, Client.Root>();

/** An error from inside React has none of the app's lines in its own stack. */
function onUncaughtError(
  error: unknown,
  { componentStack = "" }: { componentStack?: string },
): void {
  if (error instanceof Error) {
    const names = [...componentStack.matchAll(/^\s*(?:at )?(\w+)/gm)].map(
      ([, name]) => `<${name}>`,
    );
    error.stack += `${React.captureOwnerStack?.() ?? ""}${componentStack}`;
    if (names.length > 0)
      Reflect.set(error, "message", `${error.message} (in ${names.slice(0, 4).join(" in ")})`);
  }
  reportError(error);
}

function createRoot(container: Client.Container, options?: Client.RootOptions): Client.Root {
  const root = client.createRoot(container, { onUncaughtError, ...options });
  roots.set(container, root);
  return root;
}

/** React 19 has dropped it, but models still write it. */
function render(element: ReactTypes.ReactNode, container: Client.Container): void {
  (roots.get(container) ?? createRoot(container)).render(element);
}

export function mount(entry: Record<string, unknown>, path: string): void {
  const container = document.getElementById("root");
  if (roots.size > 0 || !container) return;
  const [only, another] = Object.keys(entry).filter((name) => /^[A-Z][a-z]/.test(name));
  const component = entry.default ?? entry.App ?? (only && !another && entry[only]);
  if (React.isValidElement(component)) render(component, container);
  else if (component) render(React.createElement(component as ReactTypes.FC), container);
  else if (/x$/i.test(path)) {
    throw new Error(`${path} shows nothing. Give it a component as its default export.`);
  }
}

/** Before version 18 there are no roots. */
function clientOf({ render }: { render?: (...given: unknown[]) => void }): typeof Client {
  const createRoot = (container: Client.Container): Client.Root => ({
    render: (element) => render?.(element, container),
    unmount: () => render?.(null, container),
  });
  return { createRoot } as typeof Client;
}

export const packages: Record<string, object> = {};

/** Gives the import map's entries, which are none if the app has no React. */
export function provideReact(): Record<string, string> {
  for (const name of REACT) packages[name] = { ...(load(name) as object) };
  if (!load("react")) return {};
  const dom = { ...packages["react-dom"] };
  React = packages.react as typeof ReactTypes;
  client = (load("react-dom/client") as typeof Client) ?? clientOf(dom);
  const ReactDOM = { ...dom, ...client, createRoot, render };
  Object.assign(packages, { "react-dom": ReactDOM, "react-dom/client": ReactDOM });
  Object.assign(window, { React, ReactDOM });
  return Object.fromEntries(
    Object.entries(packages).map(([name, exports]) => {
      const names = Object.keys(exports).filter((key) => key !== "default");
      const code = `const all = ${SUPPORT}.packages["${name}"]; export default all; export const { ${names} } = all;`;
      return [name, `data:text/javascript,${encodeURIComponent(code)}`];
    }),
  );
}
