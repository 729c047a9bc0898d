// Package histories takes one configuration through random histories of edits, renames, outside changes and faults,
// with the real CLI and a provider process that can be killed. It knows the provider only by its manual.
//
// After every apply that succeeds, the server must hold what is configured, or else the next plan must not be empty.
// After the last, which meets no fault, the server must hold it and the plan must be empty. Throughout, nothing is
// run twice, destroyed or refused without a reason that the model knows.
package histories
