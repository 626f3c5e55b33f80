// The server that Daytona runs on each machine. Code there can replace it, so its replies are checked.
import type {
  FileInfo,
  PortList,
  PtyCreateRequest,
  PtyResizeRequest,
  PtySessionInfo,
  UserHomeDirResponse,
} from "@daytona/toolbox-api-client";
import * as z from "zod";
import { messageOf } from "../../base/failure";
import type { FileToWrite, MachineFiles } from "../machine/machine";
import {
  type Call,
  isOutage,
  parse,
  Refusal,
  request,
  type Server,
  unlessMissing,
} from "./request";

export const TRANSFER_MS = 600_000;

const homeSchema: z.ZodType<UserHomeDirResponse> = z.object({ dir: z.string().startsWith("/") });
const folderSchema: z.ZodType<Pick<FileInfo, "name">[] | null> = z
  .array(z.object({ name: z.string() }))
  .nullable();
const terminalsSchema: z.ZodType<{ sessions: Pick<PtySessionInfo, "id">[] | null }> = z.object({
  sessions: z.array(z.object({ id: z.string() })).nullable(),
});
const portsSchema: z.ZodType<PortList> = z.object({
  ports: z
    .array(z.int().min(1).max(65_535))
    .nullish()
    .transform((ports) => ports ?? []),
});

/** A form changes line breaks in a path, and the server trims it. */
const fitsForm = ({ path }: FileToWrite): boolean => !/[\r\n]|\s$/.test(path);

export class Toolbox {
  constructor(
    private readonly server: Server,
    private readonly gone: AbortSignal,
    /** The machine has stopped, or cannot be reached. */
    private readonly onLost: (cause: string) => void,
  ) {}

  async home(): Promise<string> {
    return parse(homeSchema, await this.#call("/user-home-dir")).dir;
  }

  async ports(): Promise<number[]> {
    return parse(portsSchema, await this.#call("/port")).ports ?? [];
  }

  filesIn(root: string): MachineFiles {
    const at = (path: string): { path: string } => ({ path: `${root}/${path}` });
    const transfer = { method: "POST", withinMs: TRANSFER_MS } as const;
    return {
      read: (path) =>
        this.#call("/files/download", { query: at(path), withinMs: TRANSFER_MS }, [401, 500]),
      write: async (files) => {
        const body = new FormData();
        for (const [index, { path, bytes }] of files.filter(fitsForm).entries()) {
          body.append(`files[${index}].path`, at(path).path);
          body.append(`files[${index}].file`, new Blob([bytes]), "file");
        }
        if (files.some(fitsForm)) await this.#call("/files/bulk-upload", { ...transfer, body });
        for (const { path, bytes } of files.filter((file) => !fitsForm(file))) {
          const body = new Blob([bytes], { type: "application/octet-stream" });
          await this.#call("/files/upload-v2", { ...transfer, query: at(path), body });
        }
      },
      list: async (folder) => {
        const entries = parse(folderSchema, await this.#call("/files", { query: at(folder) }));
        return entries?.map(({ name }) => name) ?? [];
      },
      makeFolder: async (path) => {
        await this.#call("/files/folder", { method: "POST", query: { ...at(path), mode: "0755" } });
      },
      remove: async (path) => {
        const query = { ...at(path), recursive: "true" };
        await this.#call("/files", { method: "DELETE", query }).catch(unlessMissing);
      },
    };
  }

  async terminals(): Promise<string[]> {
    const { sessions } = parse(terminalsSchema, await this.#call("/process/pty"));
    return sessions?.map(({ id }) => id) ?? [];
  }

  /** Its login shell starts when the socket connects. */
  async openTerminal(json: Required<Omit<PtyCreateRequest, "lazyStart">>): Promise<WebSocket> {
    const lazy: PtyCreateRequest = { ...json, lazyStart: true };
    await this.#call("/process/pty", { method: "POST", json: lazy, once: true });
    const { url, secret } = this.server;
    // A browser's socket can send no header.
    const query = new URLSearchParams({ DAYTONA_SANDBOX_AUTH_KEY: secret });
    return new WebSocket(`${url.replace(/^http/, "ws")}${terminalPath(json.id)}/connect?${query}`);
  }

  async resizeTerminal(id: string, json: PtyResizeRequest): Promise<void> {
    await this.#call(`${terminalPath(id)}/resize`, { method: "POST", json });
  }

  /** Kills all that runs in it. It is also tried once the connection is given up. */
  async killTerminal(id: string): Promise<void> {
    await request(this.server, terminalPath(id), { method: "DELETE" }).catch(unlessMissing);
  }

  async #call(path: string, call?: Call, lostBy = [401]): Promise<Uint8Array<ArrayBuffer>> {
    try {
      return await request(this.server, path, { ...call, signal: this.gone });
    } catch (error) {
      // Otherwise a file that did not arrive would be taken for one that is gone.
      if (isOutage(error) || (error instanceof Refusal && lostBy.includes(error.status)))
        this.onLost(messageOf(error));
      throw error;
    }
  }
}

const terminalPath = (id: string): string => `/process/pty/${encodeURIComponent(id)}`;
