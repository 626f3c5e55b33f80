// React as globals, which JSX compiles to, and as modules for the import map.
import * as React from "react";
import * as jsxRuntime from "react/jsx-runtime";
import * as dom from "react-dom";
import * as client from "react-dom/client";
import { SUPPORT } from "../app";

const roots = new Map<client.Container, client.Root>();

/** An error from inside React has none of the app's lines in its own stack. */
function onUncaughtError(
  error: unknown,
  { componentStack = "" }: { componentStack?: string },
): void {
  if (error instanceof Error) {
    const names = [...componentStack.matchAll(/^\s*(?:at )?(\w+)/gm)].map(
      ([, name]) => `<${name}>`,
    );
    error.stack += `${React.captureOwnerStack()}${componentStack}`;
    if (names.length > 0)
      Reflect.set(error, "message", `${error.message} (in ${names.slice(0, 4).join(" in ")})`);
  }
  reportError(error);
}

function createRoot(container: client.Container, options?: client.RootOptions): client.Root {
  const root = client.createRoot(container, { onUncaughtError, ...options });
  roots.set(container, root);
  return root;
}

/** React 19 has dropped it, but models still write it. */
function render(element: React.ReactNode, container: client.Container): void {
  (roots.get(container) ?? createRoot(container)).render(element);
}

function mount(entry: Record<string, unknown>, path: string): void {
  const container = document.getElementById("root");
  if (roots.size > 0 || !container) return;
  const [only, another] = Object.keys(entry).filter((name) => /^[A-Z][a-z]/.test(name));
  const component = entry.default ?? entry.App ?? (only && !another && entry[only]);
  if (React.isValidElement(component)) render(component, container);
  else if (component) render(React.createElement(component as React.FC), container);
  else if (/x$/i.test(path)) {
    throw new Error(`${path} shows nothing. Give it a component as its default export.`);
  }
}

const ReactDOM = { ...dom, ...client, createRoot, render };
const packages = {
  react: { ...React },
  "react/jsx-runtime": jsxRuntime,
  "react-dom": ReactDOM,
  "react-dom/client": ReactDOM,
};

Object.assign(window, { React: packages.react, ReactDOM });
const support = Reflect.get(window, SUPPORT);
Object.assign(support, { packages, mount });
support.writePage(
  Object.fromEntries(
    Object.entries(packages).map(([name, exports]) => {
      const names = Object.keys(exports).filter((key) => key !== "default");
      const code = `const all = ${SUPPORT}.packages["${name}"]; export default all; export const { ${names} } = all;`;
      return [name, `data:text/javascript,${encodeURIComponent(code)}`];
    }),
  ),
);
