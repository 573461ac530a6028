// The features that only the command line has, timed from spawn to exit.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { timeCheck, writeRecipes } from '../lib/recipes.mjs';
import { timed } from '../lib/sampling.mjs';
import { ON_CHROMIUM, ON_FIREFOX, TOOLPAGE } from '../lib/toolpage.mjs';
import { range } from './content.mjs';
import { counted } from './workloads.mjs';

/** A step that runs a command, and checks the document that it prints. */
const command =
  (run, words, check, env = ON_CHROMIUM) =>
  async () => {
    const { ms, output } = await timed(() => run.exec([TOOLPAGE, ...words, '--json'], env));
    check(JSON.parse(output));
    return ms;
  };

function building(run, write, check) {
  const [source, folder] = ['unbuilt', 'built'].map((name) => path.join(run.dir, name));
  fs.rmSync(source, { recursive: true, force: true });
  const flags = write(source);
  return () => {
    fs.rmSync(folder, { recursive: true, force: true });
    fs.cpSync(source, folder, { recursive: true });
    return command(run, ['build', folder, ...flags], check)();
  };
}

const builds = [
  ...[500, 5000].map((count) => ({
    name: `\`build\`, ${counted(count, 'page')}`,
    prepare: (run, content) =>
      building(
        run,
        (folder) => content.writeArticles(folder, count) && [],
        (report) => assert.equal(report.pages.en, count),
      ),
  })),
  ...[10_000, 100_000].map((count) => ({
    name: `\`build\`, ${counted(count, 'record')}`,
    prepare: (run, content) =>
      building(
        run,
        (folder) => content.writeRecords(folder, count),
        (report) => assert.match(JSON.stringify(report), /find_goods/),
      ),
  })),
];

const discoveries = [10, 100].map((count) => ({
  name: `\`discover\`, ${counted(count, 'site')}`,
  async prepare(run, content) {
    const { folder } = await content.site('articles', 500);
    const homes = await Promise.all(
      range(count).map(async () => `${await content.origin(folder)}/index.html`),
    );
    const check = ({ sites }) => assert.equal(sites.filter((site) => site.manifests.length).length, count);
    return command(run, ['discover', ...homes], check);
  },
}));

const checks = [
  ...[1, 10, 100].map((count) => ({
    name: `\`check\`, ${counted(count, 'page')}`,
    prepare(run) {
      const folder = path.join(run.dir, `recipes-${count}`);
      writeRecipes(folder, count);
      return () => timeCheck(run, folder, count);
    },
  })),
  ...[100, 1000].map((count) => ({
    name: `\`check\`, a page with ${counted(count, 'tool')}`,
    prepare: (run, content) =>
      command(run, ['check', content.withTool('async () => 1', count - 1)], ({ tools }) =>
        assert.equal(tools, count),
      ),
  })),
];

const tests = [10, 100].map((count) => ({
  name: `\`test\`, ${counted(count, 'case')} of 3 calls`,
  prepare(run, content) {
    const call = (text) => ({ functionName: 'work', arguments: { text }, result: text.toUpperCase() });
    const cases = range(count).map((index) => ({
      name: `Case ${index}`,
      messages: [{ role: 'user', type: 'message', content: content.words(8) }],
      expectedCall: range(3).map(() => call(content.words(3))),
    }));
    const url = content.withTool('async ({ text }) => text.toUpperCase()', 9);
    const check = ({ passed }) => assert.equal(passed, count);
    return command(run, ['test', url, run.writeJson('evals.json', cases)], check);
  },
}));

const inFirefox = {
  name: 'One-shot `call` in Firefox',
  prepare: (run, content) =>
    command(
      run,
      ['call', content.withTool('async () => 7'), 'work'],
      ({ value }) => assert.equal(value, 7),
      ON_FIREFOX,
    ),
};

export const COMMANDS = [builds, discoveries, checks, tests, inFirefox].flat();
