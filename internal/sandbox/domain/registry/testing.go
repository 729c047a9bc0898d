package registry

import (
	"encoding/json"
	"regexp"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

const (
	modeRemote = "remote"
	modeAgent  = "agent"
)

var testVariableKeyForm = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// testConfig is stored and validated, but no test is run. Its ID is empty until the module is given one.
type testConfig struct {
	id, mode, poolID string
	enabled          bool
}

type testConfigInput struct {
	Enabled jsonapi.Field[bool]   `json:"tests-enabled"`
	Mode    jsonapi.Field[string] `json:"agent-execution-mode"`
	PoolID  jsonapi.Field[string] `json:"agent-pool-id"`
}

// changeTests is called once the module has its new source, since only a branch can be tested.
func (s *service) changeTests(m *module, in *testConfigInput) error {
	t, onBranch := &m.tests, m.source.mechanism() == byBranch
	t.enabled = t.enabled && onBranch
	if in == nil {
		return nil
	}
	*t = s.withLivePool(*t)
	if t.id == "" {
		t.id, t.mode = kernel.NewID("tc"), modeRemote
	}
	in.Enabled.Update(&t.enabled)
	in.Mode.Update(&t.mode)
	if t.mode == modeRemote {
		t.poolID = ""
	}
	in.PoolID.UpdateOrClear(&t.poolID)
	switch pool := s.FindPool(t.poolID); {
	case t.enabled && !onBranch:
		return jsonapi.Invalid("test-config", "Tests can only be enabled for a module that is published from a branch")
	case t.mode == modeRemote && t.poolID != "":
		return jsonapi.Invalid("agent-pool-id", "Agent pool must be blank unless the execution mode is agent")
	case t.mode == modeAgent && (pool == nil || pool.Organization() != m.Org):
		return jsonapi.Invalid("agent-pool-id", "Agent pool must be one of the organization's when the execution mode is agent")
	}
	return jsonapi.CheckOneOf("agent-execution-mode", t.mode, modeRemote, modeAgent)
}

// withLivePool returns to remote execution once the pool has been deleted.
func (s *service) withLivePool(t testConfig) testConfig {
	if t.poolID != "" && s.FindPool(t.poolID) == nil {
		t.mode, t.poolID = modeRemote, ""
	}
	return t
}

func (s *service) renderTests(t testConfig) json.RawMessage {
	if t.id == "" {
		return nil
	}
	t = s.withLivePool(t)
	return jsonapi.Encode(struct {
		ID      string  `json:"id"`
		Enabled bool    `json:"tests-enabled"`
		Mode    string  `json:"agent-execution-mode"`
		PoolID  *string `json:"agent-pool-id"`
	}{t.id, t.enabled, t.mode, jsonapi.Nullable(t.poolID)})
}

func (s *service) registerTestVariables() {
	core.VariableRoutesUnder(s.Service, "organizations/{org}/tests/registry-modules/private/{namespace}/{name}/{provider}/vars",
		s.findModule, rights.ManageModules, rights.ManageModules, core.InPages)
}

// OwnVariables implements core.VariableParent.
func (m *module) OwnVariables() *core.VariableList { return &m.variables }

// DescribeVariable implements core.VariableParent.
func (m *module) DescribeVariable(r *jsonapi.Resource) { r.Links = jsonapi.SelfLink("/vars/" + r.ID) }

// CheckVariable implements core.VariableParent.
func (m *module) CheckVariable(v *core.Variable) error {
	if !testVariableKeyForm.MatchString(v.Name) {
		return jsonapi.Invalid("key", "Key must start with a letter or an underscore, and have only letters, numbers and underscores")
	}
	return jsonapi.CheckOneOf("category", v.Category, "env")
}
