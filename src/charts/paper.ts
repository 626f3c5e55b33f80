// A chart as a file, which looks the same in every theme and every program.
import { svgToPng } from "../base/svg";
import { type Chart, MAX_SIDE } from "./chart";

/** 288 dots to the inch. */
const PRINT_SCALE = 3;

/** Word processors know neither `currentColor` nor a background in CSS. */
export const onPaper = ({ svg, ink, width, height }: Chart): string =>
  svg
    .replace(/<[^>]+>/g, (tag) => tag.replaceAll('="currentColor"', `="${ink}"`))
    .replace(">", `><rect width="${width}" height="${height}" fill="white"/>`);

export const asPng = (chart: Chart): Promise<Uint8Array<ArrayBuffer>> =>
  svgToPng(onPaper(chart), PRINT_SCALE, MAX_SIDE);
