import { Compass } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Redirect, Route, Switch, useRoute } from 'wouter';
import { useHasRole } from './api/me.js';
import { queryClient } from './api/queries.js';
import { useSessionToken } from './api/session.js';
import { useAllTools } from './api/shared.js';
import { ApprovalsPage } from './approvals/approvals-page.js';
import { ConsentPage } from './apps/consent-page.js';
import { AuditPage } from './audit/audit-page.js';
import { ChainPage } from './chains/chain-page.js';
import { BuildPage } from './new-tool/build-page.js';
import { Frame } from './frame/frame.js';
import { SignInPage } from './frame/sign-in-page.js';
import { SignedIn } from './frame/signed-in.js';
import { HelpPage } from './help/help-page.js';
import { JobPage } from './jobs/job-page.js';
import { JobsPage } from './jobs/jobs-page.js';
import { ConnectPage } from './logins/connect-page.js';
import { LoginsPage } from './logins/logins-page.js';
import { OverviewPage } from './overview/overview-page.js';
import { AccountPage } from './people/account-page.js';
import { InvitationPage } from './people/invitation-page.js';
import { PeoplePage } from './people/people-page.js';
import { SettingsPage } from './settings/settings-page.js';
import { StartPage } from './start/start-page.js';
import { StorePage } from './store/store-page.js';
import { ToolPage } from './tool-page/tool-page.js';
import { ToolsPage } from './tools/tools-page.js';
import { Page } from './ui/page.js';
import { Empty, Loaded } from './ui/states.js';
import { WatchPage } from './watches/watch-page.js';
import { WatchesPage } from './watches/watches-page.js';

const TOOL = /^\/tools\/(?<name>[\w-]+)(?:\/(?<tab>\w+))?$/;
const CHAIN = /^\/chain(?:\/(?<name>[\w-]+))?$/;
const JOB = /^\/jobs\/(?<id>[\w-]+)$/;
const HELP = /^\/help\/(?<name>[\w-]+)(?:\/(?<section>[\w-]+))?$/;
const CONNECT = /^\/connect\/(?<site>.+)$/;
const WATCH = /^\/watches\/(?<id>[\w-]+)$/;

export function Routes(): ReactNode {
  const token = useSessionToken();
  const isSignedIn = token !== null;
  const [, link] = useRoute('/sign-in/:token');
  const [, fromProvider] = useRoute('/oidc/:answer');
  const [, invitation] = useRoute('/invitation/:token');
  const [, consent] = useRoute('/authorize/:id');
  useEffect(() => {
    if (!isSignedIn) queryClient.clear();
  }, [isSignedIn]);

  if (invitation) return <InvitationPage key={invitation.token} token={invitation.token} />;
  if (link || fromProvider || !isSignedIn) return <SignInPage linkToken={link?.token} answer={fromProvider?.answer} />;
  return <SignedIn key={token}>{consent ? <ConsentPage key={consent.id} id={consent.id} /> : <Pages />}</SignedIn>;
}

function Pages(): ReactNode {
  const [isBuilder, isAdmin] = [useHasRole('builder'), useHasRole('admin')];
  return (
    <Frame>
      <Switch>
        <Route path="/" component={Home} />
        {isAdmin && <Route path="/start" component={StartPage} />}
        <Route path="/overview" component={OverviewPage} />
        {isBuilder && <Route path="/build" component={BuildPage} />}
        {isBuilder && <Route path={CHAIN}>{({ name }) => <ChainPage key={name} name={name} />}</Route>}
        <Route path="/tools" component={ToolsPage} />
        <Route path={TOOL}>{({ name, tab }) => <ToolPage key={name} name={name!} tab={tab} />}</Route>
        <Route path="/jobs" component={JobsPage} />
        <Route path={JOB}>{({ id }) => <JobPage key={id} id={id!} />}</Route>
        <Route path="/approvals" component={ApprovalsPage} />
        <Route path="/watches" component={WatchesPage} />
        <Route path={WATCH}>{({ id }) => <WatchPage key={id} id={id!} />}</Route>
        <Route path="/logins/:id?">{({ id }) => <LoginsPage updating={id} />}</Route>
        <Route path="/store" component={StorePage} />
        <Route path="/settings/:tab?">{({ tab }) => <SettingsPage tab={tab} />}</Route>
        <Route path={HELP}>{({ name, section }) => <HelpPage key={name} name={name!} section={section} />}</Route>
        <Route path={CONNECT}>{({ site }) => <ConnectPage key={site} site={site!} />}</Route>
        <Route path="/account" component={AccountPage} />
        {isAdmin && <Route path="/people" component={PeoplePage} />}
        {isAdmin && <Route path="/audit" component={AuditPage} />}
        <Route>
          <Page title="Not found">
            <Empty icon={Compass} title="There is no page for you at this address">
              Choose one from the menu.
            </Empty>
          </Page>
        </Route>
      </Switch>
    </Frame>
  );
}

function Home(): ReactNode {
  const isAdmin = useHasRole('admin');
  return (
    <Loaded query={useAllTools()}>
      {({ length }) => <Redirect to={length || !isAdmin ? '/overview' : '/start'} replace />}
    </Loaded>
  );
}
