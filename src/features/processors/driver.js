// Runs in a sandbox, around one processor. It asks the page for events, and hands back appends.
globalThis.fumehoodAgent ??= {
  seen: 0,

  async load(id, program) {
    const module = {};
    // biome-ignore lint/security/noGlobalEval: this file is text to the page, and only a sandbox runs it
    await globalThis.eval(`(async (exports) => {${program}\n})`)(module);
    const { initialState, reduce, afterAppend } = module;
    Object.assign(this, { id, state: initialState, reduce, afterAppend });
  },

  async take({ id, program, events, actsAfter, most, showState }) {
    if (program !== undefined) await this.load(id, program);
    const appends = [];
    for (const event of events) {
      this.state = this.reduce(this.state, event);
      this.seen = event.seq;
      const append = (request) => {
        if (appends.length > most) throw new Error(`It appended over ${most} events at once.`);
        appends.push({ cause: event.seq, request: JSON.parse(JSON.stringify(request ?? null)) });
      };
      if (event.seq > actsAfter) await this.afterAppend({ state: this.state, event, append });
    }
    const listed = (_key, part) => (part instanceof Map || part instanceof Set ? [...part] : part);
    return { appends, state: showState && JSON.stringify(this.state, listed, 2) };
  },

  async serve(relay) {
    for (let order = await relay({ id: this.id, seen: this.seen }); order; ) {
      const answer = await this.take(order).catch((error) => ({
        error: `${error}`,
        stack: `${error?.stack}`,
      }));
      order = await relay(answer);
    }
  },
};
await globalThis.fumehoodAgent.serve(globalThis.host.fumehood_relay);
