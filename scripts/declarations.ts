import { rolldown } from "rolldown";
import { dts } from "rolldown-plugin-dts";
import type { Plugin } from "vite";

/** Writes NAME.d.ts beside each entry, with only the types that its exports reach. */
export function declarations(): Plugin {
  return {
    name: "declarations",
    async generateBundle() {
      const { input } = this.environment.config.build.rolldownOptions;
      const bundle = await rolldown({
        input,
        external: ["react", "react-dom"],
        checks: { bundlerTimings: false },
        // Oxc is far quicker than tsc, but needs a written type on each export of the files that it reads.
        plugins: [dts({ emitDtsOnly: true, oxc: { stripInternal: true } })],
      });
      const { output } = await bundle.generate({ chunkFileNames: "assets/[name]-[hash].js" });
      await bundle.close();
      for (const file of output) {
        if (file.type === "chunk")
          this.emitFile({ type: "asset", fileName: file.fileName, source: file.code });
      }
    },
  };
}
