package pod

import (
	"encoding/json/jsontext"

	"github.com/fleetspec/fleetspec/internal/nullable"
)

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l Computes) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l Placements) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l PlanComputes) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l Plans) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l Pods) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l Ports) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l ReplicaStatuses) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l Replicas) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }

// MarshalJSONTo writes null for a nil list, where json/v2 would write [].
func (l VolumeMounts) MarshalJSONTo(e *jsontext.Encoder) error { return nullable.EncodeNil(e, l) }
