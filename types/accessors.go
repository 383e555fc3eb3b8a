package types

import (
	"slices"

	"github.com/fleetspec/fleetspec/internal/clone"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// AppInfos returns the user or system applications, or nil if [List] would fail.
func (d Desire) AppInfos(isSys bool) []AppInfo { return listOrNil[AppInfo](d, appsKey(isSys)) }

// SetAppInfos stores a copy of apps. It does nothing to a nil map.
func (d Desire) SetAppInfos(isSys bool, apps []AppInfo) { setList(d, appsKey(isSys), apps) }

// AppStats returns the status of the user or system applications, or nil if [List] would fail.
func (d Desire) AppStats(isSys bool) []AppStats { return listOrNil[AppStats](d, statsKey(isSys)) }

// SetAppStats stores a copy of stats. It does nothing to a nil map.
func (d Desire) SetAppStats(isSys bool, stats []AppStats) { setList(d, statsKey(isSys), stats) }

// DeviceInfos returns the devices, or nil if [List] would fail.
func (d Desire) DeviceInfos() []DeviceInfo { return listOrNil[DeviceInfo](d, KeyDevices) }

// SetDeviceInfos stores a copy of devs. It does nothing to a nil map.
func (d Desire) SetDeviceInfos(devs []DeviceInfo) { setList(d, KeyDevices, devs) }

// AppInfos returns the user or system applications, or nil if [List] would fail.
func (r Report) AppInfos(isSys bool) []AppInfo { return listOrNil[AppInfo](r, appsKey(isSys)) }

// SetAppInfos stores a copy of apps. It does nothing to a nil map.
func (r Report) SetAppInfos(isSys bool, apps []AppInfo) { setList(r, appsKey(isSys), apps) }

// AppStats returns the status of the user or system applications, or nil if [List] would fail.
func (r Report) AppStats(isSys bool) []AppStats { return listOrNil[AppStats](r, statsKey(isSys)) }

// SetAppStats stores a copy of stats. It does nothing to a nil map.
func (r Report) SetAppStats(isSys bool, stats []AppStats) { setList(r, statsKey(isSys), stats) }

// DeviceInfos returns the devices, or nil if [List] would fail.
func (r Report) DeviceInfos() []DeviceInfo { return listOrNil[DeviceInfo](r, KeyDevices) }

// SetDeviceInfos stores a copy of devs. It does nothing to a nil map.
func (r Report) SetDeviceInfos(devs []DeviceInfo) { setList(r, KeyDevices, devs) }

// List returns a copy of the list under key, typed or decoded. An absent or null
// list is nil, which means "leave unchanged"; an empty one is not nil, and means
// "remove all". So a list with a null or malformed entry is an error, never a
// shorter list.
func List[T any](doc map[string]any, key string) ([]T, error) {
	switch stored := doc[key].(type) {
	case nil:
		return nil, nil
	case []T:
		return clone.Of(stored), nil
	}
	entries, err := Get[[]*T](doc, key)
	if entries == nil {
		return nil, err
	}
	if i := slices.Index(entries, nil); i >= 0 {
		return nil, jsonvalue.AtKey(key, jsonvalue.AtIndex(i, errNull))
	}
	list := make([]T, len(entries))
	for i, entry := range entries {
		list[i] = *entry
	}
	return list, nil
}

func listOrNil[T any](doc map[string]any, key string) []T {
	list, _ := List[T](doc, key) // the inherited signatures have no error
	return list
}

func setList[T any](doc map[string]any, key string, list []T) {
	if doc != nil {
		doc[key] = clone.Of(list)
	}
}

func appsKey(isSys bool) string {
	if isSys {
		return KeySysApps
	}
	return KeyApps
}

func statsKey(isSys bool) string {
	if isSys {
		return KeySysAppStats
	}
	return KeyAppStats
}
