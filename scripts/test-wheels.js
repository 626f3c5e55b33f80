// The real wheels that tests serve. The machine's own pip downloads them once, from its own index.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";

export const WHEEL_FOLDER = "node_modules/.cache/wheels";

export const WHEELS = [
  "et_xmlfile-2.0.0-py3-none-any.whl",
  "iniconfig-2.3.1-py3-none-any.whl",
  "micropip-0.11.1-py3-none-any.whl",
  "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
  "openpyxl-3.1.5-py2.py3-none-any.whl",
  "packaging-26.4-py3-none-any.whl",
  "pluggy-1.7.0-py3-none-any.whl",
  "pygments-2.21.1-py3-none-any.whl",
  "pypdf-7.4.2-py3-none-any.whl",
  "pytest-9.2.0-py3-none-any.whl",
  "python_calamine-0.12.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
  "python_dateutil-2.9.0.post0-py2.py3-none-any.whl",
  "six-1.17.0-py2.py3-none-any.whl",
  "xlsxwriter-3.3.7-py3-none-any.whl",
];

const DOWNLOAD =
  "-m pip download --no-deps --only-binary :all: --retries 1 --timeout 20 --python-version 3.14 --platform pyemscripten_2026_0_wasm32";

const missing = () => WHEELS.filter((file) => !existsSync(join(WHEEL_FOLDER, file)));

let hasTried = false;

/** Whether all are there, after one try at getting the rest. */
export function fetchWheels() {
  for (const python of hasTried ? [] : ["python3", "python"]) {
    const pins = missing().map((file) => file.split("-", 2).join("=="));
    if (pins.length === 0) break;
    // Two test workers may be at it at once, and neither must see half a file.
    mkdirSync(WHEEL_FOLDER, { recursive: true });
    const partial = mkdtempSync(`${WHEEL_FOLDER}-`);
    spawnSync(python, [...DOWNLOAD.split(" "), "--dest", partial, ...pins], { stdio: "ignore" });
    for (const file of readdirSync(partial))
      renameSync(join(partial, file), join(WHEEL_FOLDER, file));
    rmSync(partial, { recursive: true });
  }
  hasTried = true;
  return missing().length === 0;
}
