import type { BuildReport } from '#engine/spec/types';
import type { Session, SessionSource } from '#engine/net/types';
import { redactor, tokensOf } from '#engine/session/redact';
import { type ToolDefinition, ToolError } from '#recipes';
import type { Failure } from '#services/errors';
import type { Validated } from '#services/job-records/capture.repository';

/** A shorter one would be found in any recipe. */
const MIN_SOUGHT_LENGTH = 6;

/** The secrets that a stage has had in hand. A job's log, error and report, and its tool, are not encrypted. */
export class BuildSecrets {
  private readonly secrets = new Set<string>();

  add(secrets: readonly string[]): void {
    for (const secret of secrets) this.secrets.add(secret);
  }

  /** The same source, noting the tokens of each session that it hands out. */
  watch(source: SessionSource): SessionSource {
    const note = (session: Session): Session => {
      this.add(tokensOf(session));
      return session;
    };
    return { ...source, current: () => source.current().then(note), renew: (stale) => source.renew(stale).then(note) };
  }

  list(): string[] {
    return [...this.secrets];
  }

  hide(text: string): string {
    return redactor([...this.secrets])(text);
  }

  hideInFailure({ code, ...rest }: Failure): Failure {
    return { code, ...this.hideInValues(rest) };
  }

  hideInReport(report: BuildReport): BuildReport {
    return this.hideInValues(report);
  }

  /** What may be published. */
  clear({ tool, report }: Validated): Validated {
    this.assertAbsentFrom(tool);
    return { tool, report: this.hideInReport(report) };
  }

  private assertAbsentFrom(tool: ToolDefinition): void {
    const text = JSON.stringify(tool);
    if (redactor([...this.secrets].filter(({ length }) => length >= MIN_SOUGHT_LENGTH))(text) === text) return;
    throw new ToolError(
      'build_failed',
      'The recipe would hold a password or a session token. Add a login, and give a recording that starts signed in',
    );
  }

  private hideInValues<T>(value: T): T {
    return JSON.parse(JSON.stringify(value), (_, member: unknown) =>
      typeof member === 'string' ? this.hide(member) : member,
    ) as T;
  }
}
