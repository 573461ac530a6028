// What the inspector's page and its server (crates/toolpage-inspect) say to each other.
//
// The address is `http://127.0.0.1:PORT/#TOKEN`. The server has `/`, `/inspector.js` and `/inspector.css`. Every
// route below is a POST of JSON with `Authorization: Bearer TOKEN`, and a refusal is a 4xx status with a `Refusal`.
// The page's policy allows no inline script or style, and images only from `self`, `blob:` and `data:`.

/** JSON as text, so that no digit is lost. */
export type JsonText = string;

export interface Refusal {
  error: string;
}

/** Each route's body and answer. */
export interface Routes {
  /** Answers without end, with one `Update` on each line. */
  '/api/events': [Record<string, never>, Update];
  /**
   * Answers with a JPEG, and its version in the header `X-Picture`, as soon as the page looks other than the version
   * `after`. Ask again after each answer, and only while the picture is in view. 204 means no change for a while.
   */
  '/api/picture': [{ page: string; after?: string }, Blob];
  /** `problem` is the host's reason to refuse this input, which need not be well-formed JSON. */
  '/api/validate': [{ page: string; tool: string; input: JsonText }, { problem: string | null }];
  /** Starts a call, whose course arrives as updates. */
  '/api/run': [{ page: string; tool: string; input: JsonText }, { id: number }];
  /** Starts it again, with the input as it was before masking. */
  '/api/replay': [{ id: number }, { id: number }];
  '/api/cancel': [{ id: number }, Record<string, never>];
  /** A call with nothing cut, unless it is so old that only its start is kept. */
  '/api/call': [{ id: number }, Call];
  /** `text` answers a prompt. Refused if the question is no longer open. */
  '/api/answer': [{ id: number; number: number; approve: boolean; text?: string }, Record<string, never>];
  /** Reloads if there is no `url`. Answers once the page has settled. */
  '/api/navigate': [{ page: string; url?: string }, Record<string, never>];
  /** Opens the page of `inspect PAGE` again, if none is left. */
  '/api/reopen': [Record<string, never>, Record<string, never>];
  /** `notes` say what was left out, and how to run it. */
  '/api/export': [{ ids: number[]; format: 'suite' | 'shell' }, { text: string; notes: string[] }];
  /** The model's work arrives as updates. Refused while it is busy. */
  '/api/chat/send': [{ page: string; text: string }, Record<string, never>];
  '/api/chat/stop': [Record<string, never>, Record<string, never>];
  '/api/chat/clear': [Record<string, never>, Record<string, never>];
}

/** What has changed. A member that is absent has not. The first has `session`, and starts from nothing. */
export interface Update {
  session?: Session;
  /** All open pages, oldest first. */
  pages?: Page[];
  /** By page, for those whose tools or findings have changed. */
  tools?: Record<string, Toolset>;
  /** Calls that are new or have changed, to be merged by `id`. A long history takes several updates. */
  calls?: Call[];
  /** Calls with a lower id are forgotten, unless they have not ended. */
  oldest?: number;
  chat?: Chat;
}

export interface Session {
  command: 'inspect' | 'mcp';
  version: string;
  /** Such as `openai:gpt-5`. Without one there is no chat. */
  model: string | null;
}

export interface Page {
  /** Such as `@1`. */
  handle: string;
  url: string;
  /** `static` has no browser, and so no picture and no navigation. */
  runtime: 'native' | 'polyfill' | 'static';
}

export interface Toolset {
  tools: Tool[];
  /** `check`'s findings, which follow the tools by a moment. Those with no `tool` are about the page. */
  findings: Finding[];
  /** Whether `findings` and each `place` are of these very tools. */
  checked: boolean;
}

export interface Place {
  url: string;
  line: number | null;
  column: number | null;
}

export interface Tool {
  /** `name~SUFFIX` in a subframe. */
  name: string;
  title: string;
  description: string;
  kind: 'script' | 'form' | 'data';
  origin: string;
  /** The address of its frame, or null in the top one. */
  frame: string | null;
  inputSchema: unknown;
  schemaProblem?: string;
  outputSchema: unknown;
  annotations: {
    readOnlyHint: boolean;
    untrustedContentHint: boolean;
    consequentialHint: boolean;
    debugging?: boolean;
  };
  form?: { submitsItself: boolean; passwords?: string[] };
  /** Where it was registered. */
  place: Place | null;
  /** The characters of its definition, as a model reads it over MCP. */
  cost: number;
  /** A call waits for approval. */
  asks: boolean;
}

export interface Finding extends Place {
  rule: string;
  severity: 'error' | 'warning' | 'note';
  message: string;
  tool: string | null;
  fix: string;
}

export type Outcome = 'done' | 'failed' | 'invalid' | 'denied' | 'unknown';

export interface Call {
  /** Counts from 1, in the order of starting. */
  id: number;
  page: string;
  /** The page's address when it started. */
  url: string;
  tool: string;
  by: 'inspector' | 'agent' | 'chat';
  /** Milliseconds since 1970. */
  started: number;
  /** Passwords are `***` here, and wherever the page repeats them. */
  input: JsonText;
  /** Some of `input` is `***`. */
  masked?: boolean;
  /** `waiting` has a `question`. */
  outcome: Outcome | 'running' | 'waiting';
  question?: Question;
  /** Milliseconds, once it has ended. */
  duration?: number;
  value?: JsonText;
  error?: string;
  notes?: string[];
  approvedBy?: string;
  untrusted?: boolean;
  /** What the page logged as errors, or threw, while it ran. */
  console?: ConsoleError[];
  /** `input`, `value` or `error` is only its start, and `/api/call` has the rest. */
  cut?: boolean;
}

export interface ConsoleError {
  kind: 'console' | 'exception';
  text: string;
}

export interface Question {
  number: number;
  origin: string;
  /** The exact input, never cut. */
  input: JsonText;
  asks:
    | { kind: 'run' }
    | { kind: 'submit'; fields: [string, unknown][] }
    | { kind: 'confirm'; message: string }
    | { kind: 'prompt'; message: string; default: string };
}

export interface Chat {
  busy: boolean;
  entries: ChatEntry[];
}

export type ChatEntry = { kind: 'user' | 'model' | 'error'; text: string } | { kind: 'call'; id: number };
