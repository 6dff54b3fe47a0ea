import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';

const RUNNER = String.raw`npx|pnpx|bunx|(npm|pnpm|yarn|bun) (exec|x|dlx|i|install|add)`;
/** In a sentence, a command line or a configuration's `command` and `args`. */
const BY_NAME = new RegExp(String.raw`\b(${RUNNER})(\W+(args|-[\w-]+))*[\s'",:[]+tooldrop(?![\w./-])`);

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(md|tsx?|mjs|json|html)$/.test(name))
    .map((name) => join(folder, name));

it("leads nobody to the registry's package of our name, which is not ours", () => {
  const leading = ['npx tooldrop run', 'npm i -g tooldrop@latest', `{ command: 'npx', args: ['-y', 'tooldrop'] }`];
  expect(leading.filter((text) => BY_NAME.test(text))).toEqual(leading);

  const folders = ['apps', 'docs', 'droplets', 'libs', 'scripts'];
  const files = ['README.md', 'CHANGELOG.md', 'Dockerfile', 'docker-compose.yml', ...folders.flatMap(filesIn)];
  expect(files.filter((file) => BY_NAME.test(readFileSync(file, 'utf8')))).toEqual([]);
});
