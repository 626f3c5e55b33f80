// Only the page knows where the engine's wasm is served, so it tells each worker that reads tables.
let url: string | undefined;

export function locateCalculator(given: string): void {
  url = given;
}

export const engineUrl = (): string | undefined => url;
