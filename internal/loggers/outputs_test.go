package loggers

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"

	"github.com/rs/zerolog"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

const password = "hunter2hunter2!"

// containsPassword reports whether text has the password in a form that fmt or JSON writes.
func containsPassword(text string) bool {
	return slices.ContainsFunc([]string{
		password, base64.StdEncoding.EncodeToString([]byte(password)), fmt.Sprintf("%x", password), fmt.Sprintf("%X", password),
		strings.Trim(fmt.Sprintf("%d", []byte(password)), "[]"), "0x68, 0x75, 0x6e",
	}, func(form string) bool { return strings.Contains(text, form) })
}

func newZap(w io.Writer, newEncoder func(zapcore.EncoderConfig) zapcore.Encoder) *zap.Logger {
	return zap.New(zapcore.NewCore(newEncoder(zap.NewProductionEncoderConfig()), zapcore.AddSync(w), zap.InfoLevel))
}

// An output writes a value as a program would print or log it.
type output func(w io.Writer, value any)

func (o output) render(value any) string {
	var buffer bytes.Buffer
	o(&buffer, value)
	return buffer.String()
}

// jsonOutputs pass a struct to encoding/json.
var jsonOutputs = map[string]output{
	"slog JSON":      func(w io.Writer, v any) { slog.New(slog.NewJSONHandler(w, nil)).Info("", "v", v) },
	"slog With":      func(w io.Writer, v any) { slog.New(slog.NewJSONHandler(w, nil)).With(slog.Group("g", "v", v)).Info("") },
	"zap Any":        func(w io.Writer, v any) { newZap(w, zapcore.NewJSONEncoder).Info("", zap.Any("v", v)) },
	"zap console":    func(w io.Writer, v any) { newZap(w, zapcore.NewConsoleEncoder).Info("", zap.Reflect("v", v)) },
	"zap sugar":      func(w io.Writer, v any) { newZap(w, zapcore.NewJSONEncoder).Sugar().With("v", v).Info() },
	"zerolog":        func(w io.Writer, v any) { new(zerolog.New(w)).Info().Interface("v", v).Send() },
	"zerolog Fields": func(w io.Writer, v any) { new(zerolog.New(w).With().Fields([]any{"v", v}).Logger()).Info().Send() },
	"zerolog Array":  func(w io.Writer, v any) { new(zerolog.New(w)).Info().Array("v", zerolog.Arr().Interface(v)).Send() },
}

// textOutputs pass a struct to fmt.
var textOutputs = map[string]output{
	"slog text": func(w io.Writer, v any) { slog.New(slog.NewTextHandler(w, nil)).Info("", "v", v) },
	"fmt":       newPrinter("%v %+v %#v %20.30v %d %x %X"),
}

// newPrinter returns an output that prints a value with each of the verbs.
func newPrinter(verbs string) output {
	return func(w io.Writer, v any) {
		for verb := range strings.FieldsSeq(verbs) {
			fmt.Fprintf(w, verb+"\n", v)
		}
	}
}
