package rollout

import (
	"cmp"
	"maps"
	"slices"
)

// buildOutput requires that s.SteppedAt is still the time of the previous step.
func (s *controllerStep) buildOutput() ControllerOutput {
	// After an outage of the controller, the locations get one step to report.
	at := s.now
	if s.now.Sub(s.SteppedAt) > s.elapsed {
		at = s.SteppedAt
	}
	out, byLocation := ControllerOutput{Generations: map[string]int64{}}, s.buildInstructions()
	var reporting, silent []TrafficAssignment
	for _, name := range slices.Sorted(maps.Keys(byLocation)) {
		out.Instructions = append(out.Instructions, *byLocation[name])
		out.Generations[name] = s.Locations[name].Report.Generation
		if part := s.computePublicPart(byLocation[name]); s.isSilent(name, at) {
			silent = append(silent, part)
		} else {
			reporting = append(reporting, part)
		}
	}
	// Silent locations keep only the hosts that no reporting location serves.
	out.Public = MergeTrafficAssignments(reporting...)
	for host, allocations := range MergeTrafficAssignments(silent...) {
		if out.Public[host] == nil {
			out.Public[host] = allocations
		}
	}
	return out
}

func (s *controllerStep) buildInstructions() map[string]*Instructions {
	byLocation := map[string]*Instructions{}
	getInstructions := func(name string) *Instructions {
		if byLocation[name] == nil {
			location := s.Locations[name]
			byLocation[name] = &Instructions{
				Location: name, Sequence: s.Sequence, PublicApplied: location.PublicApplied,
				ReportSequence: location.Report.Sequence, ReportGeneration: location.Report.Generation,
			}
		}
		return byLocation[name]
	}
	for i := range s.Rollouts {
		r := &s.Rollouts[i]
		for _, wave := range r.startedWaves() {
			for _, name := range wave.Locations {
				getInstructions(name).addRollout(r, wave)
			}
		}
	}
	for name := range s.Locations {
		instructions := getInstructions(name)
		for _, config := range s.RemovedLocations[name] {
			instructions.addCleanup(config)
		}
		// Delayed instructions can restart a removed version on a distributor that lost its state.
		for i := range s.History {
			config := &s.History[i].Config
			if state, reported := s.states[versionKey{name, config.VersionID}]; reported && !state.deleted {
				instructions.addCleanup(*config)
			}
		}
	}
	return byLocation
}

func (in *Instructions) addRollout(r *Rollout, wave Wave) {
	if !r.isLive() {
		in.addCleanup(r.Config)
		return
	}
	request := VersionDistributionRequest{Config: r.Config, TargetFn: wave.TargetFn, SubmissionID: r.SubmissionID}
	in.Distribute = append(in.Distribute, ApplicationDistributionRequest{r.Config.AppName, []VersionDistributionRequest{request}})
	if in.Controls == nil {
		in.Controls = map[string]Control{}
	}
	in.Controls[r.Config.VersionID] = Control{Paused: r.Paused, Promoted: r.Promoted, Settle: r.Settling, Active: r.Phase == Active}
}

func (in *Instructions) addCleanup(config Config) {
	if _, added := in.CleanupConfigs[config.VersionID]; added {
		return
	}
	if in.CleanupConfigs == nil {
		in.CleanupConfigs = map[string]Config{}
	}
	in.CleanupConfigs[config.VersionID] = config
	in.Cleanup = append(in.Cleanup, ApplicationCleanupRequest{config.AppName, []string{config.VersionID}})
}

// computePublicPart returns the public routes that a location will have once it has
// retired the versions that in tells it to, so that an abort does not wait for it.
func (s *controllerStep) computePublicPart(in *Instructions) TrafficAssignment {
	report := s.Locations[in.Location].Report
	_, removed := s.RemovedLocations[in.Location]
	if len(in.Cleanup) == 0 && !removed {
		return report.Public
	}
	isRetired := func(a TrafficAllocation) bool {
		_, retired := in.CleanupConfigs[a.VersionID]
		_, assigned := in.Controls[a.VersionID]
		return retired || (removed && !assigned)
	}
	order := make(map[string]int, len(in.Distribute))
	for i, request := range in.Distribute {
		order[request.Requests[0].Config.VersionID] = i
	}
	part := maps.Clone(report.Public)
	for host, allocations := range report.Public {
		if slices.ContainsFunc(allocations, isRetired) {
			remaining := slices.DeleteFunc(slices.Concat(report.Standby[host], allocations), isRetired)
			slices.SortStableFunc(remaining, func(a, b TrafficAllocation) int { return cmp.Compare(order[a.VersionID], order[b.VersionID]) })
			part[host] = s.cascadeAllocations(in.Location, host, remaining)
		}
	}
	return part
}

// cascadeAllocations divides a host among allocations, which are grouped by version
// and oldest first, by the fractions that location reported for those versions.
func (s *controllerStep) cascadeAllocations(location, host string, allocations []TrafficAllocation) []TrafficAllocation {
	var targets []CascadeTarget
	for i, a := range allocations {
		if i == 0 || a.VersionID != allocations[i-1].VersionID {
			fraction := s.states[versionKey{location, a.VersionID}].LastTrafficFractionApplied
			targets = append(targets, CascadeTarget{a.Location, a.AppName, a.VersionID, map[string][]Listener{}, fraction})
		}
		listeners := targets[len(targets)-1].Listeners
		listeners[host] = append(listeners[host], a.Listener)
	}
	traffic, _ := CascadeTraffic(targets) // a location that reports an invalid fraction gets no share
	return traffic[host]
}
