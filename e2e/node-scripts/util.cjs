const util = require("node:util");
const EventEmitter = require("node:events");
const os = require("node:os");
const path = require("node:path");

function Legacy() {
  EventEmitter.call(this);
}
util.inherits(Legacy, EventEmitter);
console.log(new Legacy() instanceof EventEmitter);
console.log(util.isDeepStrictEqual({ a: [1] }, { a: [1] }), util.isDeepStrictEqual([1], ["1"]));
console.log(
  util.types.isDate(new Date()),
  util.types.isPromise({}),
  util.types.isAsyncFunction(async () => {}),
);
console.log(
  util.inspect({ a: { b: { c: { d: 1 } } } }, { depth: null, colors: true }),
  util.format("%s=%j", "a", { b: 1 }),
);
console.log(util.stripVTControlCharacters(util.styleText(["bold", "red"], "plain")));
console.log({ [util.inspect.custom]: () => "custom" });

const options = {
  verbose: { type: "boolean", short: "v" },
  out: { type: "string", default: "dist" },
};
console.log(util.parseArgs({ args: ["-v", "file"], options, allowPositionals: true }));
try {
  util.parseArgs({ args: ["--nope"], options });
} catch (error) {
  console.log(error.code);
}

console.log(
  path.parse("/a/b.tar.gz"),
  path.relative("/a/b", "/a/c"),
  path.posix.join("a", "..", "b"),
  JSON.stringify(os.EOL),
);
util
  .promisify((n, done) => done(null, n * 2))(21)
  .then(console.log);
