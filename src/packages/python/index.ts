import { address, builds } from "virtual:pyodide-packages";
import type { PackageCache } from "../../storage/packages";
import type { PackageSources } from "../api";
import { Catalog } from "./catalog";
import { Python } from "./python-packages";
import { WheelCache } from "./stored";

export function openPython(cache: PackageCache, sources: () => PackageSources | undefined): Python {
  const fixed = { catalog: new Catalog(builds), cache: new WheelCache(cache) };
  return new Python(() => {
    const { python, ask } = sources() ?? {};
    if (python === true) return { ...fixed, ask, pyodide: address };
    return { ...fixed, ask, index: python || undefined };
  });
}
