// What a numbered case does to its site.
import { LAYOUTS } from './layouts.mjs';
import { BREAKING } from './mutations.mjs';
import { Random } from './random.mjs';
import { SUBJECTS } from './subjects.mjs';

/** Serial numbers from here on are those of rows that the tool has never seen. */
const UNSEEN = 60;
// The shop has one redesign, so it gets fewer cases than a layout.
const ROTA = [...SUBJECTS, ...Object.keys(LAYOUTS), ...Object.keys(LAYOUTS)];

function newRows({ makeRow }, random, count) {
  return Array.from({ length: count }, (_, at) => makeRow(random, UNSEEN + at));
}

const DATA = {
  'new-rows': (subject, random) => subject.state.rows.unshift(...newRows(subject, random, random.int(3, 14))),
  'new-values'({ state, changeable, makeRow }, random) {
    for (const row of state.rows.filter(() => random.chance(0.3))) {
      const field = random.pick(changeable);
      row[field] = makeRow(random, random.int(0, UNSEEN))[field];
    }
  },
  'rows-gone': ({ state }, random) => (state.rows = state.rows.filter(() => random.chance(0.75))),
  'all-rows-new': (subject, random) => (subject.state.rows = newRows(subject, random, subject.state.rows.length)),
  'empty-list'({ state, isAsked }, random, inputs) {
    const input = random.pick(inputs);
    state.rows = state.rows.filter((row) => !isAsked(row, input));
  },
  banner: (subject) => subject.showBanner(),
};

export function subjectOf(number) {
  return ROTA[number % ROTA.length];
}

export function planCase(number, seed, { kinds, showBanner }) {
  const random = new Random(seed, 'case', number);
  const isHarmless = random.chance(0.25);
  const breaking = isHarmless ? [] : random.shuffled(kinds).slice(0, random.pick([1, 1, 2, 2, 3]));
  const some = random
    .shuffled(['new-rows', 'new-values', 'rows-gone', 'empty-list', 'banner'])
    .filter((kind) => kind !== 'banner' || showBanner)
    .slice(0, random.int(1, 3));
  const data = random.chance(0.1) ? ['all-rows-new'] : isHarmless || random.chance(0.55) ? some : [];
  return {
    number,
    breaking,
    data,
    isFatal: breaking.some((kind) => BREAKING[kind]?.isFatal),
    isImported: !isHarmless && random.chance(0.2),
    /** The data first, so that a new column has a value in every row. */
    apply(subject) {
      const inputs = subject.inputs();
      for (const kind of data) DATA[kind](subject, random, inputs);
      for (const kind of breaking) subject.mutate(kind, random);
    },
  };
}
