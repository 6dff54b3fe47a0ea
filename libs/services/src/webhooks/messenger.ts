import { Injectable } from '@nestjs/common';
import { Engine } from '#engine/runtime/engine';
import { Catalog } from '../catalog/catalog.js';
import { Config } from '../config/config.js';
import type { Watch } from '../domain/watch.js';
import type { Address, Webhook, WebhookEvent } from '../domain/webhook.js';
import { WatchRepository } from '../events/watch.repository.js';
import { mailboxOf } from './address.js';
import { type Posted, sendPost, signedPost } from '../messages/post.js';
import { Receivers } from './receivers.js';
import { CHAT_BYTES, chatPost } from '../messages/chat.js';
import { PAGE_BYTES } from '../messages/html.js';
import { sendMail } from '../messages/mail.js';
import { textOf } from '../messages/row-lines.js';
import { type Setting, summarize } from '../messages/summary.js';
import { oneLine } from '../messages/text.js';

/** Leaves room in a name for the input, which tells one watch of a tool from another. */
const TITLE_BEFORE_INPUT = 40;

/** Sends an event in its receiver's format. */
@Injectable()
export class Messenger {
  constructor(
    private readonly config: Config,
    private readonly engine: Engine,
    private readonly catalog: Catalog,
    private readonly watches: WatchRepository,
    private readonly receivers: Receivers,
  ) {}

  /** One attempt. */
  async send(webhook: Webhook & Address, event: WebhookEvent): Promise<Posted> {
    const { url, format } = webhook;
    if (format === 'webhook') return sendPost(await this.receivers.wayTo(webhook), signedPost(webhook, event));

    const watch = webhook.watchId ? await this.watches.find(webhook.watchId) : undefined;
    const setting = watch ? this.settingOf(watch) : this.settingOfNotice(event);
    if (format !== 'mail') {
      const post = chatPost(format, url, summarize(event, setting, CHAT_BYTES));
      return sendPost(await this.receivers.wayTo(webhook), post);
    }
    if (!(await this.receivers.mayMail(webhook))) {
      const error = 'the operator has not allowed this mail address';
      return { attempt: { at: new Date().toISOString(), durationMs: 0, error } };
    }
    const letter = { to: mailboxOf(url), event, summary: summarize(event, setting, PAGE_BYTES) };
    return sendMail(this.engine.outbound, this.config.mail, letter);
  }

  /** A watch without a name is called by its tool and input. */
  settingOf({ name, tool, settings: { input, key }, lastRun }: Watch): Setting {
    const values = textOf(Object.values(input));
    return {
      origin: this.config.linkOrigin,
      name: name ?? (values ? `${oneLine(this.titleOf(tool), TITLE_BEFORE_INPUT)} (${values})` : this.titleOf(tool)),
      key: lastRun?.key ?? key,
    };
  }

  private settingOfNotice({ data }: WebhookEvent): Setting {
    return { origin: this.config.linkOrigin, name: this.titleOf(textOf(data.tool)), key: [] };
  }

  private titleOf(tool: string): string {
    return this.catalog.findTool(tool)?.title ?? tool;
  }
}
