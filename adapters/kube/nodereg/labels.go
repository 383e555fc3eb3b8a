package nodereg

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
)

// An Attribute is a named property of a host. One with neither text nor a scalar, which is
// how to pass a Mesos range or set, becomes a label with an empty value.
type Attribute struct {
	Name string
	Text string
	// Scalar, if not nil, is the value in place of Text.
	Scalar *float64
}

func (a *Attribute) value() string {
	switch {
	case a.Scalar == nil:
		return a.Text
	case *a.Scalar == 0:
		return "0" // also for negative zero, whose sign no label can hold
	default:
		return strconv.FormatFloat(*a.Scalar, 'f', -1, 64)
	}
}

// An AttributeError reports why an attribute cannot become a label.
type AttributeError struct {
	Index  int // in the slice given
	Name   string
	Reason string
}

// Error names the attribute and the reason, but not the value.
func (e *AttributeError) Error() string {
	return fmt.Sprintf("attributes[%d] %q: %s", e.Index, e.Name, e.Reason)
}

// SlaveAttributesToLabels gives each attribute a label: the prefix and its name, with
// its text or its scalar in plain decimals. Of two with one name the later wins.
//
// The map is never nil and holds every valid label, even if there is an error. The
// error joins one [*AttributeError] for each omitted attribute.
func SlaveAttributesToLabels(attrs []*Attribute, opts ...Option) (map[string]string, error) {
	prefix := newSettings(opts).prefix
	labels := make(map[string]string, len(attrs))
	var errs []error
	for i, attr := range attrs {
		if attr == nil || attr.Name == "" {
			errs = append(errs, &AttributeError{Index: i, Reason: "has no name"})
			continue
		}
		key, value := prefix+attr.Name, attr.value()
		if reason := checkLabel(key, value); reason != "" {
			errs = append(errs, &AttributeError{Index: i, Name: attr.Name, Reason: reason})
			continue
		}
		labels[key] = value
	}
	return labels, errors.Join(errs...)
}

// checkLabel returns the reason why a label is invalid, or "".
func checkLabel(key, value string) string {
	if messages := content.IsLabelKey(key); len(messages) > 0 {
		return "invalid label key: " + strings.Join(messages, "; ")
	}
	if messages := content.IsLabelValue(value); len(messages) > 0 {
		return "invalid label value: " + strings.Join(messages, "; ")
	}
	return ""
}

// IsSlaveAttributeLabel reports whether key is under the prefix. The value is ignored.
func IsSlaveAttributeLabel(key, _ string, opts ...Option) bool {
	return strings.HasPrefix(key, newSettings(opts).prefix)
}

// IsNotSlaveAttributeLabel is the opposite of [IsSlaveAttributeLabel].
func IsNotSlaveAttributeLabel(key, value string, opts ...Option) bool {
	return !IsSlaveAttributeLabel(key, value, opts...)
}

// IsUpToDate reports whether n has all the labels and no other attribute label, so
// that [Update] would change nothing. A nil map is empty; a nil node is never up to date.
func IsUpToDate(n *corev1.Node, labels map[string]string, opts ...Option) bool {
	return newSettings(opts).isUpToDate(n, labels)
}

func (s settings) isUpToDate(n *corev1.Node, labels map[string]string) bool {
	return n != nil && containsAll(n.Labels, labels) && len(s.listObsoleteLabels(n, labels)) == 0
}

// listObsoleteLabels lists the attribute labels of n that are not in desired.
func (s settings) listObsoleteLabels(n *corev1.Node, desired map[string]string) []string {
	var keys []string
	for key := range n.Labels {
		if _, ok := desired[key]; !ok && strings.HasPrefix(key, s.prefix) {
			keys = append(keys, key)
		}
	}
	return keys
}

func containsAll(actualLabels, desired map[string]string) bool {
	for key, value := range desired {
		if actual, ok := actualLabels[key]; !ok || actual != value {
			return false
		}
	}
	return true
}
