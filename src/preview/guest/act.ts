import type { Action } from "../app";
import type { Acted } from "../messages";
import { controls, find, isField, kindOf, namesOf, tidy } from "./controls";
import { coverOf } from "./cover";
import { focused } from "./manners";
import { sleep } from "./settle";

const BUBBLING = { bubbles: true, cancelable: true, composed: true };

/** Old games read `keyCode`. */
const KEY_CODES: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Escape: 27,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Delete: 46,
};

class Refusal extends Error {}

const quote = (text: string): string => JSON.stringify(text.slice(0, 100));

export async function act({ click, type, into, press, wait }: Action): Promise<Acted> {
  const told: string[] = [];
  const choose = (target: string, fits: (element: Element) => boolean, what: string): Element => {
    const [element, ...others] = find(target, fits);
    if (!element) {
      throw new Refusal(
        `Found no ${what} ${quote(target)}. Use a name under Controls, visible text or a CSS selector.`,
      );
    }
    if (element.closest(":disabled:not(fieldset)"))
      throw new Refusal(`${quote(target)} is disabled.`);
    if (others.length > 0)
      told.push(`${others.length + 1} things match ${quote(target)}; took the first.`);
    return element;
  };

  try {
    // One action may hold several steps, in the order of filling in a form.
    if (into !== undefined) (choose(into, takesText, "field") as HTMLElement).focus();
    if (type !== undefined) {
      const field = takesText(focused()) ? focused() : controls().find(takesText);
      if (!field) throw new Refusal("The page has no field to type into.");
      fill(field as HTMLElement, type);
      told.push(`Typed ${quote(type)} into ${quote(namesOf(field)[0] ?? "")}.`);
      await sleep(0);
    }
    if (click !== undefined) {
      const target = choose(click, () => true, "visible");
      const list = target instanceof HTMLOptionElement && target.closest("select");
      const cover = coverOf(list || target);
      if (cover)
        throw new Refusal(`${quote(click)} is covered by ${cover}, so no one could click it.`);
      if (list) fill(list, target.value);
      told.push(`Clicked ${quote(click)}.${list ? "" : await clickOn(target)}`);
    }
    if (press !== undefined) told.push(`Pressed ${quote(press)}.${await pressKey(press)}`);
    if (wait !== undefined) {
      await sleep(wait);
      told.push(`Waited ${wait} ms.`);
    }
    return { done: true, text: told.join(" ") };
  } catch (error) {
    const reason = error instanceof Refusal ? error.message : String(error).slice(0, 200);
    return { done: false, text: `${reason} Nothing more was done.` };
  }
}

function takesText(element: Element): boolean {
  if (!isField(element)) return element instanceof HTMLElement && element.isContentEditable;
  return !/^(button|submit|reset|checkbox|radio|file|image)$/.test(kindOf(element));
}

function fill(field: HTMLElement, text: string): void {
  field.focus();
  if (field.matches("[readonly]")) throw new Refusal("That field is read-only.");
  if (isField(field)) {
    const value = field instanceof HTMLSelectElement ? optionFor(field, text) : text;
    // React watches the element's own `value`, and would not see a change made through it.
    Reflect.set(Object.getPrototypeOf(field), "value", value, field);
    if (field.value === "" && value !== "") {
      throw new Refusal(`A ${kindOf(field)} field does not take ${quote(text)}.`);
    }
  } else field.textContent = text;
  field.dispatchEvent(
    new InputEvent("input", { ...BUBBLING, data: text, inputType: "insertText" }),
  );
  field.dispatchEvent(new KeyboardEvent("keyup", { ...BUBBLING, key: text.at(-1) }));
  field.dispatchEvent(new Event("change", BUBBLING));
}

function optionFor({ options }: HTMLSelectElement, text: string): string {
  const same = (other: string): boolean => tidy(other).toLowerCase() === tidy(text).toLowerCase();
  const option = [...options].find(({ text, value }) => same(text) || same(value));
  if (!option) throw new Refusal(`That list has no option ${quote(text)}.`);
  return option.value;
}

