// Package compatibility guards two promises: a configuration that works goes on working, and
// state that one release wrote opens whole in every later one.
//
// testdata/schemas lists all that users write against, and testdata/state holds state of
// every resource. After adding to a schema, record the addition:
//
//	go test ./internal/acctest/compatibility -update
//
// That refuses a change which breaks a promise, and never rewrites stored state. A new resource
// also needs an instance in testdata/resources/DOMAIN.tf. Those files are one configuration, and
// DOMAIN_test.go registers a seed for what they take for granted.
package compatibility
