import { markup } from '../html.js';
import { page, redirect } from '../replies.js';
import type { Reply, Visit } from '../shop.js';
import { csrfField } from './csrf.js';

export function contactPage(visit: Visit, isIncomplete = false): Reply {
  const isSent = visit.url.searchParams.has('sent');
  const content = markup`${isSent && markup`<p class="notice" role="status">Thank you. Your message has been sent.</p>`}
    ${isIncomplete && markup`<p class="notice" role="alert">Fill in both the subject and the message.</p>`}
    <form class="panel" method="post" action="/contact">
      ${csrfField(visit)}
      <label for="subject">Subject</label>
      <input id="subject" name="subject" required>
      <label for="text">Message</label>
      <textarea id="text" name="text" rows="5" required></textarea>
      <button type="submit">Send</button>
    </form>`;
  return page(visit, 'Contact', content, isIncomplete ? 422 : 200);
}

export function receiveMessage(visit: Visit): Reply {
  const [subject, text] = [visit.form.get('subject')?.trim(), visit.form.get('text')?.trim()];
  if (!subject || !text) return contactPage(visit, true);
  visit.shop.messages.push({ subject, text });
  return redirect('/contact?sent');
}
