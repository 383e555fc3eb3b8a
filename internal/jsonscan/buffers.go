package jsonscan

// GrowIfFull doubles a full slice, where append would grow a large one by a quarter
// and allocate five times its final size on the way.
func GrowIfFull[T any](s []T) []T {
	if len(s) < cap(s) {
		return s
	}
	return append(make([]T, 0, 2*len(s)+1), s...)
}

// Extend appends an element to a slice on the heap. The element may hold stale
// data, so the caller sets all of it. Unlike an assignment of append's result, this
// seldom needs a write barrier.
func Extend[T any](s *[]T) *T {
	n := len(*s)
	if n == cap(*s) {
		*s = GrowIfFull(*s)
	}
	*s = (*s)[:n+1]
	return &(*s)[n]
}

// Peak is the size of the largest input that some pooled memory has grown for.
type Peak int

// Keep records an input's size and reports whether the memory should go back to
// its pool, where small inputs would otherwise keep a huge one's memory alive.
func (p *Peak) Keep(size int) bool {
	*p = max(*p, Peak(size))
	return *p <= 1<<20 || Peak(size) >= *p/16
}
