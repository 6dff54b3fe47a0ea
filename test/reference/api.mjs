import { document } from '../api-types/document.mjs';
import { blocks, item } from './markdown.mjs';

/** By tag, which Nest takes from the controller's name. */
const GROUPS = {
  'Tools and calls': 'Tools Batches Chains Files Cache Runs',
  Jobs: 'Jobs Model',
  'Versions and health': 'Versions Corrections Health Upkeep Folder',
  'Droplets and sites': 'Store Sites',
  Logins: 'Logins Connections Vault',
  Approvals: 'Approvals StandingApprovals',
  'Watches and notices': 'Watches WatchDeliveries Feeds Webhook OwnWebhook Receivers',
  Apps: 'Settings Clients RevokedClients ClientRequests Consents',
  People: 'Users Invitations Provider SignIn Audit',
  'The service': 'Service Insights Manual Pictures',
};
/** The page names these in a sentence: the dashboard's own routes, and those that mirror others. */
const UNLISTED = [
  /^\/v1\/(docs|oidc|oauth-requests|session|sign-in-links|invitations\/accept|pictures)\b/,
  /\/(picture|screenshot|schedule|dependents)$/,
  /^\/v1\/(me\/webhook|webhook\/)/,
];

const routes = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
);
const stray = routes.find(({ tags }) => !Object.values(GROUPS).join(' ').split(' ').includes(tags[0]));
if (stray) throw new Error(`The routes of ${stray.tags[0]} need a group in test/reference/api.mjs.`);

function line({ method, path, parameters = [], summary, description }) {
  const query = parameters.filter((parameter) => parameter.in === 'query').map(({ name }) => name);
  // The description is `audienceOf`'s, which names the grant last.
  const needs = [...description.matchAll(/`(\w+)`/g)].at(-1)?.[1] ?? 'no key';
  const route = `${method.toUpperCase()} ${path}${query.length > 0 ? `?${query.join('&')}` : ''}`;
  // The page gives the order once for all lists.
  return item(route, { description: `${summary.replace(', newest first', '')}.` }, [needs]);
}

function group([title, tags]) {
  const listed = routes.filter(({ path }) => !UNLISTED.some((pattern) => pattern.test(path)));
  const lines = tags.split(' ').flatMap((tag) => listed.filter((route) => route.tags[0] === tag).map(line));
  return `### ${title}\n\n${lines.join('\n')}`;
}

/** `explainedElsewhere` names fields whose values are not to be listed. */
export function fieldsOf(name, explainedElsewhere = []) {
  return Object.entries(document.components.schemas[name].properties)
    .map(([field, property]) => {
      const { maxLength, maximum, description } = property;
      const notes = [maxLength && `up to ${maxLength} characters`, maximum && maximum < 1e9 && `up to ${maximum}`];
      return item(field, explainedElsewhere.includes(field) ? { description } : property, notes);
    })
    .join('\n');
}

export default {
  routes: blocks(Object.entries(GROUPS).map(group)),
  build: fieldsOf('BuildDto'),
  job: fieldsOf('JobDto'),
  call: fieldsOf('RunToolDto'),
  meta: fieldsOf('CallMetaDto'),
};
