// Package released has only tests: they hold what programs written against a release rely on.
package released
