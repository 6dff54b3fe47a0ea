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

// The description is `audienceOf`'s, which names the grant last.
const needOf = ({ description }) => [...description.matchAll(/`(\w+)`/g)].at(-1)?.[1] ?? 'no key';

/** Whether `one` only reads an item of `list`, so that they can share a line. */
const isItemOf = (list, one) =>
  [list, one].every(({ method }) => method === 'get') &&
  one.path === `${list.path}/{id}` &&
  needOf(one) === needOf(list) &&
  /^Read (?!.* (with|or) )/.test(one.summary);

function line(route) {
  const { method, path, parameters = [], summary } = route;
  const query = parameters.filter((parameter) => parameter.in === 'query').map(({ name }) => name);
  const id = routes.some((other) => isItemOf(route, other)) ? '[/{id}]' : '';
  const name = `${method.toUpperCase()} ${path}${id}${query.length > 0 ? `?${query.join('&')}` : ''}`;
  // The page gives the order once for all lists.
  const description = `${summary.replace(', newest first', '')}.`;
  return item(name, { description }, [needOf(route)]);
}

function group([title, tags]) {
  const listed = tags
    .split(' ')
    .flatMap((tag) => routes.filter((route) => route.tags[0] === tag))
    .filter(({ path }) => !UNLISTED.some((pattern) => pattern.test(path)))
    .filter((route) => !routes.some((list) => isItemOf(list, route)));
  return `### ${title}\n\n${listed.map(line).join('\n')}`;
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
