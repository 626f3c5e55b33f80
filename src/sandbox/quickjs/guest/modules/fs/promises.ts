declare const require: (name: "node:fs") => { promises: object };

export default require("node:fs").promises;
