// Package otf tests the provider against the sandbox's imitation of OTF, an open-source server of
// the same API. Each case holds a behaviour that was seen on OTF 0.6.3.
package otf
