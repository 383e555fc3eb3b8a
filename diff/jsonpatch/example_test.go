package jsonpatch_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/diff/jsonpatch"
)

func Example() {
	from := []byte(`{"apps":[{"name":"camera","version":"11"}],"debug":true}`)
	to := []byte(`{"apps":[{"name":"camera","version":"12"}]}`)
	patch, err := jsonpatch.CreateJSON(from, to)
	if err != nil {
		log.Fatal(err)
	}
	patched, err := jsonpatch.ApplyJSON(from, patch)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n%s\n", patch, patched)
	// Output:
	// [{"op":"replace","path":"/apps/0/version","value":"12"},{"op":"remove","path":"/debug"}]
	// {"apps":[{"name":"camera","version":"12"}]}
}

func ExampleFromChanges() {
	changes, err := diff.Changes(map[string]any{"ports": []int{80}}, map[string]any{"ports": []int{80, 443}})
	if err != nil {
		log.Fatal(err)
	}
	patch, err := jsonpatch.FromChanges(changes)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(patch[0].Op, patch[0].Path, patch[0].Value)
	// Output: add /ports/1 443
}

// A test guards a change against a document that has moved on.
func ExampleApply() {
	patch := jsonpatch.Patch{
		{Op: jsonpatch.Test, Path: "/revision", Value: 7},
		{Op: jsonpatch.Replace, Path: "/revision", Value: 8},
	}
	doc, err := jsonpatch.Apply(map[string]any{"revision": 7}, patch)
	fmt.Println(doc, err)

	_, err = jsonpatch.Apply(doc, patch)
	fmt.Println(errors.Is(err, jsonpatch.ErrTestFailed), err)
	// Output:
	// map[revision:8] <nil>
	// true operation 0 (test "/revision"): the value differs or is absent
}
