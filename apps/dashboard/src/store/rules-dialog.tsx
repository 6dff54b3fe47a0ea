import { Checkbox } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Droplet } from '#client';
import { api } from '../api/session.js';
import { FormDialog } from '../ui/dialogs.js';

export function RulesDialog({ droplet, onClose }: { droplet: Droplet; onClose: () => void }): ReactNode {
  const save = (form: FormData): Promise<Droplet> =>
    api.droplets.setRules(droplet.id, {
      actsAs: form.has('actsAs') ? 'caller' : 'tool',
      approver: form.has('approver') ? 'other' : 'caller',
    });
  return (
    <FormDialog title={`The rules of ${droplet.title}`} verb="Save" onClose={onClose} onSubmit={save}>
      {droplet.kind === 'compiled' && (
        <Checkbox
          name="actsAs"
          defaultChecked={droplet.actsAs === 'caller'}
          label="Everybody uses their own account"
          description="A call signs in with its caller’s personal login. Whoever has none is asked to give one."
        />
      )}
      <Checkbox
        name="approver"
        defaultChecked={droplet.approver === 'other'}
        label="Somebody else must approve"
        description="Nobody decides a call that they or their app made, not even an admin."
      />
    </FormDialog>
  );
}
