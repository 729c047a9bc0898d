// Package estate tests the ways in which existing objects come under the provider's management:
// import, generated configuration, queries, lookups, and moves from hashicorp/tfe.
//
// The move starts from testdata/tfe/recording.json: the state that hashicorp/tfe 0.79.0 wrote for
// testdata/tfe/main.tf against the sandbox, and the requests that it sent. To make the move with
// a binary of that provider, and with -record to write the recording again:
//
//	TFE_PROVIDER=/path/to/terraform-provider-tfe go test ./internal/acctest/estate -run RealProvider -record
package estate
