package httpsync_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
)

// Versions that misbehave also after the faults stop.
const (
	versionFailing       = "failing"     // Apply returns an error
	versionIneffective   = "ineffective" // Apply returns nil and installs nothing
	versionInvalidReport = "invalid"     // once installed, the report has invalid UTF-8
	versionLargeReport   = "large"       // once installed, the report is over the limit
)

// keyChangeCount is the member of a simulated report that shows its age.
const keyChangeCount = "changeCount"

// nodeState is a desired or an actual state.
type nodeState struct{ AppVersion, CoreVersion, Property string }

func (s nodeState) toDocument() map[string]any {
	document := map[string]any{
		types.KeyApps:    []types.AppInfo{{Name: "camera", Version: s.AppVersion}},
		types.KeySysApps: []types.AppInfo{{Name: "baetyl-core-x", Version: s.CoreVersion}},
	}
	if s.Property != "" {
		document[types.KeyNodeProps] = map[string]any{"p": s.Property}
	}
	return document
}

func parseNodeState(document types.Desire) (s nodeState) {
	for _, app := range document.AppInfos(false) {
		s.AppVersion = app.Version
	}
	for _, app := range document.AppInfos(true) {
		s.CoreVersion = app.Version
	}
	properties, _ := document[types.KeyNodeProps].(map[string]any)
	s.Property, _ = properties["p"].(string)
	return s
}

func (s nodeState) isFailing() bool {
	return s.AppVersion == versionFailing || s.CoreVersion == versionFailing
}

func (s nodeState) isReportable() bool {
	return s.AppVersion != versionInvalidReport && s.AppVersion != versionLargeReport
}

func (s *nodeState) applyCore(desired nodeState) {
	if desired.CoreVersion != versionFailing {
		s.CoreVersion = desired.CoreVersion
	}
}

func (s *nodeState) applyRest(desired nodeState) {
	if s.Property = desired.Property; desired.AppVersion != versionFailing && desired.AppVersion != versionIneffective {
		s.AppVersion = desired.AppVersion
	}
}

// simulatedNode runs Client.Run, or a model of baetyl-core and baetyl-init.
type simulatedNode struct {
	sim       *simulation
	key       string
	isBaetyl  bool
	stateFile string

	// These belong to the goroutine that injects events.
	desired, previousDesired nodeState
	isDeleted                bool
	stop                     func()

	// These are guarded by sim.mu.
	actual          nodeState
	held            map[string]nodeState // the last desire of each program
	changeCount     int
	applyCount      int
	stateWriteCount int
	clockOffset     time.Duration
	losesReplies    bool
}

func (n *simulatedNode) start(ctx context.Context) {
	n.sim.addTrace("%s: starts", n.key)
	ctx, cancel := context.WithCancel(ctx)
	var programs sync.WaitGroup
	n.stop = func() {
		cancel()
		programs.Wait()
	}
	isReinstalled := n.sim.drawInt(5) == 0
	n.sim.runLocked(func() {
		if n.held == nil || isReinstalled {
			n.held = map[string]nodeState{}
			n.setActual(nodeState{AppVersion: "0", CoreVersion: "0"})
		}
	})
	if n.isBaetyl {
		programs.Go(func() { n.runBaetylProgram(ctx, types.BaetylCore) })
		programs.Go(func() { n.runBaetylProgram(ctx, types.BaetylInit) })
	} else {
		programs.Go(func() { n.runClient(ctx) })
	}
}

func (n *simulatedNode) setActual(actual nodeState) {
	if actual != n.actual {
		n.actual = actual
		n.changeCount++
	}
}

func (n *simulatedNode) buildReport() (report types.Report) {
	n.sim.runLocked(func() {
		report = n.actual.toDocument()
		report[keyChangeCount], report["time"] = n.changeCount, time.Now().Add(n.clockOffset)
		report["log"] = map[string]string{versionInvalidReport: "caf\xe9", versionLargeReport: strings.Repeat("x", simulatedMaxBodyBytes)}[n.actual.AppVersion]
	})
	return report
}

