import { Check, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "../../ui/controls";
import { forgetModel, isSame, savedModels } from "./models";
import type { SavedModel, Settings } from "./settings";

interface Props {
  current?: SavedModel;
  onChoose(model: SavedModel): void;
  onChange(settings: Settings): void;
}

/** Shown once there is a choice to make. */
export function SavedModels({ current, onChoose, onChange }: Props): ReactNode {
  const [models, setModels] = useState(() => savedModels());
  const [hasChoice] = useState(models.length > 1);
  if (!hasChoice) return null;

  function forget(model: SavedModel, list: HTMLElement | null): void {
    onChange(forgetModel(model));
    setModels(savedModels());
    list?.querySelector<HTMLElement>("[aria-current=true]")?.focus();
  }

  return (
    <fieldset className="saved-models">
      <legend>Saved models</legend>
      {models.map((model) => {
        const label = `${model.name} ${placeOf(model)}`;
        const isCurrent = isSame(model, current);
        return (
          <div key={`${model.baseURL} ${model.name}`} className="field-row">
            <Button
              kind="quiet"
              aria-label={`Use ${label}`}
              aria-current={isCurrent}
              onClick={() => onChoose(model)}
            >
              <Check />
              <span>{model.name}</span>
              <span className="note">{placeOf(model)}</span>
            </Button>
            {!isCurrent && (
              <IconButton
                label={`Remove ${label}`}
                icon={Trash2}
                onClick={({ currentTarget }) => forget(model, currentTarget.closest("fieldset"))}
              />
            )}
          </div>
        );
      })}
    </fieldset>
  );
}

/** The rest of an address may hold a key. */
const placeOf = ({ inTab, baseURL }: SavedModel): string =>
  inTab ? "in this tab" : `at ${new URL(baseURL, location.href).host}`;
