import { type JsonObject, parseJson } from '#recipes';
import { containing } from '../lexicon/match.js';
import { CODE_FIELDS, PASSWORD_FIELDS, SIGN_IN_OPTIONS } from '../lexicon/sign-in.js';
import { mayMoveTo } from '../net/twins.js';
import type { PasswordLogin } from './sign-in.js';

interface RecordedStep {
  type: string;
  url?: string;
  key?: string;
  value?: string;
  selectors?: unknown;
  assertedEvents?: unknown;
}

/** A build's part that `parseRecording` has accepted. */
interface Recorded {
  url: string;
  recording?: unknown;
  inputs?: JsonObject;
}

/** Everything that a recording types into password fields. The Recorder may save a value in several steps. */
export function typedPasswords(build: Recorded): string[] {
  return stepsOf(build).flatMap((step) => (typesPassword(step, build) && step.value ? step.value : []));
}

/** Takes the sign-in out of a recording that begins with one, so that no recipe comes to hold its password. */
export function splitSignIn(build: Recorded): { login: PasswordLogin; recording: unknown } | undefined {
  const steps = stepsOf(build);
  const passwordAt = steps.findLastIndex((step) => typesPassword(step, build));
  const nameAt = steps.findLastIndex(
    (step, index) => index < passwordAt && step.type === 'change' && !typesPassword(step, build),
  );
  const [username, password] = [steps[nameAt]?.value, steps[passwordAt]?.value];
  const url = steps.slice(0, nameAt).flatMap(arrivalsOf).at(-1) ?? build.url;
  const [start, form] = [new URL(build.url), new URL(url)];
  if (!username || !password || (form.origin !== start.origin && !mayMoveTo(start, form))) return undefined;

  const codeAt = steps.findLastIndex(
    (step) => step.type === 'change' && containing(CODE_FIELDS).test(selectorsOf(step)),
  );
  const sentAt = steps.findIndex((step, index) => index > Math.max(passwordAt, codeAt) && sendsForm(step));
  if (sentAt < 0) return undefined;
  const landing = steps.slice(sentAt, sentAt + 1).flatMap(arrivalsOf)[0] ?? build.url;
  const rest = [{ type: 'navigate', url: landing }, ...steps.slice(sentAt + 1)];
  return { login: { url, username, password }, recording: { steps: rest } };
}

function stepsOf({ recording }: Recorded): RecordedStep[] {
  const value = typeof recording === 'string' ? parseJson(recording) : recording;
  return (value as { steps: RecordedStep[] } | undefined)?.steps ?? [];
}

function selectorsOf(step: RecordedStep): string {
  return JSON.stringify(step.selectors ?? []);
}

function typesPassword(step: RecordedStep, { inputs = {} }: Recorded): boolean {
  const isInput = Object.values(inputs).includes(step.value ?? '');
  return step.type === 'change' && !isInput && containing(PASSWORD_FIELDS).test(selectorsOf(step));
}

function sendsForm(step: RecordedStep): boolean {
  if (step.type === 'keyDown') return step.key === 'Enter';
  const isAside = containing(SIGN_IN_OPTIONS).test(selectorsOf(step));
  return arrivalsOf(step).length > 0 || (step.type === 'click' && !isAside);
}

function arrivalsOf({ type, url, assertedEvents }: RecordedStep): string[] {
  const events = Array.isArray(assertedEvents) ? (assertedEvents as ({ url?: unknown } | null)[]) : [];
  const addresses = type === 'navigate' ? [url] : events.map((event) => event?.url);
  return addresses.filter(
    (each): each is string => typeof each === 'string' && /^https?:/.test(each) && URL.canParse(each),
  );
}
