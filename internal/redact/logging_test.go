package redact

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestClassifyFrameMatchesWholeImportPaths(t *testing.T) {
	for function, expected := range map[string]frameKind{
		"log/slog.appendJSONMarshal":                                  loggerFrame,
		"github.com/rs/zerolog/internal/json.Encoder.AppendInterface": loggerFrame,
		"github.com/rs/zerologship.Send":                              programFrame,
		"encoding/json/v2.Marshal":                                    encoderFrame,
		"github.com/fleetspec/fleetspec/types.LazyValue.MarshalJSON":  encoderFrame,
		"github.com/fleetspec/fleetspec-agent.Config.MarshalJSON":     programFrame,
		"main.main": programFrame,
	} {
		assert.Equal(t, expected, classifyFrame(runtime.Frame{Function: function, File: "file.go"}), function)
	}
}

func TestFrameCacheIgnoresACollidingEntry(t *testing.T) {
	var pcs [1]uintptr
	runtime.Callers(1, pcs[:])
	slotCount := uintptr(len(frameCache))
	frameCache[pcs[0]%slotCount].Store(uint64(pcs[0]+slotCount)<<frameKindBits | uint64(loggerFrame))
	assert.Equal(t, programFrame, lookUpFrame(pcs[0]))
}
