package cluster

import (
	"encoding/json/jsontext"

	"github.com/fleetspec/fleetspec/internal/nullable"
)

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l Addresses) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l KeyValues) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l Labels) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l Logs) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l ResourceBounds) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (v Values) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, v) }
