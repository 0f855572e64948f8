import accessibility from "eslint-plugin-jsx-a11y";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig({ ignores: ["src/api/schema.d.ts"] }, typescript.configs.recommended, {
  files: ["src/**/*.{ts,tsx}"],
  extends: [typescript.configs.recommendedTypeChecked, accessibility.flatConfigs.recommended],
  languageOptions: { parserOptions: { projectService: true } },
  plugins: { "react-hooks": hooks },
  rules: {
    "react-hooks/rules-of-hooks": "error",
    "react-hooks/exhaustive-deps": "error",
    "no-restricted-syntax": [
      "error",
      {
        selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']",
        message: "Users' text is never markup.",
      },
    ],
    "no-restricted-properties": [
      "error",
      { property: "innerHTML", message: "Users' text is never markup." },
    ],
  },
});
