// `npm run docs` fills the marked parts of the reference pages from the build. `--check` only names the stale pages.
import { readFileSync, writeFileSync } from 'node:fs';
import api from './api.mjs';
import cli from './cli.mjs';
import errors from './errors.mjs';
import metrics from './metrics.mjs';
import recipes from './recipes.mjs';
import settings from './settings.mjs';

for (const [page, parts] of Object.entries({ api, cli, errors, metrics, recipes, settings })) {
  const path = `docs/${page}.md`;
  const before = readFileSync(path, 'utf8');
  let text = before;
  for (const [name, part] of Object.entries(parts)) {
    const place = new RegExp(`(<!-- generated:${name} -->\n).*?(<!-- end -->)`, 's');
    if (!place.test(text)) throw new Error(`${path} has no place for "${name}".`);
    text = text.replace(place, (_, start, end) => `${start}\n${part}\n\n${end}`);
  }
  if (text === before) continue;
  console.log(path);
  if (!process.argv.includes('--check')) writeFileSync(path, text);
}
