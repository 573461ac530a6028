// Does what the runner page asks. See runIn.
import * as kit from './kit.js';

addEventListener('message', async ({ data, ports: [port] }) => {
  if (!data?.action) return;
  try {
    port.postMessage({ value: await new Function(`return ${data.action}`)()(kit, ...data.args) });
  } catch (error) {
    port.postMessage({ error: `${error.name}: ${error.message}` });
  }
});
