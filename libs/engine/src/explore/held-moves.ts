import type { StoppedRequest } from '../browser/requests/write-guard.js';
import { endpointOf, valuesIn } from '../browser/requests/write-rules.js';
import { ABOUT_ROWS, onlyReadsQuestion } from '../questions/only-reads.js';
import { ONLY_READS, type Asker, type ClosedQuestion } from '../questions/types.js';
import type { Lead } from './frontier.js';
import type { Move } from './types.js';

const MOST_QUESTIONS = 2;

interface Held extends Lead {
  request: StoppedRequest;
}

function questionOf({ move, from, request }: Held): ClosedQuestion {
  const fields = valuesIn(request).map(([name]) => name);
  const isLink = request.method === 'GET' && move.gestures.length === 1;
  const asInput = isLink ? ABOUT_ROWS : 'has the input, as a search would';
  const purpose = move.permit?.isPaging ? "may bring the list's next page" : asInput;
  const question = onlyReadsQuestion({ ...request, fields }, purpose, `Sent by ${move.about}`);
  return move.isSoleForm && !from.parent ? { ...question, control: { role: 'search' } } : question;
}

function allowed({ move, from, request }: Held): Lead {
  const isVouched: NonNullable<Move['permit']>['isVouched'] = ({ method, url }) =>
    method === request.method && endpointOf(url) === endpointOf(request.url);
  return { from, move: { ...move, mayBeAsked: false, permit: { ...move.permit, isVouched } } };
}

/** Searches and turns of a page whose request was stopped, since nothing showed whether it reads. */
export class HeldMoves {
  private readonly waiting: Held[] = [];
  private readonly answers = new Map<string, string>();

  constructor(private readonly asker: Asker | undefined) {}

  get canAsk(): boolean {
    return this.waiting.length > 0 && this.answers.size < MOST_QUESTIONS;
  }

  /** Gives the move with leave to send its request, if that was given before. Otherwise it waits for `ask`. */
  hold(lead: Lead, request: StoppedRequest): Lead | undefined {
    if (!this.asker || !lead.move.mayBeAsked || request.reason !== 'unclear') return undefined;
    const held = { ...lead, request };
    const { key } = questionOf(held);
    const answer = this.answers.get(key) ?? this.asker.recall(key);
    if (answer === undefined && !this.waiting.some((other) => questionOf(other).key === key)) this.waiting.push(held);
    return answer === ONLY_READS ? allowed(held) : undefined;
  }

  /** Asks about the first that waits, and gives it if it only reads. */
  async ask(): Promise<Lead | undefined> {
    const held = this.waiting.shift()!;
    const question = questionOf(held);
    const answer = await this.asker!.ask(question);
    this.answers.set(question.key, answer);
    return answer === ONLY_READS ? allowed(held) : undefined;
  }
}
