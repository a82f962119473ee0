export const MAX_LINE_BYTES: number = 64 * 1024 * 1024;

/** A larger object outside JSON Lines is read member by member. */
export const MAX_WHOLE_OBJECT_BYTES: number = 64 * 1024 * 1024;

/** For one value outside JSON Lines: an element of a list, a member of a large object, or a side file. */
export const MAX_DOCUMENT_BYTES: number = 1024 * 1024 * 1024;

export const MAX_DEPTH: number = 1000;

/** A sample cuts each array to this length. */
export const SAMPLED_ELEMENTS: number = 8;
