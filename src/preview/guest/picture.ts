// Loaded into a frame when the model asks for a picture. No browser lets a page photograph a frame,
// so the page is copied, with its computed styles, into an SVG that is drawn on a canvas.
import { snapdom } from "@zumer/snapdom";
import { LIMITS, SUPPORT } from "../app";
import type { Pictured } from "../messages";

async function picture(): Promise<Pictured> {
  const root = document.documentElement;
  const whole = Math.max(root.scrollHeight, innerHeight);
  // An action has scrolled to what it used, and fixed parts are where that put them.
  const top = Math.round(scrollY);
  const height = Math.min(whole - top, LIMITS.pictureSide);
  const canvas = await snapdom.toCanvas(root, {
    clip: { x: scrollX, y: top, width: innerWidth, height },
    dpr: 1,
    backgroundColor: backdrop(),
    reconcile: true,
  });
  const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!png) throw new Error("It is empty.");
  return { png, top, whole, isWider: root.scrollWidth > innerWidth };
}

/** The root's colour, or else the body's, fills the window. */
function backdrop(): string {
  const styles = [document.documentElement, document.body].map((each) => getComputedStyle(each));
  const colours = styles.map(({ backgroundColor }) => backgroundColor);
  const plain = /^(only )?dark( only)?$/.test(styles[0]?.colorScheme ?? "") ? "#121212" : "white";
  return colours.find((colour) => colour !== "rgba(0, 0, 0, 0)") ?? plain;
}

Object.assign(Reflect.get(window, SUPPORT), { picture });