func (n *simulatedNode) runClient(ctx context.Context) {
	client, err := httpsync.NewClient(httpsync.ClientConfig{
		Addresses: simulatedAddresses, AllowHTTP: true, HTTPClient: &http.Client{Transport: n},
	})
	if !assert.NoError(n.sim.t, err) {
		return
	}
	err = client.Run(ctx, httpsync.Loop{
		StateFile: n.stateFile, ConcurrentReport: n.sim.drawInt(2) == 0,
		OnError: func(err error) { assert.NotContains(n.sim.t, err.Error(), "state file") },
		Apply:   n.applyDesire,
		Report: func(context.Context) (types.Report, error) {
			if n.sim.drawFault() && n.sim.drawInt(3) == 0 {
				return nil, errInjected
			}
			return n.buildReport(), nil
		},
	})
	assert.ErrorIs(n.sim.t, err, context.Canceled)
}

func (n *simulatedNode) applyDesire(ctx context.Context, desire types.Desire) (err error) {
	desired := parseNodeState(desire)
	n.sim.addTrace("%s: applies %+v", n.key, desired)
	if n.sim.drawFault() && !sleepFor(ctx, n.sim.drawDelay(90*time.Second)) {
		return ctx.Err()
	}
	hasFault := n.sim.drawFault()
	n.sim.runLocked(func() {
		n.applyCount++
		n.held[types.BaetylCore] = desired
		if actual := n.actual; !hasFault {
			actual.applyCore(desired)
			actual.applyRest(desired)
			n.setActual(actual)
		}
		if hasFault || desired.isFailing() {
			err = fmt.Errorf("attempt %d failed", n.applyCount)
		}
	})
	return err
}

// runBaetylProgram models Baetyl's agent: any reply but {} replaces the desire that the
// program keeps across restarts, and it applies its part of that desire at intervals.
func (n *simulatedNode) runBaetylProgram(ctx context.Context, source string) {
	report := types.Report{types.KeySysApps: nil} // nothing has been collected yet
	var desire types.Desire
	for sleepFor(ctx, 20*time.Second+n.sim.drawDelay(100*time.Millisecond)) {
		if reply := n.postBaetylReport(ctx, source, report); len(reply) > 0 {
			desire = reply
		}
		hasFault := n.sim.drawFault()
		n.sim.runLocked(func() {
			if desire != nil {
				n.held[source] = parseNodeState(desire)
			}
			desired, isHeld := n.held[source]
			actual := n.actual
			switch {
			case !isHeld || hasFault:
			case source == types.BaetylInit:
				actual.applyCore(desired)
			default:
				if _, hasProperties := desire[types.KeyNodeProps].(map[string]any); !hasProperties {
					desired.Property = actual.Property // only an object removes one
				}
				actual.applyRest(desired)
			}
			n.setActual(actual)
		})
		report = n.buildReport()
	}
}

// postBaetylReport tries each address in order, and returns nil if all fail.
func (n *simulatedNode) postBaetylReport(ctx context.Context, source string, report types.Report) (desire types.Desire) {
	body, err := json.Marshal(report)
	assert.NoError(n.sim.t, err)
	body = []byte(strings.NewReplacer(`\ufffd`, "\xe9", "\ufffd", "\xe9").Replace(string(body))) // undoes the encoder's repair
	if collectedAt, ok := report["time"].(time.Time); ok {
		ctx = context.WithValue(ctx, collectedAtKey{}, collectedAt)
	}
	for _, address := range simulatedAddresses {
		attemptCtx, cancel := context.WithTimeout(ctx, 30*time.Second)
		request, err := http.NewRequestWithContext(attemptCtx, http.MethodPost, address+httpsync.ReportPath, bytes.NewReader(body))
		assert.NoError(n.sim.t, err)
		request.Header.Set("source", source)
		response, err := n.RoundTrip(request)
		cancel()
		if err != nil {
			continue
		}
		text, _ := io.ReadAll(response.Body) // it is in memory
		_ = response.Body.Close()
		if response.StatusCode == http.StatusOK {
			assert.NoError(n.sim.t, json.Unmarshal(text, &desire))
			return desire
		}
	}
	return nil
}

// sleepFor returns false if ctx ends first.
func sleepFor(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
