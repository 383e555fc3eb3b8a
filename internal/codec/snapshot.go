package codec

import "reflect"

// snapshot holds shallow copies of the memory that decoding into a target can write.
// Decoding into a deep copy instead would detach the pointers that it holds.
type snapshot struct {
	saved   []savedValue
	visited map[reference]bool
}

type savedValue struct{ location, content reflect.Value }

type reference struct {
	t        reflect.Type
	address  uintptr
	capacity int
}

// takeSnapshot returns nil for a zero target.
func takeSnapshot(target reflect.Value) *snapshot {
	if target.IsZero() {
		return nil
	}
	s := &snapshot{visited: map[reference]bool{}}
	s.saveReachable(target.Addr())
	return s
}

func (s *snapshot) saveReachable(v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface:
		s.saveReachable(v.Elem())
	case reflect.Struct:
		for field, value := range v.Fields() {
			if (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-" {
				s.saveReachable(value)
			}
		}
	case reflect.Array:
		s.saveElements(v)
	case reflect.Pointer:
		if s.markVisited(v, 0) {
			if v.Elem().CanSet() {
				content := reflect.New(v.Type().Elem()).Elem()
				content.Set(v.Elem())
				s.saved = append(s.saved, savedValue{v.Elem(), content})
			} else if v.Elem().Kind() == reflect.Struct { // an unexported embedded pointer
				for _, field := range v.Elem().Fields() {
					s.saveReachable(field.Addr())
				}
			}
			s.saveReachable(v.Elem())
		}
	case reflect.Slice:
		if v.CanInterface() && s.markVisited(v, v.Cap()) {
			v = v.Slice(0, v.Cap()) // json/v2 reuses the spare capacity
			content := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
			reflect.Copy(content, v)
			s.saved = append(s.saved, savedValue{v, content})
			s.saveElements(v)
		}
	case reflect.Map:
		if v.CanInterface() && s.markVisited(v, 0) {
			content := reflect.MakeMapWithSize(v.Type(), v.Len())
			for key, value := range v.Seq2() {
				content.SetMapIndex(key, value)
				s.saveReachable(value)
			}
			s.saved = append(s.saved, savedValue{reflect.ValueOf(v.Interface()), content})
		}
	}
}

func (s *snapshot) saveElements(v reflect.Value) {
	if v.Type().Elem().Kind() > reflect.Complex128 { // not numbers
		for i := range v.Len() {
			s.saveReachable(v.Index(i))
		}
	}
}

// markVisited reports whether v is non-nil and visited for the first time.
func (s *snapshot) markVisited(v reflect.Value, capacity int) bool {
	key := reference{v.Type(), v.Pointer(), capacity}
	if v.IsNil() || s.visited[key] {
		return false
	}
	s.visited[key] = true
	return true
}

func (s *snapshot) restore(target any) {
	if s == nil {
		reflect.ValueOf(target).Elem().SetZero()
		return
	}
	for _, saved := range s.saved {
		switch location := saved.location; {
		case location.CanSet():
			location.Set(saved.content)
		case location.Kind() == reflect.Slice:
			reflect.Copy(location, saved.content)
		default:
			location.Clear()
			for key, value := range saved.content.Seq2() {
				location.SetMapIndex(key, value)
			}
		}
	}
}
