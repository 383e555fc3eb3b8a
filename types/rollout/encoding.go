package rollout

import (
	"encoding/json"
	"encoding/json/jsontext"
	"fmt"
	"time"

	"github.com/fleetspec/fleetspec/internal/nullable"
)

// Duration is a [time.Duration] in a struct field. Its JSON is a number of
// nanoseconds under every encoder; json/v2 rejects time.Duration itself.
type Duration time.Duration

func (d Duration) String() string { return time.Duration(d).String() }

// ElapsedDuration is a [Duration] that cannot be decoded from a negative number.
type ElapsedDuration time.Duration

func (d ElapsedDuration) String() string { return time.Duration(d).String() }

// UnmarshalJSON rejects a negative duration.
func (d *ElapsedDuration) UnmarshalJSON(data []byte) error {
	return unmarshalNonNegative(data, d, "applied_duration")
}

// StepIndex is an index of TargetFn.Fractions.
type StepIndex int64

// UnmarshalJSON rejects a negative index.
func (i *StepIndex) UnmarshalJSON(data []byte) error { return unmarshalNonNegative(data, i, "index") }

func unmarshalNonNegative[T ~int64](data []byte, target *T, fieldName string) error {
	value := int64(*target)
	if err := json.Unmarshal(data, &value); err != nil {
		return err
	}
	if value < 0 {
		return fmt.Errorf("schedule %s %d is negative", fieldName, value)
	}
	*target = T(value)
	return nil
}

// validTargetFn is validated when it is decoded. A TargetFn is not, so that one
// invalid request does not prevent decoding the Instructions that contain it.
type validTargetFn struct{ TargetFn }

func (t *validTargetFn) UnmarshalJSON(data []byte) error {
	var decoded TargetFn
	if err := json.Unmarshal(data, &decoded); err != nil {
		return err
	}
	if err := decoded.Validate(); err != nil {
		return err
	}
	t.TargetFn = decoded
	return nil
}

type (
	// NullableSlice is assignable to and from []E. Nil is null under every JSON encoder.
	NullableSlice[E any] = nullable.Slice[E]
	// NullableMap is assignable to and from map[string]V. Nil is null under every JSON encoder.
	NullableMap[V any] = nullable.Map[V]
)

// MarshalJSONTo writes null for a nil t, as encoding/json does.
func (t TrafficAssignment) MarshalJSONTo(e *jsontext.Encoder) error {
	return NullableMap[[]TrafficAllocation](t).MarshalJSONTo(e)
}
