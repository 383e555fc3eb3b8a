package rollout

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/fleetspec/fleetspec/internal/clone"
)

var (
	// ErrVersionInUse is wrapped by the error for submitting a version id again
	// with another config or plan, or after the version was removed.
	ErrVersionInUse = errors.New("the id is in use")
	// ErrHostInUse is wrapped by the error for submitting a private listener whose
	// host name another application has in one of the locations.
	ErrHostInUse = errors.New("is in use")
)

func newHostInUseError(host, owner string) error {
	return fmt.Errorf("the private host %q %w by the application %q", host, ErrHostInUse, owner)
}

// Submit starts a rollout by the default plan for the locations, the first of
// which is the canary. Repeating the submission of a version in Rollouts does nothing.
func (c Controller) Submit(config Config, locations ...string) (Controller, error) {
	plan, err := NewPlan(time.Duration(config.RolloutDuration), locations, DefaultWaitFraction, 0)
	if err != nil {
		return c, fmt.Errorf("version %q: %w", config.VersionID, err)
	}
	return c.SubmitPlan(config, plan)
}

// SubmitPlan is Submit with a custom plan.
func (c Controller) SubmitPlan(config Config, plan Plan) (Controller, error) {
	if err := c.addRollout(config, plan); err != nil {
		return c, fmt.Errorf("version %q: %w", config.VersionID, err)
	}
	return c, nil
}

// addRollout leaves c unchanged after an error.
func (c *Controller) addRollout(config Config, plan Plan) error {
	if err := errors.Join(config.Validate(), plan.Validate()); err != nil {
		return err
	}
	if i := c.findRollout(config.VersionID); i >= 0 {
		return c.Rollouts[i].checkResubmission(config, plan)
	}
	if i := findVersion(c.History, config.VersionID); i >= 0 {
		return fmt.Errorf("%w by a version that was removed (%s: %s)", ErrVersionInUse, c.History[i].Phase, c.History[i].Reason)
	}
	log := c.lockSubmissionLog()
	if log == nil {
		log = newSubmissionLog(c.Rollouts)
		log.mutex.Lock()
	}
	defer log.mutex.Unlock()
	r := Rollout{Config: config, Plan: plan, SubmissionID: c.Submissions + 1, Phase: RollingOut}
	hosts := r.listPrivateHosts()
	for _, host := range hosts {
		if owners := log.hostOwners[host]; len(owners) > 0 && !slices.Contains(owners, config.AppName) {
			return fmt.Errorf("%w: rename the listener or set its hostname", newHostInUseError(host, owners[0]))
		}
	}
	log.addRollout(clone.Of(r), hosts)
	c.Rollouts, c.Submissions, c.submitted = slices.Clip(log.rollouts), r.SubmissionID, log
	return nil
}

func (r *Rollout) checkResubmission(config Config, plan Plan) error {
	switch {
	case r.Config.AppName != config.AppName:
		return fmt.Errorf("%w: it belongs to the application %q", ErrVersionInUse, r.Config.AppName)
	case !r.Config.equal(config):
		return fmt.Errorf("%w with another config", ErrVersionInUse)
	case !r.Replanned && !reflect.DeepEqual(r.Plan, plan):
		return fmt.Errorf("%w with other locations or another plan", ErrVersionInUse)
	}
	return nil
}

// listPrivateHosts returns the sorted private host names that a live r has or will have.
func (r *Rollout) listPrivateHosts() (hosts []string) {
	if !r.isLive() {
		return nil
	}
	for _, wave := range r.Plan.Waves {
		for _, location := range wave.Locations {
			hosts = append(hosts, r.Config.listPrivateHosts(location)...)
		}
	}
	slices.Sort(hosts)
	return hosts
}

// submissionLog makes a series of submissions take linear time. It is append-only,
// and the Rollouts of each state in the series are a prefix of it. Only a state
// that has all of it may use it; any other starts a new log.
type submissionLog struct {
	mutex      sync.Mutex
	rollouts   []Rollout
	indexes    map[string]int      // by version id
	hostOwners map[string][]string // a state saved by release 0.1 can have several applications for a host
}

func newSubmissionLog(rollouts []Rollout) *submissionLog {
	log := &submissionLog{rollouts: make([]Rollout, 0, len(rollouts)+1), indexes: make(map[string]int, len(rollouts)+1), hostOwners: map[string][]string{}}
	for i := range rollouts {
		log.addRollout(rollouts[i], rollouts[i].listPrivateHosts())
	}
	return log
}

func (l *submissionLog) addRollout(r Rollout, privateHosts []string) {
	l.indexes[r.Config.VersionID], l.rollouts = len(l.rollouts), append(l.rollouts, r)
	for _, host := range privateHosts {
		if !slices.Contains(l.hostOwners[host], r.Config.AppName) {
			l.hostOwners[host] = append(l.hostOwners[host], r.Config.AppName)
		}
	}
}

// lockSubmissionLog returns the locked log if c may use it, and otherwise nil.
func (c *Controller) lockSubmissionLog() *submissionLog {
	log := c.submitted
	if log == nil {
		return nil
	}
	log.mutex.Lock()
	if len(log.rollouts) == len(c.Rollouts) && &log.rollouts[0] == &c.Rollouts[0] {
		return log
	}
	log.mutex.Unlock()
	return nil
}

// findRollout returns the index of a version in c.Rollouts, or -1.
func (c *Controller) findRollout(versionID string) int {
	log := c.lockSubmissionLog()
	if log == nil {
		return findVersion(c.Rollouts, versionID)
	}
	defer log.mutex.Unlock()
	if i, found := log.indexes[versionID]; found {
		return i
	}
	return -1
}
