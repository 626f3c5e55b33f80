import variant from "@jitl/quickjs-wasmfile-release-sync";
import { newQuickJSWASMModuleFromVariant } from "quickjs-emscripten-core";

const loading = newQuickJSWASMModuleFromVariant(variant);

// The least that QuickJS can do: no modules, TypeScript or limits, and two functions for a runtime.
self.onmessage = async ({ data: { code, files } }) => {
  const context = (await loading).newContext();
  let printed = "";
  function define(owner, name, implementation) {
    context.newObject().consume((object) => {
      context.newFunction(name, implementation).consume((fn) => context.setProp(object, name, fn));
      context.setProp(context.global, owner, object);
    });
  }
  define("fs", "readFileSync", (path) => context.newString(files[context.getString(path)]));
  define("console", "log", (text) => {
    printed += `${context.getString(text)}\n`;
  });
  context.evalCode(`{${code}}`).unwrap().dispose();
  context.dispose();
  self.postMessage(printed);
};
