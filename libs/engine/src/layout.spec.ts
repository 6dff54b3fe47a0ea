import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';

const ROOT = import.meta.dirname;

const sources = readdirSync(ROOT, { recursive: true, encoding: 'utf8' }).filter(
  (file) => file.endsWith('.ts') && !/\.spec\.ts$|\btesting\b/.test(file),
);

/** Those of types too. */
function importsOf(file: string): string[] {
  const paths = readFileSync(join(ROOT, file), 'utf8').matchAll(/(?:from |import\(?\s?)'(\.[^']*)\.js'/g);
  return [...paths].map(([, path]) => join(dirname(file), `${path}.ts`));
}

function circlesIn(files: string[], next: (file: string) => string[]): string[] {
  const seen = new Set<string>();
  const visit = (file: string, way: string[]): string[] => {
    if (way.includes(file)) return [[...way.slice(way.indexOf(file)), file].join(' > ')];
    if (seen.has(file)) return [];
    seen.add(file);
    return next(file).flatMap((each) => visit(each, [...way, file]));
  };
  return files.flatMap((file) => visit(file, []));
}

it('finds a circle', () => {
  const imports: Record<string, string[]> = { a: ['b'], b: ['c', 'd'], c: ['b'], d: [] };
  expect(circlesIn(['a'], (file) => imports[file]!)).toEqual(['b > c > b']);
});

it("has no circle among the engine's files", () => {
  expect(sources.flatMap(importsOf).length).toBeGreaterThan(sources.length);
  expect(circlesIn(sources, importsOf)).toEqual([]);
});

it('has every folder in the order that the lint rule holds imports to', () => {
  const config = readFileSync(join(ROOT, '../../../eslint.config.js'), 'utf8');
  const ordered = /engineFolders =\s+`([^`]*)`/.exec(config)![1]!.split(/\s+/);
  expect(new Set(sources.map((file) => file.split(/[/\\]/)[0]))).toEqual(new Set(ordered));
});
