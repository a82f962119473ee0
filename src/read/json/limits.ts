export const MAX_LINE_BYTES: number = 64 * 1024 * 1024;

/** For one value outside JSON Lines: a whole document, or one element of a top-level array. */
export const MAX_DOCUMENT_BYTES: number = 1024 * 1024 * 1024;

export const MAX_DEPTH: number = 1000;
