// Package estate tests the ways in which existing objects come under the provider's management:
// import, generated configuration, queries, lookups, and moves from hashicorp/tfe.
//
// Each folder of testdata is one domain's part of the estate. Its tfe.tf is for hashicorp/tfe, and its
// moved.tf says the same for this provider. Its recording.json holds the state that hashicorp/tfe 0.79.0
// wrote for tfe.tf against the sandbox, and the requests that it sent. A domain may refer to the
// resources of others, though not in a circle. DOMAIN_test.go registers whatever else it needs.
//
// To make the move with a binary of hashicorp/tfe, and write the recordings of the domains that match a pattern:
//
//	TFE_PROVIDER=/path/to/terraform-provider-tfe go test ./internal/acctest/estate -run MoveWithTheRealProvider -record 'runtask'
package estate
