import type { ReactNode } from "react";
import { SEARCH_SERVICES, type SearchService } from "../../tools/web";
import { Button } from "../../ui/controls";
import { useFormDraft } from "../../ui/drafts/use-form-draft";
import { Field, RememberKey, TextField } from "../settings/field";
import { JobStatus, useJob } from "../settings/use-job";
import { loadWeb, saveSearch, searchKeyOf, searchSource } from "./web";

/** A key does not follow the choice to another service. */
const choiceOf = (service?: SearchService) => ({
  service: service ?? ("" as const),
  key: searchKeyOf(service),
});

export function SearchSection(): ReactNode {
  const { fields, change, discard } = useFormDraft("web search", choiceOf(loadWeb().service), {});
  const { key } = fields;
  const service = fields.service || undefined;
  const job = useJob();
  const chosen = service && SEARCH_SERVICES[service];

  async function save(signal: AbortSignal): Promise<string> {
    saveSearch(service, key);
    discard();
    if (!service) return "Web search is off, and its key is forgotten.";
    const tools = await searchSource(service).listTools({ signal });
    const search = tools.find(({ name }) => name === "web_search");
    const identity = { actsAs: "user" } as const;
    await search?.run({ query: "fume hood" }, { signal, callId: "", conversationId: "", identity });
    return `${SEARCH_SERVICES[service].name} answered. The agent can search and read pages.`;
  }

  return (
    <section aria-label="Web search">
      <h3>Web search</h3>
      <p className="note">
        The agent searches and reads public pages through a service, which gets its queries and the
        pages' addresses.
      </p>
      <form
        className="connection"
        onSubmit={(event) => {
          event.preventDefault();
          job.run("Saving, and making one search…", save);
        }}
      >
        <Field label="Search service">
          {(props) => (
            <select
              {...props}
              value={service ?? ""}
              onChange={({ target }) => {
                change(choiceOf((target.value || undefined) as SearchService | undefined));
                job.cancel();
              }}
            >
              <option value="">Off</option>
              {Object.entries(SEARCH_SERVICES).map(([value, { name }]) => (
                <option key={value} value={value}>
                  {name}
                </option>
              ))}
            </select>
          )}
        </Field>
        {chosen && (
          <>
            <TextField
              label="Search key"
              hint={
                <>
                  It is sent only to {chosen.name}. The test makes one search.{" "}
                  <a href={chosen.keysURL} target="_blank" rel="noreferrer">
                    Get a key from {chosen.name}
                  </a>
                </>
              }
              required
              type="password"
              value={key.value}
              onChange={(text) => {
                change({ key: { ...key, value: text } });
                job.cancel();
              }}
            />
            <RememberKey
              checked={key.remembered}
              onChange={(remembered) => change({ key: { ...key, remembered } })}
            />
          </>
        )}
        {(chosen || loadWeb().service || job.state) && (
          <div className="connection-actions">
            <Button kind="primary" type="submit">
              {chosen ? "Save and test" : "Save"}
            </Button>
          </div>
        )}
        <JobStatus state={job.state} onCancel={job.cancel} />
      </form>
    </section>
  );
}
