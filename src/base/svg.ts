/**
 * In an `img`, SVG runs no script and loads nothing. It gets a data URL because a blob URL, opened
 * in a tab, would run its scripts on this origin.
 */
export const svgUrl = (svg: string): string =>
  `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`;

/** SVG that was written for a web page lacks it. */
export const withNamespace = (svg: string): string =>
  svg.trim().replace(/<svg(?![^>]*\sxmlns\s*=)/, '<svg xmlns="http://www.w3.org/2000/svg"');

/** On white, with `scale` pixels to each of its own, or fewer to keep to `maxSide`. Needs a page. */
export async function svgToPng(
  svg: string,
  scale: number,
  maxSide: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const image = Object.assign(new Image(), { src: svgUrl(svg) });
  await image.decode();
  const sides = [image.naturalWidth || 300, image.naturalHeight || 150];
  const factor = Math.min(scale, maxSide / Math.max(...sides));
  const [width = 1, height = 1] = sides.map((side) => Math.max(1, Math.round(side * factor)));
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.drawImage(image, 0, 0, width, height);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}
