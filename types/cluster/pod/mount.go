package pod

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/fleetspec/fleetspec/internal/pattern"
	"github.com/fleetspec/fleetspec/types/keyed"
)

// Mount mounts the directory Source at Target in a pod's containers.
type Mount struct {
	Target string `json:"target" toml:"target"`
	Source string `json:"source,omitempty" toml:"source,omitempty"`
}

// Key returns the target.
func (m *Mount) Key() string { return orZero(m).Target }

// cleanTarget returns m with its target cleaned. An error starts with the field's name.
func (m Mount) cleanTarget() (Mount, error) {
	target := path.Clean(m.Target)
	if target == "." || target == "/" {
		return m, fmt.Errorf("target: %q must be a directory below the root", m.Target)
	}
	m.Target = target
	return m, cmp.Or(checkMountPath("target", m.Target), checkMountPath("source", m.Source))
}

func checkMountPath(field, text string) error {
	if !pattern.MountPath.Match(text) {
		return fmt.Errorf("%s: must be 1 to 100 letters, digits or any of ._/{}-", field)
	}
	if slices.Contains(strings.Split(text, "/"), "..") {
		return fmt.Errorf(`%s: %q must not contain ".."`, field, text)
	}
	return nil
}

// SetMount stores m under its cleaned target. Both paths are required, the target
// must be below the root, and neither may contain "..".
func (s *Spec) SetMount(m Mount) (changed bool, err error) {
	if s == nil {
		return false, errors.New("mount: spec is nil")
	}
	if m, err = m.cleanTarget(); err != nil {
		return false, fmt.Errorf("mount %w", err)
	}
	s.Mounts, changed = keyed.Set(s.Mounts, &m)
	return changed, nil
}

// GitVolume is a volume filled from a Git repository.
type GitVolume struct {
	Repository string `json:"repository" toml:"repository"`
	Revision   string `json:"revision" toml:"revision"`
	BoxPath    string `json:"boxPath,omitempty" toml:"boxPath,omitempty"`
}

// HostVolume is a volume backed by a host directory.
type HostVolume struct {
	HostDir string `json:"hostDir" toml:"hostDir"`
	Path    string `json:"path" toml:"path"`
}

// VolumeMount mounts a volume in a container.
type VolumeMount struct {
	Name      string `json:"name,omitempty" toml:"name,omitempty" equal:"-"`
	ReadOnly  bool   `json:"readOnly,omitempty,omitzero" toml:"readOnly,omitempty"`
	MountPath string `json:"mountPath" toml:"mountPath"`
	HostDir   string `json:"hostDir,omitempty" toml:"hostDir,omitempty"`
}

// Key returns the mount path.
func (m VolumeMount) Key() string { return m.MountPath }

// VolumeMounts is a list keyed by mount path.
type VolumeMounts []VolumeMount

// Sync gives the entry with m's path the HostDir and ReadOnly of m, or appends m.
func (l *VolumeMounts) Sync(m VolumeMount) (changed bool) {
	if l == nil {
		return false
	}
	if stored, found := keyed.Get(*l, m.MountPath); found {
		m.Name = stored.Name
	}
	*l, changed = keyed.Set(*l, m)
	return changed
}

// SyncAll drops the paths that desired lacks, and then applies Sync to each entry of desired.
func (l *VolumeMounts) SyncAll(desired VolumeMounts) (changed bool) {
	if l == nil {
		return false
	}
	pending := make(map[string]VolumeMount, len(desired))
	for _, m := range desired {
		pending[m.MountPath] = m
	}
	var next VolumeMounts
	for _, m := range slices.Concat(*l, desired) {
		if latest, isDesired := pending[m.MountPath]; isDesired {
			latest.Name = m.Name
			next = append(next, latest)
			delete(pending, m.MountPath)
		}
	}
	*l, changed = keyed.Sync(*l, next)
	return changed
}
