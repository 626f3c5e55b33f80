// A page that loads by itself must not take the keyboard, or hold up the tab with a dialog.
import { report } from "./console";
import { restartClock } from "./loops";
import { launch, tell } from "./owner";

let wanted: HTMLElement | undefined;

/** What would have the focus, if the page were allowed to take it. */
export const focused = (): HTMLElement => (wanted?.isConnected ? wanted : document.body);

export function keepManners(): void {
  if (!launch.frame) return;
  const { visible } = launch.frame;

  const answers = { alert: () => undefined, confirm: () => true, prompt: (given = "") => given };
  for (const [name, answer] of Object.entries(answers)) {
    const ask = Reflect.get(window, name).bind(window);
    const replacement = (message = "", given?: string): unknown => {
      if (visible && navigator.userActivation.isActive) {
        tell({ type: "dialog" });
        const reply = name === "prompt" ? ask(message, given) : ask(message);
        tell({ type: "alive" });
        restartClock();
        return reply;
      }
      const reply = answer(given);
      const outcome = reply === undefined ? "" : `, answered ${JSON.stringify(reply)}`;
      report(visible ? "warning" : "log", `${name}(${JSON.stringify(String(message))})${outcome}`);
      return reply;
    };
    Object.assign(window, { [name]: replacement });
  }

  // Reading it throws in a sandboxed frame, and pages only check that it is there.
  Reflect.deleteProperty(Navigator.prototype, "serviceWorker");
  // A frame is refused the clipboard, but may copy after a click.
  const writeText = async (text: unknown): Promise<void> => {
    if (!visible) return report("log", `Copied ${JSON.stringify(String(text))}`);
    const fill = (event: ClipboardEvent): void => {
      event.preventDefault();
      event.clipboardData?.setData("text/plain", String(text));
    };
    addEventListener("copy", fill);
    const copied = navigator.userActivation.isActive && document.execCommand("copy");
    removeEventListener("copy", fill);
    if (!copied) throw new DOMException("Copying needs a click.", "NotAllowedError");
  };
  Object.defineProperty(navigator, "clipboard", { value: { writeText }, configurable: true });

  const mayFocus = (): boolean => visible && navigator.userActivation.hasBeenActive;
  window.focus = () => {};
  for (const name of ["show", "showModal"] as const) {
    const show = HTMLDialogElement.prototype[name];
    HTMLDialogElement.prototype[name] = function () {
      // An inert dialog opens without taking the focus.
      this.inert = !mayFocus();
      show.call(this);
      this.inert = false;
    };
  }

  const { focus } = HTMLElement.prototype;
  HTMLElement.prototype.focus = function (options) {
    if (mayFocus()) return focus.call(this, options);
    const before = focused();
    if (visible || before === this) return;
    wanted = this;
    before.dispatchEvent(new FocusEvent("blur"));
    before.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
    this.dispatchEvent(new FocusEvent("focus"));
    this.dispatchEvent(new FocusEvent("focusin", { bubbles: true }));
  };
}
