import { messageOf, ToolError } from '#recipes';
import { quote } from '../../probe/calls.js';
import type { BuildContext, Rejection } from '../../spec/types.js';
import { shownAddress } from '../../net/addresses.js';
import type { Session, SessionSource } from '../../net/types.js';
import type { Access } from '../../runtime/types.js';
import { withLargerPages } from '../candidates/larger-pages.js';
import { plainCandidate, type PlainCandidate, type Witness } from '../candidates/plain.js';
import { Prober } from '../../probe/prober.js';
import { surveySource, type PlainSurvey } from '../routes/plain-survey.js';
import { placesIn } from '../../solve/locate.js';
import { DeadEnd, type Study } from '../../probe/study.js';
import { unique } from '../../values/text.js';
import { Reference } from '../candidates/agreement.js';
import { ApiClient } from './client.js';
import { originsOf } from './description.js';
import { withSelectedFields } from './field-selection.js';
import { withApiFields } from './fields.js';
import { mend } from './mending.js';
import type { Operation } from './operation.js';
import { pagedAsDescribed, pagedBySize } from './paging.js';
import { officialSources, sourceOf, type OfficialSource } from './sources.js';

/** Against an API that hangs. The search is bounded by its requests, so that a busy day does not choose the strategy. */
const PATIENCE_MS = 60_000;
const MAX_MENDS = 2;

/** An API that refuses the site's cookies is no reason to sign in again. */
function withoutRenewal(session: Session): SessionSource {
  return {
    current: () => Promise.resolve(session),
    renew: () => Promise.reject(new ToolError('signed_out', 'the API does not take the session of the site')),
  };
}

/** An API that ignores the login gives the public rows alone, which may be all that the inputs at hand have. */
async function checkKnowsLogin({ route, firstPages, layouts }: PlainSurvey, { prober, task }: Study): Promise<void> {
  if (!prober.session) return;
  const stranger = await prober.observeAsStranger(route, task.inputs);
  const count = (pages: typeof stranger.pages): number => placesIn(layouts[0]!.shape, pages).length;
  if (count(stranger.pages) >= count(firstPages[0]!.pages))
    throw new DeadEnd('it gives a stranger the same rows, so nothing shows that it knows the login');
}

/** The candidate, after a form of it that asks the site for less if there is one. */
async function agreeingCandidates(
  source: OfficialSource,
  reference: Reference,
  client: ApiClient,
  general: Study,
  mendsLeft = MAX_MENDS,
): Promise<PlainCandidate[]> {
  const { call } = source;
  const study = { ...general, bindings: call.bindings };
  const survey = await surveySource(source, study);
  await checkKnowsLogin(survey, study);
  const route = await (call.operation ? pagedAsDescribed(survey, call.operation, study) : pagedBySize(survey, study));
  const candidate = withApiFields(await plainCandidate({ ...survey, route }, reference.witness, study));
  if (source.isLean && !candidate.isPaged)
    throw new DeadEnd('its shorter form was not seen to say when a list goes on');
  const disagreement = await reference.disagreement(candidate);
  if (!disagreement) {
    const lighter = await (call.operation
      ? withSelectedFields(candidate, call.operation, study)
      : withLargerPages(candidate, study));
    return lighter ? [lighter, candidate] : [candidate];
  }

  const mended = mendsLeft > 0 ? await mend(call, survey, candidate, disagreement, study) : undefined;
  const next = mended && (await sourceOf(mended, study, client));
  if (typeof next === 'object') return agreeingCandidates(next, reference, client, general, mendsLeft - 1);
  throw new DeadEnd(`for ${quote(disagreement.input)}, ${disagreement.reason}`);
}

/** Builds the `official_api` candidate. Whatever goes wrong in that is a rejection, and the build goes on. */
export class OfficialApi {
  readonly rejections: Rejection[] = [];

  /** `given` holds the operations of the user's description. */
  constructor(
    private readonly study: Study,
    private readonly context: BuildContext,
    private readonly access: Access,
    private readonly given?: Operation[],
  ) {}

  /** `own` is the best candidate that is built on the site's pages, and `browser` what the browser showed. */
  async candidates(own: PlainCandidate | undefined, browser: Witness): Promise<PlainCandidate[] | undefined> {
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), PATIENCE_MS);
    try {
      return await this.search(own, browser, AbortSignal.any([this.context.signal, deadline.signal]));
    } catch (error) {
      this.context.signal.throwIfAborted();
      this.reject(
        'the API',
        deadline.signal.aborted ? `it was not proved in ${PATIENCE_MS / 1000} s` : messageOf(error),
      );
      return undefined;
    } finally {
      clearTimeout(timer);
      deadline.abort();
    }
  }

  private async search(
    own: PlainCandidate | undefined,
    browser: Witness,
    signal: AbortSignal,
  ): Promise<PlainCandidate[] | undefined> {
    const session = await this.context.sessions?.current();
    const context = { ...this.context, signal, sessions: session && withoutRenewal(session) };
    const access = { ...this.access, signal, origins: unique([this.access.site, ...originsOf(this.given ?? [])]) };
    const study = { ...this.study, asker: undefined, prober: new Prober(context, access, session) };
    const client = new ApiClient(context.engine, { ...access, session });
    const reference = new Reference(own, browser, study, context);
    for await (const source of officialSources(study, client, this.given)) {
      const address = shownAddress(source.exchange.url);
      study.report(`found the sample in the site's API at ${address}; comparing it with the site's pages`);
      try {
        return await agreeingCandidates(source, reference, client, study);
      } catch (error) {
        if (!(error instanceof DeadEnd)) throw error;
        // Its full form has the same address, and is tried next.
        if (!source.isLean) this.reject(address, error.message);
      }
    }
    return undefined;
  }

  private reject(what: string, why: string): void {
    this.rejections.push({ strategy: 'official_api', reason: `${what}: ${why}` });
    this.study.report(`gave up official_api for ${what}: ${why}`);
  }
}
