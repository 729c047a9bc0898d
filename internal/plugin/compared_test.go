package plugin_test

import (
	"context"
	"encoding/json"
	"reflect"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/plugin"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
)

// compared answers as the framework does, and fails the test where a shortcut would answer otherwise.
type compared struct {
	*plugin.Server
	t *testing.T
	// typeName is the one resource that is compared.
	typeName                string
	valueType, identityType tftypes.Type
	// These count the calls that a shortcut took.
	validations, upgrades, reads, plans atomic.Int32
}

func newCompared(t *testing.T, typeName string) *compared {
	p := provider.New("", acctest.QuickTiming)
	p.DataDir = t.TempDir()
	return &compared{
		Server: plugin.New(p).(*plugin.Server), t: t, typeName: typeName,
		valueType:    acctest.Schemas(t).ResourceSchemas[typeName].ValueType(),
		identityType: acctest.IdentitySchemas(t)[typeName].ValueType(),
	}
}

// answer is a response in a form that does not depend on its encoding.
type answer struct {
	State, Identity string
	Private         map[string][]byte
	Diagnostics     []*tfprotov6.Diagnostic
	Replaces        bool
}

func (c *compared) text(encoded *tfprotov6.DynamicValue, kind tftypes.Type) string {
	if encoded == nil {
		return ""
	}
	value, err := encoded.Unmarshal(kind)
	if err != nil {
		c.t.Error(err)
	}
	return value.String()
}

func (c *compared) answer(
	state *tfprotov6.DynamicValue, identity *tfprotov6.ResourceIdentityData, private []byte, diags []*tfprotov6.Diagnostic,
) answer {
	a := answer{State: c.text(state, c.valueType), Private: map[string][]byte{}, Diagnostics: append([]*tfprotov6.Diagnostic{}, diags...)}
	// To a CLI that knows no identities, a null one and none are the same.
	if identity != nil && c.text(identity.IdentityData, c.identityType) != tftypes.NewValue(c.identityType, nil).String() {
		a.Identity = c.text(identity.IdentityData, c.identityType)
	}
	if len(private) > 0 {
		if err := json.Unmarshal(private, &a.Private); err != nil {
			c.t.Error(err)
		}
	}
	return a
}

func (c *compared) expectSame(call string, shortcut, framework answer) {
	if !reflect.DeepEqual(shortcut, framework) {
		c.t.Errorf("%s: the shortcut answers\n%s\nand the framework\n%s", call, acctest.JSON(shortcut), acctest.JSON(framework))
	}
}

func (c *compared) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	full, err := c.Framework().ValidateResourceConfig(ctx, req)
	if err != nil || req.TypeName != c.typeName {
		return full, err
	}
	accepted := plugin.ValidConfig(c.Server, ctx, req) != nil
	if accepted {
		c.validations.Add(1)
	}
	// Only the framework takes an object that is null or unknown as a whole.
	config, _ := req.Config.Unmarshal(c.valueType)
	if accepted != (len(full.Diagnostics) == 0) && (accepted || config.IsKnown() && !config.IsNull()) {
		c.t.Errorf("validate %s: acceptance by the shortcut is %t, and the framework says %s", config, accepted, acctest.JSON(full.Diagnostics))
	}
	c.wireCall("ValidateResourceConfig", acctest.Object{
		"type_name": req.TypeName, "config": wireValue(req.Config),
		"client_capabilities": acctest.Object{
			"write_only_attributes_allowed": req.ClientCapabilities != nil && req.ClientCapabilities.WriteOnlyAttributesAllowed,
		},
	}).expect(ctx, accepted)
	return full, nil
}

func (c *compared) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	full, err := c.Framework().UpgradeResourceState(ctx, req)
	quick := plugin.CurrentState(c.Server, req)
	c.wireCall("UpgradeResourceState", acctest.Object{
		"type_name": req.TypeName, "version": req.Version, "raw_state": acctest.Object{"json": req.RawState.JSON},
	}).expect(ctx, quick != nil)
	if err == nil && quick != nil && req.TypeName == c.typeName {
		c.upgrades.Add(1)
		c.expectSame("upgrade", c.answer(quick.UpgradedState, nil, nil, quick.Diagnostics),
			c.answer(full.UpgradedState, nil, nil, full.Diagnostics))
	}
	return full, err
}

func (c *compared) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	full, err := c.Framework().ReadResource(ctx, req)
	quick := plugin.DirectRead(c.Server, ctx, req)
	c.wireCall("ReadResource", acctest.Object{
		"type_name": req.TypeName, "current_state": wireValue(req.CurrentState), "current_identity": wireIdentity(req.CurrentIdentity),
		"private": req.Private,
	}).expect(ctx, quick != nil && len(quick.Diagnostics) == 0)
	if err == nil && quick != nil && req.TypeName == c.typeName {
		c.reads.Add(1)
		c.expectSame("read", c.answer(quick.NewState, quick.NewIdentity, quick.Private, quick.Diagnostics),
			c.answer(full.NewState, full.NewIdentity, full.Private, full.Diagnostics))
	}
	return full, err
}

func (c *compared) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	full, err := c.Framework().PlanResourceChange(ctx, req)
	quick := plugin.EmptyPlan(c.Server, ctx, req)
	c.wireCall("PlanResourceChange", acctest.Object{
		"type_name": req.TypeName, "config": wireValue(req.Config), "proposed_new_state": wireValue(req.ProposedNewState),
		"prior_state": wireValue(req.PriorState), "prior_identity": wireIdentity(req.PriorIdentity), "prior_private": req.PriorPrivate,
	}).expect(ctx, quick != nil)
	if err == nil && quick != nil && req.TypeName == c.typeName {
		c.plans.Add(1)
		want := c.answer(full.PlannedState, full.PlannedIdentity, full.PlannedPrivate, full.Diagnostics)
		want.Replaces = len(full.RequiresReplace) > 0
		c.expectSame("plan", c.answer(quick.PlannedState, quick.PlannedIdentity, quick.PlannedPrivate, quick.Diagnostics), want)
	}
	return full, err
}
