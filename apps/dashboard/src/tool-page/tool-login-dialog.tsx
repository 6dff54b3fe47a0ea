import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { ToolDetails } from '#client';
import { api } from '../api/session.js';
import { LoginSelect } from '../logins/login-select.js';
import { FormDialog } from '../ui/dialogs.js';
import { Hint } from '../ui/text.js';

export function ToolLoginDialog({ tool, onClose }: { tool: ToolDetails; onClose: () => void }): ReactNode {
  const [, navigate] = useLocation();
  const [login, setLogin] = useState(tool.login ?? '');
  const save = async (): Promise<void> => {
    if (!login || login === tool.login) throw new Error('Choose another login, or add one.');
    const file = await api.tools.export(tool.name);
    const job = await api.versions.importFile(tool.name, file, { login, note: 'It was given another login.' });
    navigate(`/jobs/${job.id}`);
  };
  return (
    <FormDialog title="Choose the tool’s login" verb="Use this login" staysOpen onClose={onClose} onSubmit={save}>
      <LoginSelect site={tool.site} none="Choose one" value={login} onChange={setLogin} />
      {tool.authority === 'read' && <Hint>The tool is tried with it first, and stays as it is if that fails.</Hint>}
    </FormDialog>
  );
}
