// Package agent serves agent pools and their tokens.
package agent

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"

// Register adds agent pools and their tokens.
func Register(base *core.Service) {
	pools := registerPools(base)
	registerTokens(base, pools)
}
