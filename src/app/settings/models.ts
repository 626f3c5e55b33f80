// The models that the user has set up, and which of them each conversation uses.
import * as z from "zod/mini";
import { storedModel } from "../../models/browser";
import { parseJson } from "../../models/loose-json";
import { givenUrl, type ModelOptions } from "../../models/model";
import type { Journal } from "../../playground";
import {
  isSameAddress,
  loadKey,
  loadSettings,
  PREFIX,
  type SavedModel,
  type Settings,
  saveSettings,
} from "./settings";

const CHOICES = `${PREFIX}choices`;
/** An older conversation finds its model by its log. */
const MAX_CHOICES = 200;

const choicesSchema = z.catch(
  z.array(z.object({ conversation: z.string(), baseURL: z.string(), name: z.string() })),
  [],
);

const loadChoices = (): z.output<typeof choicesSchema> =>
  choicesSchema.parse(parseJson(localStorage.getItem(CHOICES) ?? "[]"));

type Named = Pick<SavedModel, "baseURL" | "name">;

export const isSame = (a: Named, b: Named | undefined): boolean =>
  a.name === b?.name && isSameAddress(a.baseURL, b.baseURL);

/** The default one comes first. */
export const savedModels = ({ model, models }: Settings = loadSettings()): SavedModel[] => [
  ...(model ? [model] : []),
  ...models.filter((each) => !isSame(each, model)),
];

/** Adds it, or replaces the one of its name and address. New conversations begin with the default. */
export function saveModel(model: SavedModel, isDefault: boolean): Settings {
  const before = loadSettings();
  const models = [model, ...savedModels(before).filter((each) => !isSame(each, model))];
  const takesOver = isDefault || !before.model || isSame(model, before.model);
  return saveSettings({ models, ...(takesOver && { model }) });
}

export function forgetModel(model: SavedModel): Settings {
  const models = savedModels().filter((each) => !isSame(each, model));
  return saveSettings({ models, model: models[0] });
}

/** The one that was chosen for it, or else that it last used, as a fork has, or else the default. */
export function modelOf(conversation?: { journal: Journal }): SavedModel | undefined {
  const saved = savedModels();
  const choice = loadChoices().find((each) => each.conversation === conversation?.journal.id);
  const last = conversation?.journal.savedState.sent.model;
  const wasUsed = (model: SavedModel): boolean =>
    model.name === last?.name && givenUrl(optionsOf(model).baseURL).host === last.host;
  return saved.find((each) => isSame(each, choice)) ?? saved.find(wasUsed) ?? saved[0];
}

export function chooseFor(conversation: string, { baseURL, name }: SavedModel): void {
  const others = loadChoices().filter((each) => each.conversation !== conversation);
  const choices = [{ conversation, baseURL, name }, ...others].slice(0, MAX_CHOICES);
  localStorage.setItem(CHOICES, JSON.stringify(choices));
}

/** Without a conversation, the default. */
export function chosenModel(conversation?: { journal: Journal }): ModelOptions | undefined {
  const model = modelOf(conversation);
  return model && optionsOf(model);
}

export function optionsOf(model: SavedModel, apiKey = loadKey(model.baseURL).value): ModelOptions {
  if (model.inTab) return storedModel(model.baseURL, model.contextWindow);
  const byKey = { protocols: [`openai-insecure-api-key.${apiKey}`] };
  return {
    ...model,
    apiKey,
    webSocket: model.socket === "key" ? byKey : model.socket === "cookie",
  };
}
