import js from "@eslint/js";

export default [
    js.configs.recommended,
    // The page's scripts share one scope, and the tests have code for the browser too. tsc finds unknown names.
    { rules: { "no-undef": "off", eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
    { files: ["samples/web/**"], languageOptions: { sourceType: "script" } },
];
