import { type RefObject, useLayoutEffect } from "react";

const sheets = new WeakMap<Document, Map<string, CSSStyleSheet>>();

/** Adds styles that load with a view to the document or the shadow root that `element` is in. */
export function useStyles(element: RefObject<Element | null>, css: string): void {
  useLayoutEffect(() => {
    const root = element.current?.getRootNode() as Partial<DocumentOrShadowRoot> | undefined;
    const view = element.current?.ownerDocument.defaultView;
    if (!root?.adoptedStyleSheets || !view) return;
    const made = sheets.get(view.document) ?? new Map<string, CSSStyleSheet>();
    const sheet = made.get(css) ?? new view.CSSStyleSheet();
    if (!made.has(css)) sheet.replaceSync(css);
    sheets.set(view.document, made.set(css, sheet));
    if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
  });
}
