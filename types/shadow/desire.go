package shadow

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/types"
)

// ErrBadDesire is wrapped by the error for a desire that agents cannot read: its
// apps, sysapps and devices must each be null or a list of objects whose name and
// version are strings.
var ErrBadDesire = errors.New("agents cannot read the desire")

// namedLists are the lists of {name, version} entries.
var namedLists = []string{types.KeyApps, types.KeySysApps, types.KeyDevices}

// checkDesire checks only the lists that changed, so that a desire stored with an
// invalid list can still be repaired one list at a time.
func checkDesire(before, after diff.Document) error {
	for _, key := range namedLists {
		old, _ := before.Get("/" + key)
		text, found := after.Get("/" + key)
		if !found || bytes.Equal(old, text) {
			continue
		}
		var list any
		err := types.Unmarshal(text, &list)
		if err == nil {
			_, err = types.List[types.AppInfo](map[string]any{key: list}, key)
		}
		if err != nil {
			return fmt.Errorf("%w: %w", ErrBadDesire, err)
		}
	}
	return nil
}
