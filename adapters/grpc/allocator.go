package fleetgrpc

import "slices"

// blockLength is the maximum number of messages, or of pointers in short lists, that
// share an allocation. A retained message keeps only the others of its block alive.
// It is one below a power of two, so that the runtime's header fits in the same size class.
const blockLength = 63

// A total is how many messages of one type, and list items that point to them, are still to be allocated.
type total struct{ values, pointers int32 }

// An allocator returns the messages of one type, and lists of them, from blocks.
type allocator[T any] struct {
	values                   []T
	pointers                 []*T
	usedValues, usedPointers int32
}

func (a *allocator[T]) allocate(remaining *total) *T {
	if int(a.usedValues) == len(a.values) {
		length := min(remaining.values, blockLength)
		remaining.values -= length
		a.values, a.usedValues = make([]T, length), 0
	}
	a.usedValues++
	return &a.values[a.usedValues-1]
}

// growList returns list with capacity for count more items, and none that another list shares.
func (a *allocator[T]) growList(list []*T, count int32, remaining *total) []*T {
	remaining.pointers -= count
	if list != nil || count > blockLength/2 {
		return slices.Grow(list, int(count))
	}
	if int(a.usedPointers+count) > len(a.pointers) {
		a.pointers, a.usedPointers = make([]*T, min(remaining.pointers+count, blockLength)), 0
	}
	start := a.usedPointers
	a.usedPointers += count
	return a.pointers[start:start:a.usedPointers]
}
