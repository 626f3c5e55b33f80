/** Runs in the page. A driver's own search stops at a shadow root. */
export function findControl(name) {
  const within = (root) =>
    [...root.querySelectorAll("*")].flatMap((each) =>
      each.shadowRoot ? within(each.shadowRoot) : each,
    );
  return within(document).find(
    (each) =>
      each.matches(":is(button, input, textarea):enabled") &&
      each.checkVisibility() &&
      (each.ariaLabel ?? (each.labels[0] ?? each).textContent.trim()) === name,
  );
}
