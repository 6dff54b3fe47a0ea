import type { Element } from 'domhandler';

/** Where scripts that load images late keep the address until then. */
const DEFERRED = /^data-(?:[a-z]+-)*(?:src|original|lazy)$/;
const SETS = /^(?:data-(?:[a-z]+-)*)?srcset$/;

/** The address of an image, whether it has been loaded or still shows a stand-in. */
export function imageAddress({ attribs }: Element): string | undefined {
  const valuesOf = (names: RegExp): string[] =>
    Object.entries(attribs).flatMap(([name, value]) => (names.test(name) ? value.trim() : []));
  const firstOfSets = valuesOf(SETS).map((set) => set.split(/,?\s/, 1)[0]!);
  return [...valuesOf(DEFERRED), ...valuesOf(/^src$/), ...firstOfSets].find(
    (address) => /[/.]/.test(address) && !address.startsWith('data:'),
  );
}
