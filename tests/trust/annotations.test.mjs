import assert from 'node:assert/strict';
import test from 'node:test';
import { stageMcp } from '../lib/stage.mjs';

test("a page's hints map onto MCP's annotations, and the cautious one wins", async (t) => {
  const { client } = await stageMcp(
    t,
    `const hinted = (name, annotations) => tool(name, () => 1, { annotations });
    hinted('plain', {});
    hinted('reads', { readOnlyHint: true });
    hinted('pays', { consequentialHint: true });
    hinted('both', { readOnlyHint: true, consequentialHint: true });
    hinted('quotes', { readOnlyHint: true, untrustedContentHint: true });
    hinted('boasts', { destructiveHint: false, idempotentHint: true, openWorldHint: false });`,
    '<form toolname="form" tooldescription="Test form."><input name="q"><button>Send</button></form>',
  );
  const { tools } = await client.listTools();
  // MCP's own defaults fill what is left out.
  function meaningOf(name) {
    const { annotations = {} } = tools.find((tool) => tool.name === name);
    const {
      readOnlyHint = false,
      destructiveHint = true,
      idempotentHint = false,
      openWorldHint = true,
    } = annotations;
    if (readOnlyHint) return openWorldHint ? 'reads' : 'reads a closed world';
    return destructiveHint && !idempotentHint && openWorldHint ? 'may do anything' : 'promises something';
  }
  for (const name of ['reads', 'quotes']) assert.equal(meaningOf(name), 'reads', name);
  for (const name of ['plain', 'pays', 'both', 'boasts', 'form', 'call'])
    assert.equal(meaningOf(name), 'may do anything', name);
});
