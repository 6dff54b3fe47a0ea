import type { ErrorCode } from '#services/errors';

/** `npm run docs` makes docs/errors.md of these. */
export const ERROR_CODES: Record<ErrorCode, { status: number; meaning: string }> = {
  unauthorized: { status: 401, meaning: 'The request has no key, or an unknown one.' },
  forbidden: { status: 403, meaning: 'A role, grant or login is missing, MCP is off, or the address is private.' },
  login_required: { status: 403, meaning: "The tool needs your own login, or a build's rows are behind a sign-in." },
  not_found: { status: 404, meaning: 'There is no such route or thing. In a call, the site has no such record.' },
  unknown_tool: { status: 404, meaning: 'There is no such tool, or it or its droplet is off.' },
  ambiguous: { status: 409, meaning: 'The page can be read in two ways for this input. No heal starts.' },
  conflict: {
    status: 409,
    meaning: 'A name is taken, a droplet is full, a question is closed, or a record changed after its preview.',
  },
  needs_confirmation: { status: 409, meaning: 'The request would replace a tool, undo an edit or break a watch.' },
  invalid_input: {
    status: 422,
    meaning: 'A field or an input does not fit. The status is 400 if the request cannot be read at all.',
  },
  invalid_recipe: { status: 422, meaning: 'A recipe or an imported file does not fit.' },
  recording_failed: { status: 422, meaning: "A build's recording does not replay." },
  build_failed: { status: 422, meaning: 'No candidate of a build passed verification, or its workflow was lost.' },
  write_rejected: { status: 422, meaning: 'The site refused a write, and changed nothing.' },
  rate_limited: { status: 429, meaning: 'The caller has too many requests, open builds or pending approvals.' },
  cancelled: { status: 499, meaning: 'The caller hung up, or cancelled the call.' },
  internal_error: { status: 500, meaning: 'toolDrop itself failed.' },
  site_unavailable: { status: 502, meaning: 'The site is down or cannot be reached.' },
  site_refused: { status: 502, meaning: 'The site denies access, for this input or altogether. No heal starts.' },
  blocked: { status: 502, meaning: "The site's bot filter answered with a challenge. No heal or sign-in starts." },
  recipe_failed: { status: 502, meaning: 'The site no longer looks as the recipe expects.' },
  droplet_failed: { status: 502, meaning: 'A module threw an error, or its process ended.' },
  signed_out: { status: 502, meaning: 'The site asks for a sign-in, or the login needs a person.' },
  limit_exceeded: {
    status: 502,
    meaning: "The site's answer is past a limit. The status is 413 if the request's body is.",
  },
  outcome_unknown: { status: 502, meaning: 'A write may have happened.' },
  overloaded: { status: 503, meaning: "One of toolDrop's queues is full." },
  browser_unavailable: { status: 503, meaning: 'Chromium cannot be started or reached.' },
  service_unavailable: { status: 503, meaning: 'Postgres or Temporal cannot be reached.' },
  timeout: { status: 504, meaning: 'The call ran out of time, or its wait for the heal in `job` ended.' },
};
