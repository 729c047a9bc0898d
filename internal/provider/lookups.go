package provider

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// sharedLookup reads a data source once for all the blocks that give it the same arguments, as the instances of a module do.
type sharedLookup struct {
	datasource.DataSource
	client *api.Client
}

var (
	_ datasource.DataSourceWithConfigure        = (*sharedLookup)(nil)
	_ datasource.DataSourceWithConfigValidators = (*sharedLookup)(nil)
	_ datasource.DataSourceWithValidateConfig   = (*sharedLookup)(nil)
)

// localDataSource sends no request, and reads what another provider may write at any moment.
type localDataSource interface{ ReadsOnlyLocalFiles() }

func sharing(newDataSource func() datasource.DataSource) func() datasource.DataSource {
	if _, local := newDataSource().(localDataSource); local {
		return newDataSource
	}
	return func() datasource.DataSource { return &sharedLookup{DataSource: newDataSource()} }
}

func (d *sharedLookup) Configure(ctx context.Context, req datasource.ConfigureRequest, resp *datasource.ConfigureResponse) {
	d.client, _ = req.ProviderData.(*api.Client)
	if inner, ok := d.DataSource.(datasource.DataSourceWithConfigure); ok {
		inner.Configure(ctx, req, resp)
	}
}

func (d *sharedLookup) ConfigValidators(ctx context.Context) []datasource.ConfigValidator {
	if inner, ok := d.DataSource.(datasource.DataSourceWithConfigValidators); ok {
		return inner.ConfigValidators(ctx)
	}
	return nil
}

func (d *sharedLookup) ValidateConfig(ctx context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	if inner, ok := d.DataSource.(datasource.DataSourceWithValidateConfig); ok {
		inner.ValidateConfig(ctx, req, resp)
	}
}

type lookupOutcome struct {
	arguments, state tftypes.Value
	diagnostics      diag.Diagnostics
}

func (d *sharedLookup) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	if d.client == nil {
		d.DataSource.Read(ctx, req, resp)
		return
	}
	var metadata datasource.MetadataResponse
	d.Metadata(ctx, datasource.MetadataRequest{}, &metadata)
	key := fmt.Sprintf("%s %x", metadata.TypeName, sha256.Sum256([]byte(req.Config.Raw.String())))

	readHere := false
	outcome := api.LookUpOnce(ctx, d.client, key, func() (lookupOutcome, bool) {
		readHere = true
		d.DataSource.Read(ctx, req, resp)
		return lookupOutcome{req.Config.Raw, resp.State.Raw.Copy(), slices.Clone(resp.Diagnostics)}, !resp.Diagnostics.HasError()
	})
	switch {
	case readHere:
	case outcome.arguments.Equal(req.Config.Raw):
		resp.State.Raw = outcome.state.Copy()
		resp.Diagnostics.Append(outcome.diagnostics...)
	default: // The key's text rounds long numbers.
		d.DataSource.Read(ctx, req, resp)
	}
}
