package rollout

import (
	"cmp"
	"errors"
	"maps"
	"slices"
)

// Traffic is the routes of one location. Generation increments whenever they change.
type Traffic struct {
	Generation int64             `json:"generation,omitempty,omitzero"`
	Public     TrafficAssignment `json:"public,omitempty"`
	Private    TrafficAssignment `json:"private,omitempty"`
}

// Share is a version's part in a location's traffic.
type Share struct {
	Serving  bool    `json:"serving,omitempty,omitzero"`  // it is eligible for traffic
	Fraction float64 `json:"fraction,omitempty,omitzero"` // the requested fraction
	// Granted means that all its listeners are open, and that newer versions
	// leave it the fraction on every host.
	Granted bool `json:"granted,omitempty,omitzero"`
}

// computeRoutes computes the traffic, and each version's share in it. It returns Report.Standby.
func (d *Distributor) computeRoutes() (standby TrafficAssignment, err error) {
	var public, private []CascadeTarget
	owners := d.findPrivateHostOwners()
	for i := range d.Versions {
		if v := &d.Versions[i]; v.isServing() {
			publicTarget, privateTarget, err := v.buildCascadeTargets(d.Location)
			if err != nil {
				return nil, err
			}
			if v.excludeForeignHosts(privateTarget, owners); v.isServing() {
				public, private = append(public, publicTarget), append(private, privateTarget)
			}
		}
	}
	publicTraffic, publicErr := CascadeTraffic(public)
	privateTraffic, privateErr := CascadeTraffic(private)
	if err := errors.Join(publicErr, privateErr); err != nil {
		return nil, err
	}
	if !equalTraffic(publicTraffic, d.Traffic.Public) || !equalTraffic(privateTraffic, d.Traffic.Private) {
		d.Traffic = Traffic{d.Traffic.Generation + 1, publicTraffic, privateTraffic}
	}

	serving, hasListeners := 0, map[string]bool{}
	for i := range d.Versions {
		v, share := &d.Versions[i], Share{}
		if v.isServing() {
			// One without listeners must not replace one that has traffic.
			hasListeners[v.Config.AppName] = hasListeners[v.Config.AppName] || len(v.Listeners) > 0
			granted := len(v.listMissingListeners()) == 0 && (len(v.Listeners) > 0 || !hasListeners[v.Config.AppName]) &&
				grantsFraction(publicTraffic, public[serving]) && grantsFraction(privateTraffic, private[serving])
			share = Share{Serving: true, Fraction: v.Schedule.Fraction(), Granted: granted}
			serving++
		}
		if share != v.Share {
			v.Share, v.ShareSince = share, d.Traffic.Generation
		}
	}
	return listStandbyListeners(publicTraffic, public), nil
}

// findPrivateHostOwners maps each private host to one of the applications that declare or
// open it: the one that has its traffic, or else the one with the oldest version.
func (d *Distributor) findPrivateHostOwners() map[string]string {
	owners := map[string]string{}
	for i := range d.Versions {
		v := &d.Versions[i]
		if !v.isServing() && !v.isStarting() {
			continue
		}
		hosts := v.Config.listPrivateHosts(d.Location)
		for _, listener := range v.Listeners {
			if _, declared := v.Config.Listeners[listener.Name]; !declared {
				host, _, _ := Hostname(listener.Name, d.Location, nil) // private, so valid
				hosts = append(hosts, host)
			}
		}
		for _, host := range hosts {
			if routes := d.Traffic.Private[host]; owners[host] == "" || (len(routes) > 0 && routes[0].AppName == v.Config.AppName) {
				owners[host] = v.Config.AppName
			}
		}
	}
	return owners
}

// excludeForeignHosts removes the hosts of other applications from private. The
// version fails if it has any, unless it is settled and so cannot be withdrawn.
func (v *LocalVersion) excludeForeignHosts(private CascadeTarget, owners map[string]string) {
	var foreign []string
	for host := range private.Listeners {
		if owners[host] != v.Config.AppName {
			foreign = append(foreign, host)
			delete(private.Listeners, host)
		}
	}
	if len(foreign) > 0 && !v.Settled {
		host := slices.Min(foreign)
		v.Failure = newHostInUseError(host, owners[host]).Error()
	}
}

func listStandbyListeners(traffic TrafficAssignment, targets []CascadeTarget) (standby TrafficAssignment) {
	for _, t := range targets {
		for host, listeners := range t.Listeners {
			if traffic.ShareOf(host, t.VersionID) > 0 {
				continue
			}
			if standby == nil {
				standby = TrafficAssignment{}
			}
			for _, listener := range listeners {
				standby[host] = append(standby[host], TrafficAllocation{t.Location, t.AppName, t.VersionID, 0, listener})
			}
		}
	}
	return standby
}

// setListeners clears Share.Granted if listeners differ, until computeRoutes
// sets it for routes that contain them.
func (v *LocalVersion) setListeners(listeners []Listener) {
	listeners = slices.SortedFunc(slices.Values(listeners), func(a, b Listener) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Addr, b.Addr))
	})
	if !slices.Equal(listeners, v.Listeners) {
		v.Listeners, v.Share.Granted = listeners, false
	}
}

func (v *LocalVersion) isStarting() bool { return v.Phase == LocalStarting && v.Failure == "" }

func (v *LocalVersion) isServing() bool { return v.Phase == LocalStarted && v.Failure == "" }

func (v *LocalVersion) listMissingListeners() (missing []string) {
	open := map[string]bool{}
	for _, listener := range v.Listeners {
		open[listener.Name] = true
	}
	for name := range v.Config.Listeners {
		if !open[name] {
			missing = append(missing, name)
		}
	}
	slices.Sort(missing)
	return missing
}

func (v *LocalVersion) buildCascadeTargets(location string) (public, private CascadeTarget, err error) {
	public = CascadeTarget{location, v.Config.AppName, v.Config.VersionID, map[string][]Listener{}, v.Schedule.Fraction()}
	private = public
	private.Listeners = map[string][]Listener{}
	for _, listener := range v.Listeners {
		host, isPublic, err := Hostname(listener.Name, location, &v.Config)
		if err != nil {
			return public, private, err
		}
		hosts := private.Listeners
		if isPublic {
			hosts = public.Listeners
		}
		hosts[host] = append(hosts[host], listener)
	}
	return public, private, nil
}

func equalTraffic(a, b TrafficAssignment) bool { return maps.EqualFunc(a, b, slices.Equal) }

func grantsFraction(traffic TrafficAssignment, target CascadeTarget) bool {
	const rounding = 1e-9
	for host := range target.Listeners {
		if traffic.ShareOf(host, target.VersionID) < target.TrafficFraction-rounding {
			return false
		}
	}
	return true
}

// ShareOf returns the part of a host's traffic that a version gets.
func (t TrafficAssignment) ShareOf(host, versionID string) (share float64) {
	for _, a := range t[host] {
		if a.VersionID == versionID {
			share += a.TrafficFraction
		}
	}
	return share
}
