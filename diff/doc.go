// Package diff computes and applies the difference between JSON documents,
// as RFC 7396 merge patches. Each operation has a form for maps, a faster one
// for text, which ends in JSON, and the fastest on a parsed [Document]. All follow
// the same rules:
//
//   - Values are seen as JSON: a struct, a typed slice or YAML's map[any]any
//     equals its decoded form. Results hold only map[string]any, []any, string,
//     bool, nil, float64 and [encoding/json.Number].
//   - An integer written in digits is exact. Beyond 2^53 it is a json.Number, as
//     is a number too large for float64. Every other number is a float64.
//   - Only [Merge] changes an argument, and only when it succeeds. No result
//     shares mutable memory with an input.
//   - A leading byte order mark is ignored and the last duplicate key wins.
//     Escapes, white space and member order mean nothing.
//   - A nil map, or null, is an empty document. An empty delta is a non-nil map.
//   - Time and memory are linear in the input.
//
// Malformed text gives a [*SyntaxError]. NaN, an infinity, a cycle or invalid UTF-8
// in a map gives a [*ValueError] wherever it would enter a result; parts of a
// map that an operation does not need are not read. Errors never quote values.
//
// All functions are safe for concurrent use on inputs that nobody is changing.
package diff
