import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import hooks from 'eslint-plugin-react-hooks';
import typescript from 'typescript-eslint';

const frameworks = ['@nestjs/*', 'typeorm', 'pg', '@temporalio/*', '@modelcontextprotocol/*'];
const inputOutput = ['node:*', 'undici', 'playwright-core'];

// A relative path may not leave its app or library: other folders are reached by their `#` alias alone.
const leavesFolder = {
  regex: '^(\\.\\./)+((apps|libs)/)?[\\w-]+/src/',
  message: 'Import another folder by its alias.',
};

/** What a folder's source may not import, so that imports point down the list in docs/architecture.md. */
function forbid(folder, aliases, packages, more = []) {
  const message = `${folder} must not know this: see docs/architecture.md.`;
  const patterns = [
    leavesFolder,
    { regex: `^#(${aliases.join('|')})`, message },
    { group: packages, message },
    ...more,
  ];
  return {
    files: [`${folder}/**/*.{ts,tsx}`],
    ignores: ['**/*.spec.ts', '**/testing/**'],
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  };
}

/** The engine's own folders. Each imports only from those after it; from `write` on they run tools, and compile none. */
const engineFolders =
  `correct heal stages picture compile-download compile-write infer explore compile verify paging solve probe
  request spec write capture page models questions session traffic runtime browser net values lexicon`.split(/\s+/);

function forbidInEngine(folder, at) {
  const above = {
    regex: `^(\\.\\./)+(${engineFolders.slice(0, at).join('|')})/|^#engine`,
    message: `${folder} may import only from the folders after it in eslint.config.js.`,
  };
  return forbid(`libs/engine/src/${folder}`, ['services', 'demo-shop', 'runtime'], frameworks, [above]);
}

export default defineConfig(
  { ignores: ['dist'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ['**/*.{js,mjs}'],
    languageOptions: { globals: { process: 'readonly', console: 'readonly', URL: 'readonly' } },
  },
  {
    // The rules that need types are in .oxlintrc.json: oxlint runs them in seconds, where ESLint takes minutes.
    files: ['{apps,libs}/**/*.{ts,tsx}'],
    ignores: ['**/*.spec.ts', '**/testing/**'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'no-eval': 'error',
      'no-new-func': 'error',
    },
  },
  {
    files: ['apps/dashboard/src/**/*.{ts,tsx}'],
    ignores: ['**/*.spec.ts'],
    plugins: { hooks },
    rules: { 'hooks/rules-of-hooks': 'error', 'hooks/exhaustive-deps': 'error' },
  },
  forbid('apps/dashboard', ['(?!(client|recipes/file-text)$)'], [...frameworks, ...inputOutput]),
  forbid('libs/recipes', ['engine', 'services', 'demo-shop'], [...frameworks, ...inputOutput]),
  forbid('libs/sdk', ['recipes', 'engine', 'services', 'demo-shop'], [...frameworks, ...inputOutput]),
  forbid('libs/client', ['(?!recipes)'], [...frameworks, ...inputOutput]),
  forbid('libs/engine', ['services', 'demo-shop', 'runtime'], frameworks),
  engineFolders.map(forbidInEngine),
  // The one way from the command line, or a user's program, to the engine.
  forbid('libs/runtime', ['services', 'demo-shop'], frameworks),
  forbid('libs/services', ['demo-shop'], ['@modelcontextprotocol/*', '@nestjs/platform-*', '@nestjs/swagger']),
  forbid('apps/worker', ['demo-shop'], ['@modelcontextprotocol/*', '@nestjs/platform-*', '@nestjs/swagger']),
  forbid('apps/api', ['engine', 'demo-shop'], ['typeorm', 'pg', 'playwright-core', '@temporalio/*']),
  forbid('apps/cli', ['engine(?!/browser/chromium/places$)', 'services'], ['typeorm', 'pg', '@nestjs/*']),
  forbid('apps/demo-shop', ['recipes', 'engine', 'services'], frameworks),
);
