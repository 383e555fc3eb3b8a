package main

import (
	"bytes"
	"os"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGeneratedFileIsCurrent(t *testing.T) {
	expected, err := generateSource(reflect.TypeFor[roots]())
	require.NoError(t, err)
	actual, err := os.ReadFile("../../" + outputFile)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(expected, bytes.ReplaceAll(actual, []byte("\r\n"), []byte("\n"))), "%s is stale: run make generate", outputFile)
}

func TestUnsupportedStructs(t *testing.T) {
	type untagged struct{ A string }
	type zigzag struct {
		A int32 `protobuf:"zigzag32,1,opt,name=a,proto3"`
	}
	type duplicate struct {
		A, B string `protobuf:"bytes,1,opt,name=a,proto3"`
	}
	type longTag struct {
		A string `protobuf:"bytes,2048,opt,name=a,proto3"`
	}
	type recursive struct {
		A *recursive `protobuf:"bytes,1,opt,name=a,proto3"`
	}
	for expected, rootList := range map[string]any{
		`untagged.A: protobuf tag ""`:           struct{ _ untagged }{},
		"zigzag.A: type int32 requires varint":  struct{ _ zigzag }{},
		"duplicate.B: duplicate field number 1": struct{ _ duplicate }{},
		"longTag.A: field number 2048":          struct{ _ longTag }{},
		"recursive.A: recursive messages":       struct{ _ recursive }{},
	} {
		_, err := generateSource(reflect.TypeOf(rootList))
		assert.ErrorContains(t, err, expected)
	}
}
