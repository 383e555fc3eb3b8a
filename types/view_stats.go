package types

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/types/quantity"
)

// quantityResources are the resources that are reported as quantities.
var quantityResources = [...]struct {
	name  string
	parse func(string) (int64, error)
	milli bool
}{{"cpu", quantity.Milli, true}, {"memory", quantity.Value, false}}

// appendMilli writes thousandths as a decimal number, exactly.
func appendMilli(text []byte, milli int64) []byte {
	magnitude := uint64(milli)
	if milli < 0 {
		text, magnitude = append(text, '-'), -magnitude
	}
	text = strconv.AppendUint(text, magnitude/1000, 10)
	if rest := magnitude % 1000; rest != 0 {
		text = append(text, '.', '0'+byte(rest/100), '0'+byte(rest/10%10), '0'+byte(rest%10))
		text = bytes.TrimRight(text, "0")
	}
	return text
}

// convertQuantities rewrites the quantityResources as plain numbers, and returns them.
func convertQuantities(resources map[string]string) (amounts [len(quantityResources)]int64, err error) {
	digits := make([]byte, 0, 48)
	var ends [len(quantityResources)]int
	for i := range quantityResources {
		m := &quantityResources[i]
		if text, ok := resources[m.name]; ok {
			if amounts[i], err = m.parse(text); err != nil {
				return amounts, jsonvalue.AtKey(m.name, err)
			}
			if m.milli {
				digits = appendMilli(digits, amounts[i])
			} else {
				digits = strconv.AppendInt(digits, amounts[i], 10)
			}
		}
		ends[i] = len(digits)
	}
	texts, start := string(digits), 0 // one allocation for all
	for i, end := range ends {
		if end > start {
			resources[quantityResources[i].name], start = texts[start:end], end
		}
	}
	return amounts, nil
}

func (s *NodeStats) prepareForView() error {
	used, err := convertQuantities(s.Usage)
	if err != nil {
		return jsonvalue.AtKey("usage", err)
	}
	total, err := convertQuantities(s.Capacity)
	if err != nil {
		return jsonvalue.AtKey("capacity", err)
	}
	for i, m := range quantityResources {
		fraction := 0.0
		if _, known := s.Usage[m.name]; known && total[i] != 0 {
			if fraction = 1; used[i] < total[i] {
				fraction = float64(used[i]) / float64(total[i])
			}
		}
		setReading(&s.Percent, m.name, fraction)
	}
	if extension, ok := s.Extension.(map[string]any); ok {
		setReading(&s.Usage, ResourceGPU, extension[KeyGPUUsedMemory])
		setReading(&s.Capacity, ResourceGPU, extension[KeyGPUTotalMemory])
		setReading(&s.Percent, ResourceGPU, extension[KeyGPUPercent])
		setReading(&s.Usage, ResourceDisk, extension[KeyDiskUsed])
		setReading(&s.Capacity, ResourceDisk, extension[KeyDiskTotal])
		setReading(&s.Percent, ResourceDisk, extension[KeyDiskPercent])
		for _, key := range []string{KeyNetBytesSent, KeyNetBytesRecv, KeyNetPacketsSent, KeyNetPacketsRecv} {
			setReading(&s.NetIO, key, extension[key])
		}
	}
	return nil
}

// setReading stores a number as text. It ignores a value of any other type.
func setReading(readings *map[string]string, key string, value any) {
	var text string
	switch n := value.(type) {
	case float64:
		if integer := int64(n); 0 < n && n <= jsonscan.MaxExact && float64(integer) == n { // fast path for integers
			text = strconv.FormatInt(integer, 10)
		} else {
			text = strconv.FormatFloat(n, 'f', -1, 64)
		}
	case json.Number:
		text = n.String()
	default:
		return
	}
	if *readings == nil {
		*readings = map[string]string{}
	}
	(*readings)[key] = text
}
