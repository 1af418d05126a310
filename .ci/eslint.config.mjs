import js from "../.tools/javascript/node_modules/@eslint/js/src/index.js";

export default [
  js.configs.recommended,
  { languageOptions: { globals: { process: "readonly" } } },
  { files: ["packaging/**/*.js"], languageOptions: { sourceType: "commonjs" } },
];
