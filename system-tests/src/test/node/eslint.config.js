import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  // Some of its functions run in the page.
  { files: ["console.test.js"], languageOptions: { globals: globals.browser } },
];
