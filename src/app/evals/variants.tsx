import { Plus, X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { MAX_VARIANTS } from "../../playground";
import { Button, IconButton } from "../../ui/controls";
import { Field } from "../settings/field";
import { chosenModel } from "../settings/models";
import { useServerCheck } from "../settings/use-server-check";

export interface VariantDraft {
  key: string;
  model: string;
  instructions: string;
}

const draftOf = (model: string): VariantDraft => ({
  key: crypto.randomUUID(),
  model,
  instructions: "",
});

export function Variants({
  variants,
  onChange,
}: {
  variants: VariantDraft[];
  onChange(variants: VariantDraft[]): void;
}): ReactNode {
  const server = useServerCheck();
  const suggestions = useId();
  const change = (key: string, part: Partial<VariantDraft>): void =>
    onChange(variants.map((each) => (each.key === key ? { ...each, ...part } : each)));

  function suggest(): void {
    const model = chosenModel();
    if (model) server.list(model);
  }

  return (
    <section>
      <header>
        <h3>Variants</h3>
        <Button
          kind="quiet"
          icon={Plus}
          disabled={variants.length >= MAX_VARIANTS}
          onClick={() => onChange([...variants, draftOf(variants.at(-1)?.model ?? "")])}
        >
          Add a variant
        </Button>
      </header>
      <p className="note">Each is a model at your current server, and any extra instructions.</p>
      {variants.map(({ key, model, instructions }, index) => (
        <fieldset key={key} className="variant">
          <legend>Variant {index + 1}</legend>
          <Field label="Model">
            {(control) => (
              <input
                {...control}
                required
                list={suggestions}
                value={model}
                onFocus={suggest}
                onChange={({ target }) => change(key, { model: target.value })}
              />
            )}
          </Field>
          <Field label="Extra instructions">
            {(control) => (
              <textarea
                {...control}
                rows={1}
                value={instructions}
                onChange={({ target }) => change(key, { instructions: target.value })}
              />
            )}
          </Field>
          {variants.length > 1 && (
            <IconButton
              label={`Remove variant ${index + 1}`}
              icon={X}
              onClick={() => onChange(variants.filter((each) => each.key !== key))}
            />
          )}
        </fieldset>
      ))}
      <datalist id={suggestions}>
        {server.models.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </section>
  );
}
