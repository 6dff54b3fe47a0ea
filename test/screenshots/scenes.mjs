// Every page and dialog, and how to get there.
const click = (page, name, role = 'button') => page.getByRole(role, { name }).first().click();

export const WHILE_EMPTY = [
  ['start', '/start'],
  ['empty-overview', '/overview'],
  ['empty-tools', '/tools'],
  ['empty-approvals', '/approvals'],
  ['empty-settings', '/settings'],
  ['not-found', '/tools/droplet_no_such_tool'],
];

async function run(page) {
  await click(page, 'Run');
  await page.getByRole('table', { name: 'Result' }).waitFor();
}

async function correct(page) {
  await run(page);
  await page.getByRole('table', { name: 'Result' }).getByRole('button').nth(1).click();
  await page.getByRole('listbox', { name: 'The page’s texts' }).waitFor();
}

async function fillBuildForm(page) {
  await page.getByLabel('Where does the task start?').fill('https://shop.example/orders');
  await page.getByLabel('What should the tool do?').fill('List the orders that have a given status.');
  for (const section of ['Example inputs', 'Sample rows', 'Show the way', 'Login and names'])
    await click(page, section);
  await page.getByLabel('Name of input 1').fill('status');
  await page.getByLabel('Value of input 1').fill('open');
  await page
    .getByLabel('Two or three rows')
    .fill('id\tcustomer\ttotal\nFF-5200\tHarbour Books\t$86.50\nFF-5203\tCafé Léon\t$14.00');
}

async function connect(page) {
  await click(page, 'Connect an app');
  await click(page, 'Approve the app');
  await page.getByRole('group', { name: 'Configuration' }).waitFor();
}

export function whenSeeded({ tool, write, built, asking, failed, watch, healedRun }) {
  return [
    ['overview', '/overview'],
    ['tools', '/tools'],
    ['tool', `/tools/${tool}`, run],
    ['tool-correcting', `/tools/${tool}`, correct],
    ['tool-code', `/tools/${tool}/call`],
    ['tool-recipe', `/tools/${tool}/recipe`, (page) => click(page, 'Read rows')],
    ['tool-versions', `/tools/${tool}/versions`],
    ['tool-activity', `/tools/${tool}/activity`],
    ['run', `/tools/${tool}/activity`, (page) => click(page, `Details of run ${healedRun}`)],
    ['tool-write', `/tools/${write}`],
    ['build', '/build', fillBuildForm],
    ['jobs', '/jobs'],
    ['job', `/jobs/${built}`],
    ['job-question', `/jobs/${asking}`],
    ['job-failed', `/jobs/${failed}`],
    ['approvals', '/approvals'],
    ['watches', '/watches'],
    ['watch', `/watches/${watch}`],
    ['new-watch', '/watches', (page) => click(page, 'New watch')],
    ['logins', '/logins'],
    ['new-login', '/logins', (page) => click(page, 'Add a login')],
    ['store', '/store'],
    ['settings-mcp', '/settings/mcp'],
    ['settings-model', '/settings/model'],
    ['settings-notices', '/settings/notices'],
    ['settings-sites', '/settings/sites'],
    ['audit', '/audit'],
    ['start-connect', '/start', connect],
  ];
}

async function askToDelete(page) {
  await click(page, 'More for this tool');
  await click(page, 'Delete…', 'menuitem');
}

export function whenSpoiled({ tool, write, watch }) {
  return [
    ['overview-failing', '/overview'],
    ['tool-failing', `/tools/${tool}`],
    ['tool-off', `/tools/${write}`],
    ['tool-delete', `/tools/${tool}`, askToDelete],
    ['watch-failing', `/watches/${watch}`],
    ['help', '/help/my-tool-is-wrong'],
  ];
}
