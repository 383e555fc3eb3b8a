package fuzz

import (
	"encoding/json"
	jsonv2 "encoding/json/v2"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/jsoniterext"
)

// Codec is an encoding, with the signatures that JSON, YAML and TOML libraries offer.
type Codec struct {
	Marshal   func(v any) ([]byte, error)
	Unmarshal func(data []byte, v any) error
}

// JSON returns the codec that fleetspec recommends.
func JSON() Codec { return Codec{json.Marshal, types.Unmarshal} }

// JSONv2 returns encoding/json/v2 with opts, and with sorted map keys. By default its
// omitempty omits a pointer to an empty struct, which [CheckRoundTrip] reports as a
// difference; [json.OmitEmptyWithLegacySemantics] keeps it.
func JSONv2(opts ...jsonv2.Options) Codec {
	options := jsonv2.JoinOptions(jsonv2.Deterministic(true), jsonv2.JoinOptions(opts...))
	return Codec{
		Marshal:   func(v any) ([]byte, error) { return jsonv2.Marshal(v, options) },
		Unmarshal: func(data []byte, v any) error { return jsonv2.Unmarshal(data, v, options) },
	}
}

// JSONIterator returns json-iterator as [jsoniterext.Config] configures it.
func JSONIterator() Codec { return Codec{jsoniterext.Config.Marshal, jsoniterext.Config.Unmarshal} }
