package gpu

// Extension returns the reading as Baetyl's nodestats extension, for
// types.NodeStats.Extension. It holds only decoded JSON values, and callers may
// add their disk and network keys to it.
//
// "usedMemory" and "totalMemory" are bytes summed over the cards, and "percent"
// is their ratio from 0 to 1, not utilisation. "deviceNum" counts the cards, and
// "devices" has the same three keys and "uuid" for each. Unknown values are omitted.
func (r Reading) Extension() map[string]any {
	devices := make([]any, len(r.Devices))
	for i, d := range r.Devices {
		card := newMemoryFields(d.Memory())
		if d.UUID != "" {
			card["uuid"] = d.UUID
		}
		devices[i] = card
	}
	extension := newMemoryFields(r.Memory())
	extension["deviceNum"], extension["devices"] = float64(len(devices)), devices
	return extension
}

func newMemoryFields(used, total Metric) map[string]any {
	if !total.Valid {
		return map[string]any{}
	}
	u, t := float64(used.Value), float64(total.Value)
	return map[string]any{"usedMemory": u, "totalMemory": t, "percent": min(u/t, 1)}
}
