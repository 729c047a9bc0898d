package tfkit

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
)

// NotBlank accepts free text, such as a name, that is more than white space.
func NotBlank() validator.String {
	return Rule("not be blank", func(text string) bool { return strings.TrimSpace(text) != "" })
}
