import type { Post } from './post.js';
import type { Format } from '../domain/webhook.js';
import type { Summary } from './summary.js';
import { escapeAngles, unlinked } from './text.js';

/** For a summary's lines. Once escaped they fit Discord's 4,096 characters and ntfy's 4,096 bytes, the least of the limits. */
export const CHAT_BYTES = 2200;
export const OPEN_LABEL = 'Open in toolDrop';

type ChatFormat = Exclude<Format, 'webhook' | 'mail'>;

const POSTS: Record<ChatFormat, (summary: Summary, url: URL) => { body: object; headers?: Post['headers'] }> = {
  // In rich text, mentions and links are elements of their own, so a text element can hold none.
  slack: ({ title, lines, link }) => {
    const elements = [
      { type: 'text', text: title, style: { bold: true } },
      { type: 'text', text: `\n${lines.join('\n')}\n` },
      { type: 'link', url: link, text: OPEN_LABEL },
    ];
    const blocks = [{ type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] }];
    const text = escapeAngles(unlinked(title));
    return { body: { text, mrkdwn: false, unfurl_links: false, unfurl_media: false, blocks } };
  },

  // A text run takes no Markdown, but would have {{DATE(…)}} replaced.
  teams: ({ title, lines, link }) => {
    const block = (text: string, style?: object): object => ({
      type: 'RichTextBlock',
      spacing: 'Small',
      inlines: [{ type: 'TextRun', text: text.replace(/\{(?=\{)/g, '{ '), ...style }],
    });
    const content = {
      type: 'AdaptiveCard',
      version: '1.2',
      body: [block(title, { weight: 'Bolder', size: 'Medium' }), ...lines.map((line) => block(line))],
      actions: [{ type: 'Action.OpenUrl', title: OPEN_LABEL, url: link }],
      msteams: { width: 'Full' },
    };
    const attachments = [{ contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content }];
    return { body: { type: 'message', attachments } };
  },

  // Nothing is Markdown in a code block, which only a backtick can end.
  discord: ({ title, lines, link }, url) => {
    // Without it Discord answers 204 also for a message that it drops.
    url.searchParams.set('wait', 'true');
    const embed = {
      title: title.replace(/[\\`*_~|<>[\]@]/g, '\\$&'),
      url: link,
      description: ['```', ...lines.map((line) => line.replaceAll('`', 'ˋ')), '```'].join('\n'),
    };
    return { body: { embeds: [embed], allowed_mentions: { parse: [] } } };
  },

  // JSON goes to the server's root, and keeps text out of headers.
  ntfy: ({ title, lines, link }, url) => {
    const topic = topicOf(url);
    const credentials = `${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`;
    url.pathname = url.pathname.replace(/[^/]+\/?$/, '');
    return {
      body: { topic, title: unlinked(title), message: unlinked(lines.join('\n')), click: link },
      headers:
        credentials === ':' ? undefined : { authorization: `Basic ${Buffer.from(credentials).toString('base64')}` },
    };
  },
};

export function chatPost(format: ChatFormat, address: string, summary: Summary): Post {
  const url = new URL(address);
  const { body, headers = {} } = POSTS[format](summary, url);
  return { url: url.href, headers, body: JSON.stringify(body) };
}

export function topicOf({ pathname }: URL): string | undefined {
  return /\/([\w-]{1,64})\/?$/.exec(pathname)?.[1];
}
