import { Button, Group, TextInput } from '@mantine/core';
import { MousePointerClick } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import type { PageOrder, Row } from '#client';
import { addressOf } from '../format.js';
import { buildOrder, type Draft } from './draft.js';
import { Dialog, typed } from '../ui/dialogs.js';
import { Hint } from '../ui/text.js';
import { NoPicture } from '../pointing/picture-view.js';
import { SamplePicker } from '../pointing/sample-picker.js';
import { usePicture } from '../pointing/use-picture.js';

interface Props {
  draft: Draft;
  onChange: (changes: Partial<Draft>) => void;
}

/** Fills the build form's sample from a picture of the page. */
export function PointAtPage({ draft, onChange }: Props): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const hasAddress = draft.url.trim() !== '';
  return (
    <Group gap="sm">
      <Button
        variant="light"
        leftSection={<MousePointerClick />}
        disabled={!hasAddress}
        onClick={() => setIsOpen(true)}
      >
        Point at the page
      </Button>
      <Hint>
        {hasAddress ? 'Click the values in a picture, or paste them below.' : 'First say where the task starts.'}
      </Hint>
      {isOpen && <PointingDialog draft={draft} onChange={onChange} onClose={() => setIsOpen(false)} />}
    </Group>
  );
}

/** An address that is given here is shown as it is, without exploring. */
function orderOf(draft: Draft, address: string | undefined): PageOrder {
  const { url, task, inputs, login, recording, har, curl } = buildOrder({ ...draft, sample: '' });
  return address ? { url: address, login, har, curl } : { url, task, inputs, login, recording, har, curl };
}

function sampleText(sample: Row | Row[]): string {
  if (!Array.isArray(sample)) return JSON.stringify(sample, null, 1);
  return `[${sample.map((row) => JSON.stringify(row)).join(',\n ')}]`;
}

function PointingDialog({ draft, onChange, onClose }: Props & { onClose: () => void }): ReactNode {
  const [address, setAddress] = useState<string>();
  const query = usePicture(['page', address], (pictures) => pictures.ofPage(orderOf(draft, address)));
  const picture = query.isFetching ? undefined : query.data;
  const go = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    // React would pass it on to the build's form.
    event.stopPropagation();
    const given = typed(new FormData(event.currentTarget), 'address');
    if (given && addressOf(given) !== address) setAddress(addressOf(given));
    else void query.refetch();
  };
  const use = (sample: Row | Row[]): void => {
    onChange({ sample: sampleText(sample), ...(address && { url: address }) });
    onClose();
  };

  return (
    <Dialog title="Point at the page" size="84rem" onClose={onClose}>
      {picture ? <SamplePicker picture={picture} onPicked={use} /> : <NoPicture query={query} />}
      {!picture && !address && (
        <Group justify="center">
          <Button size="xs" variant="default" onClick={() => setAddress(addressOf(draft.url))}>
            Just show the start page
          </Button>
        </Group>
      )}
      {picture?.looksSignedOut && !draft.login && (
        <Hint>
          This is the page without a login. If your rows need one, close this and choose it under “Login and names”.
        </Hint>
      )}
      <form onSubmit={go}>
        <Group gap="xs" align="flex-end">
          <TextInput
            name="address"
            size="xs"
            className="grow"
            maw={560}
            inputMode="url"
            label="Not the right page? Start at another address"
          />
          <Button type="submit" size="xs" variant="default">
            Show it
          </Button>
        </Group>
      </form>
    </Dialog>
  );
}
