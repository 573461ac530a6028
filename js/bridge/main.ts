// The bridge: runs in every frame before the page's scripts. The host calls these exports by name.

import { watchClaims } from './claims.ts';
import { watchErrors } from './diagnosis.ts';
import { watchResponses } from './form-call.ts';
import { watchShadowRoots } from './form-elements.ts';
import { followDocument, reportAfresh, watchRegistry } from './registry.ts';
import { watchWork } from './work.ts';

export { abort, aftermath, call, resume, submit } from './calls.ts';
export { readContent, readText } from './content.ts';
export { diagnose } from './diagnosis.ts';
export { recover } from './registry.ts';
export { settle } from './settle.ts';

/** For a document that arrived without this script running again. */
export function reintroduce(): void {
  followDocument();
  reportAfresh();
}

watchWork();
watchClaims();
watchShadowRoots();
watchResponses();
watchErrors();
watchRegistry();
