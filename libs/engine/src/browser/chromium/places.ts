/** Where a Chromium may be besides `PATH`. */
export const MAC_APPLICATIONS = ['Chromium', 'Google Chrome'].map(
  (app) => `/Applications/${app}.app/Contents/MacOS/${app}`,
);

/** Playwright tells only where it downloads the full browser to. It puts the headless shell beside that. */
export function shellBeside(downloaded: string): string {
  const shell = 'chromium_headless_shell-$1/chrome-headless-shell-$2/chrome-headless-shell';
  return downloaded.replace(/chromium-(\d+)\/chrome-([\w-]+)\/.*$/, shell);
}
