import { parseXml } from '@rgrove/parse-xml';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { JsonObject, Row } from '#recipes';
import { originOf, parseAddress, shownAddress } from '../webhooks/address.js';
import type { EventType } from '../domain/webhook.js';
import { atomOf } from './atom.js';
import { CHAT_BYTES, chatPost } from './chat.js';
import { summarize } from './summary.js';

const SETTING = { origin: 'https://tooldrop.example', name: 'Plants', key: ['id'] };
const ID = '0b5c5f0e-7d0b-4f0a-9c53-0a4c2f1d9e11';

const eventOf = (type: EventType, data: JsonObject) => ({ id: ID, type, timestamp: new Date(0), data });
const changed = (changes: object) =>
  eventOf('watch.changed', { watch: ID, created: [], updated: [], deleted: [], ...changes });

describe('a summary', () => {
  test('names each row by its key, and then what has changed', () => {
    const before = { name: 'Fern', price: 20, note: null, id: 2 };
    const updated = [{ before, after: { ...before, price: 15, note: 'sale' } }];
    const event = changed({ created: [{ id: 3, tags: ['a', 'b'], note: '' }], updated, deleted: [{ id: 1 }] });
    expect(summarize(event, SETTING, CHAT_BYTES)).toEqual({
      title: 'Plants: 1 new, 1 changed, 1 removed',
      lines: [
        'New: id: 3 · tags: a, b',
        'Changed: id: 2 · price: 20 → 15 · note: (empty) → sale · name: Fern',
        'Removed: id: 1',
      ],
      link: `https://tooldrop.example/#/watches/${ID}`,
    });
  });

  test('shows a long value where it has changed', () => {
    const [before, after] = ['open', 'closed'].map((end) => ({ text: `${'word '.repeat(100)}${end}` }));
    const { lines } = summarize(changed({ updated: [{ before, after }] }), SETTING, CHAT_BYTES);
    expect(lines).toEqual([expect.stringMatching(/text: ….* open → ….* closed$/)]);
  });

  test('counts the rows that do not fit', () => {
    const created = Array.from({ length: 20_000 }, (_, id) => ({ id }));
    const { lines } = summarize(changed({ created }), SETTING, CHAT_BYTES);
    expect(lines.at(-1)).toBe(`And ${created.length - lines.length + 1} more.`);
  });

  const expiresAt = '2030-01-02T03:04:05.000Z';
  test.each([
    ['watch.failing', { watch: ID, failures: 3, error: { detail: 'It answered 503.' } }, /failing.*3 runs.*503/],
    ['watch.recovered', { watch: ID, failures: 3 }, /works again/],
    [
      'approval.pending',
      { userName: 'Ada', clientName: 'Bot', expiresAt },
      /Ada.*Bot.*2030-01-02 03:04 UTC.*#\/approvals/,
    ],
    ['tool.degraded', { tool: 'droplet_a_b', version: 2, isPinned: true }, /broken.*2.*pinned.*#\/tools\/droplet_a_b/],
    ['tool.healed', { tool: 'droplet_a_b', version: 3 }, /repaired.*Version 3/],
    ['client.requested', { name: 'Bot', grants: ['droplets', 'watch'], expiresAt }, /Bot.*droplets, watch/],
    [
      'job.waiting',
      { job: ID, kind: 'build', question: { text: 'Which?', expiresAt } },
      /build.*Which\?.*#\/jobs\/0b5c/,
    ],
  ] as const)('tells of %s', (type, data, text) => {
    expect(JSON.stringify(summarize(eventOf(type, data as JsonObject), SETTING, CHAT_BYTES))).toMatch(text);
  });
});

describe('whatever a site shows', () => {
  const marks = ['<!channel>', '@everyone', '[a](https://site.example)', '```', '`', '{{DATE(', '{', ']]>', '<b>', '&'];
  const oddities = ['\r\nBcc: x', '\u0000', '\ud83d', '\uffff', '\u202e', '😀', '"', '://', 'www.', '界'];
  const piece = fc.tuple(fc.constantFrom(...marks, ...oddities), fc.constantFrom(1, 1, 2, 150));
  const text = fc
    .array(piece, { maxLength: 4 })
    .map((pieces) => pieces.map(([each, times]) => each.repeat(times)).join(''));
  const rows = fc.array(fc.dictionary(text, text, { maxKeys: 5 }), { minLength: 1, maxLength: 30, size: 'max' });

  const check = (assert: (event: ReturnType<typeof changed>, setting: typeof SETTING) => void) =>
    fc.assert(
      fc.property(rows, text, (created: Row[], name) => assert(changed({ created }), { ...SETTING, name })),
      { seed: 7, numRuns: 60 },
    );
  const checkPost = (
    format: Parameters<typeof chatPost>[0],
    assert: (body: ReturnType<typeof JSON.parse>, raw: string) => void,
  ) =>
    check((event, setting) => {
      const summary = summarize(event, setting, CHAT_BYTES);
      expect([summary.title, ...summary.lines].join('')).not.toMatch(/[\p{Cc}\p{Cs}\u202e]/u);
      const { body } = chatPost(format, 'https://chat.example/topic', summary);
      assert(JSON.parse(body), body);
    });

  test('Slack gets no mention, and one link', () =>
    checkPost('slack', ({ text, blocks }) => {
      expect(text).not.toMatch(/[<>]|:\/\//);
      expect(blocks[0].elements[0].elements).toMatchObject([{ type: 'text' }, { type: 'text' }, { type: 'link' }]);
    }));

  test('Discord gets one code block within its limits', () =>
    checkPost('discord', ({ embeds: [{ title, description }], allowed_mentions }) => {
      expect(description).toMatch(/^```\n[^`]*\n```$/);
      expect(title.replace(/\\./g, '')).not.toMatch(/[<@[`]/);
      expect([[...title].length <= 256, description.length <= 4096, allowed_mentions]).toEqual([
        true,
        true,
        { parse: [] },
      ]);
    }));

  test('Teams gets text runs within its limit', () =>
    checkPost('teams', ({ attachments: [{ content }] }, raw) => {
      for (const block of content.body)
        expect(block.inlines).toMatchObject([{ type: 'TextRun', text: expect.not.stringContaining('{{') }]);
      expect(Buffer.byteLength(raw)).toBeLessThan(28_000);
    }));

  test('ntfy gets no link, and less than it would make an attachment of', () =>
    checkPost('ntfy', ({ message }) => {
      expect(message).not.toMatch(/:\/\/|\bwww\./);
      expect(Buffer.byteLength(message)).toBeLessThan(4096);
    }));

  test('a feed is well-formed, and has no markup but paragraphs', () =>
    check((event, setting) => {
      const { root } = parseXml(atomOf({ id: ID, createdAt: new Date(0) }, setting, [event]));
      const entry = root!.children.find((node) => 'name' in node && node.name === 'entry') as { text: string };
      expect(entry.text.replace(/<\/?p>/g, '')).not.toMatch(/[<>]/);
    }));
});

