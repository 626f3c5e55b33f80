import fs from "node:fs";
import sharp from "sharp";

fs.mkdirSync("thumbnails");
for (const name of fs.readdirSync("photos"))
  await sharp(`photos/${name}`)
    .resize(120, 120, { fit: "inside", withoutEnlargement: true })
    .toFile(`thumbnails/${name.replace(/\w+$/, "png")}`);
