/** The processor of this name replaces the built-in agent. */
export const AGENT = "agent";
