// Limits on the record, which keep it small whatever the page does.

export const MOST_ITEMS = 200;

export const short = (text: unknown, length = 300): string => `${text}`.slice(0, length).toWellFormed();
