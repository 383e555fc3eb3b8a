package loggers

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"testing"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/fleetspec/fleetspec/types"
)

// Each of these types calls its function from a method that a logger calls.
type (
	logValuer     func()
	stringer      func()
	jsonMarshaler func()
	callback      func()
	handler       struct {
		slog.Handler
		call func()
	}
)

func (f logValuer) LogValue() slog.Value                        { f(); return slog.Value{} }
func (f stringer) String() string                               { f(); return "" }
func (f jsonMarshaler) MarshalJSON() ([]byte, error)            { f(); return []byte("0"), nil }
func (f callback) MarshalLogObject(zapcore.ObjectEncoder) error { f(); return nil }
func (f callback) MarshalZerologObject(*zerolog.Event)          { f() }
func (f callback) Run(*zerolog.Event, zerolog.Level, string)    { f() }
func (f callback) Write(p []byte) (int, error)                  { f(); return len(p), nil }
func (h handler) Handle(context.Context, slog.Record) error     { h.call(); return nil }

func TestProgramEncodingKeepsSecretsInsideLoggerCallbacks(t *testing.T) {
	certificate := types.Certificate{Key: password}
	values := []any{certificate, types.Desire{"key": certificate}, types.Message{Content: types.LazyValue{Value: certificate}}}
	expected, err := json.Marshal(values)
	require.NoError(t, err)

	triggers := map[string]func(call func()){
		"LogValue":         func(call func()) { jsonOutputs["slog JSON"].render(logValuer(call)) },
		"String in slog":   func(call func()) { textOutputs["slog text"].render(stringer(call)) },
		"String in zap":    func(call func()) { jsonOutputs["zap Any"].render(stringer(call)) },
		"MarshalLogObject": func(call func()) { jsonOutputs["zap Any"].render(callback(call)) },
		"zerolog object":   func(call func()) { jsonOutputs["zerolog"].render(callback(call)) },
		"zerolog hook":     func(call func()) { new(zerolog.New(io.Discard).Hook(callback(call))).Info().Send() },
		"slog handler":     func(call func()) { slog.New(handler{slog.NewJSONHandler(io.Discard, nil), call}).Info("") },
		"zap hook": func(call func()) {
			hook := zap.Hooks(func(zapcore.Entry) error { call(); return nil })
			newZap(io.Discard, zapcore.NewJSONEncoder).WithOptions(hook).Info("")
		},
	}
	for name, output := range jsonOutputs {
		triggers["writer of "+name] = func(call func()) { output(callback(call), 0) }
		triggers["MarshalJSON in "+name] = func(call func()) { output.render(jsonMarshaler(call)) }
	}
	for name, trigger := range triggers {
		var actual []byte
		trigger(func() { actual, err = json.Marshal(values) })
		require.NoError(t, err, name)
		assert.Equal(t, string(expected), string(actual), name)
	}
}