/** Says why the browser held a form back, if it did. */
function noticingInvalid(work: () => void): string {
  let reason = "";
  const notice = (event: Event): void => {
    const { target } = event;
    // The browser would move the focus there.
    event.preventDefault();
    if (!(target instanceof Element && isField(target))) return;
    reason ||= ` The form was not submitted. ${quote(namesOf(target)[0] ?? "")}: ${target.validationMessage.slice(0, 200)}`;
  };
  addEventListener("invalid", notice, true);
  work();
  removeEventListener("invalid", notice, true);
  return reason;
}

let underPointer: Element | undefined;

/** A chart shows its tooltip when the pointer arrives, which a real click does first. */
function movePointer(to: Element, at: PointerEventInit): void {
  const from = underPointer;
  underPointer = to;
  const send = (target: Element | undefined, name: string, relatedTarget?: Element): void => {
    const init = { ...at, relatedTarget, bubbles: !/enter|leave/.test(name) };
    target?.dispatchEvent(new PointerEvent(`pointer${name}`, init));
    target?.dispatchEvent(new MouseEvent(`mouse${name}`, init));
  };
  if (from !== to) {
    for (const name of ["out", "leave"]) send(from, name, to);
    for (const name of ["over", "enter"]) send(to, name, from);
  }
  send(to, "move");
}

async function clickOn(element: Element): Promise<string> {
  const { x, y, width, height } = element.getBoundingClientRect();
  const at = {
    ...BUBBLING,
    clientX: x + width / 2,
    clientY: y + height / 2,
    view: window,
    isPrimary: true,
  };
  movePointer(element, at);
  element.dispatchEvent(new PointerEvent("pointerdown", at));
  element.dispatchEvent(new MouseEvent("mousedown", at));
  if (element instanceof HTMLElement) element.focus();
  await sleep(0);
  element.dispatchEvent(new PointerEvent("pointerup", at));
  element.dispatchEvent(new MouseEvent("mouseup", at));
  return noticingInvalid(() =>
    element.dispatchEvent(new MouseEvent("click", { ...at, detail: 1 })),
  );
}

async function pressKey(chord: string): Promise<string> {
  const [, held = "", name = ""] = /^((?:\w+\+)*)(.*)$/s.exec(chord) ?? [];
  const modifiers = {
    ctrlKey: /ctrl|control/i.test(held),
    shiftKey: /shift/i.test(held),
    altKey: /alt/i.test(held),
    metaKey: /meta|cmd/i.test(held),
  };
  const spellings = [name, `Arrow${name}`, name.replace(/^esc$/i, "Escape")];
  const known = Object.keys(KEY_CODES).find((key) =>
    spellings.some((each) => each.toLowerCase() === key.toLowerCase()),
  );
  const key = known ?? (/^space$/i.test(name) ? " " : name);
  const upper = key.toUpperCase();
  const code =
    key === " "
      ? "Space"
      : /^\d$/.test(key)
        ? `Digit${key}`
        : key.length === 1
          ? `Key${upper}`
          : key;
  const keyCode = KEY_CODES[key] ?? upper.charCodeAt(0);
  const target = focused();
  const send = (type: string): boolean =>
    target.dispatchEvent(
      new KeyboardEvent(type, {
        ...BUBBLING,
        ...modifiers,
        key,
        code,
        keyCode,
        charCode: type === "keypress" ? keyCode : 0,
      }),
    );

  const invalid = noticingInvalid(() => {
    const goesOn = send("keydown") && (key === "Enter" || key.length === 1) && send("keypress");
    if (!goesOn || key !== "Enter") return;
    if (target.matches("a, button")) return target.click();
    const form = target instanceof HTMLInputElement ? target.form : null;
    const button = form?.querySelector<HTMLElement>("[type=submit], button:not([type])");
    if (button) button.click();
    else form?.requestSubmit();
  });
  // A game looks at the keys that are down once a frame.
  await sleep(50);
  send("keyup");
  return invalid;
}
