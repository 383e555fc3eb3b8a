package specfile

import "github.com/fleetspec/fleetspec/types"

// markAppInfoStrings makes each name and version in the apps, sysapps and devices of
// document keep its spelling. A document is untyped, but agents read these as strings.
func markAppInfoStrings(document *node) {
	for _, list := range document.children {
		if list.kind != listKind || list.key != types.KeyApps && list.key != types.KeySysApps && list.key != types.KeyDevices {
			continue
		}
		for _, entry := range list.children {
			for i := range entry.children {
				if member := &entry.children[i]; member.kind == plainKind && (member.key == "name" || member.key == "version") {
					member.kind = stringKind
				}
			}
		}
	}
}
