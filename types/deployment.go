package types

// Dependencies lists the configurations and secrets that the application's
// volumes name, each once and in order, ready for a [DesireRequest].
func (a *Application) Dependencies() []ResourceInfo {
	if a == nil {
		return nil
	}
	var infos []ResourceInfo
	seen := map[ResourceInfo]bool{}
	add := func(kind Kind, ref *ObjectReference) {
		if ref == nil {
			return
		}
		if info := (ResourceInfo{Kind: kind, Name: ref.Name, Version: ref.Version}); !seen[info] {
			seen[info] = true
			infos = append(infos, info)
		}
	}
	for _, volume := range a.Volumes {
		add(KindConfiguration, volume.Config)
		add(KindSecret, volume.Secret)
	}
	return infos
}

// AppChanges lists the actions that turn the installed applications into the
// desired ones.
type AppChanges struct {
	Install []AppInfo `json:",omitempty"` // desired and not installed
	Upgrade []AppInfo `json:",omitempty"` // the desired version, where a different one is installed
	Remove  []AppInfo `json:",omitempty"` // the installed version of applications that are no longer desired
}

// Empty reports whether c has no actions.
func (c AppChanges) Empty() bool { return len(c.Install)+len(c.Upgrade)+len(c.Remove) == 0 }

// CompareApps compares two lists by name, and keeps their order. A nil desired
// means "leave unchanged" and an empty one "remove all". Of entries that share a
// name, the last one is used.
func CompareApps(installed, desired []AppInfo) (changes AppChanges) {
	if desired == nil {
		return changes
	}
	// A name's index is that of its last entry in installed; a new name's is at least len(installed).
	indexByName := make(map[string]int, len(installed))
	for i, app := range installed {
		indexByName[app.Name] = i
	}
	nameIndexes := make([]int, len(desired))
	lastDesired := make([]int, len(installed)+len(desired)) // by name index: the 1-based position of the last entry in desired
	for i, app := range desired {
		index, found := indexByName[app.Name]
		if !found {
			index = len(installed) + i
			indexByName[app.Name] = index
		}
		nameIndexes[i], lastDesired[index] = index, i+1
	}
	for i, app := range desired {
		switch index := nameIndexes[i]; {
		case lastDesired[index] != i+1:
		case index >= len(installed):
			changes.Install = append(changes.Install, app)
		case installed[index].Version != app.Version:
			changes.Upgrade = append(changes.Upgrade, app)
		}
	}
	for i, app := range installed {
		if lastDesired[i] == 0 && indexByName[app.Name] == i {
			changes.Remove = append(changes.Remove, app)
		}
	}
	return changes
}
