import { Button } from '@mantine/core';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { KeptFile } from '#client';
import { useAction } from '../api/queries.js';
import { api } from '../api/session.js';
import { download } from '../ui/files.js';

export function SaveFile({ file }: { file: KeptFile }): ReactNode {
  const save = useAction(async () => {
    const bytes = await new Response(await api.files.read(file.url)).blob();
    // Under its own type, a site's page could be opened as the dashboard's.
    download(file.name, 'application/octet-stream', bytes);
  });
  return (
    <Button size="xs" leftSection={<Download />} loading={save.isPending} onClick={() => save.mutate(undefined)}>
      Save the file
    </Button>
  );
}
