package sandbox

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/agent"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/assessment"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/comment"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/cost"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/gate"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/notification"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/organization"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/planexport"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/policy"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/registry"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/reservedtag"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/runtask"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/runtrigger"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/sshkey"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/team"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/varset"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/vcs"
)

// domains holds the domains that have controls for tests.
type domains struct {
	teams        *team.Teams
	variableSets *varset.Sets
	assessments  *assessment.Assessments
	vcs          *vcs.Connections
	policies     *policy.Policies
}

// registerDomains is the one list of what the sandbox serves beyond the core.
func registerDomains(base *core.Service) (d domains) {
	agent.Register(base)
	d.assessments = assessment.Register(base)
	comment.Register(base)
	cost.Register(base)
	gate.Register(base)
	organization.Register(base)
	planexport.Register(base)
	d.policies = policy.Register(base)
	registry.Register(base)
	reservedtag.Register(base)
	runtask.Register(base)
	runtrigger.Register(base)
	sshkey.Register(base)
	d.teams = team.Register(base)
	d.variableSets = varset.Register(base)
	d.vcs = vcs.Register(base)
	notification.Register(base, d.teams)
	return d
}
