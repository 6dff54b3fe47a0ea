import { Button, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Watch } from '#client';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { Panel } from '../ui/page.js';
import { CodeBlock } from '../ui/text.js';

export function FeedPanel({ watch: { id, hasFeed } }: { watch: Watch }): ReactNode {
  const [url, setUrl] = useState<string>();
  const set = useAction((feed: boolean) => api.watches.change(id, { feed }), {
    onDone: ({ feedUrl }) => setUrl(feedUrl),
  });
  return (
    <Panel
      title="Feed"
      lead={
        hasFeed
          ? 'Whoever has its address can read this watch’s changes, until you revoke it.'
          : 'Follow this watch in a feed reader, at an address that needs no key.'
      }
      actions={
        <Button variant="default" size="xs" loading={set.isPending} onClick={() => set.mutate(!hasFeed)}>
          {hasFeed ? 'Revoke the feed' : 'Make a feed'}
        </Button>
      }
    >
      {url && (
        <>
          <Text size="sm">Its address is shown only now.</Text>
          <CodeBlock label="Feed address">{url}</CodeBlock>
        </>
      )}
    </Panel>
  );
}
