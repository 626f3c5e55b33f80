// The app's own record in a backup. It never holds a key, and is applied only if the user says so.
import * as z from "zod";
import { RULES, type Storage } from "../../storage/storage";
import { allServers, isUsable, restoreServer, serverSchema } from "../connections/servers";
import { loadWeb, restoreWeb, webSchema } from "../connections/web";
import { isSame, savedModels } from "../settings/models";
import {
  loadKey,
  loadSettings,
  type SavedModel,
  type Settings,
  saveSettings,
  settingsSchema,
} from "../settings/settings";

const rule = z.union([
  z.object({
    tool: z.string(),
    rule: z.enum(RULES),
    fingerprint: z.string().optional(),
    source: z.string().optional(),
  }),
  z.string().transform((tool) => ({ tool, rule: "allow" as const })),
]);

const schema = z.object({
  settings: settingsSchema,
  grants: z.array(rule),
  servers: z
    .array(serverSchema)
    .default([])
    .transform((servers) => servers.filter(isUsable)),
  web: z._default(webSchema, { origins: [] }),
});

export type Preferences = z.output<typeof schema>;

export async function currentPreferences(storage: Storage): Promise<Preferences> {
  return {
    settings: withoutKeys(loadSettings()),
    grants: z.array(rule).parse(await storage.listRules()),
    servers: allServers(),
    web: loadWeb(),
  };
}

/** Undefined if the record is absent or unreadable, or would change nothing. */
export async function offeredPreferences(
  record: unknown,
  storage: Storage,
): Promise<Preferences | undefined> {
  const { data } = schema.safeParse(record);
  if (!data) return undefined;
  const offered = { ...data, settings: withoutKeys(data.settings) };
  const isUnchanged = JSON.stringify(offered) === JSON.stringify(await currentPreferences(storage));
  return isUnchanged ? undefined : offered;
}

export async function applyPreferences(
  {
    settings: { model, models, consented, standingAgents, ...rest },
    grants,
    servers,
    web,
  }: Preferences,
  storage: Storage,
): Promise<Settings> {
  await storage.writeRules(grants, []);
  storage.tellTabs({ type: "rules" });
  const here = savedModels();
  const present = loadSettings().standingAgents;
  // Nothing from a file starts work by itself, and an agent that is here stays as it is.
  const added = standingAgents
    .filter(({ name }) => !present.some((each) => each.name === name))
    .map((agent) => ({
      ...agent,
      triggers: agent.triggers.map((each) => ({ ...each, on: false })),
    }));
  const settings = saveSettings({
    standingAgents: [...present, ...added],
    ...rest,
    ...(model && { model }),
    models: [...here, ...models.filter((each) => !here.some((own) => isSame(own, each)))],
    consented: [...new Set([...loadSettings().consented, ...consented])],
  });
  for (const server of servers) {
    const owner = server.standingAgent;
    if (owner === undefined || added.some(({ name }) => name === owner)) restoreServer(server);
  }
  restoreWeb(web);
  return settings;
}

function withoutKeys(settings: Settings): Settings {
  const [model] = settings.model ? withoutKey(settings.model) : [];
  const models = settings.models.flatMap(withoutKey).filter((each) => !isSame(each, model));
  return { ...settings, model, models };
}

/** Some servers take the key in the address, so only its origin and path are kept. */
function withoutKey(model: SavedModel): SavedModel[] {
  const url = URL.canParse(model.baseURL) ? new URL(model.baseURL) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) return [];
  const key = loadKey(model.baseURL).value;
  const path = key !== "" && url.pathname.includes(key) ? "" : url.pathname;
  return [{ ...model, baseURL: url.origin + path }];
}
