export const CASE_LIMIT_MS = Number(process.env.SCENE_LIMIT_MS ?? 120_000);

/** Subtests with a limit each, so that one which hangs does not hide the rest. */
export const casesOf = (t) => (name, body) => t.test(name, { timeout: CASE_LIMIT_MS }, body);
