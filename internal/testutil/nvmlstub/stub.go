// Package nvmlstub builds a small C stub of NVIDIA's management library,
// so that tests can run the real loading code without a GPU.
package nvmlstub

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

//go:embed testdata/stub.c
var source string

// Hang is the value that blocks a function until it is given another.
const Hang = -1

const childVariable = "NVMLSTUB_CHILD"

// A Stub is a built library.
type Stub struct {
	Path string
	t    *testing.T
	dir  string
}

// Run runs scenario in a child process, because a hung call blocks every
// source of its process. The calling test must do nothing else.
func Run(t *testing.T, scenario func()) {
	t.Helper()
	if os.Getenv(childVariable) != "" {
		scenario()
		return
	}
	t.Parallel()
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.timeout=1m", "-test.run="+pattern)
	child.Env = append(os.Environ(), childVariable+"=1", "GORACE=atexit_sleep_ms=0")
	if out, err := child.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()+" ") {
		t.Fatalf("the scenario did not pass (%v):\n%s", err, out)
	}
}

// Build compiles a library that lacks the given symbols.
func Build(t *testing.T, without ...string) *Stub {
	t.Helper()
	dir := t.TempDir()
	s := &Stub{Path: filepath.Join(dir, "libnvidia-ml.so.1"), t: t, dir: dir}
	compiler := strings.Fields(os.Getenv("CC"))
	if len(compiler) == 0 {
		compiler = []string{"cc"}
	}
	args := append(compiler[1:], "-shared", "-fPIC", "-DDIR="+strconv.Quote(dir), "-o", s.Path, "-xc", "-")
	for _, symbol := range without {
		args = append(args, "-D"+symbol+"=removed_"+symbol)
	}
	build := exec.CommandContext(t.Context(), compiler[0], args...)
	build.Stdin = strings.NewReader(source)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building the stub: %v\n%s", err, out)
	}
	return s
}

// Set sets the return code of a function, or the value of a stub.c setting, for
// one device.
func (s *Stub) Set(name string, device, value int) {
	s.t.Helper()
	s.reportError(os.WriteFile(filepath.Join(s.dir, fmt.Sprintf("%s.%d", name, device)), []byte(strconv.Itoa(value)), 0o600))
}

// Calls returns the call count of function.
func (s *Stub) Calls(function string) int {
	s.t.Helper()
	log, err := os.ReadFile(filepath.Join(s.dir, "calls"))
	if !os.IsNotExist(err) {
		s.reportError(err)
	}
	return strings.Count(string(log), function+"\n")
}

func (s *Stub) reportError(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Error(err)
	}
}
