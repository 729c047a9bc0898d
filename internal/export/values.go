package export

import "github.com/hashicorp/terraform-plugin-go/tftypes"

// attributes are those of an object, or the elements of a map.
type attributes = map[string]tftypes.Value

// These take a value of any type, and give the zero result for one that is absent, null, unknown or of another type.

func attributesOf(value tftypes.Value) attributes { return as[attributes](value) }

func elementsOf(value tftypes.Value) []tftypes.Value { return as[[]tftypes.Value](value) }

func textOf(value tftypes.Value) string { return as[string](value) }

func isTrue(value tftypes.Value) bool { return as[bool](value) }

func as[T string | bool | attributes | []tftypes.Value](value tftypes.Value) (result T) {
	if !value.IsNull() {
		_ = value.As(&result)
	}
	return result
}

// isEmpty is true of null, false, a blank and an empty collection.
func isEmpty(value tftypes.Value) bool {
	return value.IsNull() ||
		!value.Type().Is(tftypes.Number) && !isTrue(value) && len(textOf(value))+len(elementsOf(value))+len(attributesOf(value)) == 0
}

// objectOf makes an object of a type, with null for each attribute that is not given.
func objectOf(valueType tftypes.Type, given attributes) tftypes.Value {
	declared, _ := valueType.(tftypes.Object)
	all := make(attributes, len(declared.AttributeTypes))
	for name, attributeType := range declared.AttributeTypes {
		value, ok := given[name]
		if !ok {
			value = tftypes.NewValue(attributeType, nil)
		}
		all[name] = value
	}
	return tftypes.NewValue(valueType, all)
}
