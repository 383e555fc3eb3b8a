package rollout

import (
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// InternalDNSDomain ends the host name of every private listener.
const InternalDNSDomain = "serviceweaver.internal"

// Config describes one version of an application.
type Config struct {
	AppName string `json:"app_name,omitempty"`
	// VersionID is unique among all applications, and is never used again.
	VersionID string `json:"version_id,omitempty"`
	// RolloutDuration is the time for all waves together.
	RolloutDuration Duration `json:"rollout_duration,omitempty,omitzero"`
	// Listeners are those that the version must open before time is credited to it.
	Listeners map[string]ListenerOptions `json:"listeners,omitempty"`
	// Deployment is opaque data for the manager that runs the version. It is
	// printed and logged as it is, so refer to secrets rather than holding them.
	// json/v2 omits it if it is {}, [], "" or null.
	Deployment json.RawMessage `json:"deployment,omitempty"`
}

// ListenerOptions determine the host name of a listener.
type ListenerOptions struct {
	IsPublic bool   `json:"is_public,omitempty,omitzero"`
	Hostname string `json:"hostname,omitempty"` // required if public; otherwise a prefix
}

// Validate returns an error for a missing name or a public listener without a host name.
func (c Config) Validate() error {
	switch {
	case c.AppName == "" || c.VersionID == "":
		return errors.New("app_name and version_id are required")
	case len(c.Deployment) > 0 && !json.Valid(c.Deployment):
		return errors.New("deployment is not valid JSON")
	}
	for _, name := range slices.Sorted(maps.Keys(c.Listeners)) {
		if _, _, err := Hostname(name, "", &c); err != nil {
			return err
		}
	}
	return nil
}

// equal ignores the differences that saving and loading can introduce.
func (c Config) equal(other Config) bool {
	return c.AppName == other.AppName && c.VersionID == other.VersionID && c.RolloutDuration == other.RolloutDuration &&
		maps.Equal(c.Listeners, other.Listeners) && c.normalizeDeployment() == other.normalizeDeployment()
}

func (c Config) normalizeDeployment() string {
	value := c.Deployment.Clone()
	// An error leaves value unchanged, and it is then compared byte by byte.
	_ = value.Canonicalize(jsontext.CanonicalizeRawInts(false), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if slices.Contains([]string{"{}", "[]", `""`, "null"}, string(value)) {
		return ""
	}
	return string(value)
}

// listPrivateHosts returns the host names of the declared private listeners in location, in any order.
func (c Config) listPrivateHosts(location string) (hosts []string) {
	for name, options := range c.Listeners {
		if !options.IsPublic {
			host, _, _ := Hostname(name, location, &c) // only a public listener can be invalid
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// Hostname returns the host name of listener in location. A
// private one's is LISTENER.LOCATION.serviceweaver.internal, after any prefix.
func Hostname(listener, location string, cfg *Config) (name string, public bool, err error) {
	var options ListenerOptions
	if cfg != nil {
		options = cfg.Listeners[listener]
	}
	name = listener + "." + location + "." + InternalDNSDomain
	switch {
	case options.IsPublic && options.Hostname == "":
		return "", false, fmt.Errorf("the public listener %q has no hostname", listener)
	case options.IsPublic:
		return options.Hostname, true, nil
	case options.Hostname != "":
		return options.Hostname + "." + name, false, nil
	}
	return name, false, nil
}
