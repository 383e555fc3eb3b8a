// Package app describes what runs in a pod: a [Spec] defines how to install and
// start an application, and an [Instance] is one configured deployment of it.
//
// Decoding, from JSON or with BurntSushi/toml, normalizes each [Version] and
// converts calendar times; [Spec.Normalize] also sets the default runtime images.
//
// Lists are read and edited with package keyed, and have methods here only where
// they also merge or validate. Such methods copy their argument and report whether
// the list changed. No type is synchronized.
//
// Passwords, option values, system settings and executor scripts are masked when
// printed or logged, and kept when encoded.
package app
