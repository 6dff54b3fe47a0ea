import { expect, test } from 'vitest';
import { shellBeside } from './places.js';

test.each([
  ['linux64', 'chrome'],
  ['mac-arm64', 'Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing'],
])("Playwright's headless shell is found beside its browser on %s", (platform, program) => {
  expect(shellBeside(`/cache/chromium-1260/chrome-${platform}/${program}`)).toBe(
    `/cache/chromium_headless_shell-1260/chrome-headless-shell-${platform}/chrome-headless-shell`,
  );
});
