package fleetgrpc

// A typeIndex identifies a message type in layouts.
type typeIndex uint8

// A layout describes the lists, maps and nested messages of a message type.
type layout struct {
	listCount int
	fields    []fieldLayout // indexed by tag
}

type fieldLayout struct {
	isCounted, isList, isPacked bool
	listIndex                   uint8
	element                     typeIndex
}

// countMessage is the first pass. It reports whether data is within
// MaxMessageElements and may be decoded, before any element is allocated.
func (d *decoder) countMessage(root typeIndex) bool {
	d.countElements(d.data, &layouts[root])
	return d.err == nil
}

func (d *decoder) countElements(b []byte, l *layout) {
	firstList := len(d.listLengths)
	for range l.listCount {
		d.listLengths = append(d.listLengths, 0)
	}
	for i := 0; i < len(b); {
		// This is readField, without the call and the value of a varint.
		tag, size := peekShortField(peekWord(b, i))
		v := uint64(size - 2)
		if size <= len(b)-i && tag >= 8 {
			i += size
		} else {
			tag, v, i = d.readLongField(b, i)
		}
		if tag >= uint64(len(l.fields)) || !l.fields[tag].isCounted {
			continue
		}
		f, count := &l.fields[tag], 1
		if f.isPacked {
			count = countVarints(b[i-int(v) : i])
		}
		if d.elementCount += count; d.elementCount > MaxMessageElements {
			d.err = ErrTooManyElements
			return
		}
		d.totals[f.element].values++
		if f.isList {
			d.totals[f.element].pointers++
			d.listLengths[firstList+int(f.listIndex)] += int32(count)
		}
		if nested := &layouts[f.element]; nested.fields != nil {
			if d.countElements(b[i-int(v):i], nested); d.err != nil {
				return
			}
		}
	}
}

func countVarints(b []byte) (count int) {
	for _, c := range b {
		count += int(^c >> 7)
	}
	return count
}

// takeListLengths returns the lengths of the lists of the next message.
func (d *decoder) takeListLengths(listCount int) []int32 {
	d.nextList += listCount
	return d.listLengths[d.nextList-listCount : d.nextList]
}
