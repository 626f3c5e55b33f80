// The standard functions that Fumehood uses and Node 20 lacks or gets wrong.

export function provide(owner: object, name: string, value: unknown): void {
  if (!(name in owner))
    Object.defineProperty(owner, name, { value, writable: true, configurable: true });
}

provide(Promise, "withResolvers", () => {
  const resolvers = {};
  const promise = new Promise((resolve, reject) => Object.assign(resolvers, { resolve, reject }));
  return { promise, ...resolvers };
});

provide(
  Map,
  "groupBy",
  <Item>(items: Iterable<Item>, keyOf: (item: Item, at: number) => unknown) => {
    const groups = new Map<unknown, Item[]>();
    let index = 0;
    for (const item of items) {
      const key = keyOf(item, index++);
      const group = groups.get(key) ?? [];
      group.push(item);
      groups.set(key, group);
    }
    return groups;
  },
);

// Some versions read Windows-1252 as Latin-1, which loses "€" and curly quotes, unless it is streamed.
if (new TextDecoder("windows-1252").decode(Uint8Array.of(0x80)) !== "€") {
  globalThis.TextDecoder = class extends TextDecoder {
    override decode(input?: AllowSharedBufferSource, options?: TextDecodeOptions): string {
      return super.decode(input, this.encoding === "windows-1252" ? { stream: true } : options);
    }
  };
}
