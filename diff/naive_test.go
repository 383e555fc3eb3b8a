package diff_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fleetspec/fleetspec/diff"
)

// This file is the engine's reference implementation. It shares no code with it.

type object = map[string]any

// rational is a number in lowest terms, so that equal values are equal strings.
type rational string

// naiveParse returns the value of data, or false if the document rules refuse it.
func naiveParse(data []byte) (any, bool) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if !json.Valid(data) || !utf8.Valid(data) || measureDepth(data) > diff.MaxDepth {
		return nil, false
	}
	var v any
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	if err := dec.Decode(&v); err != nil {
		panic(err)
	}
	return withRationals(v), true
}

func measureDepth(data []byte) (deepest int) {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	for depth := 0; ; deepest = max(deepest, depth) {
		switch token, err := dec.Token(); {
		case err != nil:
			return deepest
		case token == json.Delim('{') || token == json.Delim('['):
			depth++
		case token == json.Delim('}') || token == json.Delim(']'):
			depth--
		}
	}
}

func withRationals(v any) any {
	switch v := v.(type) {
	case object:
		for key, item := range v {
			v[key] = withRationals(item)
		}
	case []any:
		for i, item := range v {
			v[i] = withRationals(item)
		}
	case json.Number:
		text := v.String()
		if f, err := v.Float64(); err == nil && strings.ContainsAny(text, ".eE") {
			text = strconv.FormatFloat(f, 'e', -1, 64)
		}
		r, _ := new(big.Rat).SetString(text)
		return rational(r.String())
	}
	return v
}

func naiveBetween(from, to object) object {
	out := object{}
	for key := range from {
		if _, ok := to[key]; !ok {
			out[key] = nil
		}
	}
	for key, next := range to {
		prev, had := from[key]
		if had && reflect.DeepEqual(prev, next) {
			continue
		}
		out[key] = next
		if a, b, ok := bothObjects(prev, next); ok {
			out[key] = naiveBetween(a, b)
		}
	}
	return out
}

func naivePending(have, expected object) object {
	out := object{}
	for key, next := range expected {
		if reflect.DeepEqual(have[key], naivePatch(have[key], next)) || next == nil {
			continue
		}
		if a, b, ok := bothObjects(have[key], next); !ok {
			out[key] = naivePatch(nil, next)
		} else if rest := naivePending(a, b); len(rest) > 0 {
			out[key] = rest
		}
	}
	return out
}

func naivePatch(doc, patch any) any {
	changes, ok := patch.(object)
	if !ok {
		return patch
	}
	old, _ := doc.(object)
	out := object{}
	maps.Copy(out, old)
	for key, change := range changes {
		out[key] = naivePatch(out[key], change)
		if change == nil {
			delete(out, key)
		}
	}
	return out
}

func naiveMerge(dst, src object) object {
	out := object{}
	maps.Copy(out, dst)
	for key, next := range src {
		out[key] = next
		if a, b, ok := bothObjects(dst[key], next); ok {
			out[key] = naiveMerge(a, b)
		}
	}
	return out
}

func bothObjects(x, y any) (a, b object, ok bool) {
	a, aOK := x.(object)
	b, bOK := y.(object)
	return a, b, aOK && bOK
}
