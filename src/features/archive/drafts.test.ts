import { expect, test } from "vitest";
import { OpenPlayground } from "../../playground/playground";
import { draftKey, placeOfDraft } from "../../storage/draft-keys";

const start = () => OpenPlayground.start({ model: { baseURL: "http://127.0.0.1:1", name: "m" } });

test("each tab's and each form's draft is backed up, and restored once", async () => {
  const [here, there] = [await start(), await start()];
  const { id } = await here.create();
  const typed = [
    { conversation: "", name: "", tab: "a", text: "First tab" },
    { conversation: "", name: "", tab: "b", text: "Second tab" },
    { conversation: "", name: "new agent", tab: "a", text: '{"name":"Clerk"}' },
    { conversation: id, name: "goal", tab: "a", text: '{"rubric":"Short"}' },
  ];
  for (const each of typed) await here.storage.setDraft(draftKey(each), each.text);
  const backup = await here.backup();
  await there.restore(backup);
  await there.restore(backup);

  const [restored] = await there.list();
  const found = (await there.storage.listDrafts()).map(async (key) => ({
    ...placeOfDraft(key),
    text: await there.storage.getDraft(key),
  }));
  expect(await Promise.all(found)).toEqual(
    typed.map((each) => ({
      ...each,
      conversation: each.conversation && restored.id,
      tab: expect.any(String),
    })),
  );
  await Promise.all([here.close(), there.close()]);
});
