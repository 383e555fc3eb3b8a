// Rollout simulates the rollout of a new version across three locations:
// once healthy, and once failing in the second location.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"strings"
	"time"

	"github.com/fleetspec/fleetspec/internal/testutil/rolloutsim"
	"github.com/fleetspec/fleetspec/types/rollout"
)

var locations = []string{"west", "east", "north"}

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer) error {
	fmt.Fprintln(out, "A healthy version. Each bar is its share of a location's traffic.")
	if err := runScenario(out, ""); err != nil {
		return err
	}
	fmt.Fprintln(out, "\nA version that fails in east once it has half the traffic there.")
	return runScenario(out, "east")
}

func runScenario(out io.Writer, failingLocation string) error {
	w := rolloutsim.New(locations...)
	if err := runRollout(io.Discard, w, "v1", 0); err != nil {
		return err
	}
	w.Health = func(location, version string) rollout.Health {
		for _, l := range w.Locations {
			if location == failingLocation && l.Distributor.Location == failingLocation && version == "v2" && getShare(l, version) >= 0.5 {
				return rollout.HealthBad
			}
		}
		return rollout.HealthGood
	}
	return runRollout(out, w, "v2", 30*time.Minute)
}

// runRollout submits a version and prints a line for each change, until one version is left.
func runRollout(out io.Writer, w *rolloutsim.Simulation, version string, duration time.Duration) (err error) {
	config := rollout.Config{AppName: "shop", VersionID: version, RolloutDuration: rollout.Duration(duration), Listeners: map[string]rollout.ListenerOptions{"web": {}}}
	if w.Controller, err = w.Controller.Submit(config, locations...); err != nil {
		return err
	}
	for start, last := w.Now, ""; w.Now.Sub(start) < 24*time.Hour; {
		changed, err := w.Step()
		if err != nil {
			return err
		}
		if line := formatProgressBars(w, version); line != last {
			fmt.Fprintf(out, "%7v %s\n", w.Now.Sub(start), line)
			last = line
		}
		for _, r := range changed {
			fmt.Fprintf(out, "%7v  %s is %s\n", w.Now.Sub(start), r.Config.VersionID, strings.TrimSuffix(string(r.Phase)+": "+r.Reason, ": "))
		}
		if left := w.Controller.Rollouts; len(left) == 1 && left[0].Phase == rollout.Active {
			fmt.Fprintf(out, "%7v  only %s is left\n", w.Now.Sub(start), left[0].Config.VersionID)
			return nil
		}
	}
	return errors.New("the rollout did not end within a day")
}

func getShare(l *rolloutsim.Location, version string) float64 {
	return l.Private.ShareOf("web."+l.Distributor.Location+"."+rollout.InternalDNSDomain, version)
}

func formatProgressBars(w *rolloutsim.Simulation, version string) (line string) {
	const width = 12
	for _, l := range w.Locations {
		s := getShare(l, version)
		full := int(math.Round(s * width))
		line += fmt.Sprintf(" %s [%s%s] %3.0f%% ", l.Distributor.Location, strings.Repeat("#", full), strings.Repeat(".", width-full), s*100)
	}
	return strings.TrimRight(line, " ")
}
