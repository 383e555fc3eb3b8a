package peers

import (
	"encoding/json"
	"errors"
	"unsafe"

	baetyl "github.com/baetyl/baetyl-go/v2/spec/v1"
	"github.com/bytedance/sonic"
	goccy "github.com/goccy/go-json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

// A stack works on bytes by decoding them, working on maps and encoding the result.
type stack struct {
	name      string
	unmarshal func([]byte, any) error
	marshal   func(any) ([]byte, error)
	merge     func(dst, src object) error
	between   func(from, to object) (object, error)
}

var baetylStack = stack{
	name:      baetylName,
	unmarshal: json.Unmarshal,
	marshal:   json.Marshal,
	merge:     func(dst, src object) error { return baetyl.Report(dst).Merge(src) },
	between:   func(from, to object) (object, error) { return baetyl.Desire(to).DiffWithNil(from) },
}

func patchWithBaetyl(doc, patch object) (object, error) { return baetyl.Report(doc).Patch(patch) }

// fastStacks pair the fastest codecs with strategicpatch. Neither codec copies
// strings out of the input, sorts keys, escapes HTML or repairs UTF-8, since
// equal results do not need it.
var fastStacks = []stack{
	newStrategicStack("sonic", sonicUnmarshal, sonic.ConfigFastest.Marshal),
	newStrategicStack("goccy", goccyUnmarshal, goccyMarshal),
}

var allStacks = append([]stack{baetylStack}, fastStacks...)

// sonicUnmarshal avoids the copy of data that sonic's Unmarshal makes. Inputs never change.
func sonicUnmarshal(data []byte, v any) error {
	return sonic.ConfigFastest.UnmarshalFromString(unsafe.String(unsafe.SliceData(data), len(data)), v)
}

func goccyUnmarshal(data []byte, v any) error {
	return goccy.UnmarshalWithOption(data, v, goccy.DecodeNoCopyString())
}

func goccyMarshal(v any) ([]byte, error) {
	return goccy.MarshalWithOption(v, goccy.UnorderedMap(), goccy.DisableHTMLEscape(), goccy.DisableNormalizeUTF8())
}

func newStrategicStack(codec string, unmarshal func([]byte, any) error, marshal func(any) ([]byte, error)) stack {
	return stack{
		name:      codec + " + strategicpatch",
		unmarshal: unmarshal,
		marshal:   marshal,
		merge: func(dst, src object) error {
			mergeInPlace(dst, src)
			return nil
		},
		between: strategicBetween,
	}
}

// SonicIsNative reports whether sonic runs its own code. On a processor or a Go
// release that it does not support, it falls back to encoding/json.
func SonicIsNative() bool { return sonic.APIKind == sonic.UseSonicJSON }

// newStackImplementations returns an implementation for each of stacks.
func newStackImplementations[T any](stacks []stack, operation func(stack) (T, error)) []Implementation {
	var all []Implementation
	for _, s := range stacks {
		all = append(all, newImplementation(s.name, func() (T, error) { return operation(s) }))
	}
	return all
}

// apply decodes two documents and encodes the result of op.
func (s stack) apply(op func(a, b object) (object, error), rawA, rawB []byte) (json.RawMessage, error) {
	var a, b object
	if err := errors.Join(s.unmarshal(rawA, &a), s.unmarshal(rawB, &b)); err != nil {
		return nil, err
	}
	result, err := op(a, b)
	if err != nil {
		return nil, err
	}
	return s.marshal(result)
}

// round decodes each document once and keeps the merged map for the diff.
func (s stack) round(in input) (roundResult, error) {
	var stored, next, desire object
	err := errors.Join(s.unmarshal(in.report.raw, &stored), s.unmarshal(in.next.raw, &next), s.unmarshal(in.desire.raw, &desire))
	if err != nil {
		return roundResult{}, err
	}
	return s.finishRound(stored, next, desire)
}

// finishRound merges next into stored, and encodes that and its delta to desire.
func (s stack) finishRound(stored, next, desire object) (roundResult, error) {
	if err := s.merge(stored, next); err != nil {
		return roundResult{}, err
	}
	delta, err := s.between(stored, desire)
	if err != nil {
		return roundResult{}, err
	}
	rawStored, storedErr := s.marshal(stored)
	rawDelta, deltaErr := s.marshal(delta)
	return roundResult{rawStored, rawDelta}, errors.Join(storedErr, deltaErr)
}

// mergeInPlace moves src's values into dst without copying. It replaces
// strategicpatch's merge, which is slower and deletes on null.
func mergeInPlace(dst, src object) {
	for key, value := range src {
		from, srcIsObject := value.(object)
		into, dstIsObject := dst[key].(object)
		if srcIsObject && dstIsObject {
			mergeInPlace(into, from)
		} else {
			dst[key] = value
		}
	}
}

func strategicBetween(from, to object) (object, error) {
	return strategicpatch.CreateTwoWayMergeMapPatchUsingLookupPatchMeta(from, to, emptySchema{})
}

// strategicPatch changes both arguments.
func strategicPatch(doc, patch object) (object, error) {
	return strategicpatch.StrategicMergeMapPatchUsingLookupPatchMeta(doc, patch, emptySchema{})
}

// emptySchema gives no field a strategy, which makes a strategic merge patch an RFC 7396 one.
type emptySchema struct{}

func (s emptySchema) LookupPatchMetadataForStruct(string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	return s, strategicpatch.PatchMeta{}, nil
}

func (s emptySchema) LookupPatchMetadataForSlice(string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	return s, strategicpatch.PatchMeta{}, nil
}

func (emptySchema) Name() string { return "empty" }
