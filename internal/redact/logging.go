package redact

import (
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
)

// Logging reports whether a logger started the JSON encoding that is in
// progress: whether the nearest caller outside encoding/json and this module is
// in log/slog, zap or zerolog. A logger passes a struct to encoding/json without
// inspecting its fields, so only the call stack distinguishes a log record from
// a request body. Any function of the program between the two makes it false.
func Logging() bool {
	var initial [12]uintptr // unwinding costs time per frame, and this is the usual depth
	pcs := initial[:]
	for skip := 2; ; {
		count := runtime.Callers(skip, pcs)
		for _, pc := range pcs[:count] {
			if kind := lookUpFrame(pc); kind != encoderFrame {
				return kind == loggerFrame
			}
		}
		if count < len(pcs) {
			return false
		}
		skip += count
		pcs = make([]uintptr, 2*count)
	}
}

type frameKind uint64

const (
	programFrame frameKind = iota
	encoderFrame
	loggerFrame

	frameKindBits = 2
)

// frameCache is a direct-mapped cache of pc<<frameKindBits | kind, because
// symbolizing a program counter is slow.
var frameCache [1021]atomic.Uint64

func lookUpFrame(pc uintptr) frameKind {
	slot := &frameCache[pc%uintptr(len(frameCache))]
	if entry := slot.Load(); entry>>frameKindBits == uint64(pc) {
		return frameKind(entry & (1<<frameKindBits - 1))
	}
	frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	kind := classifyFrame(frame)
	slot.Store(uint64(pc)<<frameKindBits | uint64(kind))
	return kind
}

func classifyFrame(frame runtime.Frame) frameKind {
	switch {
	case isInPackages(frame.Function, "log/slog", "go.uber.org/zap/zapcore", "github.com/rs/zerolog"):
		return loggerFrame
	case isInPackages(frame.Function, "encoding/json", "github.com/fleetspec/fleetspec") && !strings.HasSuffix(frame.File, "_test.go"):
		return encoderFrame
	}
	return programFrame
}

// isInPackages reports whether function is in one of the packages or below one.
func isInPackages(function string, importPaths ...string) bool {
	return slices.ContainsFunc(importPaths, func(path string) bool {
		return strings.HasPrefix(function, path+".") || strings.HasPrefix(function, path+"/")
	})
}
