import { describe, expect, it } from 'vitest';
import { encodeForm, formSubmission, nextAddress, Page } from '../index.js';
import { failureOf, pageOf, SITE } from '../testing/fixtures.js';

describe('nextAddress', () => {
  it.each([
    ['<a href="?p=2#top">Next</a>', `${SITE}/list/?p=2`],
    ['<base href="/b/"><a href="2">Next</a>', `${SITE}/b/2`],
    ['<li class="item disabled"><a href="?p=2">Next</a>', undefined],
    ['<a href="#">Next</a>', undefined],
    ['<a href="javascript:void(0)">Next</a>', undefined],
    ['<a href="/list/">Next</a>', undefined],
    ['<a>Next</a>', undefined],
  ])('reads %s', (html, address) => expect(nextAddress({ next: 'a' }, pageOf(html))).toBe(address));

  it('does not take a link that needs a script for the end', () => {
    expect(failureOf(() => nextAddress({ next: 'a' }, pageOf('<a href="javascript:go(2)">')))).toMatch(
      /^recipe_failed/,
    );
  });

  it('reads JSON and the Link header', () => {
    expect(nextAddress({ next: '$.next' }, pageOf({ next: '/2' }))).toBe(`${SITE}/2`);
    expect(nextAddress({ next: '$.next' }, pageOf({ next: null }))).toBeUndefined();
    const linked = (link: string) =>
      nextAddress({ next: { header: 'Link' } }, new Page({ url: SITE, text: '', headers: { link } }));
    expect(linked('</1>; rel=prev, </3?a=1,2>; title="<x>"; rel="next last"')).toBe(`${SITE}/3?a=1,2`);
    expect(linked('</1>; rel="prev"')).toBeUndefined();
  });
});

describe('formSubmission', () => {
  it('sends what a browser would', () => {
    const page = pageOf(`<form id=f method=post action="go?v=1"><input type=hidden name=state value="a b">
      <input name=off disabled><fieldset disabled><input name=off></fieldset>
      <input type=checkbox name=c checked><input type=checkbox name=d>
      <select name=s><option disabled>x<option> One </select><textarea name=t>a\nb</textarea>
      <button name=go value=prev>Back</button><button name=go value=next>Next</button></form><input form=f name=out>`);
    const submission = formSubmission({ submit: { css: 'button', named: 'Next' } }, page)!;
    expect(submission).toMatchObject({ method: 'POST', url: `${SITE}/list/go?v=1` });
    expect(encodeForm(submission.fields)).toBe('state=a+b&c=on&s=One&t=a%0D%0Ab&go=next&out=');
  });

  it('sets what the script of a link would, and ends with the control', () => {
    const paging = { submit: { css: 'a' }, form: 'form', set: { page: { attribute: 'data-page' } } };
    const form = '<form action="?old=1"><input name=page value=1><input name=q value=x></form>';
    expect(formSubmission(paging, pageOf(`${form}<a data-page=2>Next</a>`))).toEqual({
      method: 'GET',
      url: `${SITE}/list/`,
      fields: [
        ['page', '2'],
        ['q', 'x'],
      ],
    });
    expect(formSubmission(paging, pageOf(`${form}<a aria-disabled=true>Next</a>`))).toBeUndefined();
    expect(failureOf(() => formSubmission(paging, pageOf('<a data-page=2>Next</a>')))).toContain('has no form');
  });
});
