import { Button, NativeSelect, Switch, Text, TextInput } from '@mantine/core';
import { Globe } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Site } from '#client';
import { useAction, useList } from '../api/queries.js';
import { api } from '../api/session.js';
import { DataTable } from '../ui/data-table.js';
import { FormDialog, typed, typedNumber } from '../ui/dialogs.js';
import { Listed } from '../ui/listed.js';
import { Panel } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import { When } from '../ui/text.js';

export function SitesTab(): ReactNode {
  const [edited, setEdited] = useState<Site>();
  const allow = useAction(({ id, isAllowed }: Site) => api.sites.setAllowed(id, isAllowed));
  return (
    <Panel
      title="Sites"
      lead="A public site can always be reached. One on a private network can only while it is allowed here."
    >
      <Listed
        list={useList(['sites'], () => api.sites.list())}
        empty={
          <Empty icon={Globe} title="No sites yet">
            A site is listed once a build or a login names it.
          </Empty>
        }
      >
        {(sites) => (
          <DataTable
            label="Sites"
            items={sites}
            columns={[
              { title: 'Site', cell: ({ origin }) => origin },
              {
                title: 'Allowed',
                cell: (site) => (
                  <Switch
                    aria-label={`Allow ${site.origin}`}
                    withThumbIndicator={false}
                    checked={site.isAllowed}
                    onChange={({ target }) => allow.mutate({ ...site, isAllowed: target.checked })}
                  />
                ),
              },
              {
                title: 'Limits',
                cell: (site) => (
                  <Button
                    variant="default"
                    size="xs"
                    aria-label={`${limitsText(site)}: change the limits of ${site.origin}`}
                    onClick={() => setEdited(site)}
                  >
                    {limitsText(site)}
                  </Button>
                ),
              },
              { title: 'Added', kind: 'tight', cell: ({ createdAt }) => <When time={createdAt} /> },
            ]}
          />
        )}
      </Listed>
      {edited && <LimitsDialog site={edited} onClose={() => setEdited(undefined)} />}
    </Panel>
  );
}

function limitsText({ limits: { concurrency, requestsPerSecond: rate } }: Site): string {
  return `${concurrency} at once${rate === 'none' ? '' : `, ${rate} a second`}`;
}

function LimitsDialog({ site, onClose }: { site: Site; onClose: () => void }): ReactNode {
  const save = (form: FormData): Promise<Site> =>
    api.sites.setLimits(site.id, {
      concurrency: typedNumber(form, 'concurrency'),
      requestsPerSecond: typed(form, 'rate') === 'none' ? 'none' : typedNumber(form, 'rate'),
      isOwn: typed(form, 'own') ? typed(form, 'own') === 'true' : undefined,
    });
  return (
    <FormDialog title={`Limits of ${site.origin}`} verb="Save" onClose={onClose} onSubmit={save}>
      <Text size="sm">They hold in each of toolDrop’s processes. An empty field has its default.</Text>
      <TextInput
        name="concurrency"
        label="Requests at once"
        type="number"
        min={1}
        defaultValue={site.ownLimits.concurrency}
        data-autofocus
      />
      <TextInput
        name="rate"
        label="Requests a second"
        description="A number such as 5 or 0.5, or “none” for no limit."
        pattern="none|[0-9]*[.]?[0-9]+"
        defaultValue={site.ownLimits.requestsPerSecond}
      />
      <NativeSelect
        name="own"
        label="This site is ours"
        description="Exploring and fetching ahead follow the robots.txt of every other site."
        data={[
          { value: '', label: 'If it is on a private network' },
          { value: 'true', label: 'Yes' },
          { value: 'false', label: 'No' },
        ]}
        defaultValue={String(site.ownLimits.isOwn ?? '')}
      />
    </FormDialog>
  );
}
