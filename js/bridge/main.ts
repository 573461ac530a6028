// The bridge: runs in every frame before the page's scripts. The host calls these exports by name.

import { watchClaims } from './claims.ts';
import { watchErrors } from './diagnosis.ts';
import { openEntrances } from './entrances.ts';
import { watchForms } from './form-call.ts';
import { watchShadowRoots } from './form-elements.ts';
import { adaptOlderShapes, retellShapes } from './older-shapes.ts';
import { followDocument, reportAfresh, watchRegistry } from './registry.ts';
import { contextPrototype, tellRuntime } from './runtime.ts';
import { watchWork } from './work.ts';

export { abort, aftermath, call, resume, submit } from './calls.ts';
export { readContent, readText } from './content.ts';
export { diagnose } from './diagnosis.ts';
export { recover } from './registry.ts';
export { settle } from './settle.ts';
export { finishRequests } from './work.ts';

/** For a document that arrived without this script running again. */
export function reintroduce(): void {
  followDocument();
  reportAfresh();
  tellRuntime();
  retellShapes();
}

watchWork();
watchClaims();
watchShadowRoots();
watchForms();
watchErrors();
watchRegistry();
if (contextPrototype) {
  adaptOlderShapes(contextPrototype);
  openEntrances();
}
