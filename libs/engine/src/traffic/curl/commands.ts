import type { ToolError } from '#recipes';
import { checkCount, refusal } from '../entry.js';

/** Collects the words of commands as a shell's text is read. */
export class Commands {
  private readonly ended: string[][] = [];
  private words: string[] = [];
  private word?: string;
  private isOutput = false;

  get isInWord(): boolean {
    return this.word !== undefined;
  }

  add(text: string): void {
    this.word = (this.word ?? '') + text;
  }

  /** Reads a character that stands outside quotes and is not escaped. */
  addBare(char: string): void {
    if (char === '\n' || char === '&') this.endCommand();
    else if (char === '|' || char === '>') this.startOutput();
    else if (/\s/.test(char)) this.endWord();
    else this.add(char);
  }

  endCommand(): void {
    this.endWord();
    if (this.words.length > 0) checkCount('curl', this.ended.push(this.words));
    this.words = [];
    this.isOutput = false;
  }

  finish(): string[][] {
    this.endCommand();
    return this.ended;
  }

  private endWord(): void {
    if (this.word !== undefined && !this.isOutput) this.words.push(this.word);
    this.word = undefined;
  }

  /** What follows, as in `| jq` or `2> log`, says where the answer goes and is no part of the request. */
  private startOutput(): void {
    if (this.word === '2') this.word = undefined;
    this.endWord();
    this.isOutput = true;
  }
}

/** Names the line and never quotes it, since it may hold a credential. */
export function refusalAt(text: string, at: number, why: string): ToolError {
  return refusal(`curl, line ${text.slice(0, at).split('\n').length}`, why);
}

export function unclosedQuote(text: string, at: number): ToolError {
  return refusalAt(text, at, 'a quote is never closed; copy the whole command again');
}

/** What a sticky pattern matches at that place. */
export function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}
