export const GRANTS = [
  [
    'droplets',
    'Browse and manage droplets',
    'Search the Store, switch droplets on and off, and call their tools. Needed for everything else.',
  ],
  ['delete', 'Delete and clear items', 'Call tools that destroy something. You are still asked before every call.'],
  ['build', 'Build tools', 'Build new tools from websites.'],
  ['watch', 'Watch tools', 'Have a tool run on a schedule, and hear of changes.'],
] as const;

export function grantTitle(grant: string): string {
  return GRANTS.find(([id]) => id === grant)?.[1] ?? grant;
}
