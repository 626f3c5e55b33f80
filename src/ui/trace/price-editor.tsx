import { type FormEvent, type ReactNode, useId } from "react";
import * as z from "zod";
import { type Price, type Prices, priceOf, priceSchema } from "../../log/trace-prices";
import { Button } from "../controls";
import { useFormDraft } from "../drafts/use-form-draft";

const PARTS: [keyof Price, string][] = [
  ["input", "Input"],
  ["cachedInput", "Cached input"],
  ["cacheWrite", "Cache write"],
  ["output", "Output"],
];

const STORED = { typed: z.record(z.string(), z.string()) };

interface Props {
  models: string[];
  prices: Prices;
  /** A model with no price has none here. */
  onSave(edited: [name: string, price?: Price][]): void;
  onCancel(): void;
}

export function PriceEditor({ models, prices, onSave, onCancel }: Props): ReactNode {
  const hint = useId();
  const {
    fields: { typed },
    change,
    discard,
  } = useFormDraft<{ typed: Record<string, string> }>("prices", { typed: {} }, STORED);

  function save(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = event.currentTarget;
    const edited = models.map((name, row): [string, Price?] => {
      const fields = PARTS.map(
        ([part]) => [part, form.elements.namedItem(`${row} ${part}`) as HTMLInputElement] as const,
      );
      const given = fields.flatMap(([part, { value }]) =>
        value === "" ? [] : [[part, Number(value)]],
      );
      for (const [part, field] of fields)
        field.required = given.length > 0 && (part === "input" || part === "output");
      return [name, priceSchema.safeParse(Object.fromEntries(given)).data];
    });
    if (!form.reportValidity()) return;
    discard();
    onSave(edited);
  }

  return (
    <form
      className="trace-panel"
      aria-label="Prices"
      aria-describedby={hint}
      noValidate
      onSubmit={save}
    >
      <p id={hint} className="note">
        {models.length === 0
          ? "No model that could have a price has been called here."
          : "In dollars, for a million tokens. They replace the prices that Fumehood knows. The two for the cache are those of input if you leave them empty."}
      </p>
      {models.map((name, row) => (
        <fieldset key={name}>
          <legend>{name}</legend>
          {PARTS.map(([part, label]) => (
            <label key={part} className="label">
              {label}
              <input
                name={`${row} ${part}`}
                type="number"
                min={0}
                step="any"
                value={typed[`${name} ${part}`] ?? priceOf(prices, name)?.[part] ?? ""}
                onChange={({ target }) =>
                  change({ typed: { ...typed, [`${name} ${part}`]: target.value } })
                }
              />
            </label>
          ))}
        </fieldset>
      ))}
      <div className="actions">
        <Button kind="primary" type="submit">
          Save prices
        </Button>
        <Button
          onClick={() => {
            discard();
            onCancel();
          }}
        >
          Cancel
        </Button>
      </div>
    </form>
  );
}
