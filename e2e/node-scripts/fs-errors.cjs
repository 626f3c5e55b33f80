const fs = require("node:fs");
fs.mkdirSync("d");
fs.writeFileSync("d/f", "");
for (const [name, ...args] of [
  ["readFile", "none"],
  ["readFile", "d"],
  ["readFile", "d/f/g"],
  ["readFile", ""],
  ["writeFile", "none/f", ""],
  ["writeFile", "d", ""],
  ["writeFile", "d/f", "", { flag: "wx" }],
  ["mkdir", "d"],
  ["mkdir", "x/y"],
  ["readdir", "d/f"],
  ["readdir", "none"],
  ["rmdir", "d"],
  ["unlink", "d"],
  ["unlink", "none"],
  ["stat", "none"],
  ["rename", "none", "x"],
  ["rename", "d", "d/e"],
  ["copyFile", "none", "x"],
  ["access", "none"],
  ["rm", "none"],
])
  try {
    fs[`${name}Sync`](...args);
    console.log(name);
  } catch (error) {
    console.log(error.code, error.message);
  }
