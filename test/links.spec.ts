import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';

const read = (file: string) => readFileSync(file, 'utf8');
const filesIn = (folders: string[], name: RegExp) =>
  folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((file) => name.test(file))
      .map((file) => join(folder, file)),
  );
const proseOf = (file: string) => read(file).replaceAll(/^```.*?^```/gms, '');

/** As GitHub makes them. */
const anchorsOf = (file: string) =>
  [...proseOf(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title!
      .toLowerCase()
      .replaceAll(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function exists(target: string) {
  const [file, anchor] = target.split('#') as [string, string?];
  return existsSync(file) && (anchor === undefined || anchorsOf(file).includes(anchor));
}

it('has a file and a heading for every relative link', () => {
  const pages = [
    ...readdirSync('.').filter((file) => file.endsWith('.md')),
    ...filesIn(['docs', 'bench', 'droplets'], /\.md$/),
  ];
  const links = pages.flatMap((page) =>
    [
      ...proseOf(page)
        .replaceAll(/`[^`\n]*`/g, '')
        .matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g),
    ].map(([, href]) => ({
      page,
      target: href!.startsWith('#') ? page + href : join(dirname(page), href!),
    })),
  );
  expect(links.length).toBeGreaterThan(50);
  expect(links.filter(({ target }) => !exists(target))).toEqual([]);
});

it('has every page that the source names', () => {
  const sources = filesIn(['apps', 'bench', 'droplets', 'libs', 'scripts', 'test'], /\.(tsx?|mjs)$/);
  const named = [...sources, 'eslint.config.js', 'Dockerfile', 'docker-compose.yml'].flatMap((source) => {
    const text = read(source);
    const files = text.match(/(?<![\w/])docs\/[\w-]+\.md(#[\w-]+)?/g) ?? [];
    const help = source.startsWith('apps/dashboard') ? [...text.matchAll(/['"`]\/help\/([\w-]+)(?:\/([\w-]+))?/g)] : [];
    const shown = help.map(([, page, section]) => `docs/${page}.md${section ? `#${section}` : ''}`);
    return [...files, ...shown].map((target) => ({ source, target }));
  });
  expect(named.length).toBeGreaterThan(5);
  expect(named.filter(({ target }) => !exists(target))).toEqual([]);
});

it('lists every variable that the product reads, and names no other', () => {
  const namesIn = (files: string[]) =>
    new Set(files.flatMap((file) => read(file).match(/\bTOOLDROP_\w*[A-Z]\b/g) ?? []));
  const used = namesIn(filesIn(['apps', 'libs'], /(?<!\.spec)\.tsx?$/));
  // Only the tests need a screen.
  used.delete('TOOLDROP_XVFB');
  expect(namesIn(['docs/settings.md'])).toEqual(used);
});
