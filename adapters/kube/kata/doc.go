// Package kata is the KataConfig v1 API, which requests the Kata Containers
// runtime on a cluster's nodes, with the building blocks of an operator.
//
// The types also read what operators wrote under the same version in 2021.
// [KataConfig.SetupWebhookWithManager] serves the validating webhook. [Relabel],
// [SortNodes], [Observe] and [BeginDeletion] hold an operator's decisions as pure
// functions: they read no clock, call no server and change no argument.
//
// The config directory has the CRD, the webhook's configuration and its role.
//
// +kubebuilder:object:generate=true
// +groupName=kataconfiguration.openshift.io
// +versionName=v1
package kata
