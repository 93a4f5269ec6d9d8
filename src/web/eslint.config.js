import js from "@eslint/js";
import globals from "globals";

const markup = { message: "Text goes in as text. Only views/report.js takes markup, from the engine." };

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  { files: ["page/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["page/**"],
    ignores: ["page/views/report.js"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, ...markup })),
      ],
    },
  },
  { files: ["page/worker/**"], languageOptions: { globals: globals.worker } },
  { files: ["site/service-worker.js"], languageOptions: { globals: globals.serviceworker } },
  { files: ["site/assemble.js", "site/cold-functions.js"], languageOptions: { globals: globals.node } },
  { files: ["browser/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
