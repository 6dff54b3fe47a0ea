import { type ReactNode, useState } from 'react';
import type { Watch } from '#client';
import { useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { Dialog, FormDialog } from '../ui/dialogs.js';
import { Loaded } from '../ui/states.js';
import { SecretNotice } from './new-watch-dialog.js';
import { WatchFields } from './watch-fields.js';
import { changesTo, readSettings, rulesOf } from './watch-form.js';

export function EditWatchDialog({ watch: latest, onClose }: { watch: Watch; onClose: () => void }): ReactNode {
  // As it was when the form was filled, so that a change made elsewhere meanwhile is not undone.
  const [watch] = useState(latest);
  const [rules, setRules] = useState(rulesOf(watch));
  const [secret, setSecret] = useState<string>();
  const tool = useRead(['tool', watch.tool], () => api.tools.get(watch.tool), false);

  const save = async (form: FormData): Promise<void> => {
    if (!tool.data) return;
    const { format, client } = await api.watches.change(
      watch.id,
      changesTo(watch, readSettings(tool.data, form, rules)),
    );
    // A watch that was made here without a signed webhook has a secret that nobody has seen. An app was given its own.
    if (format !== 'webhook' || watch.format === 'webhook' || client) return onClose();
    setSecret((await api.watches.deliveries(watch.id).rotateSecret()).secret);
  };

  if (secret) {
    return (
      <Dialog title="The watch has a webhook now" size="lg" onClose={onClose}>
        <SecretNotice secret={secret} />
      </Dialog>
    );
  }
  return (
    <FormDialog title="Edit the watch" verb="Save" size="lg" staysOpen onClose={onClose} onSubmit={save}>
      <Loaded query={tool}>
        {(data) => <WatchFields tool={data} watch={watch} rules={rules} onRules={setRules} />}
      </Loaded>
    </FormDialog>
  );
}
