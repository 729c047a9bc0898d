// Package examples tests what the manual is generated from: that everything has an example, that
// the examples work, and that every argument says what happens when it is left out.
package examples
