import { type KeyboardEvent, type ReactNode, useId, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import { Dialog } from "../../ui/dialog";
import { useLoaded } from "../../ui/use-loaded";
import { type Command, offeredCommands } from "./commands";
import { matches } from "./matches";

const MAX_SHOWN = 50;

/** It is in the first screen's code, so that no key typed right after the shortcut is lost. */
export function Palette({ onClose }: { onClose(): void }): ReactNode {
  const id = useId();
  const { value: commands, error } = useLoaded(offeredCommands);
  const [{ query, at }, setSearch] = useState({ query: "", at: 0 });
  const found = useMemo(() => matches(commands ?? [], query), [commands, query]);
  const shown = found.slice(0, MAX_SHOWN);

  function run(command: Command | undefined): void {
    if (!command) return;
    // Closing gives the focus back, so it has to come before a command that moves it.
    flushSync(onClose);
    command.run();
  }

  async function onKeyDown(event: KeyboardEvent): Promise<void> {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (step === 0) run(matches(commands ?? (await offeredCommands()), query)[at]);
    else setSearch({ query, at: (at + step + shown.length) % shown.length || 0 });
  }

  return (
    <Dialog title="Search and commands" onClose={onClose}>
      <div className="palette field">
        <input
          data-first
          role="combobox"
          aria-label="A command, a conversation or a file"
          aria-expanded={shown.length > 0}
          aria-controls={id}
          aria-activedescendant={shown[at] && `${id}-${at}`}
          placeholder="A command, a conversation or a file"
          autoComplete="off"
          spellCheck={false}
          value={query}
          onChange={({ target }) => setSearch({ query: target.value, at: 0 })}
          onKeyDown={onKeyDown}
        />
        <div id={id} role="listbox" aria-label="Matches" hidden={shown.length === 0}>
          {[...shown.entries()].map(([index, command]) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the keys go to the text box
            <div
              key={index}
              ref={index === at ? reveal : undefined}
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === at}
              onClick={() => run(command)}
            >
              <span>{command.name}</span>
              {command.kind && <span className="note">{command.kind}</span>}
            </div>
          ))}
        </div>
        <p className="note" role="status">
          {error ?? (commands && found.length === 0 && "Nothing matches.")}
          {found.length > shown.length &&
            `${(found.length - shown.length).toLocaleString("en")} more. Type to narrow the list.`}
        </p>
      </div>
    </Dialog>
  );
}

const reveal = (option: HTMLElement | null): void => option?.scrollIntoView({ block: "nearest" });
