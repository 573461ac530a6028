import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import test from 'node:test';
import { BINARY, user } from '../lib/toolpage.mjs';

/** Calls the function that the script registers, as bash does when Tab is pressed after the last word. */
const PRESS_TAB = `
  source <("$0" completions bash)
  registered=$(complete -p toolpage) && registered=\${registered#*-F } && registered=\${registered%% *}
  COMP_WORDS=(toolpage "$@") COMP_CWORD=$#
  "$registered" toolpage "\${COMP_WORDS[-1]}" "\${COMP_WORDS[-2]}"
  echo "\${COMPREPLY[*]}"`;

const offered = (...words) =>
  execFileSync('bash', ['-c', PRESS_TAB, BINARY, ...words], { encoding: 'utf8' }).trim();

test('bash completes commands, options and their values, and not the hidden command', () => {
  assert.equal(offered('dis'), 'discover');
  assert.equal(offered('b'), 'build');
  assert.equal(offered('call', '--allow-'), '--allow-origin --allow-tool');
  assert.equal(offered('pages', '--j'), '--json');
  assert.equal(offered('check', '--format', 's'), 'sarif');
});

test('each shell gets a script of its own, even with no home, and another shell is refused', async (t) => {
  const me = user(t);
  const registrations = {
    zsh: /^#compdef toolpage/,
    fish: /^complete -c toolpage/m,
    powershell: /Register-ArgumentCompleter -Native -CommandName 'toolpage'/,
    elvish: /edit:completion:arg-completer\[toolpage\]/,
  };
  for (const [shell, registration] of Object.entries(registrations)) {
    const { code, stdout } = await me.start(['completions', shell], { env: {} }).ended;
    assert.equal(code, 0);
    assert.match(stdout, registration);
    assert.match(stdout, /allow-origin/);
  }
  const { code, stderr } = await me.run('completions', 'csh');
  assert.equal(code, 2);
  assert.match(stderr, /bash, elvish, fish, powershell, zsh/);
});
