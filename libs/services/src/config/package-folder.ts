import { createRequire } from 'node:module';
import { dirname } from 'node:path';

/** The same whether this runs from source or from `dist`, since a package can name itself. */
export const packageFolder = dirname(createRequire(import.meta.url).resolve('tooldrop/package.json'));
