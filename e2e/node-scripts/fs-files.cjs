const fs = require("node:fs"),
  path = require("node:path");
fs.mkdirSync("a/b", { recursive: true });
fs.writeFileSync(path.join("a", "b", "c.txt"), "\ufeffé\0");
fs.appendFileSync("a/b/c.txt", Buffer.from("-more-").subarray(1, 5));
fs.copyFileSync("a/b/c.txt", "copy");
fs.appendFileSync("copy", "1");
fs.appendFileSync("a/b/c.txt", "2");
fs.writeFileSync("bin", "AP8=", "base64");
fs.writeFileSync("empty", Buffer.alloc(0));
fs.renameSync("a", "z");
fs.cpSync("z", "y", { recursive: true });
console.log(
  JSON.stringify([fs.readFileSync("z/b/c.txt", "utf8"), fs.readFileSync("copy", "utf8")]),
);
console.log(
  fs.readFileSync("bin"),
  fs.readFileSync("bin", "hex"),
  fs.readFileSync("empty"),
  fs.statSync("copy").size,
);
console.log(fs.readdirSync(".", { recursive: true }).sort(), fs.existsSync("a"));
console.log(
  fs.readdirSync(".", { withFileTypes: true }).map((entry) => [entry.name, entry.isFile()]),
);
fs.rmSync("z", { recursive: true });
fs.rmSync("z", { force: true });
fs.readFile("none", (error) => {
  console.log(error.code, error.errno, error.path);
  require("node:fs/promises").readdir(".").then(console.log);
});
