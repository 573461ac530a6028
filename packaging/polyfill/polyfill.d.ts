export type { WebMCP } from 'webmcp-types';
