import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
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

/**
 * The folders within a folder, from the top down: each imports only from those after it. One that is missing here
 * stands above all, so no other can import it. From `write` on, the engine runs tools and compiles none.
 */
const ORDERS = {
  'apps/api/src': `versions operation oauth model mcp store logins folder files dashboard watches webhooks runs
    corrections chains catalog batches tools approvals jobs access limits http`,
  'apps/cli/src': 'commands recorder mcp droplets doctor demo backup client stack programs terminal processes',
  'apps/dashboard/src': `store start tool-page people settings overview watches runs jobs new-tool logins batches help
    chains audit approvals apps tools pointing frame ui api`,
  'apps/worker/src': 'workflows watches heals builds batches operation',
  'libs/engine/src': `correct heal stages picture compile-download compile-write infer explore compile verify paging
    solve probe request spec write capture page models questions session traffic runtime browser net values lexicon`,
  'libs/engine/src/browser': 'notices waiting document requests chromium',
  'libs/engine/src/compile': 'exports official candidates input-trials routes inputs credentials',
  'libs/engine/src/net': 'http credentials pacing connecting bodies',
  'libs/engine/src/runtime': 'steps files ahead faltering onward checks kept-search',
  'libs/recipes/src': 'chains validation reading templates transforms exports json html schema',
  'libs/services/src': `retention pictures oidc oauth folder watches store corrections accounts webhooks messages batches
    calls tools versions jobs process modules chains approvals files execution logins questions heals temporal events
    runs job-records metrics catalog audit access database vault logging config domain`,
};

function foldersIn(parent) {
  const entries = readdirSync(new URL(parent, import.meta.url), { withFileTypes: true });
  return entries.filter((entry) => entry.isDirectory() && entry.name !== 'testing').map(({ name }) => name);
}

/** The patterns of the ordered folders at and above `folder`. */
function orderAt(folder) {
  return Object.entries(ORDERS).flatMap(([parent, names]) => {
    if (!folder.startsWith(`${parent}/`)) return [];
    const [own, ...within] = folder.slice(parent.length + 1).split('/');
    const order = names.split(/\s+/);
    const above = foldersIn(parent).filter((name) => name !== own && order.indexOf(name) <= order.indexOf(own));
    const regex = `^(\\.\\./){${within.length + 1}}(${above.join('|')})/`;
    const message = `${own} may import only from the folders after it in eslint.config.js.`;
    return above.length > 0 ? { regex, message } : [];
  });
}

/** What an app's or a library's source may not import, so that imports point down the lists in docs/architecture.md. */
function forbid(project, aliases, packages) {
  const message = `${project} must not know this: see docs/architecture.md.`;
  const own = { regex: `^#${basename(project)}\\b`, message: 'Import its own files by relative paths.' };
  const patterns = [leavesFolder, own, { regex: `^#(${aliases.join('|')})`, message }, { group: packages, message }];
  const forbidIn = (folder) => [
    {
      files: [`${folder}/*.{ts,tsx}`],
      ignores: ['**/*.spec.ts'],
      rules: { 'no-restricted-imports': ['error', { patterns: [...patterns, ...orderAt(folder)] }] },
    },
    ...foldersIn(folder).flatMap((name) => forbidIn(`${folder}/${name}`)),
  ];
  return forbidIn(`${project}/src`);
}

export default defineConfig(
  { ignores: ['dist', '**/*.gen.ts'] },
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
  {
    // An interface gives an inferred type a name of its own.
    files: ['libs/recipes/src/schema/*.ts'],
    rules: { '@typescript-eslint/no-empty-object-type': ['error', { allowInterfaces: 'with-single-extends' }] },
  },
  forbid('libs/recipes', ['engine', 'services', 'demo-shop'], [...frameworks, ...inputOutput]),
  forbid('libs/sdk', ['recipes', 'engine', 'services', 'demo-shop'], [...frameworks, ...inputOutput]),
  forbid('libs/client', ['(?!recipes)'], [...frameworks, ...inputOutput]),
  forbid('libs/engine', ['services', 'demo-shop', 'runtime'], frameworks),
  // The one way from the command line, or a user's program, to the engine.
  forbid('libs/runtime', ['services', 'demo-shop'], frameworks),
  forbid('libs/services', ['demo-shop'], ['@modelcontextprotocol/*', '@nestjs/platform-*', '@nestjs/swagger']),
  forbid('apps/worker', ['demo-shop'], ['@modelcontextprotocol/*', '@nestjs/platform-*', '@nestjs/swagger']),
  forbid('apps/api', ['engine', 'demo-shop'], ['typeorm', 'pg', 'playwright-core', '@temporalio/*']),
  forbid('apps/cli', ['engine(?!/browser/chromium/places$)', 'services'], ['typeorm', 'pg', '@nestjs/*']),
  forbid('apps/demo-shop', ['recipes', 'engine', 'services'], frameworks),
);
