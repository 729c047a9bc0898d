// Package consistency proves, for every argument of every resource and through the real CLI,
// that one apply is enough. It holds only tests.
//
// To add a resource, register a subject in a file of its own; see subject in case_test.go.
// TestEveryArgumentHasACase fails until each of its arguments has a case.
package consistency
