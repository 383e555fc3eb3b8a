package validate

import "fmt"

// checkEach applies check to each element of the list at path.
func checkEach[T any](path string, list []T, check func(T) Errors) (errs Errors) {
	for i, element := range list {
		if found := check(element); len(found) > 0 {
			errs = append(errs, found.withPathPrefix(listElement{path, i}.String())...)
		}
	}
	return errs
}

// checkUnique checks that no two elements of the list at path have the same value in field.
func checkUnique[T any, K comparable](path string, list []T, field string, key func(T) K) (errs Errors) {
	if len(list) < 2 {
		return nil
	}
	firstByKey := make(map[K]listElement, len(list))
	for i, element := range list {
		errs = append(errs, recordUniqueKey(firstByKey, field, key(element), listElement{path, i})...)
	}
	return errs
}

// checkKeyedList combines checkEach and checkUnique for a list of pointers, and rejects nil elements.
func checkKeyedList[T any, K comparable](path string, list []*T, check func(T) Errors, field string, key func(T) K) Errors {
	return append(checkEach(path, list, rejectNull(check)), checkUnique(path, list, field, skipNil(key))...)
}

func rejectNull[T any](check func(T) Errors) func(*T) Errors {
	return func(v *T) Errors {
		if v == nil {
			return newErrors(Required, "must not be null")
		}
		return check(*v)
	}
}

// skipNil adapts f to a pointer argument; the result for nil is the zero R.
func skipNil[T, R any](f func(T) R) func(*T) R {
	return func(v *T) (result R) {
		if v != nil {
			result = f(*v)
		}
		return result
	}
}

// checkIfSet applies check unless v is the zero value.
func checkIfSet[T comparable](v T, check func(T) Errors) Errors {
	if v == *new(T) {
		return nil
	}
	return check(v)
}

func checkRequired(s string) Errors { return checkCondition(s != "", Required, requiredMessage) }

func checkCondition(ok bool, kind Kind, message string) Errors {
	if ok {
		return nil
	}
	return newErrors(kind, message)
}

type integer interface {
	~int | ~int32 | ~int64 | ~uint8 | ~uint32
}

func checkRange[N integer](n, low, high N) Errors {
	if n < low || n > high {
		return newErrors(OutOfRange, fmt.Sprintf("must be from %d to %d", low, high))
	}
	return nil
}

func checkNonNegative[N integer](n N) Errors {
	return checkCondition(n >= 0, OutOfRange, "must be at least 0")
}
