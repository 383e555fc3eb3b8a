// Package machineconfig tests package kata against the Machine Config Operator's constants.
// It is a separate module, so that adapters/kube does not require the operator.
package machineconfig
