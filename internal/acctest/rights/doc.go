// Package rights runs the provider's main flows with the least-privileged token that the manual names for each.
package rights
