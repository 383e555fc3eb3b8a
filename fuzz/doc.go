// Package fuzz makes seeded values of fleetspec's types and checks their laws,
// for the tests and benchmarks of programs that use them.
//
// A [Generator] makes values and documents. The Check functions each test one
// value and name the path of the error. [Run] repeats a check over many seeds and
// prints the one that fails, and [Native] passes it to Go's own fuzzing.
//
// Package workload makes realistic documents of any size for benchmarks, and
// package storetest checks a shadow store.
package fuzz
