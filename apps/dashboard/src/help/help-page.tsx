import { lazy, type ReactNode, Suspense } from 'react';
import { useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import { Page, Panel } from '../ui/page.js';
import { Loaded, Loading } from '../ui/states.js';

const ManualText = lazy(() => import('./manual-text.js'));

/** A page of the manual that came with this installation. */
export function HelpPage({ name, section }: { name: string; section?: string }): ReactNode {
  return (
    <Loaded query={useRead(['manual', name], () => api.service.manual(name), false)}>
      {({ markdown }) => {
        const [heading = '', title = name] = /^# (.*)\n/.exec(markdown) ?? [];
        return (
          <Page title={title}>
            <Panel>
              <Suspense fallback={<Loading />}>
                <ManualText page={name} section={section} markdown={markdown.slice(heading.length)} />
              </Suspense>
            </Panel>
          </Page>
        );
      }}
    </Loaded>
  );
}
