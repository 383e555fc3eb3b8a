package jsonvalue

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// Numbers selects the type of a number decoded into an any.
type Numbers bool

// The values of Numbers.
const (
	PlainNumbers   Numbers = false // float64 except for integers beyond 2^53 and overflows
	LiteralNumbers Numbers = true  // always json.Number, with the input text
)

// Decode returns the plain value of JSON text.
func Decode(data []byte, numbers Numbers) (any, error) {
	return decode(data, (*jsonscan.Scanner).Start, numbers, 0)
}

// DecodeObject is Decode for an object. It returns nil for null.
func DecodeObject(data []byte) (map[string]any, error) {
	v, err := decode(data, (*jsonscan.Scanner).StartObject, PlainNumbers, 0)
	object, _ := v.(map[string]any)
	return object, err
}

func decode(data []byte, start func(*jsonscan.Scanner) int, numbers Numbers, depth int) (v any, err error) {
	d := acquireDecoder(data, numbers)
	defer d.release()
	i := start(&d.Scanner)
	if i >= 0 {
		i = d.read(i, depth)
	}
	if err = d.Finish(i); err != nil {
		return nil, err
	}
	return d.buildRoot(), nil
}

// decoder builds values from a tape. It minimizes allocations, which dominate the
// cost of decoding.
type decoder struct {
	tape
	batches []batch
	peak    jsonscan.Peak
}

// A batch holds some of the tape's short strings in two allocations, where each
// would need two of its own: one for its bytes and one to become an any. It is
// small, so that a retained string keeps alive at most 1.5 KB.
type batch struct {
	text string
	// boxed is an array of the strings. Since it cannot change, reflect lets an
	// element's Interface point into it.
	boxed reflect.Value
}

const batchSize = 16

var decoders = sync.Pool{New: func() any { return new(decoder) }}

func acquireDecoder(data []byte, numbers Numbers) *decoder {
	d := decoders.Get().(*decoder)
	d.reset(data, numbers)
	return d
}

func (d *decoder) release() {
	if !d.peak.Keep(len(d.Data)) {
		return
	}
	clear(d.batches)
	d.Data, d.batches = nil, d.batches[:0]
	decoders.Put(d)
}

func (d *decoder) buildRoot() any {
	for spans := range slices.Chunk(d.short, batchSize) {
		*jsonscan.Extend(&d.batches) = d.newBatch(spans)
	}
	v, _ := d.build(0)
	return v
}

// newBatch copies the text of spans, and points them into the copy.
func (d *decoder) newBatch(spans []span) batch {
	size := 0
	for _, s := range spans {
		size += len(d.getText(s))
	}
	var text strings.Builder
	text.Grow(size)
	var texts [batchSize]string
	for i, s := range spans {
		start := text.Len()
		text.Write(d.getText(s))
		texts[i], spans[i] = text.String()[start:], span{start, text.Len()}
	}
	if len(spans) <= 4 {
		return batch{text.String(), reflect.ValueOf([4]string(texts[:]))}
	}
	return batch{text.String(), reflect.ValueOf(texts)}
}

// build returns the value whose token is at i, and the index after its last one.
func (d *decoder) build(i int) (any, int) {
	t := d.tokens[i]
	i++
	switch t.kind {
	case shortToken:
		return d.batches[t.n/batchSize].boxed.Index(int(t.n % batchSize)).Interface(), i
	case objectToken:
		object := make(map[string]any, t.n)
		for range t.n {
			key := d.getString(d.tokens[i])
			object[key], i = d.build(i + 1)
		}
		return object, i
	case arrayToken:
		array := make([]any, t.n)
		for n := range array {
			array[n], i = d.build(i)
		}
		return array, i
	case floatToken:
		return math.Float64frombits(t.n), i
	case longToken:
		return d.getString(t), i
	case numberToken:
		return json.Number(d.getString(t)), i
	case boolToken:
		return t.n == 1, i
	}
	return nil, i
}

func (d *decoder) getString(t token) string {
	if t.kind != shortToken {
		return string(d.getText(d.long[t.n]))
	}
	s := d.short[t.n]
	return d.batches[t.n/batchSize].text[s.start:s.end]
}
