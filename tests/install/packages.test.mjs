// What scripts/package builds. These files are one run, so that they share one build.
import './packages/archive.mjs';
import './packages/npm.mjs';
import './packages/polyfill.mjs';
import './packages/recipe.mjs';
import './packages/registry-entry.mjs';
import './packages/wheel.mjs';
