import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["_build/", "**/.venv/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-redeclare": ["error", { builtinGlobals: false }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    // Classic scripts, because a page opened from a file may not load a module.
    files: ["book/_static/**/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: { ...globals.browser, Book: "readonly", MathJax: "readonly" },
    },
  },
  {
    // A reader's text stays text.
    files: ["book/_static/answering/*.js"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
];