test('Teams is sent no more than it takes of many short rows', () => {
  const summary = summarize(changed({ created: Array(5000).fill({}) }), SETTING, CHAT_BYTES);
  expect(chatPost('teams', 'https://chat.example/', summary).body.length).toBeLessThan(28_000);
});

test('ntfy is addressed at its root, with the credentials in a header', () => {
  const post = chatPost('ntfy', 'https://:tk%40@chat.example/ntfy/topic?priority=5', {
    title: '',
    lines: [],
    link: '',
  });
  const { pathname, search } = new URL(post.url);
  expect([pathname + search, JSON.parse(post.body).topic]).toEqual(['/ntfy/?priority=5', 'topic']);
  expect(post.headers).toEqual({ authorization: `Basic ${btoa(':tk@')}` });
});

describe('an address', () => {
  const teams = { url: 'https://flows.example/run?sig=secret', format: 'teams' } as const;

  test.each([
    ['https://hooks.slack.com/services/T/B/x', 'slack', 'https://hooks.slack.com/…'],
    ['https://discord.com/api/webhooks/1/x', 'discord', 'https://discord.com/…'],
    ['https://me:secret@ntfy.sh/topic', 'ntfy', 'https://ntfy.sh/…'],
    [' Ada@Example.com ', 'mail', 'mailto:ada@example.com'],
    ['https://hooks.slack.com.example/services/x', 'webhook', 'https://hooks.slack.com.example/services/x'],
  ])('%s is for %s', (url, format, shown) => {
    const address = parseAddress({ url }, 'url');
    expect([address.format, shownAddress(address)]).toEqual([format, shown]);
  });

  test('stays when it comes back as it was shown, and keeps its format at the same origin', () => {
    expect(parseAddress({ url: shownAddress(teams) }, 'url', teams)).toEqual(teams);
    expect(parseAddress({ url: 'https://flows.example/other' }, 'url', teams).format).toBe('teams');
    expect(parseAddress({ format: 'teams' }, 'url', { url: teams.url })).toEqual(teams);
    expect(originOf('mailto:ada@example.com')).toBe('mailto:…@example.com');
  });

  test.each([
    [{ format: 'webhook' }, /given again in full/],
    [{ url: 'https://other.example/…' }, /cut short/],
    [{ url: 'a@example.com,b@example.com' }, /one mail address/],
    [{ url: 'mailto:a@example.com?bcc=b@example.com' }, /one mail address/],
    [{ url: 'a@example.com\r\nBcc: b@example.com' }, /one mail address/],
    [{ url: 'a@example.com', format: 'slack' }, /only be "mail"/],
    [{ url: 'https://chat.example/', format: 'ntfy' }, /topic/],
    [{ url: 'https://me:100%@chat.example/a', format: 'ntfy' }, /percent-encoded/],
  ] as const)('%j is refused', (order, cause) => {
    expect(() => parseAddress(order, 'url', teams)).toThrow(cause);
  });
});
