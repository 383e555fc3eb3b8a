package app

import (
	"encoding/json/jsontext"

	"github.com/fleetspec/fleetspec/internal/nullable"
)

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l ConfigDependencies) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l ConfigFields) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l ExecutorStatuses) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l Executors) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l Instances) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l Mounts) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l OptionRefs) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l Options) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l Packages) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l Repos) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l ServicePorts) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }
