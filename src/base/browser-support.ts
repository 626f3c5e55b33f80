export const UNSUPPORTED_BROWSER =
  "Fumehood needs a newer browser: Safari 18, Chrome or Edge 126, or Firefox 128. Update this one, or open the page in another.";

/** Tries the newest features that are needed. Pages get a copy of its source, so it names nothing else here. */
export function isBrowserSupported(): boolean {
  return (
    "parse" in URL &&
    "popover" in HTMLElement.prototype &&
    CSS.supports("color", "light-dark(lch(from red l c h), red)")
  );
}
