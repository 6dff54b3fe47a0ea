import type { Step, ToolFile } from '#recipes';

/** `droplet_yard_product`, which reads one product of the demo shop. For tests that need a tool and no build. */
export function productToolFile(site: string, strategy: 'html_fetch' | 'browser_script'): ToolFile {
  const url = '{{site}}/products/{{input.sku}}';
  const open: Step[] = strategy === 'html_fetch' ? [{ op: 'http', url }] : [{ op: 'goto', url }, { op: 'read' }];
  const fields = { name: 'h1', price: { label: 'Price', transforms: [{ op: 'number' as const }] } };
  return {
    format: 1,
    droplet: 'yard',
    name: 'product',
    tool: {
      title: 'Product',
      summary: 'Reads one product.',
      authority: 'read',
      site,
      origins: [site],
      inputSchema: { type: 'object', properties: { sku: { type: 'string' } }, required: ['sku'] },
      outputSchema: { type: 'object', properties: { name: { type: 'string' }, price: { type: 'number' } } },
      recipe: { strategy, steps: [...open, { op: 'select', fields }] },
      examples: [{ sku: 'POT-101' }],
    },
  };
}
