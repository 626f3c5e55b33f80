/** Also inside a shadow root, where `document.activeElement` stops. */
export function focusedElement(root: DocumentOrShadowRoot = document): Element | null {
  const element = root.activeElement;
  return (element?.shadowRoot && focusedElement(element.shadowRoot)) ?? element;
}

/** As a `ref`. */
export const focusOnMount = (element: HTMLElement | null): void => element?.focus();
