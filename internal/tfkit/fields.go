package tfkit

import (
	"context"
	"reflect"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// The framework's Get and Set compile a regular expression for each field on every call, which
// would be a sixth of a large plan. These serve the usual model, a struct of framework values, and
// leave anything else to the framework, which also words the errors.

type field struct {
	name  string
	index []int
}

var fieldsByModel sync.Map

func fieldsOf(model reflect.Type) []field {
	cached, _ := fieldsByModel.Load(model)
	fields, ok := cached.([]field)
	if ok || model.Kind() != reflect.Struct {
		return fields
	}
	for _, f := range reflect.VisibleFields(model) {
		if name := f.Tag.Get("tfsdk"); name != "" && name != "-" {
			fields = append(fields, field{name, f.Index})
		}
	}
	fieldsByModel.Store(model, fields)
	return fields
}

func contentOf(source Source) (content tfsdk.State) {
	switch s := source.(type) {
	case tfsdk.State:
		return s
	case tfsdk.Plan:
		return tfsdk.State(s)
	case tfsdk.Config:
		return tfsdk.State(s)
	}
	return content
}

func decodeFields[M any](ctx context.Context, source Source, model *M) bool {
	content, target := contentOf(source), reflect.ValueOf(model).Elem()
	fields := fieldsOf(target.Type())
	if content.Schema == nil || len(fields) == 0 || len(fields) != len(attributesOf(content.Raw)) {
		return false
	}
	// GetAttributes copies them all, so a resource's are read in place.
	if declared, ok := content.Schema.(schema.Schema); ok {
		return fillFields(ctx, target, fields, declared.Attributes, attributesOf(content.Raw))
	}
	return fillFields(ctx, target, fields, content.Schema.GetAttributes(), attributesOf(content.Raw))
}

func fillFields[Attribute interface{ GetType() attr.Type }](
	ctx context.Context, target reflect.Value, fields []field, attributes map[string]Attribute, raw map[string]tftypes.Value,
) bool {
	for _, f := range fields {
		attribute, declared := attributes[f.name]
		into := target.FieldByIndex(f.index)
		if !declared || !into.CanSet() {
			return false
		}
		value, err := attribute.GetType().ValueFromTerraform(ctx, raw[f.name])
		if err != nil || reflect.TypeOf(value) != into.Type() {
			return false
		}
		into.Set(reflect.ValueOf(value))
	}
	return true
}

func encodeFields[M any](ctx context.Context, state *tfsdk.State, model M) bool {
	source := reflect.ValueOf(model)
	values := map[string]tftypes.Value{}
	for _, f := range fieldsOf(source.Type()) {
		value, ok := reflect.TypeAssert[attr.Value](source.FieldByIndex(f.index))
		if !ok || source.FieldByIndex(f.index).Kind() != reflect.Struct {
			return false
		}
		raw, err := value.ToTerraformValue(ctx)
		if err != nil || raw.Type() == nil {
			return false
		}
		values[f.name] = raw
	}
	objectType := state.Schema.Type().TerraformType(ctx)
	if tftypes.ValidateValue(objectType, values) != nil {
		return false
	}
	state.Raw = tftypes.NewValue(objectType, values)
	return true
}
