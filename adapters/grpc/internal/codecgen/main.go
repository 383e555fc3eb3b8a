// Command codecgen writes the protobuf codec of package fleetgrpc from the structs'
// protobuf tags. Run it with go generate in that package's directory.
package main

import (
	"log"
	"os"
	"reflect"
)

const outputFile = "zz_generated.codec.go"

func main() {
	source, err := generateSource(reflect.TypeFor[roots]())
	if err == nil {
		err = os.WriteFile(outputFile, source, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
