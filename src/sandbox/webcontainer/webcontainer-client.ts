// The script of the frame that `boot.ts` makes.
import { configureAPIKey, WebContainer } from "@webcontainer/api";

export type Client = { configureAPIKey: typeof configureAPIKey; WebContainer: typeof WebContainer };

Object.assign(window, { client: { configureAPIKey, WebContainer } satisfies Client });
