import { DEMO_ACCOUNT } from '../data.js';
import { markup } from '../html.js';
import { page, redirect } from '../replies.js';
import type { Reply, Visit } from '../shop.js';
import { csrfField } from './csrf.js';

export function signInPage(visit: Visit, isRefused = false): Reply {
  const content = markup`${isRefused && markup`<p class="notice" role="alert">Wrong username or password.</p>`}
    <form class="panel" method="post" action="/sign-in">
      ${csrfField(visit)}
      <label for="username">Username</label>
      <input id="username" name="username" autocomplete="username" required>
      <label for="password">Password</label>
      <input id="password" name="password" type="password" autocomplete="current-password" required>
      <button type="submit">Sign in</button>
    </form>`;
  return page(visit, 'Sign in', content, isRefused ? 401 : 200);
}

export function signIn(visit: Visit): Reply {
  const { username, password } = DEMO_ACCOUNT;
  if (visit.form.get('username') !== username || visit.form.get('password') !== password)
    return signInPage(visit, true);
  visit.startSession(username);
  return redirect('/account');
}

export function signOut(visit: Visit): Reply {
  visit.startSession();
  return redirect('/');
}

/** The private page: what the contact form has received. */
export function accountPage(visit: Visit): Reply {
  if (!visit.visitor?.username) return redirect('/sign-in');
  const rows = visit.shop.messages.map(({ subject, text }) => markup`<tr><td>${subject}</td><td>${text}</td></tr>`);
  const inbox = markup`<table id="inbox"><thead><tr><th>Subject</th><th>Message</th></tr></thead><tbody>${rows}</tbody></table>`;
  const content = markup`<form class="toolbar" method="post" action="/sign-out">
      ${csrfField(visit)}
      <span>Signed in as <strong id="user">${visit.visitor.username}</strong></span>
      <button type="submit">Sign out</button>
    </form>
    ${rows.length > 0 ? inbox : markup`<p class="notice">No messages yet.</p>`}`;
  return page(visit, 'Account', content);
}
