package fleet

import (
	"iter"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// appListKeys are the keys of the user and the system applications.
var appListKeys = [2]struct{ name, pointer, statsPointer string }{
	{types.KeyApps, "/" + types.KeyApps, "/" + types.KeyAppStats},
	{types.KeySysApps, "/" + types.KeySysApps, "/" + types.KeySysAppStats},
}

// listReader reads lists of applications without decoding their other members.
type listReader struct {
	parser  jsonscan.Parser
	buffer  []byte
	strings map[string]string // interned, since the nodes share most names and versions
}

// readEntries yields the index of each element of the list at pointer, which is
// valid until the next call. Any other value has no elements.
func (r *listReader) readEntries(state *shadow.State, pointer string) iter.Seq[int] {
	return func(yield func(int) bool) {
		text, _ := state.Get(pointer)
		if len(text) == 0 || text[0] != '[' {
			return
		}
		r.parser.ParseAt(text, 0, nil)
		for n := jsonscan.Root + 1; n < len(r.parser.Nodes) && yield(n); {
			n = r.parser.Next(n)
		}
	}
}

// getString returns a member of an element, or "" unless it is a string.
func (r *listReader) getString(element int, name string) string {
	member := r.parser.Lookup(element, name)
	if r.parser.Kind(member) != '"' {
		return ""
	}
	r.buffer = jsonscan.AppendUnquoted(r.buffer[:0], r.parser.Bytes(member))
	text, found := r.strings[string(r.buffer)]
	if !found {
		if r.strings == nil {
			r.strings = map[string]string{}
		}
		text = string(r.buffer)
		r.strings[text] = text
	}
	return text
}

func (r *listReader) getAppInfo(element int) types.AppInfo {
	return types.AppInfo{Name: r.getString(element, "name"), Version: r.getString(element, "version")}
}

// getListIndex returns the index in appListKeys of the list for an application.
func getListIndex(application *types.Application) int {
	if application.System {
		return 1
	}
	return 0
}
