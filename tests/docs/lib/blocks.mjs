// What is done with each kind of fenced block in the manual.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { driver } from '../../lib/driver.mjs';
import { serve } from '../../lib/site.mjs';
import { textOf } from '../../lib/toolpage.mjs';
import { commandsOf, patternOf, stepsOf } from './markdown.mjs';
import { shell } from './shell.mjs';

const isShell = ({ language }) => ['sh', 'console'].includes(language);
const MEDIA_TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' };

function save(write, { detail, code }, reader) {
  const file = reader.resolve(detail);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  write(file, code);
}

async function connect({ command, args }, reader) {
  const client = new Client({ name: 'tests', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, env: reader.env, cwd: reader.cwd() }));
  reader.me.cleanups.push(() => client.close());
  return client;
}

/** The part of a line that is Toolpage's, even within another client's command. */
function ownPartOf(command) {
  const server = /'(\{.*\})'/.exec(command)?.[1];
  if (!server) return /(?:^|-- )(toolpage .*)/.exec(command)?.[1];
  const { command: program, args } = JSON.parse(server);
  return [program, ...args].join(' ');
}

/** By the comment before the block, `<!-- mark: detail -->`. */
const MARKS = {
  file: (block, reader) => save(fs.writeFileSync, block, reader),
  append: (block, reader) => save(fs.appendFileSync, block, reader),

  /** The commands are parsed in full, and then stopped by a broken config before they reach anything. */
  async 'not run'(block, reader) {
    assert.ok(block.detail && isShell(block), 'only commands can be left out, and with a reason');
    const home = path.join(reader.me.dir, 'broken-home');
    fs.mkdirSync(home, { recursive: true });
    fs.writeFileSync(path.join(home, 'config.toml'), 'broken');
    for (const command of commandsOf(block).flatMap(({ command }) => ownPartOf(command) ?? [])) {
      const { output } = await reader.run(command, { extraEnv: { TOOLPAGE_HOME: home } });
      assert.match(output, /broken-home\/config\.toml: TOML parse error/, `$ ${command}\n${output}`);
    }
  },

  async 'output of'({ detail, code }, reader) {
    const indented = (json) => `${JSON.stringify(JSON.parse(json), null, 1)}\n`;
    assert.match(indented(await reader.follow({ command: detail })), patternOf(indented(code)));
  },

  async 'MCP client config'({ code }, reader) {
    const [server] = Object.values(JSON.parse(code).mcpServers);
    const client = await connect(server, reader);
    const { tools } = await client.listTools();
    const names = tools.map(({ name }) => name);
    const fixed = ['open', 'tools', 'call', 'result', 'close', 'discover'];
    assert.deepEqual(
      fixed.filter((name) => !names.includes(name)),
      [],
    );
    assert.equal(names.length > fixed.length, server.args.length > 1, `${names}`);
    await client.close();
  },

  async 'MCP tools of'({ detail, code }, reader) {
    const client = await connect({ command: 'toolpage', args: ['mcp', detail] }, reader);
    await client.listTools();
    assert.match(`${textOf(await client.callTool({ name: 'tools', arguments: {} }))}\n`, patternOf(code));
  },

  /** In a browser that has no WebMCP. The block's last line is a comment with the string that it gives. */
  async 'browser console at'({ detail, code }, reader, t) {
    const route = (name) => (_request, response) =>
      response
        .writeHead(200, { 'content-type': MEDIA_TYPES[path.extname(name)] })
        .end(fs.readFileSync(reader.resolve(name)));
    const site = await serve(
      t,
      Object.fromEntries(fs.readdirSync(reader.cwd()).map((name) => [`/${name}`, route(name)])),
    );
    const page = await (await driver(t, 'polyfill')).open(site.url(`/${detail}`));
    const session = await page.createCDPSession();
    const { result } = await session.send('Runtime.evaluate', { expression: code, replMode: true });
    assert.equal(result.value ?? result.description, /\/\/ '(.*)'\n$/.exec(code)[1]);
    assert.deepEqual(page.errors, []);
    const ruleCounts = await page.evaluate(() =>
      [...document.styleSheets].map((sheet) => sheet.cssRules.length),
    );
    assert.ok(!ruleCounts.includes(0), 'a style sheet has no rule that the browser accepts');
  },
};

/** A command that is given the file or its folder, a page that links to it, or a command that looks for a config. */
function uses(block, file) {
  if (block.mark === 'not run') return false;
  const words = `${block.mark === 'file' ? '' : (block.detail ?? '')} ${block.code}`;
  if (file === 'toolpage.toml') return /toolpage (build|check) /.test(words);
  if (file.endsWith('/config.toml')) return /toolpage (tools|call|doctor)\b/.test(words);
  return words.split(/[\s"]/).some((word) => word === file || word === path.dirname(file));
}

/** Follows a page from the top, as its reader would. Fails at any block that nothing runs or loads. */
export async function followPage(t, name, text) {
  const reader = shell(t);
  const blocks = stepsOf(text);
  for (const block of blocks) {
    try {
      if (['file', 'append'].includes(block.mark)) {
        const mayUse = blocks.filter(({ line, language }) => line > block.line || language === 'html');
        assert.ok(
          mayUse.some((other) => uses(other, block.detail)),
          `nothing loads ${block.detail}`,
        );
      }
      if (block.mark) {
        assert.ok(
          Object.hasOwn(MARKS, block.mark),
          `"${block.mark}" is not one of: ${Object.keys(MARKS).join(', ')}`,
        );
        await MARKS[block.mark](block, reader, t);
      } else {
        assert.ok(
          isShell(block),
          'nothing runs this block. Give it a comment from tests/docs/lib/blocks.mjs',
        );
        for (const command of commandsOf(block)) await reader.follow(command);
      }
    } catch (cause) {
      throw new Error(`${name}:${block.line}: ${cause.message}`, { cause });
    }
  }
}
