import type { Page } from '#recipes';
import type { Pair } from '../parts.js';

/** What was sent, as far as it helps to understand the answer. */
export interface Attempt {
  /** Where the write went. */
  url: string;
  /** The page that had the form, read just before. */
  formPage?: Page;
  /** The page above the form's, such as the list or the record, read just before. */
  parentPage?: Page;
  /** The names of the form fields that carry inputs. */
  fields: string[];
  /** What was sent in them. */
  sent: Pair[];
  /** The input's texts, by which the change can be recognised on a page. */
  values: string[];
  isDestructive: boolean;
  /** The task is to make something new, so a form that has the values has not done that. */
  isCreating: boolean;
  /** The inputs replace values of a record. */
  isEdit: boolean;
  hasSession: boolean;
  /** It may sign its user out, as a new password or a closed account does. */
  mayEndSession: boolean;
  /** Reads a page; undefined if that fails. */
  read(address: string): Promise<Page | undefined>;
}

export interface Finding {
  outcome: 'written' | 'rejected' | 'unknown';
  /** What shows it, or why nothing does. */
  evidence: string;
  /** The site's own words. */
  message?: string;
  /** The page or answer that it rests on. */
  page?: Page;
  /** The site asked to sign in. */
  isSignedOut?: boolean;
  /** The site answered in the usual way, and neither objected nor agreed. */
  isSilent?: boolean;
  /** The site asks for a further step. */
  isUnfinished?: boolean;
  /** A part of the change is known to be lacking, so no sign of the rest makes it a success. */
  isPartial?: boolean;
  /** The site knows nothing at the write's address. */
  isMissing?: boolean;
  /** A bot filter answered in the site's place. */
  isBlocked?: boolean;
}

type Details = Omit<Finding, 'outcome' | 'evidence'>;

export const written = (evidence: string, details?: Details): Finding => ({ outcome: 'written', evidence, ...details });
export const rejected = (evidence: string, details?: Details): Finding => ({
  outcome: 'rejected',
  evidence,
  ...details,
});
export const unknown = (evidence: string, details?: Details): Finding => ({ outcome: 'unknown', evidence, ...details });
export const silent = (evidence: string, details?: Details): Finding =>
  unknown(evidence, { isSilent: true, ...details });
export const unfinished = (details?: Details): Finding =>
  unknown('the site asks for a further step, which this tool does not take', { isUnfinished: true, ...details });
