// Which registry the app uses, and whether the user has agreed to it. No backup carries either.
import { PREFIX } from "../settings/settings";

export const CHOSEN = `${PREFIX}npm-registry`;
export const ALLOWED = `${PREFIX}npm-allowed`;
