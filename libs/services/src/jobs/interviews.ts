import { Injectable } from '@nestjs/common';
import { type AskedQuestion, Interview } from '#engine/questions/interview';
import { questionRedactor } from '#engine/questions/secrets';
import { Config } from '../config/config.js';
import type { Job, Question } from '../domain/job.js';
import { Sessions } from '../logins/sessions.js';
import { Notices } from '../events/notices.js';
import { ModelService } from '../questions/model.service.js';
import { QuestionRepository } from '../questions/question.repository.js';
import { waitingNotice } from '../questions/waiting-notice.js';

export interface Stage {
  signal: AbortSignal;
  report(line: string): void;
  /** The secrets that it has had in hand so far. */
  secrets(): string[];
}

/** Puts a job's closed questions to whoever is at hand: a model at once, or else an agent or a person. */
@Injectable()
export class Interviews {
  constructor(
    private readonly config: Config,
    private readonly questions: QuestionRepository,
    private readonly sessions: Sessions,
    private readonly model: ModelService,
    private readonly notices: Notices,
  ) {}

  begin(job: Job, stage: Stage): Interview {
    return new Interview({
      earlier: job.questions,
      answerer: this.model.answerer,
      redactor: async () => {
        const login = job.login === undefined ? undefined : await this.sessions.of(job.login).read();
        const { password, totpSecret } = login?.credentials ?? {};
        return questionRedactor([...stage.secrets(), password, totpSecret], login?.session);
      },
      keep: (question) => this.questions.add(job.id, question),
      report: (line) => stage.report(line),
      signal: stage.signal,
    });
  }

  /** Makes the job wait for an agent or a person; undefined if it has ended. */
  async passOn(job: Job, asked: AskedQuestion, limitMs = this.config.questionLimitMs): Promise<Question | undefined> {
    const question = await this.questions.put(job.id, asked, limitMs);
    if (question) await this.notices.send('job.waiting', waitingNotice(job, question), ({ id }) => id === job.userId);
    return question;
  }
}
