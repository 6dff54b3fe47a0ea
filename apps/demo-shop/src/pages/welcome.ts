import { markup } from '../html.js';
import { page } from '../replies.js';
import type { Reply, Visit } from '../shop.js';

export function welcomePage(visit: Visit): Reply {
  const content = markup`<p class="description">Ferns, herbs and the things that keep them alive.</p>
    <div class="cards">
      <article class="card"><h2><a href="/products">Browse the yard</a></h2><p>Search by name or by category.</p></article>
      <article class="card"><h2><a href="/orders">Follow an order</a></h2><p>From our bench to your door.</p></article>
      <article class="card"><h2><a href="/contact">Ask the gardener</a></h2><p>We answer between waterings.</p></article>
    </div>`;
  return page(visit, 'Welcome', content);
}
