import { Feed } from 'feed';
import type { WebhookEvent } from '../domain/webhook.js';
import { linesAsHtml, PAGE_BYTES } from './html.js';
import { type Setting, summarize } from './summary.js';
import { escapeHtml, oneLine } from './text.js';

/** `events` come newest first. The document does not hold its own address, which is a secret. */
export function atomOf(watch: { id: string; createdAt: Date }, setting: Setting, events: WebhookEvent[]): string {
  const feed = new Feed({
    id: `urn:uuid:${watch.id}`,
    title: oneLine(setting.name, 200),
    link: `${setting.origin}/#/watches/${watch.id}`,
    updated: events[0]?.timestamp ?? watch.createdAt,
    author: { name: 'toolDrop' },
    generator: false,
  });
  for (const event of events) {
    const summary = summarize(event, setting, PAGE_BYTES);
    // The library marks a title as HTML too.
    const [title, content] = [escapeHtml(summary.title), linesAsHtml(summary)];
    feed.addItem({ id: `urn:uuid:${event.id}`, title, content, link: summary.link, date: event.timestamp });
  }
  return feed.atom1();
}
