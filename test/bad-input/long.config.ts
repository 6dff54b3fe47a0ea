import { endToEnd } from '../../vitest.config.js';

// Apart from `npm test`, since these take minutes, and one needs Python and downloads a package.
export default endToEnd({ include: ['test/bad-input/*.long.ts'] });
