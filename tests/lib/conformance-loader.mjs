// A module hook. The conformance suite imports Node 22's `fs.globSync`, which no server scenario calls.
export async function load(url, context, next) {
  const loaded = await next(url, context);
  if (!url.endsWith('/conformance/dist/index.js')) return loaded;
  return { ...loaded, source: String(loaded.source).replace(/globSync as \w+,/, '') };
}
