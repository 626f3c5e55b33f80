import type { Duplex, Readable, Writable } from "node:stream";
import stream from "readable-stream/lib/stream";

// The package has these conversions to and from web streams, but leaves them empty.

type Done = (error?: Error | null) => void;

function readableToWeb(source: Readable): ReadableStream {
  const chunks = source[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      const isBytes = value instanceof Uint8Array && !source.readableObjectMode;
      if (done) controller.close();
      else controller.enqueue(isBytes ? new Uint8Array(value) : value);
    },
    cancel: () => void source.destroy(),
  });
}

function writableToWeb(target: Writable): WritableStream {
  const settled = (act: (done: Done) => void) =>
    new Promise<void>((resolve, reject) => act((error) => (error ? reject(error) : resolve())));
  return new WritableStream({
    start: (controller) => void target.on("error", (error) => controller.error(error)),
    write: (chunk) => settled((done) => target.write(chunk, done)),
    close: () => settled((done) => target.end(done)),
    abort: (reason) => void target.destroy(reason),
  });
}

/** The options of a Node stream that reads from one web stream, writes to one, or both. */
function fromWeb({ readable, writable }: Partial<ReadableWritablePair>, options?: object) {
  const [reader, writer] = [readable?.getReader(), writable?.getWriter()];
  return {
    ...options,
    read(this: Readable) {
      reader?.read().then(
        ({ done, value }) => this.push(done ? null : value),
        (error) => this.destroy(error),
      );
    },
    write: (chunk: unknown, _: string, done: Done) => writer?.write(chunk).then(() => done(), done),
    final: (done: Done) => writer?.close().then(() => done(), done),
    destroy(error: Error | null, done: Done) {
      void Promise.allSettled([reader?.cancel(error), writer?.abort(error)]).then(() =>
        done(error),
      );
    },
  };
}

Object.assign(stream.Readable, {
  toWeb: readableToWeb,
  fromWeb: (readable: ReadableStream, options?: object) =>
    new stream.Readable(fromWeb({ readable }, options)),
});
Object.assign(stream.Writable, {
  toWeb: writableToWeb,
  fromWeb: (writable: WritableStream, options?: object) =>
    new stream.Writable(fromWeb({ writable }, options)),
});
Object.assign(stream.Duplex, {
  toWeb: (both: Duplex) => ({ readable: readableToWeb(both), writable: writableToWeb(both) }),
  fromWeb: (pair: ReadableWritablePair, options?: object) =>
    new stream.Duplex(fromWeb(pair, options)),
});

export default stream;
