// One stack and one browser for all suites in ./dashboard. One of them runs alone with, for example, -t '^consent'.
import { afterAll, afterEach, beforeAll, describe, expect } from 'vitest';
import { batches } from './dashboard/batches.js';
import { building } from './dashboard/building.js';
import { consent } from './dashboard/consent.js';
import { frame } from './dashboard/frame.js';
import { pointing } from './dashboard/pointing.js';
import { proposing } from './dashboard/proposing.js';
import { ensureSignedIn, start, stop, ui } from './dashboard/shared.js';
import { singleSignOn } from './dashboard/single-sign-on.js';
import { signingIn } from './dashboard/signing-in.js';
import { team } from './dashboard/team.js';
import { tools } from './dashboard/tools.js';
import { upkeep } from './dashboard/upkeep.js';

beforeAll(start);
afterEach(() => expect(ui.faults.splice(0)).toEqual([]));
afterAll(stop);

describe('signing in', signingIn);

// `building` begins on a stack that has no tool yet, and `frame` ends by killing the API.
for (const [name, suite] of Object.entries({
  building,
  tools,
  upkeep,
  pointing,
  proposing,
  batches,
  consent,
  team,
  singleSignOn,
  frame,
})) {
  describe(name, () => {
    beforeAll(ensureSignedIn);
    suite();
  });
}
