//go:build unix

package main

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
)

// With this variable set, the test binary is the program.
const programVariable = "CONTROLPLANE_TEST_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(programVariable) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// testFleet runs the commands as processes in one directory.
type testFleet struct {
	*testing.T
	directory, address string
	server             *exec.Cmd
}

func newTestFleet(t *testing.T) *testFleet {
	t.Parallel()
	f := &testFleet{T: t, directory: t.TempDir(), address: "127.0.0.1:0"}
	f.requireSuccess("certs server operator.admin node.a node.b")
	f.startServer()
	return f
}

func (f *testFleet) newProcess(commandLine string) *exec.Cmd {
	program, err := os.Executable()
	require.NoError(f, err)
	cmd := exec.CommandContext(f.Context(), program, strings.Fields(commandLine)...)
	cmd.Dir = f.directory
	cmd.Env = append(os.Environ(), programVariable+"=1", "FLEET_SERVER=https://"+f.address, "FLEET_IDENTITY=certs/operator.admin.pem")
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, 30*time.Second
	return cmd
}

// startProcess writes the output of a command to a file.
func (f *testFleet) startProcess(logName, commandLine string) *exec.Cmd {
	log, err := os.Create(filepath.Join(f.directory, logName))
	require.NoError(f, err)
	cmd := f.newProcess(commandLine)
	cmd.Stdout, cmd.Stderr = log, log
	require.NoError(f, cmd.Start())
	require.NoError(f, log.Close())
	f.Cleanup(func() { _ = cmd.Wait() })
	return cmd
}

func (f *testFleet) startServer() {
	f.server = f.startProcess("server.log", "server -interval 50ms -listen "+f.address)
	f.address = f.waitForLog("server.log", `url=https://(\S+)\n`)[1]
}

func (f *testFleet) startAgent(name string) *exec.Cmd {
	return f.startProcess(name+".log", fmt.Sprintf("agent -interval 200ms -identity certs/%s.pem -data %s", name, name))
}

func (f *testFleet) requireSuccess(commandLine string) string {
	f.Helper()
	output, err := f.newProcess(commandLine).CombinedOutput()
	require.NoError(f, err, "%s: %s", commandLine, output)
	return string(output)
}

func (f *testFleet) assertFailure(commandLine, expected string) {
	f.Helper()
	output, err := f.newProcess(commandLine).CombinedOutput()
	assert.Error(f, err, commandLine)
	assert.Contains(f, string(output), expected, commandLine)
}

func (f *testFleet) waitForMatch(pattern string, getText func() string) []string {
	f.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		text := getText()
		if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
			return match
		}
		require.True(f, time.Now().Before(deadline), "no match for %s in:\n%s", pattern, text)
	}
}

func (f *testFleet) waitForLog(logName, pattern string) []string {
	f.Helper()
	return f.waitForMatch(pattern, func() string {
		data, err := os.ReadFile(filepath.Join(f.directory, logName))
		require.NoError(f, err)
		return string(data)
	})
}

func (f *testFleet) waitForStatus(pattern string) {
	f.Helper()
	f.waitForMatch(pattern, func() string { return f.requireSuccess("status") })
}

func (f *testFleet) writeFile(name, content string) {
	require.NoError(f, os.WriteFile(filepath.Join(f.directory, name), []byte(content), 0o600))
}

// writeApplication writes VERSION.json, whose service prints its version and process ID, and then runs script.
func (f *testFleet) writeApplication(version, selector, script string) {
	application := newApplication("web", version, selector)
	application.Services[0].Command = []string{"sh", "-c", `echo "service $VERSION pid $$"; ` + script}
	application.Services[0].Env = []types.Environment{{Name: "VERSION", Value: version}}
	data, err := json.Marshal(application)
	require.NoError(f, err)
	f.writeFile(version+".json", string(data))
}

func TestCommandsRunAFleet(t *testing.T) {
	f := newTestFleet(t)
	f.requireSuccess("label node.a role=web,canary=true")
	f.requireSuccess("label node.b role=web")
	agentA := f.startAgent("node.a")
	f.startAgent("node.b")
	for _, version := range []string{"v1", "v2", "v4"} {
		f.writeApplication(version, "role=web", "exec sleep 600")
	}
	f.writeApplication("v3", "role=web", "exit 3")
	f.requireSuccess("apply -soak 100ms -batches 100% v1.json")
	f.waitForStatus(`web +v1 +2/2 .* v1 active`)

	// A paused rollout survives a crash of the server.
	f.requireSuccess("apply -canary canary=true v2.json")
	f.requireSuccess("pause web")
	require.NoError(t, f.server.Process.Kill())
	require.Error(t, f.server.Wait())
	f.startServer()
	f.waitForStatus(`web +v2 +1/2 .* batch 1/5: paused`)
	assert.Regexp(t, `1 nodes.*\n.*\nweb +v2 +1\n$`, f.requireSuccess("status -selector canary"))
	assert.Regexp(t, `1 nodes.*\n.*\nweb +v1 +1\n$`, f.requireSuccess(`status -reported /apps/0/version="v1"`))
	f.requireSuccess("resume web")
	f.waitForStatus(`batch 1/5: soaking`)
	f.requireSuccess("promote web")
	f.waitForStatus(`web +v2 +2/2 .* v2 active`)

	f.requireSuccess("apply -canary canary=true v3.json")
	f.waitForStatus(`web +v2 +2/2 .* v3 aborted: 1 of 1 nodes failed: node.a \(service web: exit status 3\)`)
	assert.Contains(t, f.requireSuccess("history node.a"), `"v3"`)
	assert.NotContains(t, f.requireSuccess("history node.b"), `"v3"`)

	f.requireSuccess("apply v4.json")
	f.waitForStatus(`web +v4 +1/2 `)
	f.requireSuccess("abort web")
	f.waitForStatus(`web +v2 +2/2 .* v4 aborted: aborted by an operator`)

	// An agent restarts its services without the server.
	for _, cmd := range []*exec.Cmd{agentA, f.server} {
		require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
		require.NoError(t, cmd.Wait())
	}
	f.startAgent("node.a")
	var pid int
	_, err := fmt.Sscan(f.waitForLog("node.a.log", `service v2 pid (\d+)\n`)[1], &pid)
	require.NoError(t, err)
	require.NoError(t, syscall.Kill(pid, 0))
	assert.FileExists(t, filepath.Join(f.directory, "node.a/applications/web.json"))

	f.startServer()
	f.requireSuccess("remove web")
	f.waitForStatus(`ROLLOUT\n\n2 nodes, 0 offline, 2 applied\n$`)
	assert.ErrorIs(t, syscall.Kill(pid, 0), syscall.ESRCH)
	assert.NoFileExists(t, filepath.Join(f.directory, "node.a/applications/web.json"))
}

