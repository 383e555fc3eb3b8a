package main

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestFilesAreCurrent(t *testing.T) {
	files, err := generateFiles()
	require.NoError(t, err)
	actualNames, err := filepath.Glob(filepath.Join(outputDirectory, "*"))
	require.NoError(t, err)
	for i, name := range actualNames {
		actualNames[i] = filepath.Base(name)
	}
	require.Equal(t, slices.Sorted(maps.Keys(files)), actualNames)
	for name, expected := range files {
		assert.True(t, string(expected) == readFile(t, outputDirectory, name), "%s is stale: run make generate", name)
	}
}

func TestManualNamesEachFileAndOmittedRule(t *testing.T) {
	manual := readFile(t, outputDirectory+".md")
	names := append([]string{edgeFile, wireFile, openAPIFile}, omittedRules...)
	for _, editorType := range editorTypes {
		names = append(names, getEditorFile(editorType))
	}
	for _, name := range names {
		assert.True(t, strings.Contains(manual, name), "schemas.md does not name %s", name)
	}
}

type ownEncoding struct{}

func (ownEncoding) MarshalJSON() ([]byte, error) { return []byte("1"), nil }

func TestGeneratorRejectsWhatItCannotDescribe(t *testing.T) {
	type unknownRule struct {
		Contact string `json:"contact" rules:"email"`
	}
	_, err := buildDefinitions(dialect{hasRules: true}, nil, []reflect.Type{reflect.TypeFor[unknownRule]()})
	assert.ErrorContains(t, err, `unknownRule.Contact: the rule "email" has no schema`)
	_, err = buildDefinitions(dialect{}, nil, []reflect.Type{reflect.TypeFor[ownEncoding]()})
	assert.ErrorContains(t, err, "has a MarshalJSON method")
}
