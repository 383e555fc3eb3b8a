package app

import (
	"slices"
	"strings"

	"github.com/fleetspec/fleetspec/types/keyed"
)

// TypeTags returns the categories of specs.
func TypeTags() []*Tag {
	return []*Tag{
		{"devops", "DevOps"}, {"enterprise", "Enterprise"}, {"database", "Database"}, {"storage", "Storage"},
		{"runtime", "Runtime"}, {"bigdata", "BigData"}, {"net", "Network"}, {"security", "Security"},
		{"ai", "AI"}, {"iot", "IoT"},
	}
}

// CleanTypeTags trims and lower-cases the spec's tags, then drops duplicates and
// those that are not among [TypeTags].
func (s *Spec) CleanTypeTags() {
	if s == nil {
		return
	}
	known := TypeTags()
	var tags []string
	for _, tag := range s.TypeTags {
		tag = strings.ToLower(strings.TrimSpace(tag))
		if keyed.Index(known, tag) >= 0 && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	s.TypeTags = tags
}
