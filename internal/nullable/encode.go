package nullable

import (
	"encoding/json/jsontext"
	"errors"
)

// EncodeNil implements MarshalJSONTo for a named slice type: it writes null for
// a nil s, and selects the default encoding otherwise.
func EncodeNil[E any](e *jsontext.Encoder, s []E) error {
	if s == nil {
		return e.WriteToken(jsontext.Null)
	}
	return errors.ErrUnsupported
}
