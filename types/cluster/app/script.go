package app

import (
	"encoding/json/jsontext"
	"fmt"
	"log/slog"

	"github.com/fleetspec/fleetspec/types/cluster"
)

// Script is shell source. It can contain credentials, so it is masked like a
// [cluster.SecretString].
type Script string

// Format prints the mask.
func (s Script) Format(f fmt.State, verb rune) { cluster.SecretString(s).Format(f, verb) }

// LogValue returns the mask.
func (s Script) LogValue() slog.Value { return cluster.SecretString(s).LogValue() }

// MarshalJSONTo writes the mask for a logger, and s for any other caller.
func (s Script) MarshalJSONTo(e *jsontext.Encoder) error {
	return cluster.SecretString(s).MarshalJSONTo(e)
}
