package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func runCommand(args ...string) (status int, stdout, stderr string) {
	var out, errOut strings.Builder
	status = run(args, &out, &errOut)
	return status, out.String(), errOut.String()
}

func runOnDocuments(t *testing.T, desire, report string) (status int, stdout, stderr string) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("d.json", []byte(desire), 0o600))
	require.NoError(t, os.WriteFile("r.json", []byte(report), 0o600))
	return runCommand("d.json", "r.json")
}

func TestBuiltInPair(t *testing.T) {
	status, stdout, stderr := runCommand()
	assert.Zero(t, status)
	assert.Empty(t, stderr)
	assert.Contains(t, stdout, `Differences, reported -> desired (5):
  ~ /apps/0/version: "1398" -> "1412"
  + /apps/2: {"name":"defect-model","version":"1420"}
  ~ /nodeprops/calibrationId: 9007199254740992 -> 9007199254740993
  ~ /nodeprops/logLevel: "debug" -> "warn"
  + /nodeprops/upload/maxKbps: 4000
`)
	assert.Contains(t, stdout, "Left after applying it: {}\n\nView when it reported: online\n")
	assert.Contains(t, stdout, `host "press-line-2": 1.35 of 6 cores, 2317352960 of 7990149120 bytes`)

	_, fromFiles, _ := runCommand("desire.json", "report.json")
	assert.Equal(t, stdout, fromFiles)
}

func TestNullsAndReportedExtras(t *testing.T) {
	status, stdout, _ := runOnDocuments(t, `{"a":null,"b":{"c":null},"list":[null]}`, `{"a":1,"uptime":9}`)
	assert.Zero(t, status)
	assert.Equal(t, `Differences, reported -> desired (2):
  + /b: {}
  + /list: [null]

Only reported, so left alone (1):
  "/uptime"

Null in the desire, so left alone (2):
  "/a"
  "/b/c"

Delta: {
  "b": {},
  "list": [
    null
  ]
}

Left after applying it: {}

View when it reported: never seen
`, stdout)
}

func TestYAMLGivesTheResultOfJSON(t *testing.T) {
	_, expected, _ := runOnDocuments(t, `{"a":{"id":9007199254740993,"day":"2026-03-09"}}`, `{"a":{"id":1}}`)
	status, stdout, _ := runOnDocuments(t, "a:\n  id: 9007199254740993\n  day: 2026-03-09\n", "a: {id: 1}")
	assert.Zero(t, status)
	assert.Contains(t, stdout, "1 -> 9007199254740993")
	assert.Equal(t, expected, stdout)
}

func TestLongListIsTruncated(t *testing.T) {
	_, stdout, _ := runOnDocuments(t, `{}`, `{"a":1,"b":1,"c":1,"d":1,"e":1,"f":1,"g":1,"h":1,"i":1,"j":1}`)
	assert.Contains(t, stdout, "  \"/h\"\n  and 2 more\n\nDelta: {}\n")
}

func TestInvalidFiles(t *testing.T) {
	status, stdout, stderr := runOnDocuments(t, "{\r\n  \"é\": 1,}", `[]`)
	assert.Equal(t, 1, status)
	assert.Empty(t, stdout)
	assert.Equal(t, "d.json:2:10: expected a key in double quotes; remove the trailing comma\nr.json:1:1: expected a mapping, found a list\n", stderr)
}

func TestInvalidArguments(t *testing.T) {
	status, _, stderr := runCommand("desire.json", "absent.json")
	assert.Equal(t, 1, status)
	assert.Contains(t, stderr, "absent.json")

	status, _, stderr = runCommand("desire.json")
	assert.Equal(t, 2, status)
	assert.Contains(t, stderr, "usage:")
}
