import { endToEnd } from '../../vitest.config.js';

// Apart from `npm test`, since it needs Python and downloads a package.
export default endToEnd({ include: ['test/conformance/python-client.ts'] });
