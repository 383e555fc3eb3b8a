// Package jsonpatch creates and applies RFC 6902 JSON Patches. Unlike a merge
// patch, one can edit a single array element, store null, and test a value
// before it changes anything.
//
// The document rules of package diff hold, so a test finds 1 equal to 1.0 and
// tells large integers apart. A patch applies whole or not at all, and never
// changes its input. An operation that fails gives an [*Error].
//
// # Limits
//
//   - An array index is digits without a sign or a leading zero, or "-" for the
//     index after the last element. The whole document cannot be removed.
//   - A short patch could double a document again and again, so growth through
//     copy is bounded: see [ErrTooLarge].
//   - The text of a patch is itself a document, and spends two of its
//     [diff.MaxDepth] levels on the list and the operation.
//   - A patch has at most [diff.MaxOperations] operations: see [ErrTooManyOperations].
//   - An operation with a repeated member is ambiguous, and so [ErrMalformed].
//   - [ApplyJSON] removes whitespace, and an edited object keeps only the last of
//     its duplicate keys. All other text keeps its form.
//   - Inserting or removing an array element moves the elements after it.
package jsonpatch
