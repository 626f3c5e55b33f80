/** Also any other browser on its engine, which on iOS is all of them. */
export const isSafari = (): boolean => globalThis.navigator?.vendor === "Apple Computer, Inc.";