func TestCertificatesLimitAccess(t *testing.T) {
	f := newTestFleet(t)
	newClient := func(name string) *httpsync.Client {
		tlsConfig, err := loadTLSConfig(getIdentityPath(filepath.Join(f.directory, "certs"), name))
		require.NoError(t, err)
		client, err := httpsync.NewClient(httpsync.ClientConfig{Addresses: []string{"https://" + f.address}, TLS: tlsConfig})
		require.NoError(t, err)
		t.Cleanup(client.CloseIdleConnections)
		return client
	}
	assertNotFound := func(err error) {
		t.Helper()
		var statusErr *httpsync.Error
		require.ErrorAs(t, err, &statusErr)
		assert.Equal(t, http.StatusNotFound, statusErr.Status)
	}
	clientA, clientB := newClient("node.a"), newClient("node.b")
	_, err := clientA.Report(t.Context(), types.Report{}, httpsync.Ack{})
	assertNotFound(err)

	f.requireSuccess("label node.a role=web")
	f.requireSuccess("label node.b role=other")
	_, err = clientA.Report(t.Context(), types.Report{}, httpsync.Ack{})
	require.NoError(t, err)
	f.waitForStatus(`PROBLEM\nnode.b +role=other +- +never in contact\n$`)
	f.writeApplication("v1", "role=web", "true")
	f.requireSuccess("apply v1.json")
	info := types.ResourceInfo{Kind: types.KindApplication, Name: "web", Version: "v1"}
	_, err = clientA.Desire(t.Context(), info)
	require.NoError(t, err)
	_, err = clientB.Desire(t.Context(), info)
	assertNotFound(err)
	f.requireSuccess("unregister node.a")
	_, err = clientA.Desire(t.Context(), info)
	assertNotFound(err)

	for _, commandLine := range []string{
		"status ", "apply v1.json", "label node.b role=web", "unregister node.b", "history node.b",
		"pause web", "resume web", "promote web", "abort web", "remove web",
	} {
		f.assertFailure(strings.Replace(commandLine, " ", " -identity certs/node.b.pem ", 1), "403 Forbidden")
	}

	f.requireSuccess("certs -dir other operator.admin")
	f.assertFailure("status -identity other/operator.admin.pem", "unknown authority")
	foreign, err := readIdentity(filepath.Join(f.directory, "other/operator.admin.pem"))
	require.NoError(t, err)
	for _, certificate := range []*tls.Certificate{{}, &foreign} {
		client, err := newOperatorClient(filepath.Join(f.directory, "certs/operator.admin.pem"), "https://"+f.address)
		require.NoError(t, err)
		client.httpClient.Transport.(*http.Transport).TLSClientConfig.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
			return certificate, nil
		}
		_, err = callServer[statusResponse](t.Context(), client, "status", statusRequest{})
		require.Error(t, err)
	}
	f.waitForLog("server.log", `(?s)didn't provide a certificate.*unknown authority`)
}

func TestCommandsRejectBadInput(t *testing.T) {
	f := newTestFleet(t)
	f.writeFile("good.json", "\uFEFF{\"name\":\"web\",\"version\":\"1\",\"selector\":\"a\"}\r\n")
	f.writeFile("changed.yaml", "name: other\nversion: 1\n---\nname: web\nversion: 1\nselector: b\n")
	f.writeFile("unknown.json", `{"name":"web","version":"2","selecter":"a"}`)
	f.writeFile("name.json", `{"name":"../web","version":"2"}`)
	f.writeFile("empty.json", "")
	f.requireSuccess("apply good.json")
	before := f.requireSuccess("status -json")
	for commandLine, expected := range map[string]string{
		"":                             "expected a command",
		"apply":                        "usage: controlplane apply",
		"apply changed.yaml":           "different content",
		"apply unknown.json":           `unknown.json:1:29: selecter: unknown field; did you mean "selector"?`,
		"apply name.json":              "name.json:1:9: name: must be",
		"apply empty.json":             "empty.json",
		"apply -batches 5,2 good.json": "batches[1]",
		"apply -soak 0s good.json":     "positive duration",
		"pause other":                  `unknown application "other"`,
		"label controller a=b":         "node.NAME",
		"unregister controller":        "not registered",
		"status -reported apps=1":      "JSON Pointer",
		"status -identity=":            "-identity is required",
		"certs node.c node.a":          "file already exists",
		"certs ../node.c":              "must be server",
		"server -listen 127.0.0.1:0":   "locked",
	} {
		f.assertFailure(commandLine, expected)
	}
	assert.Equal(t, before, f.requireSuccess("status -json"))
	assert.NoFileExists(t, filepath.Join(f.directory, "certs/node.c.pem"))
}
