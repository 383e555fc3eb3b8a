package diff

import (
	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// MaxDepth is the maximum nesting depth of objects and arrays, the root included.
const MaxDepth = jsonscan.MaxDepth

// ErrTooDeep is wrapped by the error for a document that nests past MaxDepth,
// as every cycle does.
var ErrTooDeep = jsonscan.ErrTooDeep

// ErrTooLarge is wrapped by the error for text of 2 GiB or more.
var ErrTooLarge = jsonscan.ErrTooLarge

// SyntaxError reports malformed JSON text. Its fields are Offset (the bytes
// before the error), Line and Column (from 1, in characters) and Err, the cause.
type SyntaxError = jsonscan.Error

// ValueError reports a value that has no JSON form or does not fit its target.
// Its Path method gives the location, as in services[1].name, and Err is the cause.
type ValueError = jsonvalue.Error
