// The part of Daytona's toolbox that Fumehood uses. Each route gives JSON or bytes, or throws.
import fs from "node:fs/promises";
import { dirname, relative } from "node:path";

export function toolboxRoutes(machine, { query, body, type }, crossed) {
  const path = () => machine.inside(query.get("path"));
  function note(way, file) {
    const name = relative(`${machine.home}/fumehood/workspace`, file);
    if (!/^\.\.\/|^\.fumehood-code/.test(name)) crossed.push([way, name]);
    return file;
  }
  async function write(file, bytes) {
    await fs.mkdir(dirname(note("in", file)), { recursive: true });
    await fs.writeFile(file, bytes);
  }
  function terminal(id) {
    if (machine.terminals.has(id)) return machine.terminals.get(id);
    throw Object.assign(new Error("PTY session not found"), { code: "ENOENT" });
  }
  return {
    "GET /user-home-dir": () => ({ dir: machine.home }),
    "GET /port": () => ({ ports: machine.ports }),
    "GET /files": async () => (await fs.readdir(path())).map((name) => ({ name })),
    "GET /files/download": () => fs.readFile(note("out", path())),
    "POST /files/folder": async () => void (await fs.mkdir(path(), { recursive: true })),
    "DELETE /files": () => fs.rm(path(), { recursive: query.get("recursive") === "true" }),
    "POST /files/upload-v2": () => write(path(), body),
    async "POST /files/bulk-upload"() {
      const form = await new Response(body, { headers: { "content-type": type } }).formData();
      for (let n = 0; form.has(`files[${n}].path`); n++) {
        const bytes = Buffer.from(await form.get(`files[${n}].file`).arrayBuffer());
        await write(machine.inside(form.get(`files[${n}].path`).trim()), bytes);
      }
    },
    "GET /process/pty": () => ({ sessions: [...machine.terminals.keys()].map((id) => ({ id })) }),
    "POST /process/pty"() {
      const asked = JSON.parse(body);
      machine.terminals.set(asked.id, asked);
      return { sessionId: asked.id };
    },
    "POST /process/pty/([\\w-]+)/resize"(id) {
      const { cols, rows } = JSON.parse(body);
      terminal(id).child.resize(cols, rows);
    },
    "DELETE /process/pty/([\\w-]+)": (id) => terminal(id) && machine.kill(id),
  };
}
