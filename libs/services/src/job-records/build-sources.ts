import { checkBuildRequest } from '#engine/stages/check-request';
import { afterMoves, moveOfOrigin } from '#engine/spec/moves';
import type { BuildRequest } from '#engine/spec/types';
import { splitSignIn } from '#engine/session/recorded-sign-in';
import { importTraffic } from '#engine/traffic/import';
import { ServiceError } from '../errors.js';
import type { LoginContents } from '../domain/login.js';

export interface BuildSources extends Omit<BuildRequest, 'traffic'> {
  /** A HAR file, as an object or as its text. */
  har?: unknown;
  curl?: string;
}

/** A file shows where the site is, which may be the `www.` or `https` twin of the address that was typed. */
function startingAt(site: string | undefined, request: BuildRequest): BuildRequest {
  const isElsewhere = site !== undefined && site !== new URL(request.url).origin;
  return isElsewhere ? afterMoves(request, [moveOfOrigin(request.url, site)]) : request;
}

/** Checks what a user brought, and parts it into the compiler's request and the login that its files hold. */
export function readSources({ har, curl, ...given }: BuildSources): { request: BuildRequest; found?: LoginContents } {
  if (har !== undefined && curl !== undefined) throw new ServiceError('invalid_input', 'Give har or curl, not both.');
  if (given.isDestructive && given.authority !== 'write')
    throw new ServiceError('invalid_input', 'isDestructive needs authority "write": a read destroys nothing.');
  const file = curl !== undefined ? { curl } : har !== undefined ? { har } : undefined;
  // A bad url is left to the request's check, which names it.
  const site = /^https?:/i.test(given.url) && URL.canParse(given.url) ? new URL(given.url).origin : undefined;
  const imported = file && site ? importTraffic(file, site) : undefined;
  const request = { ...startingAt(imported?.site, given), traffic: imported?.traffic };
  checkBuildRequest(request);

  const signIn = splitSignIn(request);
  if (signIn) {
    const { url, ...credentials } = signIn.login;
    return {
      request: startingAt(new URL(url).origin, { ...request, recording: signIn.recording }),
      found: { name: 'From a recording', url, credentials },
    };
  }
  const name = curl === undefined ? 'From a HAR file' : 'From a cURL command';
  return { request, found: imported?.session && { name, url: `${imported.site}/`, session: imported.session } };
}
