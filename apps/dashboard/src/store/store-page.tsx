import { Button, Checkbox, FileInput, SegmentedControl, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { SearchX, Upload } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useHasRole } from '../api/me.js';
import { useList } from '../api/queries.js';
import { api } from '../api/session.js';
import { FormDialog, typed } from '../ui/dialogs.js';
import { readText } from '../ui/files.js';
import { For } from '../ui/for-role.js';
import { Listed } from '../ui/listed.js';
import { Page, Panel } from '../ui/page.js';
import { SearchBox } from '../ui/search-box.js';
import { Empty } from '../ui/states.js';
import { DropletCard } from './droplet-card.js';

export function StorePage(): ReactNode {
  const [search, setSearch] = useState('');
  const [query] = useDebouncedValue(search.trim(), 200);
  const droplets = useList(['store', query], () => api.droplets.search(query || undefined));
  const isAdmin = useHasRole('admin');
  const [isInstalling, setIsInstalling] = useState(false);
  return (
    <Page
      title="Store"
      lead={`A droplet is a set of tools that are installed and switched on together.${isAdmin ? '' : ' Your switches hold for you and your apps alone.'}`}
      actions={
        <>
          <SearchBox label="Search the Store" value={search} onChange={setSearch} />
          <For only="admin">
            <Button variant="default" leftSection={<Upload />} onClick={() => setIsInstalling(true)}>
              Install
            </Button>
          </For>
        </>
      }
    >
      <Listed
        list={droplets}
        empty={
          <Panel>
            <Empty icon={SearchX} title="No droplet matches">
              Try other words, or build the tool that you are looking for.
            </Empty>
          </Panel>
        }
      >
        {(items) => (
          <div className="columns cards">
            {items.map((droplet) => (
              <DropletCard key={droplet.id} droplet={droplet} />
            ))}
          </div>
        )}
      </Listed>
      {isInstalling && <InstallDialog onClose={() => setIsInstalling(false)} />}
    </Page>
  );
}

const SOURCES = ['An exported file', 'A module’s folder'];

function InstallDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [source, setSource] = useState(SOURCES[0]);
  const [file, setFile] = useState<File | null>(null);
  const isFile = source === SOURCES[0];
  const install = async (form: FormData): Promise<unknown> => {
    const what = isFile ? { file: await jsonIn(file) } : { folder: typed(form, 'folder') };
    return api.droplets.install({ ...what, replace: form.has('replace') });
  };
  return (
    <FormDialog title="Install a droplet" verb="Install" onClose={onClose} onSubmit={install}>
      <SegmentedControl aria-label="Install from" data={SOURCES} value={source} onChange={setSource} />
      {isFile ? (
        <FileInput
          label="A droplet’s or a tool’s file"
          placeholder="Choose a file"
          accept=".json"
          value={file}
          onChange={setFile}
        />
      ) : (
        <TextInput
          name="folder"
          label="Its absolute path on toolDrop’s machine"
          description="A module is code that runs under toolDrop’s account. Install only what you trust."
          required
        />
      )}
      <Checkbox name="replace" label="Replace a droplet that has the same id" />
    </FormDialog>
  );
}

async function jsonIn(file: File | null): Promise<unknown> {
  if (!file) throw new Error('Choose a file.');
  const text = await readText(file);
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${file.name} is not JSON.`);
  }
}
