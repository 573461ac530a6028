// A person at the inspector's page, with a mouse and a keyboard.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { eventually } from './processes.mjs';

export function hands(tab) {
  const texts = (selector) =>
    tab.$$eval(selector, (all) =>
      all.filter((element) => element.checkVisibility()).map((element) => element.textContent),
    );
  const value = (selector) => tab.$eval(selector, (element) => element.value);

  /** Waits until `read()` equals or matches `expected`, and says what it was if it never does. */
  async function until(read, expected) {
    const isPattern = expected instanceof RegExp;
    let last;
    await eventually(async () => {
      last = await read();
      return isPattern ? expected.test(last) : isDeepStrictEqual(last, expected);
    }).catch((error) => assert.fail(`${JSON.stringify(last)} is not ${expected} (${error.message})`));
  }

  const sees = (selector, expected) => until(() => texts(selector), expected);

  async function click(selector) {
    const element = await tab.waitForSelector(selector, { visible: true });
    await element.click();
  }

  async function chord(modifier, key) {
    await tab.keyboard.down(modifier);
    await tab.keyboard.press(key);
    await tab.keyboard.up(modifier);
  }

  /** Replaces what a box holds. */
  async function type(selector, text) {
    await click(selector);
    await chord('Control', 'a');
    await (text ? tab.keyboard.type(text) : tab.keyboard.press('Backspace'));
  }

  return {
    tab,
    texts,
    value,
    until,
    sees,
    click,
    chord,
    type,
    async press(...keys) {
      for (const key of keys) await tab.keyboard.press(key);
    },
    focusIs: (expected) =>
      until(() => tab.evaluate(() => document.activeElement.name || document.activeElement.id), expected),
    async choose(tool) {
      await click(`::-p-xpath(//*[@id='tools']//*[@role='option'][div/span='${tool}'])`);
      await sees('#tool-about h2', [tool]);
    },
    /** Clicks Approve or Deny, once the question takes an answer. */
    answer: (id) => click(`#${id}[aria-disabled=false]`),
    /** Waits for call number `id` to be the one shown, with this outcome. */
    async ends(id, outcome) {
      await sees('#call .scroller > .muted', new RegExp(`^#${id} `));
      await sees('#call .outcome', [outcome]);
    },
  };
}
