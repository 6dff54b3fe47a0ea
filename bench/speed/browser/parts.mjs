const KINDS = ['bolt', 'washer', 'hinge', 'rivet'];
const METALS = ['brass', 'steel', 'copper', 'nickel', 'bronze'];

/** Each kind has its own number of rows, about twenty. */
export const PARTS = KINDS.flatMap((kind, first) =>
  Array.from({ length: 17 + 2 * first }, (_, at) => ({
    number: `P-${1000 + 100 * first + at}`,
    name: `${METALS[at % METALS.length]} ${kind} ${at + 4} mm`,
    price: 1.25 + first + at / 2,
  })),
);
