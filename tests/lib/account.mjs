// A site whose login is a lasting cookie, a session cookie and an entry in localStorage.
import { answer } from './scenes.mjs';
import { page } from './site.mjs';

export const SIGNED_IN = { cookies: 'lasting=1; session=1', stored: 'token' };
export const SIGNED_OUT = { cookies: '', stored: null };

const SIGN_IN = `fetch('/session').then(() => localStorage.setItem('login', 'token'))`;

export const ACCOUNT = {
  '/login': page(`${SIGN_IN}.then(() => fetch('/signal/signed-in'));`),
  '/session': answer(200, '', {
    'set-cookie': ['lasting=1; Max-Age=86400; HttpOnly', 'session=1; HttpOnly'],
  }),
  '/cookies': (request, response) =>
    response.end((request.headers.cookie ?? '').split('; ').sort().join('; ')),
  '/': page(`
    tool('sign_in', () => ${SIGN_IN});
    tool('whoami', async () => ({ cookies: await (await fetch('/cookies')).text(), stored: localStorage.getItem('login') }));
    tool('pay', () => 'paid', { annotations: { consequentialHint: true } });
    tool('hang', (_, { signal }) => new Promise(() => {
      signal.onabort = () => fetch('/signal/aborted');
      fetch('/signal/started');
    }));
    tool('hold', () => void (window.stream = new EventSource('/open-while-the-page-is')));`),
};
