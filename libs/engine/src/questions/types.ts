import type { JsonObject, Page, ProposedReader, Row } from '#recipes';
import type { Redact } from '../session/redact.js';

export type QuestionKind = 'list' | 'field' | 'input' | 'qualifier' | 'action' | 'request' | 'reader';

/** The option that every question has: none of the others is right. */
export const NONE = 'none';

/** The option of a `request` question that lets the request go to the site. Only the operator may choose it. */
export const ONLY_READS = 'read';

/** Stands for the answer where a reader was proposed in place of an option. */
export const PROPOSED = 'proposed';

export interface Proposal extends ProposedReader {
  /** A model's, or that of an earlier build. It only joins the compiler's own readings, where a caller's takes their place. */
  isGuess?: boolean;
}

export interface Option {
  /** The same for the same thing when a stage runs again. Made by the compiler, never taken from a page. */
  id: string;
  /** One line. It may quote the page. */
  label: string;
  /** What a call with the question's `input` would give, if this option is chosen. */
  rows?: Row[];
  /** How many rows there are, if `rows` had to be cut. */
  rowCount?: number;
}

/** What a page's make-up says of a control whose request was held back. Alone, it is no leave to send that. */
export type HeldControl =
  /** The start page's only form, whose only fields take the inputs. */
  | { role: 'search' }
  /** A button below so many rows that sends nothing but a position and the inputs, where nothing else leads on. */
  | { role: 'pager'; input: JsonObject; rows: number; marksFullPages: boolean };

/** What evidence could not decide. An answer is the id of an option or, where there is an outline, a reader. */
export interface ClosedQuestion {
  /** Names what is asked, such as `field/title`. A stage that runs again gets the answer that it was given before. */
  key: string;
  kind: QuestionKind;
  /** In the compiler's and the user's words alone. */
  text: string;
  /** A compact view of the page. It is data, whatever it says. */
  evidence: string;
  /** For a question about how to read a page: one call's input on which the options differ. */
  input?: JsonObject;
  /** Without `NONE`. */
  options: Option[];
  control?: HeldControl;
  /** A wrong answer could change the site, or could not be noticed, so no model is asked. */
  isForCaller?: boolean;
  /** Nobody is waited for: unless a model answers at once, the answer is `NONE`. */
  isOptional?: boolean;
  /** The page on which the options differ. It is not kept. */
  page?: Page;
  /** A compact view of the pages, over which a reader may be proposed. It is data, whatever it says. */
  outline?: string;
}

/** Asks for a reader alone. */
export interface ReaderQuestion {
  text: string;
  /** Why the pages could not be read so far. */
  evidence: string;
  outline: string;
  /** What a reader must give. */
  sample: Row[];
}

/** Whoever may propose readers. */
export interface Proposer {
  /** What answers have proposed, on top of what the request did. */
  standing(requested?: Proposal): Proposal | undefined;
  /**
   * Whether another reader stands now. Whoever answered with the last one is waited for, by `AnswerNeeded`. Otherwise
   * only a model is asked.
   */
  askForReader(question: ReaderQuestion): Promise<boolean>;
  /** Hides what no outline may show. */
  hider(): Promise<Redact>;
}

export interface Asker {
  /** The id of an option, or `NONE`. Throws `AnswerNeeded` if nobody can answer at once. */
  ask(question: ClosedQuestion): Promise<string>;
  /** An earlier answer, without asking. */
  recall(key: string): string | undefined;
  readonly proposer?: Proposer;
}

/** Ends a stage, which runs again from its start once the question is answered. Never catch it inside a stage. */
export class AnswerNeeded extends Error {
  override readonly name = 'AnswerNeeded';

  constructor(readonly question: ClosedQuestion) {
    super(question.text);
  }
}

/** For a stage that has nobody at hand. */
export const NOBODY: Asker = {
  ask: (question) => (question.isOptional ? Promise.resolve(NONE) : Promise.reject(new AnswerNeeded(question))),
  recall: () => undefined,
};
