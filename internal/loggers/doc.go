// Package loggers tests the secret fields of the root module under fmt,
// log/slog, zap and zerolog. It is a module so that the root requires no logger.
package loggers
