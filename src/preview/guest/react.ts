// The built-in React, for a project that has none of its own.
import * as React from "react";
import * as jsxRuntime from "react/jsx-runtime";
import * as dom from "react-dom";
import * as client from "react-dom/client";
import { SUPPORT } from "../app";

const packages = {
  react: React,
  "react/jsx-runtime": jsxRuntime,
  "react-dom": dom,
  "react-dom/client": client,
};
for (const [name, exports] of Object.entries(packages))
  Reflect.get(window, SUPPORT).provide(name, () => ({ ...exports }));
