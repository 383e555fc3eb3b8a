// Package jsoniterext configures json-iterator to decode as [types.Unmarshal] does.
//
// json-iterator's own decoders wrap some integers that overflow, round large
// integers in an any, and quote the input in errors. A program replaces
// jsoniter.ConfigCompatibleWithStandardLibrary with [Config] and keeps its calls.
package jsoniterext

import (
	"errors"
	"io"
	"unsafe"

	jsoniter "github.com/json-iterator/go"
	"github.com/modern-go/reflect2"

	"github.com/fleetspec/fleetspec/types"
)

// Config encodes as jsoniter.ConfigCompatibleWithStandardLibrary does. Its Unmarshal,
// UnmarshalFromString, decoders and Iterator.ReadVal decode with [types.Unmarshal],
// so they ignore json-iterator's registered decoders, UseNumber and DisallowUnknownFields.
var Config jsoniter.API = config{newAPI()}

func newAPI() jsoniter.API {
	api := jsoniter.Config{EscapeHTML: true, SortMapKeys: true, ValidateJsonRawMessage: true}.Froze()
	api.RegisterExtension(&extension{})
	return api
}

// config bypasses the iterator where the whole input is available. The iterator
// rejects a byte order mark, and reports trailing text after changing the target.
type config struct{ jsoniter.API }

func (config) Unmarshal(data []byte, v any) error { return types.Unmarshal(data, v) }

func (config) UnmarshalFromString(text string, v any) error { return types.Unmarshal([]byte(text), v) }

type extension struct{ jsoniter.DummyExtension }

func (*extension) CreateDecoder(t reflect2.Type) jsoniter.ValDecoder { return decoder{t} }

type decoder struct{ targetType reflect2.Type }

// Decode reads one value of a stream. jsoniter.ValDecoder requires the unsafe pointer.
func (d decoder) Decode(target unsafe.Pointer, iter *jsoniter.Iterator) {
	text := iter.SkipAndReturnBytes()
	if iter.Error != nil && !errors.Is(iter.Error, io.EOF) {
		return
	}
	if err := types.Unmarshal(text, d.targetType.PackEFace(target)); err != nil {
		iter.Error = err
	}
}
